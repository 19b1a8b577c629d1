package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
)

// Cast is a moving box, and the layers that it looks for. A ray is a moving point. One
// whose box is invalid, or whose motion is not finite, hits nothing.
type Cast = kernel.Cast

// Hit is where a cast first touches a proxy's box.
type Hit struct {
	ID     uint64
	Index  int // its position in the list; see [Split]
	T      float32
	Normal geom.Vec3
}

// ClosestHit returns the first hit of cast within maxT.
func (l List) ClosestHit(cast *Cast, maxT float32) (Hit, bool) {
	var c castSearch
	c.cast, c.best.Key = cast, noKey
	c.search(l, maxT)
	if c.best.Key == noKey {
		return Hit{}, false
	}
	return l.Hit(cast, c.best), true
}

// AnyHit reports whether ClosestHit would hit. It stops at the first hit that it finds.
func (l List) AnyHit(cast *Cast, maxT float32) bool {
	var c castSearch
	c.cast, c.best.Key, c.any = cast, noKey, true
	c.search(l, maxT)
	return c.best.Key != noKey
}

// RankHits fills r, which is new, with every hit of cast within maxT.
func (l List) RankHits(r *Ranking, cast *Cast, maxT float32) {
	var c castSearch
	c.cast, c.ranking = cast, r
	r.among = l.Len()
	r.reset(math.MaxInt, maxT)
	c.search(l, maxT)
}

// EachHit passes visit the hits of cast within *bound, nearest first, until visit returns
// false. It may lower *bound, which spares the search what lies beyond.
func (l List) EachHit(cast *Cast, bound *float32, visit func(Hit) bool) {
	var c castSearch
	r := Ranking{among: l.Len()}
	c.cast, c.ranking = cast, &r
	r.inOrder(bound, func() { c.search(l, *bound) }, func(found kernel.Ranked) bool {
		return found.Measure() <= *bound && visit(l.Hit(cast, found))
	})
}

// ClosestRefined returns the first hit within maxT on the caller's exact shapes. refine sees
// the hits on boxes nearest first, until none can come before one that it has accepted. Only
// T and Normal are taken from its result: a T below the box's is raised, and a NaN rejects.
func (l List) ClosestRefined(cast *Cast, maxT float32, refine func(Hit) (Hit, bool)) (best Hit, found bool) {
	beatsBest := func(h *Hit) bool { return !found || h.T < best.T || h.T == best.T && h.Index < best.Index }
	bound := min(maxT, math.MaxFloat32)
	l.EachHit(cast, &bound, func(hit Hit) bool {
		if !beatsBest(&hit) {
			return false
		}
		onBox := hit.T
		refined, ok := refine(hit)
		hit.T, hit.Normal = max(onBox, refined.T), refined.Normal
		if !ok || !(hit.T <= bound) || !beatsBest(&hit) {
			return true
		}
		best, found, bound = hit, true, hit.T
		return hit.T > onBox // otherwise it beats every later box too
	})
	return best, found
}

// Hit describes a result of RankHits.
func (l List) Hit(cast *Cast, r kernel.Ranked) Hit {
	return Hit{l.item(r).ID, position(r), r.Measure(), cast.Exact().Normal(int(r.Axis))}
}

// cellBatch is the most cells that go to the kernel at once.
const cellBatch = 8

// castSearch finds the closest hit of a cast, or offers a ranking every hit that could be
// among its best.
type castSearch struct {
	cast    *Cast
	bound   float32       // no later hit matters
	any     bool          // the first hit ends the search
	best    kernel.Ranked // the closest so far, if there is no ranking
	ranking *Ranking
	part    Part   // that is being searched
	base    uint64 // what that part adds to a key

	walk  walk
	cells [cellBatch]kernel.BeamCell
	slots [kernel.CastBatch]int32
	hits  [kernel.CastBatch / 4]kernel.Ranked
}

func (c *castSearch) search(l List, maxT float32) {
	c.bound = maxT
	if maxT > math.MaxFloat32 {
		c.bound = math.MaxFloat32
	}
	if !c.cast.Box.Valid() || !c.cast.Motion.Finite() {
		return
	}
	for i, at := 0, l.largest(); i < len(l); i, at = i+1, l.after(at) {
		c.part, c.base = l[at], keyBase(at)
		c.searchPart()
	}
}

