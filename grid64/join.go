package grid64

import (
	"slices"
	"sync"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

// join finds the pairs between the entries of two grids, which may be the same.
// Its methods return false as soon as yield does.
type join struct {
	a, b     *Grid
	swapped  bool // A is in b
	lowFirst bool // A is the lower index
}

func (j *join) pair(p, q entry) Pair {
	a, b := j.a.indices.S[p], j.b.indices.S[q]
	switch {
	case j.lowFirst:
		a, b = min(a, b), max(a, b)
	case j.swapped:
		a, b = b, a
	}
	return Pair{A: a, B: b}
}

// test yields the pairs of a proxy at or under a and one at or under b. Of two
// regions it opens the one with fewer entries, since each costs a search.
func (j *join) test(a, b entry, yield func(Pair) bool) bool {
	switch {
	case !a.isRegion() && !b.isRegion():
		p, q := &j.a.proxies.S[a], &j.b.proxies.S[b]
		return !p.Bounds.meets(&q.Bounds) || !q.Layers.Overlaps(p.sees()) || !p.Layers.Overlaps(q.sees()) || yield(j.pair(a, b))
	case !a.isRegion() || b.isRegion() && len(j.b.inner(b).entries) < len(j.a.inner(a).entries):
		mirror := join{j.b, j.a, !j.swapped, j.lowFirst}
		return mirror.open(j.b.inner(b), a, yield)
	}
	return j.open(j.a.inner(a), b, yield)
}

// open tests b with the entries of r that it meets.
func (j *join) open(r *region, b entry, yield func(Pair) bool) bool {
	near := finder{grid: j.a, box: *j.b.bounds(b), mask: layers.All()}
	switch {
	case !b.isRegion():
		near.mask = j.b.proxies.S[b].sees()
	case len(r.entries) >= leastBatch:
		return j.openInBatches(&near, r, b, yield)
	}
	return near.searchEntries(r, func(a entry) bool { return j.test(a, b, yield) })
}

// These are so close that the grid of a batch never lets its memory go.
const leastBatch, fullBatch = 256, 512

// batch is some entries of one region, in the frame of another.
type batch struct {
	local []hashgrid.Proxy
	grid  hashgrid.Grid
}

var batches = sync.Pool{New: func() any { return new(batch) }}

// openInBatches is open for two large regions. It joins two float32 grids, which is
// several times quicker than a search for each entry.
func (j *join) openInBatches(near *finder, r *region, b entry, yield func(Pair) bool) bool {
	s := batches.Get().(*batch)
	defer batches.Put(s)
	s.local = s.local[:0]
	return near.searchEntries(r, func(a entry) bool {
		s.local = append(s.local, j.a.inFrame(a, &j.b.inner(b).frame))
		return len(s.local) < fullBatch || j.flush(s, b, yield)
	}) && j.flush(s, b, yield)
}

// flush tests the entries of s with the region b, and empties s.
func (j *join) flush(s *batch, b entry, yield func(Pair) bool) bool {
	local, target := s.local, j.b.inner(b)
	s.local = local[:0]
	if len(local) < leastBatch {
		return !slices.ContainsFunc(local, func(a hashgrid.Proxy) bool { return !j.test(entry(a.ID), b, yield) })
	}
	mustIndex(&s.grid, local)
	for candidate := range s.grid.PairsWith(target.grid) {
		if !j.test(entry(local[candidate.A].ID), target.entries[candidate.B], yield) {
			return false
		}
	}
	return true
}
