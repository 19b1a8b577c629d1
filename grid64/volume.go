package grid64

import (
	"iter"
	"math"

	"github.com/spatial/spatial/layers"
)

// AppendOverlapping appends the ID of each proxy that overlaps v and shares a
// layer with mask, once each. It panics if v is nil or a nil pointer.
func (g *Grid) AppendOverlapping(dst []uint64, v Volume, mask layers.Mask) []uint64 {
	g.eachOverlapping(v, mask, func(id uint64) bool {
		dst = append(dst, id)
		return true
	})
	return dst
}

// Overlapping yields what [Grid.AppendOverlapping] appends, in the same order.
func (g *Grid) Overlapping(v Volume, mask layers.Mask) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		guard := g.rebuilds.Guard()
		g.eachOverlapping(v, mask, func(id uint64) bool { return guard.Allows(yield(id)) })
	}
}

// CountOverlapping returns how many IDs [Grid.AppendOverlapping] would append.
func (g *Grid) CountOverlapping(v Volume, mask layers.Mask) (count int) {
	g.eachOverlapping(v, mask, func(uint64) bool {
		count++
		return true
	})
	return count
}

// eachOverlapping calls no method of v, which would move the caller's value to the heap.
func (g *Grid) eachOverlapping(v Volume, mask layers.Mask, yield func(uint64) bool) {
	switch v := v.(type) {
	case AABB:
		g.eachID(root, &v, nil, mask, yield)
	case *AABB:
		box := *notNil(v)
		g.eachID(root, &box, nil, mask, yield)
	case Sphere:
		g.eachInSphere(v, mask, yield)
	case *Sphere:
		g.eachInSphere(*notNil(v), mask, yield)
	default:
		panic("grid64: a Volume must be an AABB or a Sphere, or a pointer to one")
	}
}

func notNil[V Volume](v *V) *V {
	if v == nil {
		panic("grid64: the Volume is a nil pointer")
	}
	return v
}

func (g *Grid) eachInSphere(s Sphere, mask layers.Mask, yield func(uint64) bool) {
	// A gap up to half an ulp past the radius rounds down to it.
	box := Point(s.Center).Grow(math.Nextafter(s.Radius, math.Inf(1)))
	g.eachID(root, &box, &s, mask, yield)
}

// eachID yields the ID of each proxy in or under a region that overlaps box, and sphere
// too unless that is nil. It reports whether to go on.
func (g *Grid) eachID(region entry, box *AABB, sphere *Sphere, mask layers.Mask, yield func(uint64) bool) bool {
	if len(g.regions.S) == 0 || !box.valid() {
		return true
	}
	return g.eachEntry(g.region(region), box, mask, func(e entry) bool {
		switch p := g.proxyOf(e); {
		case sphere != nil && !sphere.Overlaps(p.Bounds):
			return true
		case e.isRegion():
			return g.eachID(e, box, sphere, mask, yield)
		default:
			return yield(p.ID)
		}
	})
}

// eachEntry yields each entry of r that overlaps a valid box and shares a layer with mask.
// It reports whether to go on.
func (g *Grid) eachEntry(r *region, box *AABB, mask layers.Mask, yield func(entry) bool) bool {
	if r.grid.Len() <= fewEntries {
		return g.scanEntries(r, box, mask, yield)
	}
	more := true
	r.grid.List().EachID(r.box(box), mask, func(id uint64) bool {
		more = !g.proxyOf(entry(id)).Bounds.meets(box) || yield(entry(id))
		return more
	})
	return more
}

// scanEntries is eachEntry without the grid.
func (g *Grid) scanEntries(r *region, box *AABB, mask layers.Mask, yield func(entry) bool) bool {
	for i := range r.grid.Len() {
		e := r.entry(i)
		if p := g.proxyOf(e); p.Bounds.meets(box) && p.Layers.Overlaps(mask) && !yield(e) {
			return false
		}
	}
	return true
}
