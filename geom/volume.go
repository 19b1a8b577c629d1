// Package geom holds the values that the engine works on, and the predicates
// that define its answers.
//
// Build boxes with [Box], [Point] and [Rect]. A query takes a [Volume], and
// reports exactly the boxes for which the volume's Overlaps method is true.
package geom

// Volume is a region to query: an [AABB] or a [Sphere], or a pointer to one.
type Volume interface {
	// Overlaps reports whether the volume and the box share a point.
	Overlaps(AABB) bool
	// Bounds returns a box that overlaps every box that the volume overlaps.
	Bounds() AABB
	volume()
}

func (AABB) volume()   {}
func (Sphere) volume() {}
