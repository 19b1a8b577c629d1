package kernel_test

import (
	"slices"
	"testing"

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

// joinByLoops is the definition of Join.
func joinByLoops(e kernel.Entries, starts []uint32) (all []uint32) {
	for bucket, end := range starts[1:] {
		start, end := int(starts[bucket]), int(end)
		for skip := 0; skip < end-start; skip += kernel.Band {
			for i := start; i < end; i++ {
				for j := i + 1 + skip; j < min(i+1+skip+kernel.Band, end); j++ {
					if e.Words[i].Probe().Meets(e.Words[j]) {
						all = append(all, uint32(e.Slots[i]), uint32(e.Slots[j]))
					}
				}
			}
		}
	}
	return all
}

func TestJoinGoesThroughEachBucketBandByBand(t *testing.T) {
	const band, owners = kernel.Band, kernel.MaxOwners
	sizes := []int{0, 1, 2, 31, 32, 33, band - 1, band, band + 1, band + 2, 2*band + 1, 2*band + 2, owners, owners + 1, owners + 2, owners + band + 2}
	m := newMemory(t)
	for seed := range 3 * len(sizes) {
		r := gen.Seeded(uint64(seed))
		// There are enough short buckets to fill several batches of owners, and each size comes last in turn.
		starts := []uint32{3}
		for _, size := range slices.Concat(times(60, func() int { return gen.Pick(r, sizes[:8]...) }), []int{gen.Pick(r, sizes...), 5, sizes[seed%len(sizes)]}) {
			starts = append(starts, starts[len(starts)-1]+uint32(size))
		}
		entries := drawEntries(r, int(starts[len(starts)-1]))
		want := joinByLoops(entries, starts)
		for _, k := range []passes{kernel.Best, kernel.Portable{}} {
			m.used, m.atEnd = 0, true
			e := guardedEntries(m, entries)
			got := allCandidates(m, len(starts)-1, func(out *kernel.Candidates, at *kernel.Cursor) int { return k.Join(out, at, e, starts) })
			if len(want) == 0 || !slices.Equal(got, want) {
				t.Fatalf("%T gives %d candidates for the buckets %v, want %d, or they differ", k, len(got)/2, starts, len(want)/2)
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

func TestOverlapsEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		_, items := drawItems(r, min(n, kernel.MaxOverlaps))
		return func(k passes, m *memory) []uint32 {
			sets := guardedOne(m, [kernel.MaxOverlaps]uint64{})
			k.Overlaps(sets, guarded(m, items))
			return bitsOf(sets[:]...)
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
