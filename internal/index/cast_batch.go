package index

import (
	"math"
	"math/bits"
	"sync"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

// ClosestHits sets hits[i] to the first hit of rays[i] within maxT, or for a miss to a T of
// +Inf and an Index of -1. It uses the workers of the first part's grid.
func (l List) ClosestHits(hits []Hit, rays []ray.Ray, maxT float32, mask layers.Mask) {
	workers := 1
	if len(l) > 0 {
		workers = workersFor(min(len(rays), MaxProxies)*proxiesPerRay, l[0].Grid.options.Workers)
	}
	if workers == 1 {
		l.castRays(hits, rays, maxT, mask)
		return
	}
	team, shares := parallel.Start(workers), sharesPerWorker*workers
	defer team.Stop()
	team.Do(shares, func(i int) {
		size := (len(rays) + shares - 1) / shares
		from, to := min(i*size, len(rays)), min((i+1)*size, len(rays))
		l.castRays(hits[from:to], rays[from:to], maxT, mask)
	})
}

// A ray takes about as long as rebuilding and pairing proxiesPerRay proxies, so it counts as that
// many when workers are chosen.
const proxiesPerRay = 16

// castRays goes through the parts one by one, and each may improve on the hits so far.
func (l List) castRays(hits []Hit, rays []ray.Ray, maxT float32, mask layers.Mask) {
	for i := range hits {
		hits[i] = Hit{Index: -1, T: float32(math.Inf(1))}
	}
	b := rayBatches.Get().(*rayBatch)
	b.list, b.hits, b.rays, b.maxT, b.mask = l, hits, rays, min(maxT, math.MaxFloat32), mask
	for i, at := 0, l.largest(); i < len(l); i, at = i+1, l.after(at) {
		b.part, b.grid = at, l[at].Grid
		if b.grid.optimized.forBatches != 0 {
			b.descendInTurns()
		}
		if b.grid.optimized.forBatches != anywhere {
			b.walkInTurns()
		}
	}
	b.list, b.grid, b.hits, b.rays = nil, nil, nil, nil
	for i := range b.lanes {
		r := &b.lanes[i]
		r.search.part, r.walk.level = Part{}, nil
	}
	rayBatches.Put(b)
}

// raysAtOnce is how many rays take turns. With fewer, a node has not arrived from memory by the
// next turn of its ray.
const raysAtOnce = 16

// walksAtOnce is the same for the levels, where a turn is so long that the turns of two others
// cover the wait.
const walksAtOnce = 3

// rayBatch is many rays on their way through one part of a list.
type rayBatch struct {
	list List
	part int
	grid *Grid // of that part
	hits []Hit
	rays []ray.Ray
	maxT float32
	mask layers.Mask
	next int // the first ray that has not begun

	lanes    [raysAtOnce]rayLane
	active   [raysAtOnce]*rayLane
	descents [raysAtOnce]*kernel.CastDescent // of the active lanes
}

var rayBatches = sync.Pool{New: func() any { return new(rayBatch) }}

// rayLane is one ray in progress.
type rayLane struct {
	ray     int
	cast    Cast
	search  castSearch
	descent kernel.CastDescent
	walk    walk
	found   []int32 // by the walk, and not yet tested
}

// load gives r the next ray that takes the route that byTree names, and reports whether there is one.
func (b *rayBatch) load(r *rayLane, byTree bool) bool {
	for ; b.next < len(b.rays) && b.maxT >= 0; b.next++ {
		shot := &b.rays[b.next]
		if !shot.Origin.Finite() || !shot.Dir.Finite() || b.grid.takesTree(b.grid.optimized.forBatches, &shot.Origin) != byTree {
			continue
		}
		r.ray, r.cast.Box.Min, r.cast.Box.Max, r.cast.Motion, r.cast.Mask = b.next, shot.Origin, shot.Origin, shot.Dir, b.mask
		c := &r.search
		c.cast, c.part, c.base = &r.cast, b.list[b.part], keyBase(b.part)
		c.bound, c.best.Key = b.maxT, noKey
		if before := b.hits[b.next].T; before < c.bound {
			c.bound = before
		}
		if byTree {
			r.descent.Aim(&r.cast)
			c.begin(&r.descent, b.grid.optimized.root, true)
		} else {
			c.firstLevel(&r.walk)
		}
		b.next++
		return true
	}
	return false
}

// store keeps the hit of r, if it beats that in an earlier part.
func (b *rayBatch) store(r *rayLane) {
	hit, best := &b.hits[r.ray], r.search.best
	// The index of a miss, -1, makes a key of noKey.
	if best.Key < kernel.Rank(hit.T, int32(hit.Index), 0).Key {
		*hit = b.list.Hit(&r.cast, best)
	}
}

// start loads the first rays that take the route that byTree names, and returns how many lanes are
// active.
func (b *rayBatch) start(byTree bool, lanes int) (n int) {
	for b.next = 0; n < lanes && b.load(&b.lanes[n], byTree); n++ {
		b.active[n], b.descents[n] = &b.lanes[n], &b.lanes[n].descent
	}
	return n
}

// walkInTurns takes several rays through the levels together. A ray's turn ends when it has found
// items to test, which arrive from memory while the others have their turns.
func (b *rayBatch) walkInTurns() {
	for n := b.start(false, walksAtOnce); n > 0; {
		for i := n - 1; i >= 0; i-- {
			if !b.walkOn(b.active[i]) {
				n--
				b.active[i] = b.active[n]
			}
		}
	}
}

// walkOn is one turn of a lane. It returns false when there are no more rays for it.
func (b *rayBatch) walkOn(r *rayLane) bool {
	r.search.intersect(r.found)
	for r.found = nil; len(r.found) == 0; {
		if r.search.nextCells(&r.walk) {
			r.found = r.search.matchCells(&r.walk)
			continue
		}
		b.store(r)
		if !b.load(r, false) {
			return false
		}
	}
	kernel.Best.Prefetch(b.grid.items, r.found)
	return true
}

// descendInTurns takes several rays down the optimized tree together, one node each in turn.
func (b *rayBatch) descendInTurns() {
	g, n := b.grid, b.start(true, raysAtOnce)
	for n > 0 {
		// From the last lane down, so that one that ends can be replaced by the last.
		for stopped := kernel.Best.DescendEach(b.descents[:n], g.nodes, g.items); stopped != 0; {
			i := bits.Len32(stopped) - 1
			stopped &^= 1 << i
			r := b.active[i]
			if r.search.takeLeaves(&r.descent, g.optimized.root) {
				continue
			}
			b.store(r)
			if !b.load(r, true) {
				n--
				b.active[i], b.descents[i] = b.active[n], b.descents[n]
			}
		}
	}
}
