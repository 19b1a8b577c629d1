// Package exact is the arithmetic behind the predicates that define every answer.
// The public predicates and the engine both call it, so they cannot disagree. It works
// in float64, and gives the same bits on every CPU.
//
//   - [Gap] and [Length] give the distance from a point to a box.
//   - [Cast] is the slab test of a ray or a moving box.
//   - [Admits] tests a box against one plane of a frustum.
//   - [Wedge] tests a box against the angle of a cone.
package exact

// Vec is assignable to and from geom.Vec3, which cannot be imported here.
type Vec = struct{ X, Y, Z float32 }
