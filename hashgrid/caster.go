package hashgrid

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/blocks"
	"github.com/spatial/spatial/internal/cast"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

// stopBatch is the most cells that go to the kernel at once.
const stopBatch = 8

// caster offers a ranking every hit of a moving box that could be among its best.
type caster struct {
	kernel.Cast
	ranking
	grid  *Grid
	walk  shapecast.Walk
	stops [stopBatch]kernel.Stop
	slots [kernel.CastBatch]int32
	hits  [kernel.CastBatch]kernel.Ranked
}

func (c *caster) aim(g *Grid, box geom.AABB, motion geom.Vec3, mask layers.Mask) {
	c.grid, c.Box, c.Motion, c.Mask = g, box, motion, mask
}

// search walks each level from the start of the cast. Most casts end there. What
// is left of a long one goes by the level's tree, which skips empty space.
func (c *caster) search() {
	if c.bound > math.MaxFloat32 {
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
		if from, done := c.walkCells(l, 0, math.Inf(1)); !done {
			c.descend(l, l.tree, c.passage(l.root()), from)
		}
	}
}

// until returns the last exact time that can round to within the bound.
func (c *caster) until() float64 { return float64(float64(c.bound)*(1+0x1p-22)) + 0x1p-149 }

// walkCells offers the hits on l between two times. If it cannot reach the end, it
// returns how far it got.
func (c *caster) walkCells(l *level, from, to float64) (reached float64, done bool) {
	w := &c.walk
	if !l.hasCells() || !w.Start(&l.Layout, &c.Box, c.Motion, from) {
		return from, false
	}
	// The first cells are the likeliest to end the search, so batches start small.
	for batch, more := 1, w.Starts() <= c.until(); more; batch = min(2*batch, stopBatch) {
		until, n := min(c.until(), to), 0
		for n < batch {
			s := &c.stops[n]
			key, ok := w.Next(s, until)
			if more = ok; !ok {
				break
			}
			bucket := l.Bucket(key)
			if s.From, s.To, s.Tag = l.starts[bucket], l.starts[bucket+1], uint32(l.Tag(key)); s.From != s.To {
				n++
			}
		}
		for stops := c.stops[:n]; len(stops) > 0; {
			w.Limit(c.until())
			found, done := kernel.Best.Pierce(&c.slots, &c.grid.entries, stops, &w.Beam)
			c.strike(found)
			stops = stops[done:]
		}
	}
	reached, interrupted := w.Interrupted()
	return reached, !interrupted
}

// strike tests the first n slots exactly.
func (c *caster) strike(n int) {
	if n == 0 {
		return
	}
	for _, hit := range c.hits[:kernel.Best.Strike(c.hits[:], c.slots[:n], c.grid.items, &c.Cast, c.bound)] {
		c.offer(hit)
	}
}

// passage is when a cast is within the bounds of a node.
type passage struct{ enter, leave float64 }

func (c *caster) passage(n *blocks.Node) passage {
	enter, leave, _ := cast.Interval(&c.Box, c.Motion, &n.Bounds)
	return passage{enter, leave}
}

// descend offers the hits in a subtree from a time on, the nearer child first.
func (c *caster) descend(l *level, t blocks.Tree, p passage, from float64) {
	n := &t[0]
	if p.enter > p.leave || p.leave < from || p.enter > c.until() || !c.Mask.Overlaps(n.Layers) {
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
	for slot := n.From; slot < n.To && c.bound >= 0; {
		count := min(int(n.To-slot), len(c.slots))
		for i := range c.slots[:count] {
			c.slots[i] = slot
			slot++
		}
		c.strike(count)
	}
}
