package kernel_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

func TestListNearCellsEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		// The cells are a row, a sheet or a block, and are at most as many as the pass takes.
		var v kernel.Vicinity
		left, first := gen.Pick(r, 8, 27, kernel.MaxNearCells), r.Below(3)
		for i := range 3 {
			a, span := (first+i)%3, 1+gen.Pick(r, left-1, r.Below(left), r.Below(min(left, 8)), r.Below(min(left, 3)))
			left /= span
			corner := gen.Pick(r, 0, -3, cell.Horizon/cell.Quanta-span, -cell.Horizon/cell.Quanta) * cell.Quanta
			v.Cells.Min[a], v.Cells.Max[a] = int32(corner+r.Below(cell.Quanta)), int32(corner+span*cell.Quanta-1)
			v.Point[a] = int32(gen.Pick(r, corner, corner-1, corner+r.Below(span*cell.Quanta), cell.Horizon, -cell.Horizon))
			v.Seen.Min[a], v.Seen.Max[a] = int32(corner+r.Below(2*cell.Quanta)), int32(corner+r.Below(span*cell.Quanta))
		}
		table, buckets := cell.NewTable(&v.Cells, gen.Pick(r, 0, kernel.MaxNearCells))
		starts, limit := drawStarts(r, 10*n, buckets), gen.Pick(r, 0, kernel.Endless, kernel.Endless, kernel.SquareOf(float32(r.Below(1<<16))))
		return func(k passes, m *memory) []uint32 {
			out := &output[kernel.NearCells](m, 1)[0]
			count, entries := k.ListNearCells(out, guardedOne(m, v), limit, guardedOne(m, table), guarded(m, starts))
			all := []uint32{uint32(entries)}
			for _, c := range out[:count] {
				all = slices.Concat(all, bitsOf(c.Point), bitsOf(c.Outside), []uint32{c.From, c.To})
			}
			return all
		}
	})
}

func TestEstimateEqualsItsTwin(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		var e kernel.Entries
		size := r.Below(gen.Pick(r, 20, 2*kernel.EstimateBatch)) + 1
		for slot := range size + kernel.Padding {
			e.Words, e.Slots = append(e.Words, drawWord(r, cell.Quanta)), append(e.Slots, int32(slot))
		}
		cells := make([]kernel.NearCell, r.Below(12))
		for i := range cells {
			from := r.Below(size)
			cells[i] = kernel.NearCell{Point: drawWord(r, 1), From: uint32(from), To: uint32(from + r.Below(size-from+1))}
			most := gen.Pick(r, 1, 200, 2048, 4096, 2*cell.Horizon)
			for a := range 3 {
				cells[i].Outside[a] = int32(gen.Pick(r, most-1, r.Below(most)))
			}
		}
		limit := gen.Pick(r, 0, kernel.Endless, kernel.Endless, kernel.SquareOf(float32(r.Below(1<<16))))
		all := func(pass func(*kernel.Estimates, *kernel.Entries, []kernel.NearCell, kernel.Square) int) (found [][2]int32) {
			for left := slices.Clone(cells); len(left) > 0; {
				out := kernel.Estimates{Len: r.Below(100)}
				start := out.Len
				left = left[pass(&out, &e, left, limit):]
				for i := start; i < out.Len; i++ {
					found = append(found, [2]int32{int32(out.Squares[i]), out.Slots[i]})
				}
			}
			return found
		}
		if got, want := all(kernel.Best.Estimate), all(kernel.Portable{}.Estimate); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// drawEstimates fills the unused part too, which no pass may heed.
func drawEstimates(r gen.Rand) *kernel.Estimates {
	e := &kernel.Estimates{Len: gen.Pick(r, r.Below(20), r.Below(kernel.EstimateBatch), kernel.EstimateBatch)}
	most := gen.Pick(r, 1, 10, int(kernel.Endless))
	for i := range e.Squares {
		e.Squares[i], e.Slots[i] = kernel.Square(r.Below(most)), int32(i)
	}
	return e
}

func TestCutoffEqualsItsTwinAndAdmitsEnough(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		e := drawEstimates(r)
		sorted := slices.Sorted(slices.Values(e.Squares[:e.Len]))
		for k := 1; k <= kernel.MaxCutoff; k++ {
			got, want := kernel.Best.Cutoff(e, k), kernel.Portable{}.Cutoff(e, k)
			if got != want || k <= e.Len && (got < sorted[k-1] || got == kernel.Endless) {
				t.Fatalf("k = %d: got %v, and its twin %v, among %v", k, got, want, sorted)
			}
		}
	})
}

