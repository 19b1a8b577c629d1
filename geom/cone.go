package geom

import "github.com/spatial/spatial/internal/exact"

// Cone is a field of view whose angle ignores height. A point is in it when it is
// at most Range from Apex and, seen from above, lies within FOVDegrees/2 of Facing.
// A point that is within 0.001 of straight above or below Apex is inside the angle,
// and so is one exactly on the edge of a 90 or 180 degree cone.
//
// With FOVDegrees of 360 or more, or a horizontal facing no longer than 0.001,
// the cone is a sphere.
type Cone struct {
	Apex, Facing      Vec3 // Facing may have any length
	Range, FOVDegrees float32
	// Up picks the vertical axis, which is the axis of its largest component. A tie
	// goes to Y, and then to Z. So the zero vector means Y, and a 2D game sets Z.
	Up Vec3
}

// Overlaps reports whether b is in range and, seen from above, reaches into the
// angle. If it is true of a box, it is true of every box around that one.
//
// A cone with a NaN, an infinite vector, or a negative range or angle overlaps
// nothing.
func (c Cone) Overlaps(b AABB) bool {
	if !(Sphere{c.Apex, c.Range}).Overlaps(b) || !c.hasAngle() {
		return false
	}
	w := exact.NewWedge(c.Apex, c.Facing, c.Up, c.FOVDegrees)
	return w.Reaches(b.Min, b.Max)
}

// Bounds returns the box around the whole sphere of c's range, since the part
// of a box that is in range need not be the part that is in the angle. It is
// invalid if c can overlap nothing.
func (c Cone) Bounds() AABB {
	if !c.hasAngle() {
		return nowhere()
	}
	return Sphere{c.Apex, c.Range}.Bounds()
}

func (c Cone) hasAngle() bool { return c.FOVDegrees >= 0 && c.Facing.Finite() && c.Up.Finite() }
