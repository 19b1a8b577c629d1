// Package ray defines a [Ray], and its exact test against a box,
// [Ray.Intersect]. Cast one into a scene with
// [github.com/spatial/spatial/hashgrid.Grid.Raycast].
package ray

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
)

// Ray is the points Origin + t·Dir for t >= 0. Dir may have any finite length,
// zero included, and t is measured in multiples of it.
type Ray struct{ Origin, Dir geom.Vec3 }

// At returns the point at t.
func (r Ray) At(t float32) geom.Vec3 { return r.Origin.Add(r.Dir.Scale(t)) }

// Intersect returns the first t in [0, maxT] at which r touches b. Starting in
// or on b is a hit at 0, and a t too large for a float32 is a miss.
//
// The normal points out of the face that is entered; at an edge or a corner,
// X comes before Y and Y before Z. It is zero if the ray begins inside, or
// slides along or leaves a face.
//
// An invalid box, a ray that is not finite, and a negative or NaN maxT all miss.
func (r Ray) Intersect(b geom.AABB, maxT float32) (t float32, normal geom.Vec3, ok bool) {
	if !r.Origin.Finite() || !r.Dir.Finite() || !b.Valid() {
		return 0, geom.Vec3{}, false
	}
	c := exact.Cast{Min: r.Origin, Max: r.Origin, Motion: r.Dir}
	return c.Intersect(b.Min, b.Max, maxT)
}
