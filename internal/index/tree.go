package index

import (
	"math/bits"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// node is the items in the slots from From up to To.
type node struct {
	Bounds   geom.AABB   // around its proxies
	Layers   layers.Mask // that any of them is on
	From, To int32
	Size     int32 // how many nodes its subtree has, itself included
}

// Len returns the number of proxies under n.
func (n *node) Len() int { return int(n.To - n.From) }

// Leaf reports whether n has no children.
func (n *node) Leaf() bool { return n.Size == 1 }

// tree is a binary tree in preorder: the root, its first subtree, and then its second. No node is
// empty. A level has one over its blocks, and stores its items in the order of the leaves. So a
// rebuild works on a cache-sized part of the scene at a time, and a search that is too wide for
// the cells reads only the items near it.
type tree []node

// Children returns the subtrees of a root that is not a leaf.
func (t tree) Children() (first, second tree) {
	return t[1:t.second()], t[t.second():]
}

// second returns the position of the root's second child. The first is at 1.
func (t tree) second() int32 { return 1 + t[1].Size }

// Effort returns how many nodes a search for a box tests, and how many proxies are in
// the leaves that it reaches.
func (t tree) Effort(box *geom.AABB) (nodes, proxies int) {
	for i := int32(0); i < t[0].Size; nodes++ {
		n := &t[i]
		if !n.Bounds.Overlaps(*box) {
			i += n.Size
			continue
		}
		i++
		if n.Leaf() {
			proxies += n.Len()
		}
	}
	return nodes, proxies
}

// leafProxies is how many proxies may share a leaf though they are in different
// blocks. Scanning them costs about as much as going down two more nodes.
const leafProxies = 64

// Append appends a tree over the blocks of tallies, which it reorders, with slots that begin at
// from. It sets leafOf[id] to the position of each block's leaf. The bounds and
// layers are left to be filled in.
//
// It halves space, as an octree does, by the highest bit in which the blocks' coordinates differ.
func (t tree) Append(tallies []kernel.Tally, from int32, leafOf []int32) tree {
	var count int32
	var differing kernel.Block
	for i, first := 0, tallies[0].Block; i < len(tallies); i++ {
		count, differing = count+tallies[i].Count, differing|(tallies[i].Block^first)
	}
	root := len(t)
	t = append(t, node{From: from, To: from + count, Size: 1})
	if differing == 0 || count <= leafProxies {
		for _, tally := range tallies {
			leafOf[tally.ID] = int32(root)
		}
		return t
	}
	low := partition(tallies, coarsestBit(differing))
	t = t.Append(tallies[:low], from, leafOf)
	t = t.Append(tallies[low:], t[root+1].To, leafOf)
	t[root].Size = int32(len(t) - root)
	return t
}

// coarsestBit returns the position in b of the highest set bit of any of its three coordinates.
func coarsestBit(b kernel.Block) (position int) {
	width := 0
	for axis := range 3 {
		if w := bits.Len64(uint64(b) >> (axis * kernel.BlockBits) & (1<<kernel.BlockBits - 1)); w >= width {
			width, position = w, axis*kernel.BlockBits+w-1
		}
	}
	return position
}

// partition moves the tallies that lack a bit to the front, and counts them.
// Inlined in Append, its loop would run out of registers.
//
//go:noinline
func partition(tallies []kernel.Tally, position int) (low int) {
	for i := range tallies {
		tally, front := tallies[i], &tallies[low]
		tallies[i], *front = *front, tally
		low += int(^tally.Block >> (position & 63) & 1)
	}
	return low
}

// Refit works out the bounds and layers of every node from those of the leaves.
func (t tree) Refit() {
	for i := len(t) - 1; i >= 0; i-- {
		if n := &t[i]; !n.Leaf() {
			first, second := t[i:].Children()
			n.Bounds, n.Layers = first[0].Bounds.Union(second[0].Bounds), first[0].Layers.Union(second[0].Layers)
		}
	}
}
