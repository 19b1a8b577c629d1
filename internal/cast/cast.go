// Package cast is the exact test that rays and sweeps share, [Intersect]. A ray is
// the sweep of a point.
package cast

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/slab"
)

// Intersect returns the first t in [0, maxT] at which box, moved by t·motion,
// touches target.
func Intersect(box geom.AABB, motion geom.Vec3, maxT float32, target geom.AABB) (t float32, normal geom.Vec3, ok bool) {
	if !box.Valid() || !motion.Finite() || !target.Valid() {
		return 0, geom.Vec3{}, false
	}
	t, axis, ok := Contact(&box, motion, min(maxT, math.MaxFloat32), &target)
	if !ok {
		return 0, geom.Vec3{}, false
	}
	return t, Normal(motion, axis), true
}

// Contact is Intersect for valid arguments and a finite maxT, with the axis of
// the normal. The t is rounded before it is compared with maxT, so a hit is
// still a hit when its own t is the limit.
func Contact(box *geom.AABB, motion geom.Vec3, maxT float32, target *geom.AABB) (t float32, axis int, ok bool) {
	enter, leave, axis := Interval(box, motion, target)
	return float32(enter), axis, enter <= leave && float32(enter) <= maxT
}

// Interval is [slab.Interval] for valid boxes. Every step rounds monotonically,
// so the interval of a target holds that of each box inside it.
func Interval(box *geom.AABB, motion geom.Vec3, target *geom.AABB) (enter, leave float64, axis int) {
	var lo, hi, speed [3]float64
	setOffset(&lo, &target.Min, &box.Max)
	setOffset(&hi, &target.Max, &box.Min)
	speed[0], speed[1], speed[2] = float64(motion.X), float64(motion.Y), float64(motion.Z)
	return slab.Interval(&lo, &hi, &speed)
}

// Normal is [slab.Normal] for a vector.
func Normal(motion geom.Vec3, axis int) geom.Vec3 {
	speed := [3]float64{float64(motion.X), float64(motion.Y), float64(motion.Z)}
	x, y, z := slab.Normal(&speed, axis)
	return geom.Vec3{X: x, Y: y, Z: z}
}

// setOffset writes in place because copying an array that was just filled stalls the CPU.
func setOffset(offset *[3]float64, to, from *geom.Vec3) {
	offset[0], offset[1], offset[2] = float64(to.X)-float64(from.X), float64(to.Y)-float64(from.Y), float64(to.Z)-float64(from.Z)
}
