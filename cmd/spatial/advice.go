package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

// Past these, a cause is worth a user's attention. The standard scenes stay below them.
const (
	collapsedShare = 0.01 // of the faces; most meshes have a few slivers
	farCellFactor  = 3    // between the cell size that was set and the suggested one
	manyOversized  = 100
	manyPairsABox  = 50
	heapPairsABox  = 10 // is enough when one spot makes most of the pairs
	manyTestsABox  = 500
)

// advise says in plain words what makes a scene costly or its counts misleading.
// cellSize is the one that the user set, or 0.
func advise(r report, collapsed collapse, cellSize float32, g *hashgrid.Grid) []string {
	advice := []string{}
	say := func(format string, args ...any) { advice = append(advice, fmt.Sprintf(format, args...)) }

	if float64(collapsed.faces) >= collapsedShare*float64(r.Boxes) {
		say("%s of the faces collapse in float32: near %s its numbers are %s apart, which is more than the faces measure. Faces that are apart then touch, so the count of pairs is too high. Move the level to the origin before you export it, or keep its coordinates in float64 with the package grid64.",
			grouped(collapsed.faces), formatPoint(collapsed.near), formatCoordinate(float32Step(collapsed.near)))
	}
	factor := float64(cellSize) / float64(r.SuggestedCellSize)
	const remedy = "Leave the size at 0, and the grid chooses it."
	switch {
	case factor >= farCellFactor:
		say("The cell size %.4g is %.3g times the suggested %.4g, so boxes that are far apart share a cell and are tested against each other. %s",
			cellSize, factor, r.SuggestedCellSize, remedy)
	case cellSize != 0 && factor <= 1.0/farCellFactor:
		say("The cell size %.4g is %.3g times smaller than the suggested %.4g. Boxes that fit it are spread over more cells than they need, and the rest take a second pass, into cells that the grid chooses. %s",
			cellSize, 1/factor, r.SuggestedCellSize, remedy)
	}
	if r.Oversized >= manyOversized {
		say("%s boxes are oversized: too large or too remote for any cell, so every tick and query has to consider them. Cut long boxes into pieces, and keep scenery in a grid of its own.",
			grouped(r.Oversized))
	}
	switch {
	case collapsed.faces > r.Boxes/2:
		// The collapse explains any crowding.
	case r.Pairs/r.Boxes >= manyPairsABox || hasHeap(r):
		say("Many boxes overlap at one spot, near %s. The scene has %s pairs, and no cell size can make those fewer. Look for duplicates, bodies left at a default position, or a fan of triangles around one vertex. If you do not need those pairs, have the boxes ignore each other's layer.",
			formatPoint(deepestPoint(g, occupiedCells(g))), r.pairs())
	case factor >= farCellFactor:
		// The cell size explains any crowding.
	case mostTests(r) >= manyTestsABox*float64(r.Boxes) && !anyIgnores(g):
		if cells := occupiedCells(g); testsIn(cells) >= manyTestsABox*float64(r.Boxes) {
			say("Many boxes crowd the same cells without touching, near %s: one cell holds %s, and every two of them are tested. Long, thin boxes that cross each other do this at any cell size. Cut them into shorter pieces.",
				formatPoint(deepestPoint(g, cells)), grouped(r.FullestCell))
		}
	}
	return advice
}

// float32Step returns the gap between neighboring float32 numbers at p's largest coordinate.
func float32Step(p geom.Vec3) float32 {
	largest := max(p.X, -p.X, p.Y, -p.Y, p.Z, -p.Z)
	return largest - math.Nextafter32(largest, 0)
}

// hasHeap reports whether a scene has many pairs, and about as many as the boxes
// of its fullest cell would make if they all overlapped.
func hasHeap(r report) bool {
	share := float64(r.Pairs) / (float64(r.FullestCell) * float64(r.FullestCell) / 2)
	return r.Pairs/r.Boxes >= heapPairsABox && share >= 0.5 && share <= 2
}

// anyIgnores reports whether some box ignores a layer. The grid does not test boxes
// that ignore each other, so a full cell is then no sign of many tests.
func anyIgnores(g *hashgrid.Grid) bool {
	for i := range g.Len() {
		if g.Proxy(i).Ignores != (layers.Mask{}) {
			return true
		}
	}
	return false
}

// mostTests is what testsIn would give if every cell were as full as the fullest.
// It needs no pass over the boxes.
func mostTests(r report) (tests float64) {
	for _, l := range r.Levels {
		tests += float64(float64(l.Entries) * float64(r.FullestCell) / 2)
	}
	return tests
}

// testsIn counts the pairs of boxes that share a cell.
func testsIn(cells []cell) (tests float64) {
	for _, c := range cells {
		tests += float64(float64(c.boxes) * float64(c.boxes-1) / 2)
	}
	return tests
}

// deepestPoint returns a point that many boxes of the fullest cell contain. Axis
// by axis, it keeps the boxes that cover the most covered coordinate. If they
// all share a point, as those of a fan share its hub, that finds it.
func deepestPoint(g *hashgrid.Grid, cells []cell) geom.Vec3 {
	crowded, hasCells := fullest(cells)
	var boxes []extent
	for i := range g.Len() {
		if box := extentOf(g.Proxy(i).Bounds); !hasCells || box.overlaps(crowded.extent) {
			boxes = append(boxes, box)
		}
	}
	var point [3]float32
	for axis := range point {
		x := mostCovered(boxes, axis)
		boxes = slices.DeleteFunc(boxes, func(box extent) bool { return x < box.lo[axis] || box.hi[axis] < x })
		point[axis] = float32(x)
	}
	return geom.FromArray(point)
}

// mostCovered returns a coordinate in the stretch of an axis that the most boxes
// cover. It leans to the end at which more boxes have a face, since the boxes of
// a narrow fan share a long stretch, but all start or end at its hub.
func mostCovered(boxes []extent, axis int) float64 {
	var starts, ends []float64
	for _, box := range boxes {
		starts = append(starts, max(box.lo[axis], -math.MaxFloat32))
		ends = append(ends, min(box.hi[axis], math.MaxFloat32))
	}
	slices.Sort(starts)
	slices.Sort(ends)
	var from, to float64
	ended, most := 0, 0
	for i, start := range starts {
		for ends[ended] < start {
			ended++
		}
		if open := i + 1 - ended; open > most {
			most = open
			from, to = start, ends[ended]
		}
	}
	switch starting, ending := countOf(starts, from), countOf(ends, to); {
	case starting > ending:
		return from
	case starting < ending:
		return to
	}
	return (from + to) / 2
}

func countOf(values []float64, x float64) (count int) {
	for _, value := range values {
		if value == x {
			count++
		}
	}
	return count
}
