package grid64

import (
	"iter"

	"github.com/spatial/spatial/geom"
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
	case *AABB:
		g.eachOverlapping(*notNil(v), mask, yield)
	case *Sphere:
		g.eachOverlapping(*notNil(v), mask, yield)
	case AABB:
		if len(g.regions.S) > 0 && v.valid() {
			g.eachInBox(root, &v, mask, yield)
		}
	case Sphere:
		if len(g.regions.S) > 0 && v.Center.Finite() {
			g.eachInSphere(root, &v, mask, yield)
		}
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

// eachInBox yields the ID of each proxy at or under e that overlaps a valid box and shares a
// layer with mask. It reports whether to go on.
func (g *Grid) eachInBox(e entry, box *AABB, mask layers.Mask, yield func(uint64) bool) bool {
	switch p := g.proxyOf(e); {
	case !p.Bounds.meets(box) || !p.Layers.Overlaps(mask):
		return true
	case !e.isRegion():
		return yield(p.ID)
	}
	r := g.region(e)
	return r.each(false, r.box(box), mask, func(e entry) bool { return g.eachInBox(e, box, mask, yield) })
}

// eachInSphere is eachInBox for a sphere with a finite center.
func (g *Grid) eachInSphere(e entry, s *Sphere, mask layers.Mask, yield func(uint64) bool) bool {
	p := g.proxyOf(e)
	away := p.Bounds.distance(&s.Center)
	switch {
	case !(away <= s.Radius) || !p.Layers.Overlaps(mask):
		return true
	case !e.isRegion():
		return yield(p.ID)
	}
	r := g.region(e)
	var narrowed geom.Sphere
	if !r.scanned(away) {
		v := r.viewpoint(s.Center)
		narrowed = geom.Sphere{Center: v.start, Radius: v.limit(s.Radius)}
	}
	return r.each(r.scanned(away), narrowed, mask, func(e entry) bool { return g.eachInSphere(e, s, mask, yield) })
}

// each yields the entries that the grid of r finds in a volume, or all of them if scan is
// set or they are few. It reports whether to go on.
func (r *region) each(scan bool, v geom.Volume, mask layers.Mask, yield func(entry) bool) bool {
	more := true
	if scan || r.entries <= fewEntries {
		for i := 0; more && i < r.entries; i++ {
			more = yield(r.entry(i))
		}
		return more
	}
	r.grid.List().EachID(v, mask, func(id uint64) bool {
		more = yield(entry(id))
		return more
	})
	return more
}
