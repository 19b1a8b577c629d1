//go:build !purego

package kernel

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/layers"
)

// The assembly for spheres and cones only guesses, in float32. It keeps each item that may be
// in the shape, and marks those that it is not sure of for the exact test.

func keepInSphereAVX2(found *Slots, n int, items []Item, s *geom.Sphere, mask layers.Mask) int {
	n, doubts := guessInSphereAVX2(found, n, items, s, mask.Bits())
	if doubts != 0 {
		return settle(found[:n], items, s.Overlaps)
	}
	return n
}

func keepInConeAVX2(found *Slots, n int, items []Item, c *geom.Cone, mask layers.Mask) int {
	s := geom.Sphere{Center: c.Apex, Radius: c.Range}
	var w exact.Sketch
	if whole := w.Set(c.Facing, c.Up, c.FOVDegrees); whole {
		return keepInSphereAVX2(found, n, items, &s, mask)
	}
	n, doubts := guessInConeAVX2(found, n, items, &s, &w, mask.Bits())
	if doubts != 0 {
		return settle(found[:n], items, c.Overlaps)
	}
	return n
}

func keepInFrustumAVX2(found *Slots, n int, items []Item, f *geom.Frustum, within *geom.AABB) int {
	if n > quickerOneByOne {
		var planes [geom.MaxPlanes]geom.Plane
		return keepInPlanesAVX2(found, n, items, f.AppendPlanes(planes[:0]), within)
	}
	return Portable{}.KeepInFrustum(found, n, items, f, within)
}

//go:noescape
func guessInSphereAVX2(found *Slots, n int, items []Item, s *geom.Sphere, mask uint32) (kept, doubts int)

//go:noescape
func guessInConeAVX2(found *Slots, n int, items []Item, s *geom.Sphere, w *exact.Sketch, mask uint32) (kept, doubts int)

//go:noescape
func keepInPlanesAVX2(found *Slots, n int, items []Item, planes []geom.Plane, within *geom.AABB) (kept int)
