// Package shapecast defines a [Sweep], a box in straight motion, and its exact
// test against another box, [Sweep.Intersect]. Cast one into a scene with
// [github.com/spatial/spatial/hashgrid.Grid.Shapecast].
package shapecast

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
)

// Sweep is Box moved by t·Motion, for t in [0, 1].
type Sweep struct {
	Box    geom.AABB
	Motion geom.Vec3
}

// Intersect returns the first t at which the moving box touches b. Starting in
// or on b is a hit at 0, whichever way the box moves. To move a character along a
// floor, use [github.com/spatial/spatial/hashgrid.Grid.AppendSlide].
//
// The normal points out of the face of b that is met; at an edge or a corner,
// X comes before Y and Y before Z. It is zero if the box begins inside, or
// slides along or leaves a face.
//
// An invalid box and a motion that is not finite miss.
func (s Sweep) Intersect(b geom.AABB) (t float32, normal geom.Vec3, ok bool) {
	if !s.Box.Valid() || !s.Motion.Finite() || !b.Valid() {
		return 0, geom.Vec3{}, false
	}
	c := exact.Cast{Min: s.Box.Min, Max: s.Box.Max, Motion: s.Motion}
	return c.Intersect(b.Min, b.Max, 1)
}
