package geom

import "math"

// Sphere is a closed ball. Its radius may be 0 or infinite.
type Sphere struct {
	Center Vec3
	Radius float32
}

// Overlaps reports whether b.Distance(s.Center) <= s.Radius.
func (s Sphere) Overlaps(b AABB) bool { return b.Distance(s.Center) <= s.Radius }

// Bounds returns the box around s, rounded outward. It is invalid if s can
// overlap nothing.
func (s Sphere) Bounds() AABB {
	if !(s.Radius >= 0) {
		return nowhere()
	}
	// A distance up to half an ulp past the radius rounds down to it. The sums
	// below need no care: rounding never carries one past a float32 face.
	return Point(s.Center).Grow(math.Nextafter32(s.Radius, float32(math.Inf(1))))
}
