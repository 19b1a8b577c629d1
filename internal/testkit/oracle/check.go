package oracle

import (
	"fmt"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
)

// Contact is what the Intersect of a ray or a sweep returns.
type Contact struct {
	T      float32
	Normal geom.Vec3
	OK     bool
}

// ContactOf gathers the results of an Intersect.
func ContactOf(t float32, normal geom.Vec3, ok bool) Contact { return Contact{t, normal, ok} }

// Is reports whether c is want, and has no -0.
func (c Contact) Is(want Contact) bool {
	return c == want && !HasNegZero(c.T, c.Normal.X, c.Normal.Y, c.Normal.Z)
}

// HasNegZero reports whether any of values is -0, which == takes for 0.
func HasNegZero(values ...float32) bool {
	return slices.ContainsFunc(values, func(x float32) bool { return math.Float32bits(x) == 1<<31 })
}

// CheckCast returns an error unless c is what [Cast] gives for a target that
// differs from this one by the rounding of a float64. Invalid input must miss.
func (c Contact) CheckCast(box geom.AABB, motion geom.Vec3, maxT float32, target geom.AABB) error {
	var early, late Contact
	if box.Valid() && motion.Finite() && maxT >= 0 && target.Valid() {
		early = ContactOf(Cast(box, motion, maxT, target, 0x1p-50))
		late = ContactOf(Cast(box, motion, maxT, target, -0x1p-50))
	}
	none := geom.Vec3{}
	if !late.OK && c.Is(Contact{}) ||
		early.OK && c.OK && c.Is(c) && early.T <= c.T && (c.T <= late.T || !late.OK) && (c.Normal == none) == (early.Normal == none) {
		return nil
	}
	return fmt.Errorf("%v moved by %v up to %v against %v: got %+v, want from %+v to %+v", box, motion, maxT, target, c, early, late)
}
