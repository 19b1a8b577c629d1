package index

import (
	"math"
	"math/bits"
	"sync"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// Neighbor is a proxy near a point.
type Neighbor struct {
	ID       uint64
	Index    int // its position in the list; see [Split]
	Distance float32
}

// RankNearest fills r, which is new, with the k proxies that are nearest to p, at most
// maxDistance away and on a layer of mask.
func (l List) RankNearest(r *Ranking, p geom.Vec3, k int, maxDistance float32, mask layers.Mask) {
	if k <= 0 {
		return
	}
	s := nearestSearch{target: kernel.Target{Point: p, Mask: mask}, ranking: r}
	r.among = l.Len()
	r.reset(k, maxDistance)
	s.search(l)
}

// EachNeighbor passes visit the proxies within *bound of p, nearest first, until visit
// returns false. It may lower *bound, which spares the search what lies beyond.
func (l List) EachNeighbor(p geom.Vec3, bound *float32, mask layers.Mask, visit func(Neighbor) bool) {
	l.eachNeighbor(p, manyExpected, bound, mask, visit)
}

// Neighbor describes a result of RankNearest.
func (l List) Neighbor(r kernel.Ranked) Neighbor {
	return Neighbor{l.item(r).ID, position(r), r.Measure()}
}

// BenchmarkNearest has the cases that these were tuned on.
const (
	// lastRing is the most cells that are quicker to take at once than ring by ring.
	lastRing = 64
	// maxRing is the most cells that are quicker to cross than the level's tree.
	maxRing = 512
	// cellsPerFind is the thinnest yield that is worth another ring. In the halo of
	// the galaxy scene, the tree is several times quicker.
	cellsPerFind = 2
	// farCells is how far outside a level its nearest cells stop being a good guess.
	// Searching them early cost a third more on the two levels of the stadium scene.
	farCells = 4
	// itemsPerCell is how many items a scan tests in the time that a cell takes.
	itemsPerCell = 8
	// smallLeaf is the most items that are scanned before their cells could be found.
	smallLeaf = 64
	// measureBatch is how many items are measured against one bound. Ordering them
	// is quadratic, and the bound that they leave rejects most of the next batch.
	measureBatch = 32
	// heapEntries is far more entries than a cell of a well-planned level has. So many are a
	// heap at one spot, which words cannot tell apart. A scan of its leaf can stop early.
	heapEntries = 2048
	// takenPerWanted is several times the items that a descent takes for each one that it wants,
	// unless they tie.
	takenPerWanted = 16
)

// firstReach is how many quanta a search first looks on each side, by the bit length
// of k. It is a little past the kth item at the usual 25 or so to a cell, because a
// second look costs as much as several more cells.
var firstReach = [...]int32{1: 30, 38, 48, 58, 68, 84, 108, 144}

// nearestSearch offers a ranking every item that could be among the nearest to a point.
type nearestSearch struct {
	target  kernel.Target
	ranking *Ranking
	scratch *nearestScratch
	part    Part   // that is being searched
	base    uint64 // what that part adds to a key
	offered int    // items so far, repeats included
	work    work
}

// nearestScratch is too large to clear for each search, as a stack would.
type nearestScratch struct {
	fronts    [maxLevels + 1]front
	slices    [3]sliceRoom
	nearCells [2 * maxSlices]kernel.NearCell
	estimates kernel.Estimates
	slots     [kernel.EstimateBatch]int32
	measured  [measureBatch + fewRanked]kernel.Ranked
}

var nearestScratches = sync.Pool{New: func() any { return new(nearestScratch) }}

// front is how far a search has spread in one level.
type front struct {
	center
	level   int
	begun   bool     // it has looked in the cells next to the point
	byCells bool     // it may look in more cells; otherwise it only scans leaves
	seen    cell.Box // its cells have nothing more to offer
}

func (s *nearestSearch) search(l List) {
	if !(s.ranking.bound >= 0) || !s.target.Point.Finite() {
		return
	}
	scratch := nearestScratches.Get().(*nearestScratch)
	s.scratch = scratch
	for i, at := 0, l.largest(); i < len(l); i, at = i+1, l.after(at) {
		s.part, s.base = l[at], keyBase(at)
		g := s.part.Grid
		// The tree's nodes know their layers, so it suits a search for a rare one from anywhere.
		s.searchPart(g.takesTree(g.optimized.forNearest, &s.target.Point) || g.optimized.built && s.seeksRare(&g.levels[0]))
	}
	nearestScratches.Put(scratch)
}

// searchPart takes one of the two routes. Only an optimized grid has the first.
func (s *nearestSearch) searchPart(byTree bool) {
	if !byTree || !s.descend(nil, nil, s.part.Grid.optimized.root) {
		s.searchLevels()
	}
}

// searchLevels looks next to the point in every level before it spreads in any, because
// the level with the nearest items gives a bound that spares the others. Where that
// is not enough, the coarse levels find one in the fewest cells, so they go first.
func (s *nearestSearch) searchLevels() {
	levels, open := s.part.Grid.levels, 0
	for i := range levels {
		l, f := &levels[i], &s.scratch.fronts[open]
		if !s.target.Mask.Overlaps(l.root().Layers) {
			continue
		}
		f.level, f.begun, f.byCells = i, false, l.hasCells() && !s.seeksRare(l)
		if f.byCells {
			f.Place(&l.Frame, s.target.Point)
			if f.Outside(&l.Bounds) <= farCells*cell.Quanta && s.begin(l, f) {
				continue
			}
		}
		open++
	}
	for i := open - 1; i >= 0; i-- {
		f := &s.scratch.fronts[i]
		l := &levels[f.level]
		if f.byCells && !f.begun && s.begin(l, f) {
			continue
		}
		if !s.spread(l, f) {
			s.descend(l, f, l.wideRoot)
		}
	}
}

// begin searches the cells of l that are next to the point.
func (s *nearestSearch) begin(l *level, f *front) (done bool) {
	var reach, first cell.Box
	f.begun = true
	if !f.Reach(&reach, &l.Bounds, s.ranking.bound) {
		return true
	}
	f.Around(&first, &reach, firstReach[min(bits.Len(uint(s.ranking.k)), len(firstReach)-1)])
	f.seen = noCells
	s.visit(l, f, &first)
	f.seen = first
	return f.byCells && covers(&first, &reach)
}

// spread searches ring after ring of cells until the bound reaches no more. It gives
// up if they are too many, or if they seem to be the wrong place to look.
func (s *nearestSearch) spread(l *level, f *front) (done bool) {
	var next cell.Box
	for before := 0; f.byCells && f.Reach(&next, &l.Bounds, s.ranking.bound) && !covers(&f.seen, &next); f.seen = next {
		if !atMost(&next, lastRing) {
			thin := f.seen.Cells() > cellsPerFind*float64(s.offered-before)
			if thin || s.target.Distance(&l.root().Bounds) > farCells*l.cellSize {
				return false
			}
			if ring := grown(&f.seen); !next.Clip(&ring) || !atMost(&next, maxRing) {
				return false
			}
		}
		before = s.offered
		s.visit(l, f, &next)
	}
	return f.byCells
}

// descend searches under a node of a wide tree, the nearer children first. The tree is that of l,
// or if l is nil, the optimized one.
//
// That one knows nothing of indices, so it would find every item of a heap that ties. Rather than
// that, descend gives up and returns false. The ranking keeps what it was offered.
func (s *nearestSearch) descend(l *level, f *front, root kernel.Child) (done bool) {
	var d kernel.NearDescent
	r, g := s.ranking, s.part.Grid
	d.Aim(&s.target, g.scale)
	// The kernel may lower the limit by itself only if every item that it finds will count.
	enough := min(r.k, measureBatch) + spareEstimates
	if wanted := min(r.k, kernel.Fanout+1) + r.passed; wanted <= kernel.Fanout && s.part.Dead == nil {
		d.Wanted, enough = int32(wanted), kernel.DescentRoom
	}
	d.Reset(root, enough)
	for taken := 0; d.Top > 0; {
		d.LowerLimit(r.bound)
		kernel.Best.Gather(&d, g.nodes, g.items)
		switch {
		case d.HasItems():
			slots := d.TakeItems()
			taken += len(slots)
			s.measure(slots)
			if (taken-r.passed)/takenPerWanted-kernel.Fanout > r.k {
				return false
			}
		case d.Top == 0 || d.CanOpen():
		case d.Children[d.Top] >= kernel.RunLeaf:
			s.searchLeaf(l, f, &l.tree[d.Pop()-kernel.RunLeaf])
		case !s.descend(l, f, d.Pop()): // the stack is full, so this node gets a new one
			return false
		}
	}
	s.work += nearNodeWork * work(d.Spent)
	return true
}

// searchLeaf searches the items of a leaf, through their cells or one by one.
func (s *nearestSearch) searchLeaf(l *level, f *front, n *node) {
	if s.seeksRare(l) {
		s.scanRuns(n)
		return
	}
	distance, bound := s.target.Distance(&n.Bounds), s.ranking.bound
	if distance > bound {
		return
	}
	if distance == bound || !f.byCells || n.Len() <= smallLeaf || !s.visitLeaf(l, f, n) {
		s.scan(n, distance)
	}
}

// visitLeaf searches the cells of a leaf, unless it is quicker to scan.
func (s *nearestSearch) visitLeaf(l *level, f *front, n *node) (done bool) {
	var bounds, reach cell.Box
	if l.Cover(&bounds, &n.Bounds); !f.Reach(&reach, &bounds, s.ranking.bound) {
		return true
	}
	if !atMost(&reach, float64(n.Len())/itemsPerCell) {
		return false
	}
	s.visit(l, f, &reach)
	return f.byCells
}

// scan searches the items of a leaf that is some distance away. They are in order of
// index, so it stops where they could only tie and lose. From far enough, all tie.
func (s *nearestSearch) scan(n *node, distance float32) {
	items, slots := s.part.Grid.items, (*kernel.Slots)(s.scratch.slots[:])
	// Batches start small, so that most of the leaf meets a tight bound.
	batch := 4 * min(max(s.ranking.k, 2), len(slots)/4)
	for from, end := int(n.From), int(n.To); from < end; from, batch = from+batch, min(2*batch, len(slots)) {
		if kernel.Rank(distance, items[from].Index, 0).Key+s.base > s.ranking.ceiling() {
			return
		}
		count := min(batch, end-from)
		for i := range slots[:count] {
			slots[i] = int32(from + i)
		}
		s.work += nearScanWork * work(count)
		if bound := s.ranking.bound; bound <= math.MaxFloat32 {
			count = kernel.Best.KeepInSphere(slots, count, items, &geom.Sphere{Center: s.target.Point, Radius: bound}, s.target.Mask)
		}
		s.measure(slots[:count])
	}
}

// measure offers the items in slots that are within the bound.
func (s *nearestSearch) measure(slots []int32) {
	r := s.ranking
	s.work += nearCallWork + nearItemWork*work(len(slots))
	for len(slots) > 0 && r.ceiling() >= s.base {
		batch := min(len(slots), measureBatch)
		least, most := max(r.floor, s.base)-s.base, r.ceiling()-s.base // the kernel's keys lack the base
		measured := s.scratch.measured[:]
		n := kernel.Best.Measure(measured, slots[:batch], s.part.Grid.items, &s.target, least, most)
		r.offerAll(s.part.adopt(measured[:n], s.base))
		slots, s.offered = slots[batch:], s.offered+n
	}
	r.tighten()
}
