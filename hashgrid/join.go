package hashgrid

import (
	"slices"
	"sync"

	"github.com/spatial/spatial/internal/buffer"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// join finds the pairs between two levels, or within one. The items of the probe
// are looked up in the cells of the target.
type join struct {
	probe, target side
	self          bool // each pair is met from one end only
	swapped       bool // A is in the target
	lowFirst      bool // both are in one grid, so A is the lower index
}

type side struct {
	grid *Grid
	*level
}

// crossJoin returns the join with A in a and B in b, in its cheaper direction.
// It returns false if they can have no pair.
func crossJoin(a, b side) (join, bool) {
	if !a.root().Bounds.Overlaps(b.root().Bounds) {
		return join{}, false
	}
	samples := min(1+min(a.root().Len(), b.root().Len())/32, 32)
	if b.probeCost(a, samples) < a.probeCost(b, samples) {
		return join{probe: b, target: a, swapped: true}, true
	}
	return join{probe: a, target: b}, true
}

// probeCost estimates the cost of looking up s in target, in items scanned.
func (s side) probeCost(target side, samples int) float64 {
	const perItem, perCell = 3, 8
	items, scan := s.root(), float64(target.root().Len())
	total := 0.0
	for i := range samples {
		box, cost := &s.grid.items[int(items.From)+items.Len()/samples*i].Bounds, scan
		if target.hasCells() {
			var q cell.Box
			if target.Cover(&q, box); q.Clip(&target.Bounds) {
				cost = min(perCell*q.Cells(), scan)
			} else {
				cost = 0
			}
		}
		total += perItem + cost
	}
	return total * float64(items.Len())
}

// pairSearch is the scratch of one run of a join.
type pairSearch struct {
	candidates kernel.Candidates
	found      [kernel.PairBatch]Pair
	records    kernel.Records
	wide       [chunk + kernel.Padding]int32
}

type pairBuffer = buffer.Of[Pair]

var (
	pairSearches = sync.Pool{New: func() any { return new(pairSearch) }}
	pairBuffers  = sync.Pool{New: func() any { return new(pairBuffer) }}
)

// run passes a share of the pairs to emit, a batch at a time. It returns false
// as soon as emit does.
func (j *join) run(part share, emit func([]Pair) bool) bool {
	s := pairSearches.Get().(*pairSearch)
	defer pairSearches.Put(s)
	verify := func(n int) bool {
		a, b, itemsA, itemsB := s.candidates.A[:n], s.candidates.B[:n], j.probe.grid.items, j.target.grid.items
		if j.swapped {
			a, b, itemsA, itemsB = b, a, itemsB, itemsA
		}
		return n == 0 || emit(s.found[:kernel.Best.Verify(kernelPairs(s.found[:]), a, b, itemsA, itemsB, j.lowFirst)])
	}
	if j.self && j.target.hasCells() {
		return j.joinBuckets(s, part, verify)
	}
	for from, end := part.of(int(j.probe.root().From), int(j.probe.root().To)); from < end; from += chunk {
		if !j.probeChunk(s, from, min(from+chunk, end), verify) {
			return false
		}
	}
	return true
}

// joinBuckets joins each bucket with itself. The shares have equal numbers of entries.
func (j *join) joinBuckets(s *pairSearch, part share, verify func(n int) bool) bool {
	starts := j.target.starts
	from, to := part.of(int(starts[0]), int(starts[len(starts)-1]))
	first, _ := slices.BinarySearch(starts, uint32(from))
	last, _ := slices.BinarySearch(starts, uint32(to))
	starts = starts[first : last+1]
	for at := (kernel.Cursor{}); at.Step < len(starts)-1; {
		if !verify(kernel.Best.Join(&s.candidates, &at, &j.target.grid.entries, starts)) {
			return false
		}
	}
	return true
}

// probeChunk looks up some of the probe's items in the target's cells, and scans
// for those that are too wide.
func (j *join) probeChunk(s *pairSearch, from, to int, verify func(n int) bool) bool {
	t := j.target
	if !t.hasCells() {
		for slot := from; slot < to; slot++ {
			s.wide[slot-from] = int32(slot)
		}
		return j.scanFor(s, s.wide[:to-from], verify)
	}
	count, wide := t.appendRecords(&s.records, 0, s.wide[:], j.probe.grid.items, from, to)
	for at := (kernel.Cursor{}); at.Step < count; {
		if !verify(kernel.Best.Cross(&s.candidates, &at, &t.grid.entries, t.starts, &t.Table, &s.records, count)) {
			return false
		}
	}
	return j.scanFor(s, wide, verify)
}

// scanFor scans the target's blocks around each of some items of the probe.
func (j *join) scanFor(s *pairSearch, slots []int32, verify func(n int) bool) bool {
	n := 0
	for _, slot := range slots {
		item := &j.probe.grid.items[slot]
		region := kernel.Region{Box: item.Bounds, Mask: layers.All().Without(item.Ignores)}
		for leaf := range j.target.tree.Leaves(&region) {
			from, end := int(leaf.From), int(leaf.To)
			if j.self {
				from = int(slot) + 1
			}
			for ; from < end; from += chunk {
				if n+chunk > kernel.PairBatch {
					if !verify(n) {
						return false
					}
					n = 0
				}
				for range kernel.Best.Scan(s.candidates.B[n:], j.target.grid.items, from, min(from+chunk, end), &region) {
					s.candidates.A[n] = slot
					n++
				}
			}
		}
	}
	return verify(n)
}
