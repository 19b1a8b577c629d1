package hashgrid

import (
	"math/bits"
	"sync"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/blocks"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/vicinity"
	"github.com/spatial/spatial/layers"
)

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
)

// firstReach is how many quanta a search first looks on each side, by the bit length
// of k. It is a little past the kth item at the usual 25 or so to a cell, because a
// second look costs as much as several more cells.
var firstReach = [...]int32{1: 30, 38, 48, 58, 68, 84, 108, 144}

// seeker offers a ranking every item that could be among the nearest to a point.
type seeker struct {
	kernel.Target
	ranking
	*seekerScratch
	grid    *Grid
	passed  int // items that are below the ranking's floor
	offered int // items so far, repeats included
}

// seekerScratch is too large to clear for each search, as a stack would.
type seekerScratch struct {
	fronts    [maxLevels + 1]front
	slices    [3]vicinity.Slices
	patches   [2 * vicinity.MaxSpan]kernel.NearCell
	estimates kernel.Estimates
	slots     [kernel.EstimateBatch]int32
	measured  [measureBatch + fewRanked]kernel.Ranked
}

var seekerScratches = sync.Pool{New: func() any { return new(seekerScratch) }}

// front is how far a search has spread in one level.
type front struct {
	vicinity.Center
	level int
	begun bool
	seen  cell.Box // its cells have nothing more to offer
}

func (s *seeker) aim(g *Grid, p geom.Vec3, mask layers.Mask) {
	s.grid, s.among, s.Point, s.Mask = g, g.Len(), p, mask
}

// search looks next to the point in every level before it spreads in any, because
// the level with the nearest items gives a bound that spares the others. Where that
// is not enough, the coarse levels find one in the fewest cells, so they go first.
func (s *seeker) search() {
	if !(s.bound >= 0) || !s.Point.Finite() {
		return
	}
	s.seekerScratch = seekerScratches.Get().(*seekerScratch)
	open := 0
	for i := range s.grid.levels {
		l, f := &s.grid.levels[i], &s.fronts[open]
		if !s.Mask.Overlaps(l.root().Layers) {
			continue
		}
		if l.hasCells() {
			f.Place(&l.Frame, s.Point)
			if f.begun = f.Outside(&l.Bounds) <= farCells*cell.Quanta; f.begun && s.begin(l, f) {
				continue
			}
		}
		f.level = i
		open++
	}
	for i := open - 1; i >= 0; i-- {
		f := &s.fronts[i]
		l := &s.grid.levels[f.level]
		if done := l.hasCells() && (!f.begun && s.begin(l, f) || s.spread(l, f)); !done {
			s.descend(l, f, l.tree, s.Distance(&l.root().Bounds))
		}
	}
	seekerScratches.Put(s.seekerScratch)
}

// begin searches the cells of l that are next to the point.
func (s *seeker) begin(l *level, f *front) (done bool) {
	var reach, first cell.Box
	if !f.Reach(&reach, &l.Bounds, s.bound) {
		return true
	}
	f.Around(&first, &reach, firstReach[min(bits.Len(uint(s.k)), len(firstReach)-1)])
	f.seen = vicinity.Nowhere
	s.visit(l, f, &first)
	f.seen = first
	return vicinity.Covers(&first, &reach)
}

// spread searches ring after ring of cells until the bound reaches no more. It gives
// up if they are too many, or if they seem to be the wrong place to look.
func (s *seeker) spread(l *level, f *front) (done bool) {
	var next cell.Box
	for before := 0; f.Reach(&next, &l.Bounds, s.bound) && !vicinity.Covers(&f.seen, &next); f.seen = next {
		if !vicinity.AtMost(&next, lastRing) {
			thin := f.seen.Cells() > cellsPerFind*float64(s.offered-before)
			if thin || s.Distance(&l.root().Bounds) > farCells*l.cellSize {
				return false
			}
			if ring := vicinity.Grown(&f.seen); !next.Clip(&ring) || !vicinity.AtMost(&next, maxRing) {
				return false
			}
		}
		before = s.offered
		s.visit(l, f, &next)
	}
	return true
}

// descend searches a subtree that is some distance away, the nearer child first.
func (s *seeker) descend(l *level, f *front, t blocks.Tree, distance float32) {
	switch n := &t[0]; {
	case distance > s.bound || !s.Mask.Overlaps(n.Layers):
	case !n.Leaf():
		first, second := t.Children()
		near, far := s.Distance(&first[0].Bounds), s.Distance(&second[0].Bounds)
		if far < near {
			first, second, near, far = second, first, far, near
		}
		s.descend(l, f, first, near)
		s.descend(l, f, second, far)
	case distance == s.bound || !l.hasCells() || n.Len() <= smallLeaf || !s.visitLeaf(l, f, n):
		s.scan(n, distance)
	}
}

// visitLeaf searches the cells of a leaf, unless it is quicker to scan.
func (s *seeker) visitLeaf(l *level, f *front, n *blocks.Node) (done bool) {
	var bounds, reach cell.Box
	if l.Cover(&bounds, &n.Bounds); !f.Reach(&reach, &bounds, s.bound) {
		return true
	}
	if !vicinity.AtMost(&reach, float64(n.Len())/itemsPerCell) {
		return false
	}
	s.visit(l, f, &reach)
	return true
}

// scan searches the items of a leaf that is some distance away. They are in order of
// index, so it stops where they could only tie and lose. From far enough, all tie.
func (s *seeker) scan(n *blocks.Node, distance float32) {
	items, region := s.grid.items, kernel.Region{Mask: s.Mask}
	// Batches start small, so that most of the leaf meets a tight bound.
	batch := 4 * min(max(s.k, 2), len(s.slots)/4)
	for from, end := int(n.From), int(n.To); from < end; from, batch = from+batch, min(2*batch, len(s.slots)) {
		if kernel.Rank(distance, items[from].Index, 0).Key > s.ceiling() {
			return
		}
		region.Box = geom.Sphere{Center: s.Point, Radius: s.bound}.Bounds()
		s.measure(s.slots[:kernel.Best.Scan(s.slots[:], items, from, min(from+batch, end), &region)])
	}
}

// measure offers the items in slots that are within the bound.
func (s *seeker) measure(slots []int32) {
	for len(slots) > 0 {
		batch := min(len(slots), measureBatch)
		n := kernel.Best.Measure(s.measured[:], slots[:batch], s.grid.items, &s.Target, s.floor, s.ceiling())
		s.offerAll(s.measured[:n])
		slots, s.offered = slots[batch:], s.offered+n
	}
	s.tighten()
}
