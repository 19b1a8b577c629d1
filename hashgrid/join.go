package hashgrid

import (
	"slices"
	"sync"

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

// pairSearch is the scratch of one run of a join.
type pairSearch struct {
	candidates kernel.Candidates
	found      [kernel.PairBatch]Pair
	records    kernel.Records
	wide       [chunk + kernel.Padding]int32
}

var pairSearches = sync.Pool{New: func() any { return new(pairSearch) }}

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
	from, end := part.of(int(j.probe.root().From), int(j.probe.root().To))
	if j.self {
		return j.joinList(s, from, end, verify)
	}
	for ; from < end; from += chunk {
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

// joinList scans the rest of the list for each of some of its items.
func (j *join) joinList(s *pairSearch, from, to int, verify func(n int) bool) bool {
	items, end, n := j.probe.grid.items, int(j.probe.root().To), 0
	for slot := from; slot < to; slot++ {
		region := kernel.Region{Box: items[slot].Bounds, Mask: layers.All()}
		for next := slot + 1; next < end; next += chunk {
			if n+chunk > kernel.PairBatch {
				if !verify(n) {
					return false
				}
				n = 0
			}
			for range kernel.Best.Scan(s.candidates.B[n:], items, next, min(next+chunk, end), &region) {
				s.candidates.A[n] = int32(slot)
				n++
			}
		}
	}
	return verify(n)
}

// probeChunk looks up some of the probe's items in the target's cells all at once,
// and then those that are too wide for that.
func (j *join) probeChunk(s *pairSearch, from, to int, verify func(n int) bool) bool {
	t := j.target
	if !t.hasCells() {
		for slot := from; slot < to; slot++ {
			s.wide[slot-from] = int32(slot)
		}
		return j.probeEach(s, s.wide[:to-from], verify)
	}
	count, wide := t.appendRecords(&s.records, 0, s.wide[:], j.probe.grid.items, from, to)
	for at := (kernel.Cursor{}); at.Step < count; {
		if !verify(kernel.Best.Cross(&s.candidates, &at, &t.grid.entries, t.starts, &t.Table, &s.records, count)) {
			return false
		}
	}
	return len(wide) == 0 || j.probeEach(s, wide, verify)
}

// probeEach makes a box query of the target for each of some items of the probe.
func (j *join) probeEach(s *pairSearch, slots []int32, verify func(n int) bool) bool {
	f, n := finder{grid: j.target.grid}, 0
	for _, slot := range slots {
		item := &j.probe.grid.items[slot]
		f.Box, f.Mask = item.Bounds, layers.All().Without(item.Ignores)
		more := f.searchLevel(j.target.level, shape{}, func(found int) bool {
			for _, other := range f.found[:found] {
				s.candidates.A[n], s.candidates.B[n] = slot, other
				n++
			}
			if full := n; full+len(f.found) > kernel.PairBatch {
				n = 0
				return verify(full)
			}
			return true
		})
		if !more {
			return false
		}
	}
	return verify(n)
}
