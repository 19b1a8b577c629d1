package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

// extent is a box whose axes can be indexed. It is in float64, so that sums of
// its coordinates cannot overflow.
type extent struct{ lo, hi [3]float64 }

func extentOf(b geom.AABB) extent { return extent{coordinates(b.Min), coordinates(b.Max)} }

func coordinates(v geom.Vec3) [3]float64 { return [3]float64{float64(v.X), float64(v.Y), float64(v.Z)} }

func (e extent) side(axis int) float64 { return e.hi[axis] - e.lo[axis] }

func (e extent) overlaps(other extent) bool {
	for axis := range 3 {
		if e.hi[axis] < other.lo[axis] || other.hi[axis] < e.lo[axis] {
			return false
		}
	}
	return true
}

// cell is one cell of a level, with the number of boxes that reach into it.
type cell struct {
	extent
	size  float64
	boxes int
}

// occupiedCells works out from the public statistics which cells hold boxes.
func occupiedCells(g *hashgrid.Grid) []cell {
	type key struct {
		level int
		at    [3]int64
	}
	lattices, positions := latticesOf(g), map[key]int{}
	var cells []cell
	for i := range g.Len() {
		level, ok := g.LevelOf(i)
		if !ok {
			continue
		}
		l := &lattices[level]
		first, counts := l.cover(extentOf(g.Proxy(i).Bounds))
		for n := range counts[0] * counts[1] * counts[2] {
			k := key{level, [3]int64{first[0] + n%counts[0], first[1] + n/counts[0]%counts[1], first[2] + n/counts[0]/counts[1]}}
			position, known := positions[k]
			if !known {
				position = len(cells)
				cells = append(cells, cell{extent: l.cellAt(k.at), size: l.size})
				positions[k] = position
			}
			cells[position].boxes++
		}
	}
	return cells
}

// lattice is the cells of one level.
type lattice struct {
	origin    [3]float64
	size      float64
	bounds    extent  // of the level's boxes
	undivided [3]bool // one cell spans the bounds
}

// roundingSlack allows for the grid, which works in float32, placing some boxes
// in fewer cells than this file does.
const roundingSlack = 1.1

// latticesOf works out the cells of each level. A grid may leave an axis uncut,
// and its statistics do not say so. An axis must be such a one if cutting it
// alone would give the level more entries than it has.
func latticesOf(g *hashgrid.Grid) []lattice {
	levels := g.Stats().Levels
	lattices, entries := make([]lattice, len(levels)), make([][3]float64, len(levels))
	for i, l := range levels {
		lattices[i] = lattice{origin: coordinates(l.Origin), size: float64(l.CellSize)}
	}
	for i := range g.Len() {
		level, ok := g.LevelOf(i)
		if !ok {
			continue
		}
		l, e := &lattices[level], extentOf(g.Proxy(i).Bounds)
		if entries[level][0] == 0 {
			l.bounds = e
		}
		_, counts := l.cover(e)
		for axis, count := range counts {
			entries[level][axis] += float64(count)
			l.bounds.lo[axis] = min(l.bounds.lo[axis], e.lo[axis])
			l.bounds.hi[axis] = max(l.bounds.hi[axis], e.hi[axis])
		}
	}
	for i, l := range levels {
		for axis, count := range entries[i] {
			lattices[i].undivided[axis] = count > roundingSlack*float64(l.Entries)
		}
	}
	return lattices
}

// cover returns the first cell of a box, and how many it has on each axis.
func (l *lattice) cover(e extent) (first, counts [3]int64) {
	for axis := range 3 {
		at := func(x float64) int64 { return int64(min(max(math.Floor((x-l.origin[axis])/l.size), -1<<52), 1<<52)) }
		counts[axis] = 1
		if !l.undivided[axis] {
			first[axis] = at(e.lo[axis])
			counts[axis] = at(e.hi[axis]) - first[axis] + 1
		}
	}
	return first, counts
}

func (l *lattice) cellAt(at [3]int64) extent {
	e := l.bounds
	for axis := range 3 {
		if !l.undivided[axis] {
			e.lo[axis] = l.origin[axis] + float64(float64(at[axis])*l.size)
			e.hi[axis] = e.lo[axis] + l.size
		}
	}
	return e
}

func fullest(cells []cell) (cell, bool) {
	if len(cells) == 0 {
		return cell{}, false
	}
	return slices.MaxFunc(cells, func(a, b cell) int { return cmp.Compare(a.boxes, b.boxes) }), true
}
