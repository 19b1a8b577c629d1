package kernel_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

type joiner interface {
	Join(*kernel.Candidates, *kernel.Cursor, *kernel.Entries, []uint32) int
	Cross(*kernel.Candidates, *kernel.Cursor, *kernel.Entries, []uint32, *cell.Table, *kernel.Records, int) int
	Cells(*kernel.Runs, *kernel.Region, *cell.Layout, []uint32, *[3]int32) (int, bool)
	Match(*kernel.Slots, *kernel.Entries, []kernel.Run) (int, int)
}

// drawEntries returns n entries and their Padding. Some or all fill their cell, and
// so meet every probe with their tag, which fills outputs.
func drawEntries(r gen.Rand, n int) (e kernel.Entries) {
	full := gen.Pick(r, 1, 2, 100, 100)
	for i := range n + kernel.Padding {
		w := drawWord(r, cell.Quanta)
		if r.OneIn(full) || i >= n {
			w = 0
		}
		e.Words, e.Slots = append(e.Words, w), append(e.Slots, int32(1000+i))
	}
	return e
}

func guardedEntries(m *memory, e kernel.Entries) *kernel.Entries {
	return guardedOne(m, kernel.Entries{Words: guarded(m, e.Words), Slots: guarded(m, e.Slots)})
}

// drawStarts divides n entries among some buckets. A few may be left before the first.
func drawStarts(r gen.Rand, n, buckets int) []uint32 {
	if buckets == 0 {
		return []uint32{uint32(n)}
	}
	crowded := r.OneIn(2)
	starts := times(buckets+1, func() uint32 {
		if crowded {
			return uint32(gen.Pick(r, 0, n))
		}
		return uint32(r.Below(n + 1))
	})
	starts[0], starts[buckets] = uint32(min(r.Below(2), n)), uint32(n)
	slices.Sort(starts)
	return starts
}

// drawRange returns some of n entries, often the first or the last, or none.
func drawRange(r gen.Rand, n int) (from, to uint32) {
	first := gen.Pick(r, 0, r.Below(n+1), r.Below(n+1), n)
	return uint32(first), uint32(gen.Pick(r, n, first+r.Below(n-first+1)))
}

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

func TestCellsEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, n+1)
		l, buckets := drawLayout(r, s, items)
		starts, regions := drawStarts(r, 2*buckets, buckets), times(8, func() kernel.Region { return drawRegion(r, s) })
		skip := func() int32 { return gen.Pick[int32](r, 0, 0, 0, 2, 6) }
		skips := times(len(regions), func() [3]int32 { return gen.Pick(r, [3]int32{}, [3]int32{skip(), skip(), skip()}) })
		return func(k passes, m *memory) (all []uint32) {
			out, l, starts := &output[kernel.Runs](m, 1)[0], guardedOne(m, l), guarded(m, starts)
			for i := range regions {
				n, more := k.Cells(out, guardedOne(m, regions[i]), l, starts, guardedOne(m, skips[i]))
				all = slices.Concat(all, bitsOf(n), flag(more), bitsOf(out[:n]...))
			}
			return all
		}
	})
}

func TestMatchEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		e := drawEntries(r, n)
		runs := times(r.Below(12), func() (run kernel.Run) {
			run.Probe = gen.Pick(r, 0, drawWord(r, cell.Quanta).Probe())
			run.From, run.To = drawRange(r, n)
			return run
		})
		return func(k passes, m *memory) (all []uint32) {
			out, e, runs := &output[kernel.Slots](m, 1)[0], guardedEntries(m, e), guarded(m, runs)
			for more := true; more; more = len(runs) > 0 {
				n, done := k.Match(out, e, runs)
				all, runs = append(all, view(out[:n])...), runs[done:]
			}
			return all
		}
	})
}
