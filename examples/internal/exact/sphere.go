// Package exact holds the exact shape test that the examples pass to a cast:
// [Raycast]. The library itself knows only boxes.
package exact

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
)

// Raycast returns the first t at which r is in s, and the normal of s there. As
// with a box, a ray that starts inside hits at 0, with a zero normal.
func Raycast(r ray.Ray, s geom.Sphere) (t float32, normal geom.Vec3, ok bool) {
	toCenter := s.Center.Sub(r.Origin)
	if toCenter.Length() <= s.Radius {
		return 0, geom.Vec3{}, true
	}
	// Working back from the closest approach stays accurate for a far, small
	// sphere, where the quadratic formula cancels.
	speedSquared := r.Dir.Dot(r.Dir)
	closest := toCenter.Dot(r.Dir) / speedSquared
	miss := toCenter.Sub(r.Dir.Scale(closest))
	halfChordSquared := float32(s.Radius*s.Radius) - miss.Dot(miss)
	if closest > 0 && halfChordSquared >= 0 {
		t = max(0, closest-float32(math.Sqrt(float64(halfChordSquared/speedSquared))))
		return t, r.Dir.Scale(t).Sub(toCenter).Normalize(), true
	}
	return 0, geom.Vec3{}, false
}
