package hashgrid

import (
	"iter"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// AppendOverlapping appends the ID of each proxy that overlaps v and shares a
// layer with mask, once each. A caller who wants indices uses the index as the ID.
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
		g.searchBox(found, v, mask, emit)
	case *geom.AABB:
		g.searchBox(found, *v, mask, emit)
	case geom.Sphere:
		g.searchWithin(found, v.Bounds(), v.Overlaps, mask, emit)
	case *geom.Sphere:
		g.searchWithin(found, v.Bounds(), v.Overlaps, mask, emit)
	case geom.Cone:
		g.searchWithin(found, v.Bounds(), v.Overlaps, mask, emit)
	case *geom.Cone:
		g.searchWithin(found, v.Bounds(), v.Overlaps, mask, emit)
	case geom.Frustum:
		g.searchWithin(found, v.Bounds(), v.Overlaps, mask, emit)
	case *geom.Frustum:
		g.searchWithin(found, v.Bounds(), v.Overlaps, mask, emit)
	default:
		panic("hashgrid: a Volume must be an AABB, Sphere, Cone or Frustum, or a pointer to one")
	}
}

func (g *Grid) searchBox(found *kernel.Slots, box geom.AABB, mask layers.Mask, emit func(n int) bool) {
	if box.Valid() {
		g.search(found, &kernel.Region{Box: box, Mask: mask}, emit)
	}
}

// searchWithin finds the items within bounds that pass a test.
func (g *Grid) searchWithin(found *kernel.Slots, bounds geom.AABB, test func(geom.AABB) bool, mask layers.Mask, emit func(n int) bool) {
	g.searchBox(found, bounds, mask, func(n int) bool {
		kept := 0
		for _, slot := range found[:n] {
			if found[kept] = slot; test(g.items[slot].Bounds) {
				kept++
			}
		}
		return emit(kept)
	})
}
