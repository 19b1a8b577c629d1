package grid64

import (
	"math"

	"github.com/spatial/spatial/internal/kernel"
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
	grid     *Grid
	mask     layers.Mask
	bound    float64 // no larger measure matters
	wanted   int     // how many proxies the caller is likely to take, or firstOne or anyOne
	queue    queue
	proposed []entry

	query query // one of the two below, which are here so that they cost no allocation
	cast  castQuery
	point pointQuery
}

// Two kinds of caller take a single proxy, whatever it is.
const (
	firstOne = 0  // so any proxy that is found becomes the bound
	anyOne   = -1 // and ignores its measure, so any proxy that is found ends the search
)

// query is what differs between a cast and a nearest search.
type query interface {
	// measure returns the exact measure of a box, or NaN if a cast misses it, and the
	// axis of a hit's normal. No box has a smaller measure than one that holds it.
	measure(b *AABB) (measure float64, axis int)
	// propose ranks the entries of r in float32, and appends to s.proposed those from rank
	// from up to rank to. From the one at that rank, it works out a measure that none of the
	// rest is below. That is NaN if there are no more within the bound of s.
	propose(s *search, r *region, from, to int) (rest float64)
}

var searches reuse.Pool[search]

// newSearch returns a search that needs only its query. Call run on it.
func (g *Grid) newSearch(mask layers.Mask, wanted int) *search {
	s := searches.Get(g.Len())
	s.grid, s.mask, s.wanted = g, mask, wanted
	s.queue.reset()
	return s
}

// run passes visit each proxy within *bound, in order, until visit returns false. visit may
// lower *bound.
func (s *search) run(bound *float64, visit func(candidate) bool) {
	g := s.grid
	defer s.release(g.Len())
	s.bound, s.proposed = *bound, append(s.proposed[:0], root)
	if len(g.regions.S) > 0 {
		s.offer()
	}
	for guard := g.rebuilds.Guard(); !s.queue.empty(); s.bound = min(s.bound, *bound) {
		switch c := s.queue.pop(); {
		case c.measure > s.bound:
			return
		case c.entry.isRegion():
			s.open(c)
		case !guard.Allows(visit(c)):
			return
		}
	}
}

func (s *search) release(size int) {
	s.grid = nil
	searches.Put(size, s)
}

// growth is how many times as many entries a region ranks each time that it is opened again.
// It ranks the earlier ones anew, which adds a third to the work.
const growth = 4

// A caller that has taken more than one in lastRoundShare of a region's entries, or asks for
// most of them, gets all the rest. The next rankings would each cost nearly as much.
const lastRoundShare = 32

// open queues the next entries of a region, and then the region again if it has more.
func (s *search) open(c candidate) {
	r := s.grid.region(c.entry)
	s.proposed = s.proposed[:0]
	if r.scanned(c.measure) {
		for i := range r.entries {
			s.proposed = append(s.proposed, r.entry(i))
		}
		s.offer()
		return
	}
	from, to := int(c.proposed), max(s.wanted, 1)
	if from > 0 {
		to = growth * (from + 1)
	}
	if n := r.entries; to > n/2 || from > n/lastRoundShare {
		to = n
	}
	rest := s.query.propose(s, r, from, to)
	s.offer()
	if rest <= s.bound {
		c.measure, c.proposed = max(c.measure, rest), int32(to)
		s.queue.push(c)
	}
}

// take proposes a range of what the grid of r has ranked. It returns the float32 measure of
// the next, or NaN if there is none.
func (s *search) take(r *region, ranked []kernel.Ranked, from, to int) (next float32) {
	for _, found := range ranked[min(from, len(ranked)):min(to, len(ranked))] {
		s.proposed = append(s.proposed, r.entry(int(int32(found.Key)))) // a key ends in an index
	}
	if len(ranked) <= to {
		return float32(math.NaN())
	}
	return ranked[to].Measure()
}

// offer queues the proposed entries that are on a layer of the mask and within the bound. The
// first loop is short, so that the waits for memory overlap.
func (s *search) offer() {
	masked := s.proposed[:0]
	for _, e := range s.proposed {
		if s.grid.proxyOf(e).Layers.Overlaps(s.mask) {
			masked = append(masked, e)
		}
	}
	for _, e := range masked {
		measure, axis := s.query.measure(&s.grid.proxyOf(e).Bounds)
		if !(measure <= s.bound) {
			continue
		}
		if s.wanted <= firstOne && !e.isRegion() {
			if s.wanted == anyOne {
				measure = -1 // before everything else
			}
			s.bound = measure
		}
		s.queue.push(candidate{measure: measure, entry: e, axis: int32(axis)})
	}
}
