package hashgrid

import (
	"iter"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/layers"
)

// AppendOverlapping appends the ID of each proxy that overlaps v and shares a
// layer with mask, once each. A caller who wants indices uses the index as the ID.
// It panics if v is nil or a nil pointer.
func (g *Grid) AppendOverlapping(dst []uint64, v geom.Volume, mask layers.Mask) []uint64 {
	var f finder
	f.searchVolume(g, v, mask, func(n int) bool {
		dst = slices.Grow(dst, n)[:len(dst)+n]
		ids, items := dst[len(dst)-n:], g.items
		for i, slot := range f.found[:len(ids)] {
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
	var f finder
	f.searchVolume(g, v, mask, func(n int) bool {
		for _, slot := range f.found[:n] {
			if !yield(g.items[slot].ID) {
				return false
			}
		}
		return true
	})
}

// CountOverlapping returns how many IDs [Grid.AppendOverlapping] would append.
func (g *Grid) CountOverlapping(v geom.Volume, mask layers.Mask) int {
	var f finder
	count := 0
	f.searchVolume(g, v, mask, func(n int) bool {
		count += n
		return true
	})
	return count
}

// searchVolume is search for any volume. It calls no method of v, because that
// would move the caller's value to the heap.
func (f *finder) searchVolume(g *Grid, v geom.Volume, mask layers.Mask, emit func(n int) bool) {
	f.grid, f.Mask = g, mask
	switch v := v.(type) {
	case geom.AABB:
		f.Box = v
		f.search(shape{}, emit)
	case *geom.AABB:
		f.Box = *notNil(v)
		f.search(shape{}, emit)
	case geom.Sphere:
		f.searchSphere(&v, emit)
	case *geom.Sphere:
		f.searchSphere(notNil(v), emit)
	case geom.Cone:
		f.searchCone(&v, emit)
	case *geom.Cone:
		f.searchCone(notNil(v), emit)
	case geom.Frustum:
		f.searchFrustum(&v, emit)
	case *geom.Frustum:
		f.searchFrustum(notNil(v), emit)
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

func (f *finder) searchSphere(s *geom.Sphere, emit func(n int) bool) {
	f.Box = s.Bounds()
	f.search(shape{sphere: s}, emit)
}

func (f *finder) searchCone(c *geom.Cone, emit func(n int) bool) {
	f.Box = c.Bounds()
	// Clipping takes as long as searching a cell, so it does not repay a short cone.
	if levels := f.grid.levels; len(levels) > 0 && c.Range > levels[0].cellSize/2 && c.FOVDegrees <= 180 && f.Box.Valid() {
		w := exact.NewWedge(c.Apex, c.Facing, c.Up, c.FOVDegrees)
		f.Box.Min, f.Box.Max = w.Clip(f.Box.Min, f.Box.Max)
	}
	f.search(shape{sphere: &geom.Sphere{Center: c.Apex, Radius: c.Range}, cone: c}, emit)
}

func (f *finder) searchFrustum(frustum *geom.Frustum, emit func(n int) bool) {
	f.Box = frustum.Bounds()
	f.search(shape{frustum: frustum}, emit)
}
