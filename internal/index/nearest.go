package index

import (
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

// RankNearest fills r, which must be a zero Ranking, with the k proxies that are nearest to p, at most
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
// returns false. visit may lower *bound, which spares the search what lies beyond.
func (l List) EachNeighbor(p geom.Vec3, bound *float32, mask layers.Mask, visit func(Neighbor) bool) {
	l.eachNeighbor(p, manyExpected, bound, mask, visit)
}

// Neighbor describes a result of RankNearest.
func (l List) Neighbor(r kernel.Ranked) Neighbor {
	return Neighbor{l.item(r).ID, position(r), r.Measure()}
}

// These choose between two routes to the same answer. BenchmarkNearest has the cases that they
// were tuned on.
const (
	// If the bound reaches at most cellsAtOnce cells, they are all visited at once. More are visited
	// ring by ring, since each ring can lower the bound. Past kernel.MaxNearCells, the tree is quicker.
	cellsAtOnce = 64
	// The search gives up on rings when it has visited more than cellsPerFind cells for each item
	// that the last ring found. It is then in nearly empty space, which the tree crosses faster.
	cellsPerFind = 2
	// A level whose bounds are more than farCells from the point is searched after the others,
	// which have usually found a bound that rules it out. Nor is it searched ring by ring.
	farCells = 4
	// A scan tests itemsPerCell items in the time that it takes to visit one cell. A leaf of up to
	// smallLeaf items is always scanned, which spares measuring what has been found to get a bound.
	itemsPerCell, smallLeaf = 32, 512
	// measureBatch is how many items are measured against one bound. Sorting a batch takes time
	// in the square of its size, and the bound that it leaves rejects most of the next.
	measureBatch = 32
	// heapEntries is far more entries than a cell of a well-planned level has. So many are a
	// heap at one spot, which words cannot tell apart. A scan of its leaf can stop early.
	heapEntries = 2048
	// A descent of the optimized tree takes two or three items for each one that it wants. If it
	// takes takenPerWanted, it has met such a heap.
	takenPerWanted = 16
)

// nearestSearch offers a ranking every item that could be among the nearest to a point.
type nearestSearch struct {
	target  kernel.Target
	ranking *Ranking
	scratch *nearestScratch
	part    Part   // that is being searched
	base    uint64 // what that part adds to a key
	offered int    // how many items the current visit has offered, repeats included
	effort  effort
}

// nearestScratch comes from a pool. On the stack, Go would clear its 30 KB for every search.
type nearestScratch struct {
	levels    [maxLevels + 1]levelSearch
	nearCells kernel.NearCells
	estimates kernel.Estimates
	slots     [kernel.EstimateBatch]int32
	measured  [measureBatch + fewRanked]kernel.Ranked
}

var nearestScratches = sync.Pool{New: func() any { return new(nearestScratch) }}

// levelSearch is how far a search has got in one level.
type levelSearch struct {
	center
	level   int
	begun   bool // it has looked in the cells next to the point
	byCells bool // it may look in more cells; otherwise it only scans leaves
	found   int  // how many items its last visit offered
}

// search goes through the parts of a list, the largest first.
func (s *nearestSearch) search(l List) {
	if !(s.ranking.bound >= 0) || !s.target.Point.Finite() {
		return
	}
	scratch := nearestScratches.Get().(*nearestScratch)
	s.scratch = scratch
	for i, at := 0, l.largest(); i < len(l); i, at = i+1, l.after(at) {
		s.part, s.base = l[at], keyBase(at)
		g := s.part.Grid
		// The optimized tree knows the layers of every item, so it suits a rare layer from anywhere.
		rare := g.optimized.built && s.seeksRare(&g.levels[0])
		s.searchPart(rare || g.takesTree(g.optimized.forNearest, &s.target.Point))
	}
	nearestScratches.Put(scratch)
}

// searchPart takes one of the two routes. Only an optimized grid has the first.
func (s *nearestSearch) searchPart(byTree bool) {
	if !byTree || !s.descend(nil, nil, s.part.Grid.optimized.root) {
		s.searchLevels()
	}
}

// searchLevels first looks next to the point in every level, because the level with the nearest
// items gives a bound that spares work in the others. Then it finishes the levels in which that
// bound reaches further. The coarse ones go first, since they find items in the fewest cells.
func (s *nearestSearch) searchLevels() {
	levels, open := s.part.Grid.levels, 0
	for i := range levels {
		l, f := &levels[i], &s.scratch.levels[open]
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
		f := &s.scratch.levels[i]
		l := &levels[f.level]
		if f.byCells && !f.begun && s.begin(l, f) {
			continue
		}
		if !s.spread(l, f) {
			s.descend(l, f, l.wideRoot)
		}
	}
}

// begin visits the cells of l that are next to the point, and reports whether that was enough.
//
// If the point's cell is well filled, it first looks only within the radius that is likely to hold the
// nearest. That spares most of the entries in a crowd. Where boxes fill a volume, it is a waste for
// about one search in fifty.
func (s *nearestSearch) begin(l *level, f *levelSearch) (done bool) {
	var reach cell.Box
	f.begun, f.Seen = true, noCells
	if !f.Reach(&reach, &l.Bounds, s.ranking.bound) {
		return true
	}
	wanted := float32(s.ranking.k) + float32(s.ranking.passed)
	if radius := likelyRadius(wanted, l.entriesNear(&f.Point)) + float32(f.Outside(&l.Bounds)); radius < cell.Quanta {
		f.Around(&f.Cells, &reach, int32(radius)+1)
		s.visit(l, f, squared(radius))
		if !f.byCells || f.Limit(s.ranking.bound) <= squared(radius) {
			return f.byCells
		}
	}
	f.Around(&f.Cells, &reach, int32(min(likelyRadius(wanted, usualEntries), mostUsualReach)))
	s.visit(l, f, kernel.Endless)
	f.Seen = f.Cells
	return f.byCells && covers(&f.Cells, &reach)
}

// spread visits ring after ring of cells, and is done when the bound reaches no more of them. It
// gives up if they are too many or nearly empty, or if the point is far outside the level.
func (s *nearestSearch) spread(l *level, f *levelSearch) (done bool) {
	for next := &f.Cells; f.byCells; f.Seen = *next {
		if !f.Reach(next, &l.Bounds, s.ranking.bound) || covers(&f.Seen, next) {
			return true
		}
		if next.Cells() > cellsAtOnce {
			thin := f.Seen.Cells() > cellsPerFind*float64(f.found)
			if thin || s.target.Distance(&l.root().Bounds) > farCells*l.cellSize {
				return false
			}
			if ring := grown(&f.Seen); !next.Clip(&ring) || next.Cells() > kernel.MaxNearCells {
				return false
			}
		}
		s.visit(l, f, kernel.Endless)
	}
	return false
}

// descend searches under a node of a wide tree, the nearer children first. The tree is that of l,
// or if l is nil, the optimized one.
//
// The optimized tree knows nothing of indices, so at a heap of items that tie it would find them
// all. Instead descend gives up there and returns false. The ranking keeps what it was offered.
func (s *nearestSearch) descend(l *level, f *levelSearch, root kernel.Child) (done bool) {
	var d kernel.NearDescent
	r, g := s.ranking, s.part.Grid
	d.Aim(&s.target, g.scale)
	// The kernel can track the nearest eight itself, and lower its own limit, if none can be dead.
	// Otherwise it pauses whenever it has found enough for the ranking to lower the bound.
	enough := min(r.k, measureBatch) + spareEstimates
	if wanted := min(r.k, kernel.Fanout+1) + r.passed; wanted <= kernel.Fanout && s.part.Dead == nil {
		d.Wanted, enough = int32(wanted), kernel.DescentRoom
	}
	d.Reset(root, enough)
	for taken := 0; d.Top > 0; {
		d.LowerLimit(r.bound)
		d.Spent = 0
		kernel.Best.Gather(&d, g.nodes, g.items)
		s.effort += nearNodeEffort * effort(d.Spent)
		switch top := d.Children[d.Top]; {
		case top >= kernel.RunLeaf && top < kernel.ItemLeaf:
			s.searchLeaf(&d, l, f, &l.tree[d.Pop()-kernel.RunLeaf])
		case d.HasItems():
			taken += s.measureFound(&d)
			// Even a search for one item may take the few nodes around it whole.
			if l == nil && (taken-r.passed)/takenPerWanted-kernel.Fanout > r.k {
				return false
			}
		case d.Top == 0 || d.CanOpen(): // it has finished, or paused only to keep the call short
		case !s.descend(l, f, d.Pop()): // the stack is full, so this node gets a new one
			return false
		}
	}
	s.measureFound(&d)
	return true
}

// measureFound measures the items that d has found and that are still within its limit, and
// returns how many that is.
func (s *nearestSearch) measureFound(d *kernel.NearDescent) int {
	if !d.HasItems() {
		return 0
	}
	slots := d.TakeItems()
	s.measure(slots)
	d.LowerLimit(s.ranking.bound)
	return len(slots)
}

// searchLeaf searches the items of a leaf. A small one is scanned. A large one is searched through
// its cells, if the bound reaches few enough of them.
func (s *nearestSearch) searchLeaf(d *kernel.NearDescent, l *level, f *levelSearch, n *node) {
	if s.seeksRare(l) {
		s.scanRuns(n)
		return
	}
	for from := int(n.From); from < int(n.To); {
		if n.Len() > smallLeaf {
			s.measureFound(d)
			// The items are in order of index, so if this one would lose even at the distance of
			// the leaf, so would the rest. That ends the scan of a heap, or of a leaf so far away
			// that all its distances round to the same float32.
			first := kernel.Rank(s.target.Distance(&n.Bounds), s.part.Grid.items[from].Index, 0)
			if first.Key+s.base > s.ranking.ceiling() {
				return
			}
			if f.byCells && s.visitLeaf(l, f, n, int(n.To)-from) {
				return
			}
		}
		next := kernel.Best.GatherItems(d, s.part.Grid.items, from, min(from+smallLeaf, int(n.To)))
		s.effort += nearScanEffort * effort(next-from)
		if next == from {
			s.measureFound(d) // to make room
		}
		from = next
	}
}

// visitLeaf searches the cells of a leaf, unless it is quicker to scan so many items.
func (s *nearestSearch) visitLeaf(l *level, f *levelSearch, n *node, items int) (done bool) {
	var bounds cell.Box
	l.Cover(&bounds, &n.Bounds)
	if !f.Reach(&f.Cells, &bounds, s.ranking.bound) {
		return true
	}
	if f.Cells.Cells() > float64(min(items/itemsPerCell, kernel.MaxNearCells)) {
		return false
	}
	s.visit(l, f, kernel.Endless)
	return f.byCells
}

// measure offers the items in slots that are within the bound.
func (s *nearestSearch) measure(slots []int32) {
	r := s.ranking
	s.effort += nearCallEffort + nearItemEffort*effort(len(slots))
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