func TestSelectEqualsItsTwin(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		e := drawEstimates(r)
		above, upTo := gen.Pick(r, -1, e.Squares[0]), gen.Pick(r, kernel.Endless, e.Squares[1])
		var out, twin [kernel.EstimateBatch]int32
		got, want := out[:kernel.Best.Select(&out, e, above, upTo)], twin[:kernel.Portable{}.Select(&twin, e, above, upTo)]
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestMeasureAndItsTwinEqualThePredicate(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		scene := r.Scene(60)
		target := kernel.Target{Point: r.Position(scene), Mask: r.Mask()}
		if !target.Point.Finite() {
			return
		}
		var items []kernel.Item
		var slots []int32
		var want []kernel.Ranked
		for i, p := range scene.Proxies {
			if items = append(items, kernel.Item{Proxy: kernel.Proxy(p), Index: int32(1000 - i)}); p.Bounds.Valid() {
				if slots = append(slots, int32(i)); target.Mask.Overlaps(p.Layers) {
					want = append(want, kernel.Rank(p.Bounds.Distance(target.Point), items[i].Index, int32(i)))
				}
			}
		}
		least, most := uint64(0), uint64(math.MaxInt64)
		if len(want) > 0 {
			least, most = gen.Pick(r, least, gen.Pick(r, want...).Key), gen.Pick(r, most, gen.Pick(r, want...).Key)
		}
		want = slices.DeleteFunc(want, func(item kernel.Ranked) bool { return item.Key < least || item.Key > most })
		out, twin := make([]kernel.Ranked, len(slots)), make([]kernel.Ranked, len(slots))
		out = out[:kernel.Best.Measure(out, slots, items, &target, least, most)]
		twin = twin[:kernel.Portable{}.Measure(twin, slots, items, &target, least, most)]
		if !slices.Equal(out, want) || !slices.Equal(twin, want) {
			t.Fatalf("got %v, and its twin %v, want %v", out, twin, want)
		}
	})
}

func TestOrderEqualsItsTwinAtEveryLength(t *testing.T) {
	r := gen.Seeded(1)
	for n := range kernel.MaxOrder + 3 {
		for _, kinds := range []int{1, n + 1, kernel.MaxOrder << 10} {
			results := make([]kernel.Ranked, n+1)
			for i := range results {
				kind := int32(r.Below(kinds))
				results[i] = kernel.Rank([]float32{0, 1e-45, 1, gen.Inf}[kind%4], kind/4, kind)
				results[i].Axis = kind % 3
			}
			twin := slices.Clone(results)
			got, want := results[:kernel.Best.Order(results[:n])], twin[:kernel.Portable{}.Order(twin[:n])]
			if !slices.Equal(got, want) || results[n] != twin[n] {
				t.Fatalf("%d results: got %v and then %v, want %v and then %v", n, got, results[n], want, twin[n])
			}
		}
	}
}

func TestEstimateStaysInBounds(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		e, start := drawEntries(r, n), gen.Pick(r, 0, kernel.EstimateBatch-r.Below(40))
		cells := times(r.Below(12), func() (p kernel.NearCell) {
			p.Point = drawWord(r, 1)
			p.From, p.To = drawRange(r, n)
			return p
		})
		return func(k passes, m *memory) (all []uint32) {
			out, e, cells := &output[kernel.Estimates](m, 1)[0], guardedEntries(m, e), guarded(m, cells)
			for from, more := start, true; more; from, more = 0, len(cells) > 0 {
				out.Len = from
				cells = cells[k.Estimate(out, e, cells, kernel.Endless):]
				for i := from; i < out.Len; i++ {
					all = append(all, uint32(out.Squares[i]), uint32(out.Slots[i]))
				}
			}
			return all
		}
	})
}

func TestCutoffAndSelectStayInBounds(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		e, count := drawEstimates(r), 1+r.Below(kernel.MaxCutoff)
		e.Len = gen.Pick(r, n, kernel.EstimateBatch-n)
		return func(k passes, m *memory) []uint32 {
			out, e := &output[[kernel.EstimateBatch]int32](m, 1)[0], guardedOne(m, *e)
			return slices.Concat(bitsOf(k.Cutoff(e, count)), view(out[:k.Select(out, e, -1, kernel.Endless)]))
		}
	})
}

func TestMeasureAndOrderStayInBounds(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, 1+r.Below(100))
		slots, target := drawSlots(r, n, items), kernel.Target{Point: r.Point(s.Unit), Mask: r.Mask()}
		return func(k passes, m *memory) []uint32 {
			out := output[kernel.Ranked](m, n)
			out = out[:k.Measure(out, guarded(m, slots), guarded(m, items), guardedOne(m, target), 0, math.MaxInt64)]
			ordered := guarded(m, out)
			return slices.Concat(bitsOf(out...), bitsOf(ordered[:k.Order(ordered)]...))
		}
	})
}
