package geom

import "github.com/spatial/spatial/internal/exact"

// Capsule is the points within Radius of the segment from A to B: the space that a
// sphere passes through as it moves. Its radius may be 0 or infinite. If A equals B,
// it is exactly a [Sphere].
type Capsule struct {
	A, B   Vec3
	Radius float32
}

// Overlaps reports whether b comes within Radius of the segment. It is exact up to
// rounding. A capsule with a NaN, an infinite end or a negative radius overlaps nothing.
func (c Capsule) Overlaps(b AABB) bool {
	return c.Bounds().Overlaps(b) && exact.CapsuleReaches(c.A, c.B, c.Radius, b.Min, b.Max)
}

// Bounds returns the box around c, rounded outward. It is invalid if c can overlap
// nothing.
func (c Capsule) Bounds() AABB {
	if !c.A.Finite() || !c.B.Finite() {
		return nowhere()
	}
	return Point(c.A).Union(Point(c.B)).within(c.Radius)
}
