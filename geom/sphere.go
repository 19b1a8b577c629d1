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
func (s Sphere) Bounds() AABB { return Point(s.Center).within(s.Radius) }

// within returns a box that overlaps every box whose distance from b, rounded to a
// float32, is at most radius.
func (b AABB) within(radius float32) AABB {
	if !(radius >= 0) {
		return nowhere()
	}
	// A distance up to half an ulp past the radius rounds down to it, so take the next
	// float32. The sums need no care: rounding never carries one past a float32 face.
	if radius <= math.MaxFloat32 {
		radius = math.Float32frombits(math.Float32bits(radius+0) + 1) // adding 0 turns -0 into 0
	}
	margin := Vec3{radius, radius, radius}
	return AABB{b.Min.Sub(margin), b.Max.Add(margin)}
}
