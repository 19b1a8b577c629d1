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

// Contact is Intersect for a finite maxT, and returns the normal's axis in place of the normal.
// It rounds t before comparing it with maxT, so that a cast whose limit is the t of an earlier
// hit finds that hit again.
func (c *Cast) Contact(lo, hi *Vec, maxT float32) (t float32, axis int, ok bool) {
	enter, leave, axis := c.Interval(lo, hi)
	return float32(enter), axis, enter <= leave && float32(enter) <= maxT
}

// Interval returns the times at which c first and last touches the valid box from lo to hi,
// as the function [Interval] does. It rounds monotonically, so the interval of a box contains
// that of each box inside it.
func (c *Cast) Interval(lo, hi *Vec) (enter, leave float64, axis int) {
	var near, far, speed [3]float64
	setOffset(&near, lo, &c.Max)
	setOffset(&far, hi, &c.Min)
	speed[0], speed[1], speed[2] = float64(c.Motion.X), float64(c.Motion.Y), float64(c.Motion.Z)
	return Interval(&near, &far, &speed)
}

// Normal returns the unit vector that opposes c's motion on an axis, or zero for NoAxis.
func (c *Cast) Normal(axis int) Vec {
	backward := math.Float32bits(c.Motion.X)>>31 | math.Float32bits(c.Motion.Y)>>31<<1 | math.Float32bits(c.Motion.Z)>>31<<2
	return normals[axis&NoAxis][backward>>(axis&NoAxis)&1]
}

// setOffset sets offset to the vector between two points. It writes in place, because copying
// an array that was just filled stalls the CPU.
func setOffset(offset *[3]float64, to, from *Vec) {
	offset[0] = float64(to.X) - float64(from.X)
	offset[1] = float64(to.Y) - float64(from.Y)
	offset[2] = float64(to.Z) - float64(from.Z)
}
