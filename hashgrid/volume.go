package hashgrid

import (
	"iter"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

// AppendOverlapping appends the ID of each proxy that overlaps v and shares a
// layer with mask, once each. A caller who wants indices uses the index as the ID.
// It panics if v is nil or a nil pointer.
func (g *Grid) AppendOverlapping(dst []uint64, v geom.Volume, mask layers.Mask) []uint64 {
	return g.grid.List().AppendIDs(dst, v, mask)
}

// Overlapping yields what [Grid.AppendOverlapping] appends, in the same order.
func (g *Grid) Overlapping(v geom.Volume, mask layers.Mask) iter.Seq[uint64] {
	return func(yield func(uint64) bool) { g.eachOverlapping(v, mask, yield) }
}

func (g *Grid) eachOverlapping(v geom.Volume, mask layers.Mask, yield func(uint64) bool) {
	guard := g.grid.Rebuilds.Guard()
	g.grid.List().EachID(v, mask, func(id uint64) bool { return guard.Allows(yield(id)) })
}

// CountOverlapping returns how many IDs [Grid.AppendOverlapping] would append.
func (g *Grid) CountOverlapping(v geom.Volume, mask layers.Mask) int {
	return g.grid.List().Count(v, mask)
}
