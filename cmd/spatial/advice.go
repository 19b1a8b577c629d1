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
	crowdedCell   = 2000
)

// advise says in plain words what makes a scene costly. cellSize is the option.
func advise(r report, cellSize float32, g *hashgrid.Grid) []string {
	advice := []string{}
	say := func(format string, args ...any) { advice = append(advice, fmt.Sprintf(format, args...)) }

	factor := float64(cellSize) / float64(r.SuggestedCellSize)
	const remedy = "Leave the size at 0, and the grid chooses it."
	switch {
	case cellSize == 0:
	case factor >= farCellFactor:
		say("The cell size %.4g is %.3g times the suggested %.4g, so boxes that are far apart share a cell and are tested against each other. %s",
			cellSize, factor, r.SuggestedCellSize, remedy)
	case factor <= 1.0/farCellFactor:
		say("The cell size %.4g is %.3g times smaller than the suggested %.4g, so boxes are copied into many cells, or moved to coarser ones. %s",
			cellSize, 1/factor, r.SuggestedCellSize, remedy)
	}
	if r.Oversized >= manyOversized {
		say("%s boxes are oversized: too large or too remote for any cell, so every tick and query has to consider them. Cut long boxes into pieces, and keep scenery in a grid of its own.",
			grouped(r.Oversized))
	}
	switch {
	case r.Pairs/r.Boxes >= manyPairsABox:
		say("Many boxes overlap at one spot%s. They make %s pairs, and no cell size can make those fewer. Look for duplicates or bodies left at a default position, or have them ignore each other's layer.",
			whereFullest(g), r.pairs())
	case r.FullestCell >= crowdedCell:
		say("Many boxes crowd one spot%s: a cell holds %s, and every two of them are tested. Wide, thin boxes in a close stack do this at any cell size, and suit a tree better.",
			whereFullest(g), grouped(r.FullestCell))
	}
	return advice
}

func whereFullest(g *hashgrid.Grid) string {
	cell, ok := fullest(occupiedCells(g))
	if !ok {
		return ""
	}
	at := g.Proxy(cell.member).Bounds.Center()
	return fmt.Sprintf(", near (%.4g, %.4g, %.4g)", at.X, at.Y, at.Z)
}
