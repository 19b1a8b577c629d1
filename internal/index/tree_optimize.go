package index

import (
	"math"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// Optimize adds a wide tree whose leaves are the items themselves, and finds out which searches
// are quicker that way than through the levels. It lasts until the next rebuild.
func (g *Grid) Optimize() {
	g.Rebuilds.Add()
	if g.optimized.built || g.kept <= fewToWalk {
		return
	}
	s := splitters.Get(g.kept)
	defer splitters.Put(g.kept, s)
	// A leaf has five or six boxes on average, and a tree has two nodes for each leaf.
	s.boxes, s.tree = reuse.Resize(s.boxes[:0], g.kept), reuse.Resize(s.tree[:0], g.kept*2/5)[:0]
	for slot := range s.boxes {
		s.boxes[slot].Set(&g.items[slot].Bounds, int32(slot))
	}
	s.split(g.items, 0, g.kept, maxDepth)
	s.tree.Refit()

	// Nearly every binary leaf becomes a wide node, and about an eighth as many lie above those.
	leaves := (len(s.tree) + 1) / 2
	w := widener{s.tree, reuse.Resize(g.nodes, len(g.nodes)+leaves+leaves/8+1)[:len(g.nodes)], s.boxes, g.items}
	g.optimized = optimizedTree{built: true, root: w.add(0)}
	g.nodes = w.nodes
	g.chooseRoutes()
}

// splitter makes a binary tree over some boxes, by the surface area heuristic.
type splitter struct {
	boxes []kernel.TreeBox
	tree  tree // whose runs are of boxes, not slots
	cuts  kernel.Cuts
}

var splitters reuse.Pool[splitter]

const (
	// maxDepth is how often a run may be cut by area. After that it is halved, so no tree is
	// deeper than maxDepth+indexBits. A mesh of a million faces needs about 30.
	maxDepth = 48
	// maxSample is the most boxes that choose a cut. With 128, rays opened 6% more nodes.
	maxSample = 2048
)

// split appends a tree over boxes[from:to], with the bounds and layers of its leaves.
func (s *splitter) split(items []kernel.Item, from, to, depth int) {
	root, boxes := len(s.tree), s.boxes[from:to]
	s.tree = append(s.tree, node{From: int32(from), To: int32(to), Size: 1})
	if len(boxes) <= kernel.Fanout {
		n := &s.tree[root]
		n.Bounds = items[boxes[0].Slot].Bounds
		for i := range boxes {
			item := &items[boxes[i].Slot]
			n.Bounds, n.Layers = n.Bounds.Union(item.Bounds), n.Layers.Union(item.Layers)
		}
		return
	}
	low := 0
	if depth > 0 {
		low = s.cut(boxes)
	}
	if low == 0 || low == len(boxes) {
		low = len(boxes) / 2
	}
	s.split(items, from, from+low, depth-1)
	s.split(items, from+low, to, depth-1)
	s.tree[root].Size = int32(len(s.tree) - root)
}

// cut finds the cheapest cut of some boxes, moves those below it to the front, and counts them.
func (s *splitter) cut(boxes []kernel.TreeBox) (low int) {
	// Weighing a bin costs more than sorting a box into one, so a short run gets fewer.
	bins := min(kernel.MaxBins, len(boxes)/2)
	kernel.Best.WeighCuts(&s.cuts, boxes, 1+len(boxes)/maxSample, bins)
	// A cost is never negative, so its bits have its order. They leave room for the cut's number.
	cheapest := uint64(math.MaxUint64)
	for axis := range s.cuts.Costs {
		for bin, cost := range s.cuts.Costs[axis][:bins-1] {
			cheapest = min(cheapest, uint64(math.Float32bits(cost))<<32|uint64(axis*kernel.MaxBins+bin))
		}
	}
	axis, end := int(uint32(cheapest)/kernel.MaxBins), float32(cheapest%kernel.MaxBins+1)
	for i := range boxes {
		below := 0
		if s.cuts.Bin(&boxes[i], axis) < end {
			below = 1
		}
		boxes[i], boxes[low] = boxes[low], boxes[i]
		low += below
	}
	return low
}
