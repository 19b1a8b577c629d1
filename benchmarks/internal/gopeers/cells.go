package gopeers

import (
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

// lattice is a dense array of cells, one radius wide, over the bounds of some points.
// It has a border of empty cells, so that every occupied cell has all its neighbors.
type lattice struct {
	origin     geom.Vec3
	scale      float32
	row, plane int // the steps to the next cell in Y and in Z
	cells      int
	laterRows  []int // the steps to those rows around a cell that come after its own
}

func newLattice(points []geom.Vec3, radius float32) lattice {
	lo, hi := points[0], points[0]
	for _, p := range points {
		lo = geom.V(min(lo.X, p.X), min(lo.Y, p.Y), min(lo.Z, p.Z))
		hi = geom.V(max(hi.X, p.X), max(hi.Y, p.Y), max(hi.Z, p.Z))
	}
	const slack = 1.001 // keeps rounding from putting neighbors two cells apart
	l := lattice{origin: lo, scale: 1 / (slack * radius)}
	size := hi.Sub(lo).Scale(l.scale)
	l.row = int(size.X) + 3
	l.plane = l.row * (int(size.Y) + 3)
	l.cells, l.laterRows = l.plane, []int{l.row}
	if size.Z > 0 {
		l.cells = l.plane * (int(size.Z) + 2)
		l.laterRows = append(l.laterRows, l.plane-l.row, l.plane, l.plane+l.row)
	}
	return l
}

func (l *lattice) cellOf(p geom.Vec3) int {
	at := p.Sub(l.origin).Scale(l.scale)
	return int(at.X) + 1 + (int(at.Y)+1)*l.row + int(at.Z)*l.plane
}

func distanceSquared(a, b geom.Vec3) float32 {
	x, y, z := a.X-b.X, a.Y-b.Y, a.Z-b.Z
	return x*x + y*y + z*z
}

func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }

// LinkedCells is the cell list of the textbooks: each cell heads a linked list of its
// points, and is compared with itself and with half of the cells around it.
type LinkedCells struct {
	head, next []int32 // one more than a point's index, or 0 at the end of a list
}

// AppendPairs indexes points, which must be finite, and appends each pair within radius once.
func (c *LinkedCells) AppendPairs(dst []hashgrid.Pair, points []geom.Vec3, radius float32) []hashgrid.Pair {
	l := newLattice(points, radius)
	c.head, c.next = zeroed(c.head, l.cells), zeroed(c.next, len(points))
	for i, p := range points {
		cell := l.cellOf(p)
		c.next[i], c.head[cell] = c.head[cell], int32(i+1)
	}
	compare := func(a, list int32) {
		p := points[a-1]
		for b := list; b != 0; b = c.next[b-1] {
			if distanceSquared(p, points[b-1]) <= radius*radius {
				dst = append(dst, hashgrid.Pair{A: a - 1, B: b - 1})
			}
		}
	}
	for cell, first := range c.head {
		for a := first; a != 0; a = c.next[a-1] {
			compare(a, c.next[a-1])
			compare(a, c.head[cell+1])
			for _, step := range l.laterRows {
				for _, list := range c.head[cell+step-1 : cell+step+2] {
					compare(a, list)
				}
			}
		}
	}
	return dst
}

// SortedCells is a tuned cell list. A counting sort copies the points into the order of
// their cells, so that three cells in a row are one run, which is tested with no branch.
type SortedCells struct {
	cellOf, starts []int32
	sorted         []numbered
}

type numbered struct {
	at    geom.Vec3
	index int32
}

// AppendPairs indexes points, which must be finite, and appends each pair within radius once.
func (c *SortedCells) AppendPairs(dst []hashgrid.Pair, points []geom.Vec3, radius float32) []hashgrid.Pair {
	l := newLattice(points, radius)
	c.sort(&l, points)
	for i, a := range c.sorted {
		cell := l.cellOf(a.at)
		dst = appendNear(dst, a, c.sorted[i+1:c.starts[cell+2]], radius*radius)
		for _, step := range l.laterRows {
			dst = appendNear(dst, a, c.sorted[c.starts[cell+step-1]:c.starts[cell+step+2]], radius*radius)
		}
	}
	return dst
}

func (c *SortedCells) sort(l *lattice, points []geom.Vec3) {
	c.cellOf, c.sorted = zeroed(c.cellOf, len(points)), zeroed(c.sorted, len(points))
	c.starts = zeroed(c.starts, l.cells+1)
	for i, p := range points {
		c.cellOf[i] = int32(l.cellOf(p))
		c.starts[c.cellOf[i]]++
	}
	for cell := range l.cells {
		c.starts[cell+1] += c.starts[cell]
	}
	// Each cell fills from its end, which leaves its entry at its start.
	for i, cell := range c.cellOf {
		c.starts[cell]--
		c.sorted[c.starts[cell]] = numbered{points[i], int32(i)}
	}
}

// appendNear writes every candidate, and advances past those that are near.
func appendNear(dst []hashgrid.Pair, a numbered, run []numbered, limit float32) []hashgrid.Pair {
	n := len(dst)
	dst = slices.Grow(dst, len(run))[:n+len(run)]
	for i := range run {
		dst[n] = hashgrid.Pair{A: a.index, B: run[i].index}
		near := 0
		if distanceSquared(a.at, run[i].at) <= limit {
			near = 1
		}
		n += near
	}
	return dst[:n]
}