// searchPart walks each level from the start of the cast. Most casts end there. What
// is left of a long one goes by the level's tree, which skips empty space.
func (c *castSearch) searchPart() {
	levels := c.part.Grid.levels
	for i := 0; i < len(levels) && c.bound >= 0; i++ {
		l := &levels[i]
		if !c.cast.Mask.Overlaps(l.root().Layers) {
			continue
		}
		if l.root().Len() <= len(c.hits) {
			c.scan(l.root())
		} else if from, done := c.walkCells(l, 0, math.MaxFloat64); !done {
			c.descend(l, l.tree, c.passage(l.root()), from)
		}
	}
}

// until returns the last exact time that can round to within the bound, or an
// earlier limit.
func (c *castSearch) until(limit float64) float64 {
	if t := float64(float64(c.bound)*(1+0x1p-22)) + 0x1p-149; t < limit {
		return t
	}
	return limit
}

// walkCells offers the hits on l between two times. If it cannot reach the end, it
// returns how far it got.
func (c *castSearch) walkCells(l *level, from, to float64) (reached float64, done bool) {
	w := &c.walk
	if !l.hasCells() || !kernel.Best.Aim(&w.beam, c.cast, &l.Layout, from) {
		return from, false
	}
	w.begin()
	// The first cells are the likeliest to end the search, so batches start small.
	for batch := 1; w.until(c.until(to)); batch = min(2*batch, cellBatch) {
		if w.done() {
			reached, interrupted := w.interrupted()
			return reached, !interrupted
		}
		for cells := c.cells[:w.fill(c.cells[:batch], &l.Table, l.starts)]; len(cells) > 0; {
			found, done := kernel.Best.MatchBeam(&c.slots, &c.part.Grid.entries, cells, &w.beam)
			if cells = cells[done:]; found > 0 {
				c.intersect(c.slots[:found])
			}
		}
	}
	return to, true
}

// intersect gives some items the exact test, and keeps the hits that matter.
func (c *castSearch) intersect(slots []int32) {
	if c.part.Dead != nil {
		slots = liveSlots(slots, c.part.Grid.items, c.part.Dead)
	}
	for len(slots) > 0 {
		some := slots[:min(len(slots), len(c.hits))]
		slots = slots[len(some):]
		n, closest := kernel.Best.Intersect(c.hits[:], some, c.part.Grid.items, c.cast, c.bound)
		switch {
		case n == 0:
		case c.ranking != nil:
			for _, hit := range c.hits[:n] {
				hit.Key += c.base
				c.ranking.offer(hit)
			}
			c.bound = min(c.bound, c.ranking.bound)
		case c.any:
			c.best, c.bound = c.hits[closest], -1
		case c.hits[closest].Key+c.base < c.best.Key:
			c.best = c.hits[closest]
			c.best.Key += c.base
			c.bound = c.best.Measure()
		}
	}
}

// passage is when a cast is within the bounds of a node.
type passage struct{ enter, leave float64 }

func (c *castSearch) passage(n *node) passage {
	enter, leave, _ := c.cast.Exact().Interval((*exact.Vec)(&n.Bounds.Min), (*exact.Vec)(&n.Bounds.Max))
	return passage{enter, leave}
}

// descend offers the hits in a subtree from a time on, the nearer child first.
func (c *castSearch) descend(l *level, t tree, p passage, from float64) {
	n := &t[0]
	if p.enter > c.until(p.leave) || p.leave < from || !c.cast.Mask.Overlaps(n.Layers) {
		return
	}
	if n.Leaf() {
		c.searchLeaf(l, n, max(p.enter, from), p.leave)
		return
	}
	first, second := t.Children()
	near, far := c.passage(&first[0]), c.passage(&second[0])
	if far.enter < near.enter {
		first, second, near, far = second, first, far, near
	}
	c.descend(l, first, near, from)
	c.descend(l, second, far, from)
}

// searchLeaf walks through a leaf, unless it is quicker to scan.
func (c *castSearch) searchLeaf(l *level, n *node, from, to float64) {
	// A full walk costs about as much as scanning so many items.
	const perWalk = 96
	for work := perWalk; work < n.Len(); work += perWalk {
		reached, done := c.walkCells(l, from, to)
		if done {
			return
		}
		if reached == from {
			break
		}
		from = reached
	}
	c.scan(n)
}

func (c *castSearch) scan(n *node) {
	for slot := n.From; slot < n.To && c.bound >= 0; {
		count := min(int(n.To-slot), len(c.slots))
		for i := range c.slots[:count] {
			c.slots[i] = slot
			slot++
		}
		c.intersect(c.slots[:count])
	}
}
