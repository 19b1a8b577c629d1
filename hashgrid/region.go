package hashgrid

import (
	"github.com/spatial/spatial/internal/blocks"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

const (
	// Scanning blocks is cheaper than visiting over maxCells, or over minCells that are
	// more than 1/scanShare of the level.
	minCells, maxCells, scanShare = 27, 512, 4
	// fewToCull is the most items that are quicker to test than their node is.
	fewToCull = 160
)

// finder finds each item in a volume once: those in the region that pass the shape.
// It leaves a batch of their slots in found and calls emit with their number, until
// there are no more or emit returns false.
type finder struct {
	kernel.Region
	grid  *Grid
	runs  kernel.Runs
	found kernel.Slots
}

func (f *finder) search(s shape, emit func(n int) bool) {
	if !f.Box.Valid() {
		return
	}
	for i := range f.grid.levels {
		if !f.searchLevel(&f.grid.levels[i], s, emit) {
			return
		}
	}
}

func (f *finder) searchLevel(l *level, s shape, emit func(n int) bool) bool {
	if !l.hasCells() || !f.Mask.Overlaps(l.root().Layers) {
		return f.searchTree(l.tree, s, emit)
	}
	var first [3]int32
	n, wide := kernel.Best.Cells(&f.runs, &f.Region, &l.Layout, l.starts, &first)
	if wide {
		return f.searchWide(l, s, emit)
	}
	return f.searchRuns(l, f.runs[:n], s, emit)
}

// searchWide searches a level of which the region covers more than one octet.
func (f *finder) searchWide(l *level, s shape, emit func(n int) bool) bool {
	var q cell.Box
	l.Cover(&q, &f.Box)
	if q.Clip(&l.Bounds); !l.walkable(&q) {
		return f.searchTree(l.tree, s, emit)
	}
	var runs [4 * len(f.runs)]kernel.Run
	var skip [3]int32
	count := 0
	for skip[2] = 0; skip[2] < q.Span(2); skip[2] += 2 {
		for skip[1] = 0; skip[1] < q.Span(1); skip[1] += 2 {
			for skip[0] = 0; skip[0] < q.Span(0); skip[0] += 2 {
				n, _ := kernel.Best.Cells((*kernel.Runs)(runs[count:]), &f.Region, &l.Layout, l.starts, &skip)
				if count += n; count+len(f.runs) > len(runs) {
					if !f.searchRuns(l, runs[:count], s, emit) {
						return false
					}
					count = 0
				}
			}
		}
	}
	return f.searchRuns(l, runs[:count], s, emit)
}

// walkable reports whether to search q, which is within the bounds, cell by cell.
// Tags tell hashed cells apart only nearby, so there the limit is on each axis.
func (l *level) walkable(q *cell.Box) bool {
	if l.Hashed() {
		return q.Widest() <= cell.MaxSpan
	}
	return q.Cells() <= float64(min(maxCells, max(len(l.starts)/scanShare, minCells)))
}

// searchRuns emits the items of some runs that are in the volume. It spares the
// candidates of a round shape the box test, which costs as much as their own.
func (f *finder) searchRuns(l *level, runs []kernel.Run, s shape, emit func(n int) bool) bool {
	for len(runs) > 0 {
		n, done := kernel.Best.Match(&f.found, &f.grid.entries, runs)
		if runs = runs[done:]; !s.round() {
			n = kernel.Best.Filter(f.found[:n], f.grid.items, &f.Region)
		}
		if s != (shape{}) {
			n = s.keep(&f.found, n, f.grid.items, &l.root().Bounds, f.Mask)
		}
		if !emit(n) {
			return false
		}
	}
	return true
}

// searchTree skips the nodes outside the volume, and below a node it drops the tests
// that the whole node passes. Once none is left, and the mask has every layer, the
// items are reported without being read.
func (f *finder) searchTree(t blocks.Tree, s shape, emit func(n int) bool) bool {
	node, whole := &t[0], false
	if !f.Touches(&node.Bounds, node.Layers) {
		return true
	}
	if node.Len() > fewToCull {
		var overlaps bool
		if s, overlaps = s.within(&node.Bounds); !overlaps {
			return true
		}
		whole = s == shape{} && f.Holds(&node.Bounds, node.Layers)
		if !whole && !node.Leaf() {
			first, second := t.Children()
			return f.searchTree(first, s, emit) && f.searchTree(second, s, emit)
		}
	}
	for from, end := int(node.From), int(node.To); from < end; from += len(f.found) {
		n := min(len(f.found), end-from)
		if whole || s.round() {
			for i := range f.found[:n] {
				f.found[i] = int32(from + i)
			}
		} else {
			n = kernel.Best.Scan(f.found[:], f.grid.items, from, from+n, &f.Region)
		}
		if !emit(s.keep(&f.found, n, f.grid.items, &node.Bounds, f.Mask)) {
			return false
		}
	}
	return true
}
