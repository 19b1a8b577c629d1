package hashgrid

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/blocks"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

// stopBatch is the most cells that go to the kernel at once.
const stopBatch = 8

// caster finds the closest hit of a moving box, or offers a ranking every hit that
// could be among its best.
type caster struct {
	kernel.Cast
	grid    *Grid
	bound   float32       // no later hit matters
	any     bool          // the first hit ends the search
	best    kernel.Ranked // the closest so far, if there is no ranking
	ranking *ranking

	walk  shapecast.Walk
	stops [stopBatch]kernel.BeamCell
	slots [kernel.CastBatch]int32
	hits  [kernel.CastBatch / 4]kernel.Ranked
}

func (c *caster) aim(g *Grid, box geom.AABB, motion geom.Vec3, mask layers.Mask) {
	c.grid, c.Box, c.Motion, c.Mask = g, box, motion, mask
}

// search walks each level from the start of the cast. Most casts end there. What
// is left of a long one goes by the level's tree, which skips empty space.
func (c *caster) search(maxT float32) {
	if c.bound = maxT; maxT > math.MaxFloat32 {
		c.bound = math.MaxFloat32
	}
	if !c.Box.Valid() || !c.Motion.Finite() {
		return
	}
	for i := 0; i < len(c.grid.levels) && c.bound >= 0; i++ {
		l := &c.grid.levels[i]
		if !c.Mask.Overlaps(l.root().Layers) {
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
func (c *caster) until(limit float64) float64 {
	if t := float64(float64(c.bound)*(1+0x1p-22)) + 0x1p-149; t < limit {
		return t
	}
	return limit
}

// walkCells offers the hits on l between two times. If it cannot reach the end, it
// returns how far it got.
func (c *caster) walkCells(l *level, from, to float64) (reached float64, done bool) {
	w := &c.walk
	if !l.hasCells() || !kernel.Best.Aim(&w.Beam, &c.Cast, &l.Layout, from) {
		return from, false
	}
	w.Begin()
	// The first cells are the likeliest to end the search, so batches start small.
	for batch := 1; w.Until(c.until(to)); batch = min(2*batch, stopBatch) {
		if w.Done() {
			reached, interrupted := w.Interrupted()
			return reached, !interrupted
		}
		for stops := c.stops[:w.Fill(c.stops[:batch], &l.Table, l.starts)]; len(stops) > 0; {
			found, done := kernel.Best.MatchBeam(&c.slots, &c.grid.entries, stops, &w.Beam)
			if stops = stops[done:]; found > 0 {
				c.strike(c.slots[:found])
			}
		}
	}
	return to, true
}

// strike tests some items exactly.
func (c *caster) strike(slots []int32) {
	for len(slots) > 0 {
		some := slots[:min(len(slots), len(c.hits))]
		slots = slots[len(some):]
		n, closest := kernel.Best.Intersect(c.hits[:], some, c.grid.items, &c.Cast, c.bound)
		switch {
		case n == 0:
		case c.ranking != nil:
			for _, hit := range c.hits[:n] {
				c.ranking.offer(hit)
			}
			c.bound = min(c.bound, c.ranking.bound)
		case c.any:
			c.best, c.bound = c.hits[closest], -1
		case c.hits[closest].Key < c.best.Key:
			c.best = c.hits[closest]
			c.bound = c.best.Measure()
		}
	}
}

// passage is when a cast is within the bounds of a node.
type passage struct{ enter, leave float64 }

func (c *caster) passage(n *blocks.Node) passage {
	enter, leave, _ := c.Exact().Interval((*exact.Vec)(&n.Bounds.Min), (*exact.Vec)(&n.Bounds.Max))
	return passage{enter, leave}
}

// descend offers the hits in a subtree from a time on, the nearer child first.
func (c *caster) descend(l *level, t blocks.Tree, p passage, from float64) {
	n := &t[0]
	if p.enter > c.until(p.leave) || p.leave < from || !c.Mask.Overlaps(n.Layers) {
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
func (c *caster) searchLeaf(l *level, n *blocks.Node, from, to float64) {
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

func (c *caster) scan(n *blocks.Node) {
	for slot := n.From; slot < n.To && c.bound >= 0; {
		count := min(int(n.To-slot), len(c.slots))
		for i := range c.slots[:count] {
			c.slots[i] = slot
			slot++
		}
		c.strike(c.slots[:count])
	}
}
