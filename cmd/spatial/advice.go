package main

import (
	"fmt"

	"github.com/spatial/spatial/hashgrid"
)

// Past these, a cause is worth a user's attention. The standard scenes stay below them.
const (
	farCellFactor = 3
	manyOversized = 100
	manyPairsABox = 50
	heapPairsABox = 10
	manyTests     = 500 // for each box
)

// advise says in plain words what makes a scene costly. cellSize is the option.
func advise(r report, cellSize float32, g *hashgrid.Grid) []string {
	advice := []string{}
	say := func(format string, args ...any) { advice = append(advice, fmt.Sprintf(format, args...)) }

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
	case r.Pairs/r.Boxes >= manyPairsABox || hasHeap(r):
		say("Many boxes overlap at one spot%s. They make %s pairs, and no cell size can make those fewer. Look for duplicates or bodies left at a default position, or have them ignore each other's layer.",
			whereFullest(g, occupiedCells(g)), r.pairs())
	case factor < farCellFactor && r.FullestCell >= manyTests: // else the cell size explains it
		if cells := occupiedCells(g); testsIn(cells) >= manyTests*float64(r.Boxes) {
			say("Many boxes crowd the same cells without touching%s: one cell holds %s, and every two of them are tested. Long, thin boxes that are staggered do this at any cell size. Cut them into shorter pieces, or use a tree.",
				whereFullest(g, cells), grouped(r.FullestCell))
		}
	}
	return advice
}

// hasHeap reports whether a scene has many pairs, and about as many as the boxes
// of its fullest cell would make if they all overlapped.
func hasHeap(r report) bool {
	share := float64(r.Pairs) / (float64(r.FullestCell) * float64(r.FullestCell) / 2)
	return r.Pairs/r.Boxes >= heapPairsABox && share >= 0.5 && share <= 2
}

// testsIn counts the pairs of boxes that share a cell.
func testsIn(cells []cell) (tests float64) {
	for _, c := range cells {
		tests += float64(float64(c.boxes) * float64(c.boxes-1) / 2)
	}
	return tests
}

func whereFullest(g *hashgrid.Grid, cells []cell) string {
	cell, ok := fullest(cells)
	if !ok {
		return ""
	}
	at := g.Proxy(cell.member).Bounds.Center()
	return fmt.Sprintf(", near (%.4g, %.4g, %.4g)", at.X, at.Y, at.Z)
}
