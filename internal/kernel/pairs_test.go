package kernel_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// allCandidates calls a pass until it has taken all its steps.
func allCandidates(m *memory, steps int, pass func(*kernel.Candidates, *kernel.Cursor) int) (all []uint32) {
	out, at := &output[kernel.Candidates](m, 1)[0], guardedOne(m, kernel.Cursor{})
	for more := true; more; more = at.Step < steps {
		for i := range pass(out, at) {
			all = append(all, uint32(out.A[i]), uint32(out.B[i]))
		}
	}
	return all
}

func TestJoinEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		e, starts := drawEntries(r, n), drawStarts(r, n, gen.Pick(r, 1, 1, 2, 5, r.Below(n+1)))
		return func(k passes, m *memory) []uint32 {
			e, starts := guardedEntries(m, e), guarded(m, starts)
			return allCandidates(m, len(starts)-1, func(out *kernel.Candidates, at *kernel.Cursor) int { return k.Join(out, at, e, starts) })
		}
	})
}

func TestJoinEqualsItsTwinInLongBuckets(t *testing.T) {
	for seed, size := range []int{kernel.MinLongBucket - 1, kernel.MinLongBucket, 127, 128, 129, 500, kernel.MaxLongBucket + 40} {
		r, m := gen.Seeded(uint64(seed)), newMemory(t)
		// The last bucket ends just far enough from the end of the entries, or just too near.
		for _, spare := range []int{kernel.LongStep - kernel.Padding, kernel.LongStep - kernel.Padding - 1} {
			starts := []uint32{3, 10, uint32(10 + size), uint32(10 + size + kernel.MinLongBucket)}
			e := drawEntries(r, int(starts[3])+spare)
			if size > kernel.MaxLongBucket { // small boxes, or there would be millions of pairs
				copy(e.Words[10:], times(size, func() cell.Word { return drawWord(r, 8) }))
			}
			join := func(k passes) []uint32 {
				m.used, m.atEnd = 0, true
				e := guardedEntries(m, e)
				return allCandidates(m, len(starts)-1, func(out *kernel.Candidates, at *kernel.Cursor) int { return k.Join(out, at, e, starts) })
			}
			if got, want := join(kernel.Best), join(kernel.Portable{}); len(want) == 0 || !slices.Equal(got, want) {
				t.Fatalf("a bucket of %d gives %d candidates, and its twin %d, or they differ", size, len(got)/2, len(want)/2)
			}
		}
	}
}

func TestCrossEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		table, buckets, key := drawTable(r)
		count, entries := n, gen.Pick(r, 0, 30, 300)
		if r.OneIn(2) {
			count, entries = r.Below(60), 3*n
		}
		e, starts, records := drawEntries(r, entries), drawStarts(r, entries, buckets), drawRecords(r, count, key)
		return func(k passes, m *memory) []uint32 {
			e, starts, table, records := guardedEntries(m, e), guarded(m, starts), guardedOne(m, table), guardedRecords(m, records, count)
			return allCandidates(m, count, func(out *kernel.Candidates, at *kernel.Cursor) int {
				return k.Cross(out, at, e, starts, table, records, count)
			})
		}
	})
}

func TestVerifyEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		_, items := drawItems(r, 2+r.Below(30))
		for i := range items {
			if r.OneIn(3) {
				items[i].Layers, items[i].Ignores = r.Layers(), r.Mask()
			}
		}
		itemsA, itemsB := items[1:], items[:len(items)-1]
		a, b, lowFirst := drawSlots(r, n, itemsA), drawSlots(r, n, itemsB), r.OneIn(2)
		return func(k passes, m *memory) []uint32 {
			out := output[kernel.Pair](m, n)
			return bitsOf(out[:k.Verify(out, guarded(m, a), guarded(m, b), guarded(m, itemsA), guarded(m, itemsB), lowFirst)]...)
		}
	}, inParts)
}
