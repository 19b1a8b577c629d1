package index

import (
	"math"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/oversized"
)

// Costs are in the units of work.go, where making an entry costs 1. Those here were fitted to
// the standard scenes at hand-set sizes, which "make compare JOBS=cell-size" repeats, and to
// the mixtures of benchmarks/cmd/cliffs.
const (
	// testCost is for each neighbor within half a cell. The two boxes share the cost of a
	// word test in each cell that both cover, which is 0.8·√e of them if each covers e.
	testCost = 0.8 * wordTestCost / 2
	// blurCost is for each neighbor within a quantum. Words cannot tell the two apart, so
	// they share a test of their real boxes.
	blurCost = boxTestCost / 2
	// fewBlurred is how many of those a box has for free. One chance pair in a sample can
	// stand for several, and small clumps, such as ragdolls, are best left in cells large
	// enough to span the room between them.
	fewBlurred = 8
	// bucketCost is for visiting a bucket, and is shared among its entries.
	bucketCost = 6.0
	// passOnCost is for each box that goes on to a later level. It is sorted again, and
	// looked up in this level.
	passOnCost = sortCost + locateCost + visitCost
	// laterTests is how many times as much its tests cost there as they would in a level that
	// suited it exactly. It shares that level with larger boxes, and the smaller ones of this
	// level must be looked up in it.
	laterTests = 3
	// levelCost is for each box of the scene, if any at all goes on. It stands for the
	// queries, since each of them searches every level.
	levelCost = 1.5
	// levelShare takes its place in a crowded scene, where joining two levels costs about this
	// share of the tick, however few boxes the second has.
	levelShare = 0.2
	// ordinaryCost is the most that a box of an ordinary scene costs. Below it, no other
	// shape of cell or shorter reach is worth the time that it takes to try.
	ordinaryCost = 6.0
)

// A neighbor counts for tests if its gap is at least withinHalfCell rungs below the cell
// size, and for blur if it is withinQuantum below. A rung rounds down, hence the 1.
const (
	withinHalfCell = octave + 1
	withinQuantum  = cell.Bits*octave + 1
)

// choice is one way to make a level.
type choice struct {
	view  *view // for the shape of the cells
	size  float32
	reach oversized.Reach

	fitting int // boxes of the sample that are short enough for the level
	taken   int // those of them that it would not pass on as lonely

	// These are sums over the boxes that are taken.
	cells     float64 // that they cover
	neighbors float64 // within half a cell, among all the proxies
	cost      float64
	saving    float64 // compared with passing them on

	forQueries bool // see enlarge
}

func (c *choice) costEach() float64 { return c.cost / float64(max(c.taken, 1)) }

// choose returns the level that saves the most. Each box has a price, which is what it would
// cost in a later level that suits it. A level saves that price on each box that it takes,
// less what the box costs there. So a level takes all that it can hold cheaply, and does not
// pass on what would be as costly anywhere else.
func (s *sample) choose() choice {
	s.views, s.outlooks = s.views[:0], s.outlooks[:0]
	for range s.items {
		s.outlooks = append(s.outlooks, outlook{price: infinity, nearShare: 1, farShare: 1})
	}
	s.lowerPrices(s.addView([3]float32{1, 1, 1}))
	s.addStretchedViews()

	s.choices = s.choices[:0]
	for i := range s.views {
		s.climb(&s.views[i], oversized.Longest)
	}
	best := s.best()
	// A shorter reach leaves out the longest boxes. That can help if they make the level
	// costly, or if it shrank to avoid them, as one that takes under a third may have.
	const smallShare = 3
	if best.costEach() > ordinaryCost || smallShare*best.taken < len(s.items) {
		for reach := oversized.Longest.Shorter(); reach >= oversized.Shortest; reach = reach.Shorter() {
			s.climb(best.view, reach)
		}
		best = s.best()
	}
	if best.taken == 0 {
		return choice{view: &s.views[0], size: s.heapSize(), reach: oversized.Longest}
	}
	best = s.enlarge(best)

	// If this level passes some boxes on there will be another, and that is the place
	// for any that are nearly too long, including those that the sample missed.
	for best.taken < len(s.items) && best.reach > oversized.Shortest && s.longestCostMore(&best) {
		best.reach = best.reach.Shorter()
	}
	return best
}

// progress is the least share of the cost that a later choice must save. Without it, a cost
// that only levels off would draw the size up for ever.
const progress = 0.005

// best returns the choice that saves the most, or one that takes nothing if there is none.
func (s *sample) best() choice {
	best := &choice{view: &s.views[0], saving: math.Inf(-1)}
	for i := range s.choices {
		if c := &s.choices[i]; c.saving > best.saving+float64(progress*c.cost) {
			best = c
		}
	}
	return *best
}

const (
	// touchingCost is the least that a box costs in a scene that has many pairs. Cheaper
	// scenes are spared the time of counting them.
	touchingCost = 3.5
	// A scene is hollow if its boxes occupy under one cell in hollowShare.
	hollowShare = 2.5
	// queryAllowance is how much may be added to the tick of such a scene for the sake of its
	// queries, as a share of what its pairs cost. On meshes it about doubles the cell size.
	queryAllowance = 0.25
)

