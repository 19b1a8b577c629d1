// Package exact is the arithmetic behind the predicates that define every answer.
// The public predicates and the engine both call it, so they cannot disagree. It works
// in float64, and gives the same bits on every CPU.
//
//   - [Gap] and [Length] give the distance from a point to a box.
//   - [Cast] is the slab test of a ray or a moving box.
//   - [Slide] moves a box along obstacles, and [Penetration] moves it out of one.
//   - [Admits] tests a box against one plane of a frustum, and [Determinant] serves to
//     find the frustum's bounds.
//   - [Wedge] tests a box against the angle of a cone.
//   - [CapsuleReaches] and [OrientedBox] test a box against those two volumes.
//
// A test is said to round monotonically if making a box larger can never turn its answer
// from yes to no, rounding included. A search relies on that to skip a whole group of
// boxes when the box around them fails.
//
// Go may fuse a product with a following sum on some CPUs, which changes its rounding. A
// conversion that looks needless, such as float64(x*y), is there to prevent that.
package exact

// Vec is assignable to and from geom.Vec3, which cannot be imported here.
type Vec = struct{ X, Y, Z float32 }
