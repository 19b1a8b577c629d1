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

func (e *extent) include(other extent) {
	for axis := range 3 {
		e.lo[axis] = min(e.lo[axis], other.lo[axis])
		e.hi[axis] = max(e.hi[axis], other.hi[axis])
	}
}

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
	origin [3]float64
	sides  [3]float64 // of a cell; infinite on an axis that the level does not divide
	size   float64    // the shortest side
	bounds extent     // of the level's boxes
}

func latticesOf(g *hashgrid.Grid) []lattice {
	var lattices []lattice
	for _, l := range g.Stats().Levels {
		inf := math.Inf(1)
		nothing := extent{lo: [3]float64{inf, inf, inf}, hi: [3]float64{-inf, -inf, -inf}}
		lattices = append(lattices, lattice{coordinates(l.Origin), coordinates(l.Sides), float64(l.CellSize), nothing})
	}
	for i := range g.Len() {
		if level, ok := g.LevelOf(i); ok {
			lattices[level].bounds.include(extentOf(g.Proxy(i).Bounds))
		}
	}
	return lattices
}

func (l *lattice) divides(axis int) bool { return !math.IsInf(l.sides[axis], 0) }

// cover returns the first cell of a box, and how many it has on each axis.
func (l *lattice) cover(e extent) (first, counts [3]int64) {
	for axis := range 3 {
		at := func(x float64) int64 {
			return int64(min(max(math.Floor((x-l.origin[axis])/l.sides[axis]), -1<<52), 1<<52))
		}
		counts[axis] = 1
		if l.divides(axis) {
			first[axis] = at(e.lo[axis])
			counts[axis] = at(e.hi[axis]) - first[axis] + 1
		}
	}
	return first, counts
}

// cellAt returns a cell, which on an undivided axis is as long as the level.
func (l *lattice) cellAt(at [3]int64) extent {
	e := l.bounds
	for axis := range 3 {
		if l.divides(axis) {
			e.lo[axis] = l.origin[axis] + float64(float64(at[axis])*l.sides[axis])
			e.hi[axis] = e.lo[axis] + l.sides[axis]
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
