package index

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// shape is the tests that an item must pass to be in a volume, beyond being in the box
// around it. A box has none. A search drops a test below a node that passes it whole.
type shape struct {
	tests  testSet
	volume *volume // nil if there never were any tests
}

// testSet has a bit for each slab of an oriented box, and then one for each other test.
type testSet uint32

const (
	slabTests  testSet = 1<<exact.MaxSlabs - 1
	sphereTest testSet = 1 << (exact.MaxSlabs + iota)
	coneTest
	frustumTest
	capsuleTest
)

// volume holds what the tests of a shape need. A cone comes with its sphere, which is all
// that is left to test within its angle.
type volume struct {
	sphere   geom.Sphere
	cone     *geom.Cone
	frustum  *geom.Frustum
	capsule  *geom.Capsule
	oriented *exact.OrientedBox
	path     *path // of a capsule or an oriented box
}

// within reports whether s may overlap some box in b, and returns the tests that such a
// box could fail.
func (s shape) within(b *geom.AABB) (rest shape, overlaps bool) {
	v := s.volume
	if s.tests&sphereTest != 0 {
		if farthest(b, v.sphere.Center) <= v.sphere.Radius {
			s.tests &^= sphereTest
		} else if !v.sphere.Overlaps(*b) {
			return s, false
		}
	}
	switch {
	case s.tests&coneTest != 0:
		// Exchanging the corners makes the wedge look at the worst point in place of the best.
		w := exact.NewWedge(v.cone.Apex, v.cone.Facing, v.cone.Up, v.cone.FOVDegrees)
		if !w.Reaches(b.Max, b.Min) {
			return s, w.Reaches(b.Min, b.Max)
		}
		s.tests &^= coneTest
	case s.tests == frustumTest:
		if !v.frustum.Encloses(*b) {
			return s, v.frustum.Overlaps(*b)
		}
		s.tests = 0
	case s.tests == capsuleTest:
		// This test does not round monotonically, so a node must pass or fail with room to spare.
		c, margin := v.capsule, capsuleMargin(v.capsule)
		if !exact.CapsuleEncloses(c.A, c.B, c.Radius-margin, b.Min, b.Max) {
			return s, exact.CapsuleReaches(c.A, c.B, c.Radius+margin, b.Min, b.Max)
		}
		s.tests = 0
	case s.tests&slabTests != 0:
		cutting, ok := v.oriented.Reaches(exact.SlabSet(s.tests), b.Min, b.Max)
		return shape{testSet(cutting), v}, ok
	}
	return s, true
}

// roundingShare is a margin for rounding, as a share of a size or a coordinate. It is 8 to 16
// ulps of a float32.
const roundingShare = 0x1p-20

// capsuleMargin returns a length that is far more than the error of c's exact test.
func capsuleMargin(c *geom.Capsule) float32 {
	return c.B.Scale(roundingShare).Sub(c.A.Scale(roundingShare)).Length() + float32(c.Radius*roundingShare) + leastMargin
}

// leastMargin is the smallest normal float32, which covers a margin that underflows.
const leastMargin = 0x1p-126

// farthest returns the greatest Distance from p of any box in b.
func farthest(b *geom.AABB, p geom.Vec3) float32 {
	gap := func(lo, hi, p float32) float64 { return exact.Gap(float64(hi), float64(lo), float64(p)) }
	return float32(exact.Length(gap(b.Min.X, b.Max.X, p.X), gap(b.Min.Y, b.Max.Y, p.Y), gap(b.Min.Z, b.Max.Z, p.Z)))
}

// round reports whether keep does the whole test. Otherwise it must be given only
// the items that are in the region around the shape.
func (s shape) round() bool { return s.tests&(sphereTest|coneTest) != 0 }

// keep narrows the first n slots of found, whose items lie within a box, to those
// that pass. It returns how many are left.
func (s shape) keep(found *kernel.Slots, n int, items []kernel.Item, within *geom.AABB, mask layers.Mask) int {
	switch v := s.volume; {
	case n == 0 || s.tests == 0:
		return n
	case s.tests&coneTest != 0:
		return kernel.Best.KeepInCone(found, n, items, v.cone, mask)
	case s.tests == sphereTest:
		return kernel.Best.KeepInSphere(found, n, items, &v.sphere, mask)
	case s.tests == frustumTest:
		return kernel.Best.KeepInFrustum(found, n, items, v.frustum, within)
	case s.tests == capsuleTest:
		return kernel.Best.KeepInCapsule(found, n, items, v.capsule)
	default:
		return kernel.Best.KeepInSlabs(found, n, items, v.oriented, exact.SlabSet(s.tests))
	}
}
