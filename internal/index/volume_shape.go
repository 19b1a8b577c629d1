package index

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// shape is the tests that an item must pass to be in a volume, of which any may
// be nil. A cone comes with its sphere, which is all that is left to test within
// its angle. Each test passes every box around one that it passes, so a node
// that fails holds nothing that would not.
type shape struct {
	sphere  *geom.Sphere
	cone    *geom.Cone
	frustum *geom.Frustum
}

// within reports whether s overlaps b, and returns the tests that some box in b
// could fail. Exchanging b's corners makes a test look at its worst point
// instead of its best.
func (s shape) within(b *geom.AABB) (rest shape, overlaps bool) {
	if s.sphere != nil {
		if farthest(b, s.sphere.Center) <= s.sphere.Radius {
			s.sphere = nil
		} else if !s.sphere.Overlaps(*b) {
			return s, false
		}
	}
	if c := s.cone; c != nil {
		if w := exact.NewWedge(c.Apex, c.Facing, c.Up, c.FOVDegrees); w.Reaches(b.Max, b.Min) {
			s.cone = nil
		} else if !w.Reaches(b.Min, b.Max) {
			return s, false
		}
	}
	if s.frustum != nil {
		if s.frustum.Encloses(*b) {
			s.frustum = nil
		} else if !s.frustum.Overlaps(*b) {
			return s, false
		}
	}
	return s, true
}

// farthest returns the greatest Distance from p of any box in b.
func farthest(b *geom.AABB, p geom.Vec3) float32 {
	gap := func(lo, hi, p float32) float64 { return exact.Gap(float64(hi), float64(lo), float64(p)) }
	return float32(exact.Length(gap(b.Min.X, b.Max.X, p.X), gap(b.Min.Y, b.Max.Y, p.Y), gap(b.Min.Z, b.Max.Z, p.Z)))
}

// round reports whether keep does the whole test. Otherwise it must be given only
// the items that are in the region around the shape.
func (s shape) round() bool { return s.sphere != nil || s.cone != nil }

// keep narrows the first n slots of found, whose items lie within a box, to those
// that pass. It returns how many are left.
func (s shape) keep(found *kernel.Slots, n int, items []kernel.Item, within *geom.AABB, mask layers.Mask) int {
	switch {
	case n == 0:
		return 0
	case s.cone != nil:
		return kernel.Best.KeepInCone(found, n, items, s.cone, mask)
	case s.sphere != nil:
		return kernel.Best.KeepInSphere(found, n, items, s.sphere, mask)
	case s.frustum != nil:
		return kernel.Best.KeepInFrustum(found, n, items, s.frustum, within)
	}
	return n
}
