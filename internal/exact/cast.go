package exact

import "math"

// Cast is a valid box from Min to Max, moved by t·Motion, which is finite. A ray is
// the cast of a point.
type Cast struct{ Min, Max, Motion Vec }

// Intersect returns the first t in [0, maxT] at which c touches the valid box from lo
// to hi, and the normal of the face that it meets.
func (c *Cast) Intersect(lo, hi Vec, maxT float32) (t float32, normal Vec, ok bool) {
	t, axis, ok := c.Contact(&lo, &hi, min(maxT, math.MaxFloat32))
	if !ok {
		return 0, Vec{}, false
	}
	return t, c.Normal(axis), true
}

// Contact is Intersect for a finite maxT, with the axis of the normal. The t is rounded
// before it is compared with maxT, so a hit is still a hit when its own t is the limit.
func (c *Cast) Contact(lo, hi *Vec, maxT float32) (t float32, axis int, ok bool) {
	enter, leave, axis := c.Interval(lo, hi)
	return float32(enter), axis, enter <= leave && float32(enter) <= maxT
}

// Interval is [Interval] for c and a valid box. Every step rounds monotonically, so
// the interval of a box holds that of each box inside it.
func (c *Cast) Interval(lo, hi *Vec) (enter, leave float64, axis int) {
	var near, far, speed [3]float64
	setOffset(&near, lo, &c.Max)
	setOffset(&far, hi, &c.Min)
	speed[0], speed[1], speed[2] = float64(c.Motion.X), float64(c.Motion.Y), float64(c.Motion.Z)
	return Interval(&near, &far, &speed)
}

// Normal is [Normal] for the motion of c.
func (c *Cast) Normal(axis int) Vec {
	speed := [3]float64{float64(c.Motion.X), float64(c.Motion.Y), float64(c.Motion.Z)}
	x, y, z := Normal(&speed, axis)
	return Vec{x, y, z}
}

// setOffset writes in place because copying an array that was just filled stalls the CPU.
func setOffset(offset *[3]float64, to, from *Vec) {
	offset[0], offset[1], offset[2] = float64(to.X)-float64(from.X), float64(to.Y)-float64(from.Y), float64(to.Z)-float64(from.Z)
}
