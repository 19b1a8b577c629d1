package grid64

import (
	"math"

	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

// search finds the results of a cast or a nearest search in order: by measure, which is a
// hit's T or a neighbor's distance, and then by index.
//
// It is a best-first search. Its queue holds proxies, with their exact measures, and
// regions, each with the least measure that anything still in it can have. When a region
// comes first, its float32 grid proposes its next few entries, and it is queued again.
type search struct {
	grid  *Grid
	mask  layers.Mask
	bound float64 // no larger measure matters
	queue queue

	query query // one of the two below, which are here so that they cost no allocation
	cast  castQuery
	point pointQuery
}

// query is what differs between a cast and a nearest search.
type query interface {
	// measure returns the exact measure of a box, or NaN if a cast misses it, and the
	// axis of a hit's normal. No box has a smaller measure than one that holds it.
	measure(b *AABB) (measure float64, axis int)
	// propose ranks the entries of r in float32, and offers s those from rank from up to
	// rank to. From the one at that rank, it returns a measure that none of the rest is
	// below. That is NaN if there are no more within the bound of s.
	propose(s *search, r *region, from, to int) (rest float64)
}

var searches reuse.Pool[search]

// newSearch returns a search that needs only its query. Call run on it.
func (g *Grid) newSearch(bound float64, mask layers.Mask) *search {
	s := searches.Get(g.Len())
	s.grid, s.mask, s.bound = g, mask, bound
	s.queue.reset()
	return s
}

// stop is a bound that ends a search.
const stop = -1

// boundIf returns a bound that lets a search go on, or else stop.
func boundIf(more bool) float64 {
	if more {
		return math.Inf(1)
	}
	return stop
}

// run passes visit each proxy within the bound, in order. visit returns the largest measure
// that still matters. wanted is how many proxies the caller is likely to take.
func (s *search) run(wanted int, visit func(candidate) (bound float64)) {
	g := s.grid
	defer s.release(g.Len())
	if len(g.regions.S) > 0 {
		s.offer(root)
	}
	guard := g.rebuilds.Guard()
	for !s.queue.empty() {
		switch c := s.queue.pop(); {
		case c.measure > s.bound:
			return
		case c.entry.isRegion():
			s.open(c, wanted)
		default:
			s.bound = min(s.bound, visit(c))
			guard.Allows(s.bound >= 0)
		}
	}
}

func (s *search) release(size int) {
	s.grid = nil
	searches.Put(size, s)
}

// growth is how many times as many entries a region ranks each time that it is opened. It
// ranks the earlier ones again, which adds a third to the work.
const growth = 4

// open queues the next entries of a region, and then the region again if it has more.
func (s *search) open(c candidate, wanted int) {
	r := s.grid.region(c.entry)
	n := r.grid.Len()
	if n <= fewEntries || !r.Bounds.finite() || math.IsInf(c.measure, 1) { // a transform needs finite numbers
		for i := range n {
			s.offer(r.entry(i))
		}
		return
	}

	from := int(c.proposed)
	to := min(growth*from+min(wanted, n), n)
	if rest := s.query.propose(s, r, from, to); rest <= s.bound {
		c.measure, c.proposed = max(c.measure, rest), int32(to)
		s.queue.push(c)
	}
}

// offer queues an entry if it is within the bound and on a layer of the mask.
func (s *search) offer(e entry) {
	p := s.grid.proxyOf(e)
	if !p.Layers.Overlaps(s.mask) {
		return
	}
	if measure, axis := s.query.measure(&p.Bounds); measure <= s.bound {
		s.queue.push(candidate{measure: measure, entry: e, axis: int32(axis)})
	}
}
