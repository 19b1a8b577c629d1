package hashgrid

import (
	"github.com/spatial/spatial/internal/blocks"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// fewToCull is the most items that are quicker to test than their node is.
const fewToCull = 64

// searchShape is search for the items in s, which are all in r.
func (g *Grid) searchShape(found *kernel.Slots, r *kernel.Region, s shape, emit func(n int) bool) {
	more := true
	for i := 0; more && i < len(g.levels); i++ {
		l := &g.levels[i]
		if !r.Touches(&l.root().Bounds, l.root().Layers) {
			continue
		}
		if l.hasCells() {
			var q cell.Box
			l.Cover(&q, &r.Box)
			if q.Clip(&l.Bounds); l.walkable(&q) {
				more = g.cullCells(found, r, s, l, &q, emit)
				continue
			}
		}
		more = g.cullTree(found, r, s, l.tree, emit)
	}
}

// cullCells searches the cells of q. Unlike searchCells, it spares the candidates
// of a round shape the box test, which costs as much as their own.
func (g *Grid) cullCells(found *kernel.Slots, r *kernel.Region, s shape, l *level, q *cell.Box, emit func(n int) bool) bool {
	var batch [runBatch]kernel.Run
	var first, last [3]int32
	for a := range first {
		first[a], last[a] = q.Min[a]>>cell.Bits, q.Max[a]>>cell.Bits
	}
	for x, y, z := first[0], first[1], first[2]; z <= last[2]; {
		runs := batch[:0]
		for len(runs) < runBatch && z <= last[2] {
			if run := l.run(l.Key(x, y, z), q.AxisProbe(0, x)+q.AxisProbe(1, y)+q.AxisProbe(2, z)); run.From != run.To {
				runs = append(runs, run)
			}
			if x++; x > last[0] {
				if x, y = first[0], y+1; y > last[1] {
					y, z = first[1], z+1
				}
			}
		}
		for len(runs) > 0 {
			n, done := kernel.Best.Match(found, &g.entries, runs)
			if runs = runs[done:]; !s.round() {
				n = kernel.Best.Filter(found[:n], g.items, r)
			}
			if n != 0 && !emit(s.keep(found, n, g.items, &l.root().Bounds, r.Mask)) {
				return false
			}
		}
	}
	return true
}

// cullTree searches a tree. It skips the nodes outside s, and below a node it drops
// the tests that the whole node passes. Once none is left, and the mask has every
// layer, the items are reported without being read.
func (g *Grid) cullTree(found *kernel.Slots, r *kernel.Region, s shape, t blocks.Tree, emit func(n int) bool) bool {
	node, whole := &t[0], false
	if !r.Touches(&node.Bounds, node.Layers) {
		return true
	}
	if node.Len() > fewToCull {
		var overlaps bool
		if s, overlaps = s.within(&node.Bounds); !overlaps {
			return true
		}
		whole = s == shape{} && node.Layers.Without(r.Mask).Bits() == 0
		if !whole && !node.Leaf() {
			first, second := t.Children()
			return g.cullTree(found, r, s, first, emit) && g.cullTree(found, r, s, second, emit)
		}
	}
	for from, end := int(node.From), int(node.To); from < end; from += len(found) {
		n := min(len(found), end-from)
		if whole || s.round() {
			for i := range found[:n] {
				found[i] = int32(from + i)
			}
		} else {
			n = kernel.Best.Scan(found[:], g.items, from, from+n, r)
		}
		if !emit(s.keep(found, n, g.items, &node.Bounds, r.Mask)) {
			return false
		}
	}
	return true
}
