package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

// extent is a box whose axes have numbers, and whose sums cannot overflow.
type extent struct{ lo, hi [3]float64 }

func extentOf(b geom.AABB) extent { return extent{coordinates(b.Min), coordinates(b.Max)} }

func coordinates(v geom.Vec3) [3]float64 { return [3]float64{float64(v.X), float64(v.Y), float64(v.Z)} }

func (e extent) side(axis int) float64 { return e.hi[axis] - e.lo[axis] }

// cell is a cube of one level, and the boxes that reach into it.
type cell struct {
	extent
	size   float64
	boxes  int
	member int // the index of one of them
}

// occupiedCells works out from the public statistics which cells hold boxes.
func occupiedCells(g *hashgrid.Grid) []cell {
	type key struct {
		level int
		at    [3]int64
	}
	levels, positions := g.Stats().Levels, map[key]int{}
	var cells []cell
	for i := range g.Len() {
		level, ok := g.LevelOf(i)
		if !ok {
			continue
		}
		origin, size := coordinates(levels[level].Origin), float64(levels[level].CellSize)
		first, counts := cover(extentOf(g.Proxy(i).Bounds), origin, size)
		for n := range counts[0] * counts[1] * counts[2] {
			k := key{level, [3]int64{first[0] + n%counts[0], first[1] + n/counts[0]%counts[1], first[2] + n/counts[0]/counts[1]}}
			position, known := positions[k]
			if !known {
				c := cell{size: size, member: i}
				for axis, at := range k.at {
					c.lo[axis] = origin[axis] + float64(at)*size
					c.hi[axis] = c.lo[axis] + size
				}
				position, cells = len(cells), append(cells, c)
				positions[k] = position
			}
			cells[position].boxes++
		}
	}
	return cells
}

// cover returns the first cell of a box, and how many it has on each axis. A
// level may hold a box that reaches far past its other boxes, so the longest axes
// of a box with too many cells count only in the cell nearest the origin.
func cover(e extent, origin [3]float64, size float64) (first, counts [3]int64) {
	const mostCells = 512
	for axis := range 3 {
		at := func(x float64) int64 { return int64(min(max(math.Floor((x-origin[axis])/size), -1<<52), 1<<52)) }
		first[axis] = at(e.lo[axis])
		counts[axis] = at(e.hi[axis]) - first[axis] + 1
	}
	for float64(counts[0])*float64(counts[1])*float64(counts[2]) > mostCells {
		axis := slices.Index(counts[:], slices.Max(counts[:]))
		first[axis], counts[axis] = min(max(0, first[axis]), first[axis]+counts[axis]-1), 1
	}
	return first, counts
}

func fullest(cells []cell) (cell, bool) {
	if len(cells) == 0 {
		return cell{}, false
	}
	return slices.MaxFunc(cells, func(a, b cell) int { return cmp.Compare(a.boxes, b.boxes) }), true
}
