// Package gopeers is what a Go programmer would write without a library. For boxes there
// are [MapGrid] and the double loop [AppendPairs], and for points [LinkedCells] and [SortedCells].
package gopeers

import (
	"iter"
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

// AppendPairs tests every two proxies.
func AppendPairs(dst []hashgrid.Pair, proxies []hashgrid.Proxy) []hashgrid.Pair {
	for a := range proxies {
		box := &proxies[a].Bounds
		for b := a + 1; b < len(proxies); b++ {
			if overlap(box, &proxies[b].Bounds) {
				dst = append(dst, hashgrid.Pair{A: int32(a), B: int32(b)})
			}
		}
	}
	return dst
}

// overlap is cheaper than the library's test, since it trusts its boxes to be valid.
func overlap(a, b *geom.AABB) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X &&
		a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y &&
		a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z
}

type cell [3]int32

// MapGrid lists the proxies of each cell in a Go map. It takes finite boxes only.
type MapGrid struct {
	scale   float32
	cells   map[cell][]int32
	proxies []hashgrid.Proxy
}

// NewMapGrid follows the usual advice: a cell is twice the size of the mean box.
func NewMapGrid(typical []hashgrid.Proxy) *MapGrid {
	var sum float64
	for _, p := range typical {
		size := p.Bounds.Max.Sub(p.Bounds.Min)
		sum += float64(max(size.X, size.Y, size.Z))
	}
	return &MapGrid{scale: float32(float64(len(typical)) / (2 * sum)), cells: map[cell][]int32{}}
}

// Rebuild indexes proxies, and keeps the slice. It reuses the lists of cells
// that stay occupied.
func (g *MapGrid) Rebuild(proxies []hashgrid.Proxy) {
	for c, members := range g.cells {
		if len(members) == 0 {
			delete(g.cells, c)
		} else {
			g.cells[c] = members[:0]
		}
	}
	g.proxies = proxies
	for i, p := range proxies {
		for c := range g.cover(p.Bounds) {
			g.cells[c] = append(g.cells[c], int32(i))
		}
	}
}

// AppendPairs appends each overlapping pair once.
func (g *MapGrid) AppendPairs(dst []hashgrid.Pair) []hashgrid.Pair {
	for c, members := range g.cells {
		for i, a := range members {
			for _, b := range members[i+1:] {
				if x, y := &g.proxies[a].Bounds, &g.proxies[b].Bounds; overlap(x, y) && g.firstShared(x, y) == c {
					dst = append(dst, hashgrid.Pair{A: a, B: b})
				}
			}
		}
	}
	return dst
}

// AppendOverlapping appends the index of each proxy that overlaps box, once.
func (g *MapGrid) AppendOverlapping(dst []int32, box geom.AABB) []int32 {
	for c := range g.cover(box) {
		for _, i := range g.cells[c] {
			if other := &g.proxies[i].Bounds; overlap(&box, other) && g.firstShared(&box, other) == c {
				dst = append(dst, i)
			}
		}
	}
	return dst
}

func (g *MapGrid) firstShared(a, b *geom.AABB) cell {
	return g.cellAt(geom.V(max(a.Min.X, b.Min.X), max(a.Min.Y, b.Min.Y), max(a.Min.Z, b.Min.Z)))
}

func (g *MapGrid) cellAt(p geom.Vec3) cell {
	floor := func(x float32) int32 { return int32(math.Floor(float64(x * g.scale))) }
	return cell{floor(p.X), floor(p.Y), floor(p.Z)}
}

func (g *MapGrid) cover(b geom.AABB) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		lo, hi := g.cellAt(b.Min), g.cellAt(b.Max)
		for z := lo[2]; z <= hi[2]; z++ {
			for y := lo[1]; y <= hi[1]; y++ {
				for x := lo[0]; x <= hi[0]; x++ {
					if !yield(cell{x, y, z}) {
						return
					}
				}
			}
		}
	}
}
