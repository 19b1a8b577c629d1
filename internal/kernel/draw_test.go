package kernel_test

import (
	"slices"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// times returns n values of draw.
func times[T any](n int, draw func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = draw()
	}
	return values
}

// drawProxies returns a scene, and n proxies from it, of which some are invalid.
func drawProxies(r gen.Rand, n int) (*gen.Scene, []kernel.Proxy) {
	s := r.Scene(max(n, 1))
	return s, times(n, func() kernel.Proxy {
		p := kernel.Proxy(gen.Pick(r, s.Proxies...))
		if r.OneIn(16) {
			p.Bounds = gen.Pick(r, r.Box(s.Unit), r.InvalidBox(s.Unit))
		}
		return p
	})
}

// drawItems returns a scene, and n items from it that a level could hold.
func drawItems(r gen.Rand, n int) (*gen.Scene, []kernel.Item) {
	s := r.Scene(max(n, 1))
	return s, times(n, func() kernel.Item {
		p := kernel.Proxy(gen.Pick(r, s.Proxies...))
		for !p.Indexable() {
			p.Bounds, p.Layers = r.Box(s.Unit), r.Layers()
		}
		return kernel.Item{Proxy: p, Index: int32(r.Below(1 << 26))}
	})
}

// drawSlots returns n slots of items, which favor the first and the last.
func drawSlots(r gen.Rand, n int, items []kernel.Item) []int32 {
	return times(n, func() int32 { return int32(gen.Pick(r, 0, len(items)-1, r.Below(len(items)), r.Below(len(items)))) })
}

func drawFrame(r gen.Rand, s *gen.Scene) cell.Frame {
	size, origin := r.CellSize(s), r.Position(s)
	for !origin.Finite() {
		origin = r.Point(s.Unit)
	}
	side := func() float32 { return gen.Pick(r, size, size, size, size, size, r.CellSize(s), gen.Inf) }
	return cell.NewFrame([3]float32{origin.X, origin.Y, origin.Z}, [3]float32{side(), side(), side()})
}

// drawLayout returns a level around some or all of items, hashed or not.
func drawLayout(r gen.Rand, s *gen.Scene, items []kernel.Item) (l cell.Layout, buckets int) {
	bounds := items[0].Bounds
	for _, item := range items[:gen.Pick(r, len(items), min(len(items), 3))] {
		bounds = bounds.Union(item.Bounds)
	}
	l.Frame = drawFrame(r, s)
	l.Enclose(&bounds)
	l.Table, buckets = cell.NewTable(&l.Bounds, gen.Pick(r, 0, 200, 2000))
	return l, buckets
}

// drawWord returns a word with one of two tags, whose box may touch the cell's faces.
func drawWord(r gen.Rand, side int) cell.Word {
	w := cell.TagWord(gen.Pick[uint8](r, 0, 0, 0, 0x80, 0xff))
	for a := range 3 {
		lo := gen.Pick(r, 0, cell.Quanta-1, r.Below(cell.Quanta), r.Below(cell.Quanta))
		hi := min(lo+r.Below(side), cell.Quanta-1)
		if w |= cell.Word(lo)<<(8*a) | cell.Word(cell.Quanta-1-hi)<<(32+8*a); lo == 0 && r.OneIn(2) {
			w |= cell.Earlier << (2 * a)
		}
	}
	return w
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
