// Package slab is the scalar core of the distance and cast predicates. It
// works in float64, one axis at a time, and serves boxes of both precisions.
package slab

import "math"

// Gap returns how far p lies outside [lo, hi].
func Gap(lo, hi, p float64) float64 { return max(lo-p, p-hi, 0) }

// Length returns the length of (x, y, z), with the same bits on every CPU.
func Length(x, y, z float64) float64 {
	return math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
}

// Span returns the times at which speed·t enters and leaves [lo, hi]. If it is
// never inside, enter is +Inf and leave is -Inf.
func Span(lo, hi, speed float64) (enter, leave float64) {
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

// Contact returns the first t >= 0 at which motion·t lies between lo and hi on
// every axis. The normal opposes the motion on the first axis that is entered
// at t, and is zero if all were entered before 0.
func Contact(lo, hi, motion *[3]float64) (t float64, normal [3]float32, ok bool) {
	first, last, axis := math.Inf(-1), math.Inf(1), 0
	for a, speed := range motion {
		enter, leave := Span(lo[a], hi[a], speed)
		if enter > first {
			first, axis = enter, a
		}
		last = min(last, leave)
	}
	t = max(first, 0)
	if !(t <= last) {
		return 0, normal, false
	}
	if first >= 0 {
		normal[axis] = float32(math.Copysign(1, -motion[axis]))
	}
	return t, normal, true
}
