package exact

import "math"

// Penetration returns the shortest move along one axis that takes the box from lo
// to hi out of an obstacle that it overlaps. It passes over the axes on which the
// box is flat, and returns NoAxis if no other has a finite way out.
func Penetration(lo, hi, obstacleLo, obstacleHi Vec) (axis int, distance float32) {
	axis, distance = NoAxis, float32(math.Inf(1))
	for a := range 3 {
		from, to := component(&lo, a), component(&hi, a)
		if from == to {
			continue
		}
		forward := clearance(from, component(&obstacleHi, a))
		backward := clearance(-to, -component(&obstacleLo, a))
		if shorter := min(forward, backward); shorter < max(distance, -distance) {
			axis, distance = a, forward
			if backward < forward {
				distance = -backward
			}
		}
	}
	return axis, distance + 0 // adding 0 turns -0 into 0
}

// clearance returns to - from, rounded so that adding it to from reaches to.
func clearance(from, to float32) float32 {
	d := to - from
	if from+d < to {
		return math.Nextafter32(d, float32(math.Inf(1)))
	}
	return d
}

// component returns v's X, Y or Z.
func component(v *Vec, axis int) float32 {
	switch axis {
	case 0:
		return v.X
	case 1:
		return v.Y
	}
	return v.Z
}
