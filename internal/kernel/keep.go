package kernel

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/layers"
)

// The passes here narrow the candidates of a query down to a shape.
// Each takes the first n slots of found, moves those that pass its test to the
// front, and returns how many they are. The shape must have valid bounds.

// KeepInSphere keeps the items that s overlaps and that share a layer with
// mask. It does the work of Filter too, since they all overlap its bounds.
func (Portable) KeepInSphere(found *Slots, n int, items []Item, s *geom.Sphere, mask layers.Mask) int {
	prefetch(items, found[:n])
	center := Target{Point: s.Center}
	return keep(found[:n], items, func(p *Item) bool {
		return bit(center.Distance(&p.Bounds) <= s.Radius)&bit(mask.Overlaps(p.Layers)) != 0
	})
}

// KeepInCone is KeepInSphere for a cone.
func (k Portable) KeepInCone(found *Slots, n int, items []Item, c *geom.Cone, mask layers.Mask) int {
	if n = k.KeepInSphere(found, n, items, &geom.Sphere{Center: c.Apex, Radius: c.Range}, mask); n == 0 {
		return 0
	}
	w := exact.NewWedge(c.Apex, c.Facing, c.Up, c.FOVDegrees)
	return keep(found[:n], items, func(p *Item) bool { return w.Reaches(p.Bounds.Min, p.Bounds.Max) })
}

// KeepInFrustum keeps the items that f overlaps. They must all overlap its bounds
// and lie within the last argument, so that the planes that do not cut that box
// can be skipped.
func (Portable) KeepInFrustum(found *Slots, n int, items []Item, f *geom.Frustum, within *geom.AABB) int {
	if n <= quickerOneByOne {
		return keep(found[:n], items, func(p *Item) bool { return f.Overlaps(p.Bounds) })
	}
	var planes [geom.MaxPlanes]geom.Plane
	for i := range f.AppendPlanes(planes[:0]) {
		if plane := &planes[i]; n > 0 && !exact.Admits(plane.Normal, plane.D, within.Max, within.Min) {
			n = keepInside(found[:n], items, plane)
		}
	}
	return n
}

// quickerOneByOne is the most items that do not repay sorting out the planes.
const quickerOneByOne = 2

func keepInside(slots []int32, items []Item, plane *geom.Plane) int {
	return keep(slots, items, func(p *Item) bool { return exact.Admits(plane.Normal, plane.D, p.Bounds.Min, p.Bounds.Max) })
}

func keep(slots []int32, items []Item, passes func(*Item) bool) (n int) {
	for _, slot := range slots {
		slots[n] = slot
		n += bit(passes(&items[slot]))
	}
	return n
}
