// Package geom holds the values that the engine works on, and the predicates
// that define its answers.
//
// Build boxes with [Box], [Point] and [Rect]. A query takes a [Volume], and
// reports exactly the boxes for which the volume's Overlaps method is true: use
// a [Sphere] for a blast, a [Cone] for sight, a [Capsule] or an [OrientedBox] for
// the reach of a weapon, and [FrustumFromMatrix] or [NewFrustum] for culling.
package geom

// Volume is a region to query: an [AABB], a [Sphere], a [Capsule], an [OrientedBox],
// a [Cone] or a [Frustum], or a pointer to one.
//
// A type that embeds one of these has its methods, and so compiles as a Volume, but a
// query panics on it. Pass the embedded field.
type Volume interface {
	// Overlaps reports whether a query of the volume finds the box.
	Overlaps(AABB) bool
	// Bounds returns a box that overlaps every box that the volume overlaps.
	Bounds() AABB
	volume()
}

func (AABB) volume()        {}
func (Sphere) volume()      {}
func (Capsule) volume()     {}
func (OrientedBox) volume() {}
func (Cone) volume()        {}
func (Frustum) volume()     {}
