// Package cast is what rays and sweeps share. A ray is the sweep of a point.
package cast

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/slab"
)

// Intersect returns the first t in [0, maxT] at which box, moved by t·motion,
// touches target. The t is rounded before it is compared with maxT, so a hit
// is still a hit when its own t is the limit.
func Intersect(box geom.AABB, motion geom.Vec3, maxT float32, target geom.AABB) (t float32, normal geom.Vec3, ok bool) {
	if !box.Valid() || !motion.Finite() || !target.Valid() {
		return 0, geom.Vec3{}, false
	}
	lo, hi := offset(target.Min, box.Max), offset(target.Max, box.Min)
	speed := offset(motion, geom.Vec3{})
	exact, n, ok := slab.Contact(&lo, &hi, &speed)
	if t = float32(exact); !ok || !(t <= maxT) || t > math.MaxFloat32 {
		return 0, geom.Vec3{}, false
	}
	return t, geom.FromArray(n), true
}

func offset(to, from geom.Vec3) [3]float64 {
	return [3]float64{float64(to.X) - float64(from.X), float64(to.Y) - float64(from.Y), float64(to.Z) - float64(from.Z)}
}
