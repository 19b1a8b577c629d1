package geom

import "github.com/spatial/spatial/internal/exact"

// OrientedBox is a closed box that has been turned. It reaches Half.X each way from
// Center along Axes[0], Half.Y along Axes[1] and Half.Z along Axes[2]. Any part of Half
// may be 0 or infinite.
//
// The axes are unit length and at right angles, as the columns of a rotation matrix
// are. If all three are zero, the box is not turned. In 2D, the first two are
// (cos, sin, 0) and (-sin, cos, 0), and the third is Z or zero.
type OrientedBox struct {
	Center, Half Vec3
	Axes         [3]Vec3
}

// Overlaps reports whether o and b share a point. It is exact up to rounding, and if
// it is true of a box, it is true of every box around that one.
//
// An oriented box with a NaN, an infinite center or axis, or a negative half size
// overlaps nothing.
func (o OrientedBox) Overlaps(b AABB) bool {
	var test exact.OrientedBox
	if !test.Place(o.Center, o.Half, o.Axes[0], o.Axes[1], o.Axes[2]) {
		return false
	}
	if lo, hi := test.Bounds(); !b.Overlaps(AABB{lo, hi}) {
		return false
	}
	_, ok := test.Reaches(test.Cut(), b.Min, b.Max)
	return ok
}

// Bounds returns the box around o's corners, rounded outward. It is invalid if o can
// overlap nothing.
func (o OrientedBox) Bounds() AABB {
	var test exact.OrientedBox
	if !test.Place(o.Center, o.Half, o.Axes[0], o.Axes[1], o.Axes[2]) {
		return nowhere()
	}
	var lo, hi [3]float32
	for axis, center := range test.Center {
		lo[axis] = exact.RoundDown(center - test.Extent[axis])
		hi[axis] = exact.RoundUp(center + test.Extent[axis])
	}
	return AABB{FromArray(lo), FromArray(hi)}
}
