package exact

import "math"

// Gap returns how far p lies outside [lo, hi].
func Gap(lo, hi, p float64) float64 { return max(lo-p, p-hi, 0) }

// Length returns the length of (x, y, z), with the same bits on every CPU.
func Length(x, y, z float64) float64 {
	return math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
}

const (
	// The square of a number between 1/safeToSquare and safeToSquare is a normal float64,
	// with room to spare for a sum.
	safeToSquare = 0x1p400
	// Multiplying or dividing by rescale brings the square of any other number into range.
	rescale = 0x1p600
)

// WideLength is [Length] for any float64 components, whose squares may overflow or
// underflow. It scales them by a power of two first. That changes no rounding, so the
// result never falls as a component grows.
func WideLength(x, y, z float64) float64 {
	scale := rescale
	if largest := max(math.Abs(x), math.Abs(y), math.Abs(z)); largest > safeToSquare {
		scale = 1 / rescale
	} else if largest >= 1/safeToSquare {
		return Length(x, y, z)
	}
	return Length(x*scale, y*scale, z*scale) / scale
}

// span returns the times at which speed·t enters and leaves [lo, hi]. If it is
// never inside, enter is +Inf and leave is -Inf.
func span(lo, hi, speed float64) (enter, leave float64) {
	switch {
	case speed > 0:
		return lo / speed, hi / speed
	case speed < 0:
		return hi / speed, lo / speed
	case lo <= 0 && hi >= 0:
		return math.Inf(-1), math.Inf(1)
	}
	return math.Inf(1), math.Inf(-1)
}

// NoAxis is the axis of a contact that has no normal.
const NoAxis = 3

// Interval is the slab test. It returns the first and last t >= 0 at which the point
// motion·t lies between lo and hi on every axis. If there is no such t, enter is after leave.
//
// It also returns the axis of the face through which the point enters, and the lowest on a
// tie. That is NoAxis if the point was already inside just before t = 0.
func Interval(lo, hi, motion *[3]float64) (enter, leave float64, axis int) {
	enter, leave = math.Inf(-1), math.Inf(1)
	for a, speed := range motion {
		from, to := span(lo[a], hi[a], speed)
		if from > enter {
			enter, axis = from, a
		}
		leave = min(leave, to)
	}
	if enter < 0 {
		axis = NoAxis
	}
	return max(enter, 0), leave, axis
}

// Normal returns the unit vector that opposes motion on an axis, or zero for NoAxis.
func Normal(motion *[3]float64, axis int) (x, y, z float32) {
	normal := &normals[axis][math.Float64bits(motion[min(axis, 2)])>>63]
	return normal.X, normal.Y, normal.Z
}

// normals has the normal on each axis for a forward motion, and for a backward one.
var normals = [NoAxis + 1][2]Vec{{{X: -1}, {X: 1}}, {{Y: -1}, {Y: 1}}, {{Z: -1}, {Z: 1}}}
