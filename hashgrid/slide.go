package hashgrid

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

// AppendSlide moves a box as far as it can among the proxies that share a layer with
// mask. When a face stops it, it drops that axis of the motion and goes on with the
// rest. It returns the motion made, and appends a hit for each axis that was stopped,
// in order, with T as the share of the move at which that happened.
//
//   - Only going into a box stops it. Sliding along a face or leaving one does not, so
//     it needs no skin and never catches on a seam.
//   - An overlap that rounding could have made counts as touching. On each axis, that is
//     about a thousandth of the box's size, or a few ulps of its coordinates if that is more.
//   - From deeper inside, it may move out or along, but no deeper on the axis of
//     [geom.AABB.Penetration].
//   - On an axis where the box is flat and does not move, touching counts as overlapping,
//     and nothing stops it. That is how it works in 2D.
//
// An invalid box, or a motion that is not finite, makes no move.
func (g *Grid) AppendSlide(dst []Hit, s shapecast.Sweep, mask layers.Mask) (stops []Hit, motion geom.Vec3) {
	var found [3]index.Hit
	n, motion := g.grid.List().Slide(&found, &index.Cast{Box: s.Box, Motion: s.Motion, Mask: mask})
	for _, hit := range found[:n] {
		dst = append(dst, Hit(hit))
	}
	return dst, motion
}
