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

// RankHits fills r, which must be a zero Ranking, with every hit of cast within maxT.
func (l List) RankHits(r *Ranking, cast *Cast, maxT float32) {
	l.RankFirstHits(r, cast, math.MaxInt, maxT)
}

// RankFirstHits is RankHits for only the first k > 0 hits.
func (l List) RankFirstHits(r *Ranking, cast *Cast, k int, maxT float32) {
	var c castSearch
	c.cast, c.ranking = cast, r
	r.among = l.Len()
	r.reset(k, maxT)
	c.search(l, maxT)
}

// EachHit passes visit the hits of cast within *bound, nearest first, until visit returns
// false. visit may lower *bound, which spares the search what lies beyond.
func (l List) EachHit(cast *Cast, bound *float32, visit func(Hit) bool) {
	var c castSearch
	r := Ranking{among: l.Len()}
	c.cast, c.ranking = cast, &r
	r.inOrder(l, fewExpected, bound, func() { c.search(l, *bound) }, func(found kernel.Ranked) bool {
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

const (
	// hitBatch is how many items are tested against one bound.
	hitBatch = 8
	// fewToWalk is the most items that are quicker to test than a walk or a descent is to aim.
	fewToWalk = 8
	// itemsPerWalk is how many items get the exact test in the time of the longest walk.
	itemsPerWalk = 96
)

// castSearch finds the closest hit of a cast, or offers a ranking every hit that could be
// among its best.
type castSearch struct {
	cast    *Cast
	bound   float32       // hits with a greater T do not matter; negative once the search is over
	any     bool          // the first hit ends the search
	best    kernel.Ranked // the closest so far, if there is no ranking
	ranking *Ranking
	slide   *slideSearch // if set, it receives the hits in place of a ranking, and sets the bound
	effort  effort

	part        Part    // that is being searched
	base        uint64  // what that part adds to a key
	level, step int     // the level that is being searched, and +1 or -1 to reach the next
	from        float64 // the time up to which the cells of that level have been walked

	hits [hitBatch]kernel.Ranked
}

// search goes through the parts of a list, the largest first.
func (c *castSearch) search(l List, maxT float32) {
	c.bound = maxT
	if maxT > math.MaxFloat32 {
		c.bound = math.MaxFloat32
	}
	if !c.cast.Box.Valid() || !c.cast.Motion.Finite() {
		return
	}
	for i, at := 0, l.largest(); i < len(l) && c.bound >= 0; i, at = i+1, l.after(at) {
		c.part, c.base = l[at], keyBase(at)
		g := c.part.Grid
		c.searchPart(g.takesTree(g.optimized.forCasts, &c.cast.Box.Min))
	}
}

// searchPart takes one of the two routes. Only an optimized grid has the first.
func (c *castSearch) searchPart(byTree bool) {
	if byTree {
		c.descend(c.part.Grid.optimized.root)
	} else {
		c.searchLevels()
	}
}

// searchLevels walks the cells of each level from the start of the cast. Most casts end there.
// What is left of a long one goes by the level's tree, which skips empty space.
func (c *castSearch) searchLevels() {
	var w walk
	for c.firstLevel(&w); c.nextCells(&w); {
		c.intersect(c.matchCells(&w))
	}
}

// firstLevel puts w before the first level. The first hit bounds the walks in the other levels.
// A cast that starts among small boxes probably hits one of them, so the fine levels go first.
// One that starts in empty space probably hits a wall, so then the coarse levels go first.
func (c *castSearch) firstLevel(w *walk) {
	g := c.part.Grid
	w.level, c.level, c.step = nil, -1, 1
	if len(g.levels) > 1 && g.levels[1].hasCells() && g.startOf(&c.cast.Box.Min) == inEmptySpace {
		c.level, c.step = len(g.levels), -1
	}
}

// nextCells lists the next cells to look in, and reports whether there are any. When the walk in
// one level ends, it finishes that level and starts on the next.
func (c *castSearch) nextCells(w *walk) bool {
	levels := c.part.Grid.levels
	for c.bound >= 0 {
		if w.level != nil {
			if w.listCells(c.until(math.MaxFloat64)) {
				return true
			}
			if from, done := c.endWalk(w); !done {
				c.descendLevel(from)
			}
		}
		c.level += c.step
		if uint(c.level) >= uint(len(levels)) {
			break
		}
		switch l := &levels[c.level]; {
		case c.bound < 0 || !c.cast.Mask.Overlaps(l.root().Layers):
		case l.root().Len() <= fewToWalk:
			c.scan(l.root())
		case !w.begin(c.cast, l, 0):
			c.descendLevel(0)
		}
	}
	return false
}

// matchCells returns the slots of the items in the listed cells that the cast might hit. If they
// fill more than one batch, it tests the full batches itself and returns only the last.
func (c *castSearch) matchCells(w *walk) []int32 {
	for cells := w.listed[:w.count]; ; {
		found, matched := kernel.Best.MatchBeam(&w.slots, &c.part.Grid.entries, cells, &w.beam)
		cells = cells[matched:]
		if len(cells) == 0 {
			return w.slots[:found]
		}
		c.intersect(w.slots[:found])
	}
}

// endWalk reports whether a walk that has no more cells went as far as it had to. If not, it
// returns how far it got.
func (c *castSearch) endWalk(w *walk) (reached float64, done bool) {
	c.effort += castStartEffort + castCellEffort*effort(w.cells) + entryEffort*effort(w.entries)
	w.level = nil
	if w.beam.Limit < maxWalk {
		return 0, true
	}
	return w.beam.Start + maxWalk/w.beam.Rate, false
}

// until returns an exact time past which no hit can round to within the bound, or limit if that is
// less.
func (c *castSearch) until(limit float64) float64 {
	const twoUlps, leastFloat32 = 0x1p-22, 0x1p-149
	if t := float64(float64(c.bound)*(1+twoUlps)) + leastFloat32; t < limit {
		return t
	}
	return limit
}

// descendLevel offers the hits on the current level from a time on.
func (c *castSearch) descendLevel(from float64) {
	c.from = from
	c.descend(c.part.Grid.levels[c.level].wideRoot)
}

// descend offers the hits under a node of a wide tree, the nearer children first.
func (c *castSearch) descend(root kernel.Child) {
	var d kernel.CastDescent
	d.Aim(c.cast)
	c.begin(&d, root, c.ranking == nil && c.slide == nil && !c.any)
	for c.takeLeaves(&d, root) {
		kernel.Best.Descend(&d, c.part.Grid.nodes, c.part.Grid.items)
	}
	c.effort += castStartEffort + castNodeEffort*effort(d.Spent)
}

// begin starts a descent that is already aimed.
//
// The kernel's float32 test passes a few items that are just missed. If bets is set, the descent
// assumes that each item that passes is hit, and skips what lies behind it, so that it usually ends
// in one call. takeLeaves checks that, and starts again if it was wrong. Otherwise the descent
// pauses for the exact test whenever it finds an item.
func (c *castSearch) begin(d *kernel.CastDescent, root kernel.Child, bets bool) {
	d.Limit = limitOf(c.bound)
	if bets {
		d.Slack = kernel.KeyMargin
		d.Reset(root, kernel.DescentRoom)
	} else {
		d.Slack = kernel.NoBet
		d.Reset(root, 1)
	}
}

// limitOf returns the bits of a bound that is not negative, though it may be -0.
func limitOf(bound float32) int32 { return int32(math.Float32bits(bound)) & math.MaxInt32 }

// takeLeaves searches the leaves that d has come to, until the kernel can open another node.
// It returns false when nothing is left.
func (c *castSearch) takeLeaves(d *kernel.CastDescent, root kernel.Child) (more bool) {
	for !d.CanOpen() {
		if d.HasItems() {
			c.intersect(d.TakeItems())
		} else if child := d.Pop(); child == kernel.Bottom {
			return false
		} else if child >= kernel.RunLeaf {
			c.searchLeaf(int(child - kernel.RunLeaf))
		} else {
			c.descend(child) // the stack is full, so this node gets a new one
		}
		if c.bound < 0 {
			return false
		}
		if limit := limitOf(c.bound); limit <= d.Limit {
			d.Limit = limit
		} else {
			c.begin(d, root, false) // it bet on an item that is missed or dead, and must start again
		}
	}
	return true
}

// searchLeaf walks through the cells of a leaf of the current level, unless it is quicker to scan
// its items.
func (c *castSearch) searchLeaf(leaf int) {
	l := &c.part.Grid.levels[c.level]
	n := &l.tree[leaf]
	from, to, _ := c.cast.Exact().Interval((*exact.Vec)(&n.Bounds.Min), (*exact.Vec)(&n.Bounds.Max))
	from = max(from, c.from)
	if from > c.until(to) {
		return
	}
	var w walk
	for spent := itemsPerWalk; spent < n.Len() && w.begin(c.cast, l, from); spent += itemsPerWalk {
		for w.listCells(c.until(to)) {
			c.intersect(c.matchCells(&w))
		}
		reached, done := c.endWalk(&w)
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

// scan tests every item of a leaf.
func (c *castSearch) scan(n *node) {
	var slots [kernel.CastBatch]int32
	for slot := n.From; slot < n.To && c.bound >= 0; {
		count := min(int(n.To-slot), len(slots))
		for i := range slots[:count] {
			slots[i] = slot
			slot++
		}
		c.intersect(slots[:count])
	}
}

// intersect gives some items the exact test, and keeps the hits that matter. Every route ends here.
func (c *castSearch) intersect(slots []int32) {
	if len(slots) == 0 {
		return
	}
	c.effort += castCallEffort + castItemEffort*effort(len(slots))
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
		case c.slide != nil:
			c.bound = c.slide.considerHits(c.hits[:n], c.part.Grid.items, c.base)
		case c.any:
			c.best, c.bound = c.hits[closest], -1
		case c.hits[closest].Key+c.base < c.best.Key:
			c.best = c.hits[closest]
			c.best.Key += c.base
			c.bound = c.best.Measure()
		}
	}
}