// enlarge returns the choice with the largest cells whose tick costs about as much as that of
// c, if the scene is hollow, as a mesh is. Its queries then cross fewer empty cells, and
// search fewer levels. Its tick is mostly the reporting of pairs, which no size changes.
func (s *sample) enlarge(c choice) choice {
	// A box that covers e cells, with m boxes to a cell, has about m·e² neighbors.
	boxesPerCell := float64(c.neighbors*float64(c.taken)) / float64(c.cells*c.cells)
	hollow := float64(s.cellsAround(c.size)*boxesPerCell) > float64(hollowShare*s.population)
	if c.costEach() < touchingCost || !hollow {
		return c
	}
	pairsCost := float64(boxTestCost * s.pairsEach())
	least := c.saving - float64(queryAllowance*float64(pairsCost*float64(c.taken)))
	for _, larger := range s.choices {
		if larger.view == c.view && larger.size > c.size && larger.saving >= least {
			c = larger
		}
	}
	c.forQueries = pairsCost >= touchingCost
	return c
}

// longestCostMore reports whether the boxes that a shorter reach would leave out of a level
// make entries that cost at least as much as passing them on would.
func (s *sample) longestCostMore(c *choice) bool {
	var excess float32
	for i := range c.view.boxes {
		if b := &c.view.boxes[i]; b.fits(c.size, c.reach) && !b.fits(c.size, c.reach.Shorter()) {
			excess += b.cells(c.size) - (s.outlooks[i].price + passOnCost)
		}
	}
	return excess >= 0
}

// ownSize returns the size of cell in which b makes two or three entries, whether it is a
// cube, a plate or a rod.
func (b *sampled) ownSize() rung { return rungOf(b.side.X+b.side.Y+b.side.Z) - 1 }

// outlook is what is known of a box in every view.
type outlook struct {
	price float32 // what it is expected to cost in a later level
	// The share of its neighbors that it can pair with, and the share of the whole sample.
	// They are measured only for a box in a crowd, and are otherwise 1.
	nearShare, farShare float32
}

// lowerPrices lowers the price of each box to its cost in the cells of v, at the size that
// suits it best.
func (s *sample) lowerPrices(v *view) {
	for i := range v.boxes {
		b, o := &v.boxes[i], &s.outlooks[i]
		size := max(b.ownSize(), smallestRung)
		if size > topRung {
			continue
		}
		entries, tests := s.costOf(b, size, o.nearShare)
		if tests > entries && v == &s.views[0] {
			o.nearShare, o.farShare = s.pairingShare(i, size.length()/2), s.pairingShare(i, math.MaxFloat32)
			entries, tests = s.costOf(b, size, o.nearShare)
		}
		// A box that ignores its neighbors pays nothing for sharing a level with them.
		weight := 1 + float32((laterTests-1)*o.nearShare)
		for {
			o.price = min(o.price, entries+float32(weight*tests)+v.surcharge)
			// Cells of half the size would about double the entries.
			size -= octave
			if tests <= entries || size < b.smallestCell(oversized.Longest) {
				break
			}
			entries, tests = s.costOf(b, size, o.nearShare)
		}
	}
}

// costOf returns what b costs in cells of one size, if it can pair with a share of its neighbors.
func (s *sample) costOf(b *sampled, size rung, share float32) (entries, tests float32) {
	entries = b.cells(size.length())
	if b.gaps[0] > size-withinHalfCell {
		return entries, 0
	}
	sum := neighborSum{ignoring: 1 - share}
	for k, count := range s.counts {
		if b.gap(k) > size-withinHalfCell {
			break
		}
		pairing := float32(share * count)
		sum.pairing += pairing
		sum.ignored += count - pairing
		if b.gap(k) <= size-withinQuantum {
			sum.blurred += pairing
		}
	}
	return entries, float32(s.testsCost(&sum, 1, float64(entries)))
}

var smallestRung = rungOf(cell.MinSize)

// heapSize returns a cell size for boxes that all overlap, which no size can part. It is
// twice their longest finite side.
func (s *sample) heapSize() float32 {
	size := float32(0)
	for _, item := range s.items {
		for _, side := range coordinates(item.Bounds.Max.Sub(item.Bounds.Min)) {
			if side > size && side <= math.MaxFloat32 {
				size = side
			}
		}
	}
	if size == 0 {
		return 1
	}
	return min(2*size, math.MaxFloat32)
}

// mostCells is the mean number of cells past which the largest proxies are better off in a
// coarser level. It is half of oversized.Budget, so that a sample seldom misjudges that.
const mostCells = 4

// reachFor returns the longest reach that keeps to mostCells, for a size that was set by hand.
func (v *view) reachFor(size float32) oversized.Reach {
	reach := oversized.Longest
	for ; reach > oversized.Shortest; reach = reach.Shorter() {
		var excess float32
		for i := range v.boxes {
			if b := &v.boxes[i]; b.fits(size, reach) {
				excess += b.cells(size) - mostCells
			}
		}
		if excess <= 0 {
			break
		}
	}
	return reach
}
