package kernel

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
)

// The passes here narrow the candidates of a query down to a capsule or an oriented box,
// as KeepInSphere does for a sphere. The items must all overlap the shape's bounds.

// KeepInCapsule keeps the items that c overlaps.
func (Portable) KeepInCapsule(found *Slots, n int, items []Item, c *geom.Capsule) (kept int) {
	return keep(found[:n], items, func(p *Item) bool {
		return exact.CapsuleReaches(c.A, c.B, c.Radius, p.Bounds.Min, p.Bounds.Max)
	})
}

// KeepInSlabs keeps the items that o overlaps. They must be wholly inside each of its
// oblique slabs that is not in the given set.
func (Portable) KeepInSlabs(found *Slots, n int, items []Item, o *exact.OrientedBox, slabs exact.SlabSet) (kept int) {
	return keep(found[:n], items, func(p *Item) bool {
		_, ok := o.Reaches(slabs, p.Bounds.Min, p.Bounds.Max)
		return ok
	})
}
