package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
)

// widenLevels gives each level's tree the wide form, in which one vector test covers all the
// children of a node.
func (g *Grid) widenLevels() {
	w := widener{nodes: g.nodes[:0]}
	for i := range g.levels {
		l := &g.levels[i]
		w.tree = l.tree
		l.wideRoot = w.add(0)
		g.findRareLayers(l)
	}
	g.nodes, g.optimized, g.scale = w.nodes, optimizedTree{}, 1
	if len(g.levels) > 0 && g.levels[0].hasCells() {
		g.scale = scaleFor(g.levels[0].cellSize)
	}
}

// scaleFor returns the power of two that brings a length into [1, 2), within the range that
// a kernel.NearDescent takes.
func scaleFor(length float32) float32 {
	const exponent = 0x7f800000
	return 1 / math.Float32frombits(math.Float32bits(min(max(length, 0x1p-60), 0x1p60))&exponent)
}

// widener turns a binary tree into a wide one.
type widener struct {
	tree  tree
	nodes []kernel.Node
	// If there are boxes, the binary leaves are runs of at most kernel.Fanout of them, and each
	// box becomes a leaf of its own. Otherwise the binary leaves stay leaves.
	boxes []kernel.TreeBox
	items []kernel.Item
}

// add appends the wide form of the subtree at a position, and returns its root.
func (w *widener) add(at int32) kernel.Child {
	if w.boxes == nil && w.tree[at].Leaf() {
		return kernel.RunLeaf + kernel.Child(at)
	}
	root := len(w.nodes)
	w.nodes = append(w.nodes, kernel.Node{})

	// Open the largest subtree, which the most searches enter, until the lanes are used up.
	var subtrees [kernel.Fanout]int32
	var areas [kernel.Fanout]float64
	subtrees[0], areas[0] = at, 1
	count, lane := 1, 0
	for count > 0 {
		largest := 0
		for i := 1; i < count; i++ {
			if areas[i] > areas[largest] {
				largest = i
			}
		}
		at, free := subtrees[largest], kernel.Fanout-lane-count
		count--
		subtrees[largest], areas[largest] = subtrees[count], areas[count]
		switch n := &w.tree[at]; {
		case !n.Leaf() && free > 0:
			for _, child := range [2]int32{at + 1, at + w.tree[at:].second()} {
				subtrees[count], areas[count] = child, area(&w.tree[child].Bounds)
				count++
			}
		case n.Leaf() && w.boxes != nil && n.Len() <= free+1:
			for _, b := range w.boxes[n.From:n.To] {
				item := &w.items[b.Slot]
				w.nodes[root].Set(lane, kernel.ItemLeaf+kernel.Child(b.Slot), &item.Bounds, item.Layers)
				lane++
			}
		default:
			child := w.add(at)
			w.nodes[root].Set(lane, child, &n.Bounds, n.Layers)
			lane++
		}
	}
	return kernel.Child(root)
}

// area returns half the surface of b, to which the chance that a ray meets it is in proportion.
// It adds a little for the sides, so that a box that is a line has an area too.
func area(b *geom.AABB) float64 {
	x, y, z := length(b.Min.X, b.Max.X), length(b.Min.Y, b.Max.Y), length(b.Min.Z, b.Max.Z)
	sum := x + y + z
	return float64(x*y) + float64(y*z) + float64(z*x) + float64(kernel.Girth*sum*sum)
}

// length returns hi - lo, but finite.
func length(lo, hi float32) float64 {
	if d := hi - lo; d < math.MaxFloat32 {
		return float64(d)
	}
	return math.MaxFloat32
}
