package kernel

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
)

// The passes here narrow the candidates of a query down to a capsule or an oriented box,
// as KeepInSphere does for a sphere. The items must all overlap the shape's bounds.

// KeepInCapsule keeps the items that c overlaps.
func (k Portable) KeepInCapsule(found *Slots, n int, items []Item, c *geom.Capsule) (kept int) {
	var around exact.OrientedBox
	n = k.KeepInSlabs(found, n, items, &around, around.CutAroundCapsule(c.A, c.B, c.Radius))
	return keep(found[:n], items, func(p *Item) bool {
		return exact.CapsuleReaches(c.A, c.B, c.Radius, p.Bounds.Min, p.Bounds.Max)
	})
}

// KeepInSlabs keeps the items that reach into each of some slabs of o. They must be wholly
// inside the rest of its oblique slabs.
func (Portable) KeepInSlabs(found *Slots, n int, items []Item, o *exact.OrientedBox, slabs exact.SlabSet) (kept int) {
	return keep(found[:n], items, func(p *Item) bool {
		_, ok := o.Reaches(slabs, p.Bounds.Min, p.Bounds.Max)
		return ok
	})
}

// The vector forms of these passes guess in float32, as the sphere pass does.
const (
	// ObliqueError is their margin, as a share of the shape's size. It allows 32 roundings
	// of a float32, and neither pass takes more than 12.
	ObliqueError = 0x1p-19
	// Each margin is at least LeastMargin, whose square does not underflow.
	LeastMargin = 0x1p-60
	// A shape larger than LargestSize could overflow, so every item is left in doubt.
	LargestSize = 0x1p50
)
