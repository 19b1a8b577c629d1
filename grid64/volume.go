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
	return func(yield func(uint64) bool) { g.eachOverlapping(v, mask, yield) }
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
	f := finder{grid: g, mask: mask}
	switch v := v.(type) {
	case AABB:
		f.box = v
	case *AABB:
		f.box = *v
	case Sphere:
		f.sphere = &v
	case *Sphere:
		sphere := *v
		f.sphere = &sphere
	default:
		panic("grid64: a Volume must be an AABB or a Sphere, or a pointer to one")
	}
	if s := f.sphere; s != nil {
		// A gap up to half an ulp past the radius rounds down to it.
		f.box = Point(s.Center).Grow(math.Nextafter(s.Radius, math.Inf(1)))
	}
	if f.box.Valid() {
		f.search(&g.top, yield)
	}
}

// finder finds the proxies in a valid box, and in a sphere if it has one.
type finder struct {
	grid   *Grid
	box    AABB
	sphere *Sphere
	mask   layers.Mask
}

// search yields the ID of each proxy found in or under r, and reports whether to go on.
func (f *finder) search(r *region, yield func(uint64) bool) bool {
	return f.searchEntries(r, func(e entry) bool {
		if e.isRegion() {
			return f.search(f.grid.inner(e), yield)
		}
		return yield(f.grid.proxies.S[e].ID)
	})
}

// searchEntries yields each entry found in r, and reports whether to go on.
func (f *finder) searchEntries(r *region, yield func(entry) bool) (more bool) {
	more = true
	try := func(e entry) {
		if b := f.grid.bounds(e); more && f.box.meets(b) && (f.sphere == nil || f.sphere.Overlaps(*b)) {
			more = yield(e)
		}
	}
	if len(r.entries) <= few || r != &f.grid.top && f.box.holds(&r.bounds) {
		f.grid.scan(r, f.mask, try)
		return more
	}
	for id := range r.grid.Overlapping(r.box(&f.box), f.mask) {
		if try(entry(id)); !more {
			break
		}
	}
	return more
}
