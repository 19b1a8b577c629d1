package hashgrid

import (
	"iter"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/wedge"
	"github.com/spatial/spatial/layers"
)

// AppendOverlapping appends the ID of each proxy that overlaps v and shares a
// layer with mask, once each. A caller who wants indices uses the index as the ID.
// It panics if v is nil or a nil pointer.
func (g *Grid) AppendOverlapping(dst []uint64, v geom.Volume, mask layers.Mask) []uint64 {
	var found kernel.Slots
	g.searchVolume(&found, v, mask, func(n int) bool {
		dst = slices.Grow(dst, n)[:len(dst)+n]
		ids, items := dst[len(dst)-n:], g.items
		for i, slot := range found[:len(ids)] {
			ids[i] = items[slot].ID
		}
		return true
	})
	return dst
}

// Overlapping yields what [Grid.AppendOverlapping] appends, in the same order.
func (g *Grid) Overlapping(v geom.Volume, mask layers.Mask) iter.Seq[uint64] {
	return func(yield func(uint64) bool) { g.eachOverlapping(v, mask, yield) }
}

func (g *Grid) eachOverlapping(v geom.Volume, mask layers.Mask, yield func(uint64) bool) {
	var found kernel.Slots
	g.searchVolume(&found, v, mask, func(n int) bool {
		for _, slot := range found[:n] {
			if !yield(g.items[slot].ID) {
				return false
			}
		}
		return true
	})
}

// CountOverlapping returns how many IDs [Grid.AppendOverlapping] would append.
func (g *Grid) CountOverlapping(v geom.Volume, mask layers.Mask) int {
	var found kernel.Slots
	count := 0
	g.searchVolume(&found, v, mask, func(n int) bool {
		count += n
		return true
	})
	return count
}

// searchVolume is search for any volume. It calls no method of v, because that
// would move the caller's value to the heap.
func (g *Grid) searchVolume(found *kernel.Slots, v geom.Volume, mask layers.Mask, emit func(n int) bool) {
	switch v := v.(type) {
	case geom.AABB:
		g.searchBox(found, &v, mask, emit)
	case *geom.AABB:
		g.searchBox(found, notNil(v), mask, emit)
	case geom.Sphere:
		g.searchSphere(found, &v, mask, emit)
	case *geom.Sphere:
		g.searchSphere(found, notNil(v), mask, emit)
	case geom.Cone:
		g.searchCone(found, &v, mask, emit)
	case *geom.Cone:
		g.searchCone(found, notNil(v), mask, emit)
	case geom.Frustum:
		g.searchFrustum(found, &v, mask, emit)
	case *geom.Frustum:
		g.searchFrustum(found, notNil(v), mask, emit)
	case nil:
		panic("hashgrid: the Volume is nil")
	default:
		panic("hashgrid: a Volume must be an AABB, Sphere, Cone or Frustum, or a pointer to one")
	}
}

func notNil[V geom.Volume](v *V) *V {
	if v == nil {
		panic("hashgrid: the Volume is a nil pointer")
	}
	return v
}

func (g *Grid) searchBox(found *kernel.Slots, box *geom.AABB, mask layers.Mask, emit func(n int) bool) {
	if box.Valid() {
		g.search(found, &kernel.Region{Box: *box, Mask: mask}, emit)
	}
}

func (g *Grid) searchSphere(found *kernel.Slots, s *geom.Sphere, mask layers.Mask, emit func(n int) bool) {
	if r := (kernel.Region{Box: s.Bounds(), Mask: mask}); r.Box.Valid() {
		g.searchShape(found, &r, shape{sphere: s}, emit)
	}
}

func (g *Grid) searchCone(found *kernel.Slots, c *geom.Cone, mask layers.Mask, emit func(n int) bool) {
	if r := (kernel.Region{Box: c.Bounds(), Mask: mask}); r.Box.Valid() {
		// Clipping takes as long as searching a cell, so it does not repay a short cone.
		if len(g.levels) > 0 && c.Range > g.levels[0].cellSize/2 && c.FOVDegrees <= 180 {
			w := wedge.New(c.Apex, c.Facing, c.Up, c.FOVDegrees)
			r.Box.Min, r.Box.Max = w.Clip(r.Box.Min, r.Box.Max)
		}
		g.searchShape(found, &r, shape{sphere: &geom.Sphere{Center: c.Apex, Radius: c.Range}, cone: c}, emit)
	}
}

func (g *Grid) searchFrustum(found *kernel.Slots, f *geom.Frustum, mask layers.Mask, emit func(n int) bool) {
	if r := (kernel.Region{Box: f.Bounds(), Mask: mask}); r.Box.Valid() {
		g.searchShape(found, &r, shape{frustum: f}, emit)
	}
}
