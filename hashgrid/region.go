package hashgrid

import (
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

const (
	// runBatch is how many cells go to a kernel at once, so that their cache
	// misses overlap.
	runBatch = 16
	// maxCells is the most that a search visits before scanning blocks is cheaper.
	maxCells = 256
)

// walkable reports whether a search of q, which is within the level's bounds,
// should go through the cells. Tags tell hashed cells apart only nearby.
func (l *level) walkable(q *cell.Box) bool {
	return q.Widest() <= cell.MaxSpan || !l.Hashed() && q.Cells() <= maxCells
}

// run returns the entries of the cell with the given key, and a probe for them.
func (l *level) run(key uint32, probe cell.Probe) kernel.Run {
	bucket := l.Bucket(key)
	return kernel.Run{Probe: probe + cell.TagProbe(l.Tag(key)), From: l.starts[bucket], To: l.starts[bucket+1]}
}

// search finds each item in r once. It leaves a batch of their slots in found and
// calls emit with their number, until there are no more or emit returns false.
func (g *Grid) search(found *kernel.Slots, r *kernel.Region, emit func(n int) bool) {
	for i := range g.levels {
		l := &g.levels[i]
		if !r.Touches(&l.root().Bounds, l.root().Layers) {
			continue
		}
		var q cell.Box
		if l.hasCells() {
			l.Cover(&q, &r.Box)
			q.Clip(&l.Bounds)
		}
		if l.hasCells() && l.walkable(&q) {
			if !g.searchCells(found, r, l, &q, emit) {
				return
			}
		} else if !g.searchBlocks(found, r, l, emit) {
			return
		}
	}
}

func (g *Grid) searchCells(found *kernel.Slots, r *kernel.Region, l *level, q *cell.Box, emit func(n int) bool) bool {
	var runs [runBatch]kernel.Run
	n := 0
	for z := q.Min[2] >> cell.Bits; z <= q.Max[2]>>cell.Bits; z++ {
		probeZ := q.AxisProbe(2, z)
		for y := q.Min[1] >> cell.Bits; y <= q.Max[1]>>cell.Bits; y++ {
			probeYZ := probeZ + q.AxisProbe(1, y)
			for x := q.Min[0] >> cell.Bits; x <= q.Max[0]>>cell.Bits; x++ {
				runs[n] = l.run(l.Key(x, y, z), probeYZ+q.AxisProbe(0, x))
				if runs[n].From != runs[n].To {
					n++
				}
				if n == runBatch {
					if !g.searchRuns(found, r, runs[:], emit) {
						return false
					}
					n = 0
				}
			}
		}
	}
	return g.searchRuns(found, r, runs[:n], emit)
}

func (g *Grid) searchRuns(found *kernel.Slots, r *kernel.Region, runs []kernel.Run, emit func(n int) bool) bool {
	for len(runs) > 0 {
		n, done := kernel.Best.Match(found, &g.entries, runs)
		if runs = runs[done:]; n != 0 && !emit(kernel.Best.Filter(found[:n], g.items, r)) {
			return false
		}
	}
	return true
}

func (g *Grid) searchBlocks(found *kernel.Slots, r *kernel.Region, l *level, emit func(n int) bool) bool {
	for leaf := range l.tree.Leaves(r) {
		for from, end := int(leaf.From), int(leaf.To); from < end; from += len(found) {
			if !emit(kernel.Best.Scan(found[:], g.items, from, min(from+len(found), end), r)) {
				return false
			}
		}
	}
	return true
}
