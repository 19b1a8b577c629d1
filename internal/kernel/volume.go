package kernel

import (
	"math/bits"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/layers"
)

// Region is a valid box to search, and the layers to look for.
type Region struct {
	Box  geom.AABB
	Mask layers.Mask
	_    uint32 // so that a region fills a vector
}

// Touches reports whether a valid box on the given layers overlaps r and shares a layer with it.
func (r *Region) Touches(b *geom.AABB, on layers.Mask) bool {
	return below(&b.Min, &r.Box.Max)&below(&r.Box.Min, &b.Max)&bit(r.Mask.Overlaps(on)) != 0
}

// Holds reports whether Touches is true of every valid box that lies within b and is on any
// of the given layers.
func (r *Region) Holds(b *geom.AABB, on layers.Mask) bool {
	return below(&r.Box.Min, &b.Min)&below(&b.Max, &r.Box.Max) != 0 && on.Without(r.Mask) == layers.Mask{}
}

// SlotBatch is how many candidates a query gathers before it tests them. They
// live on its stack, which Go clears, so they are few.
const SlotBatch = 128

// Slots holds the candidates of a query.
type Slots [SlotBatch]int32

// Run is a range of entries, and the probe to compare them with.
type Run struct {
	Probe    cell.Probe
	From, To uint32
}

// Runs has room for two cells on each axis, which is all that most queries cover.
type Runs [8]Run

// Cells writes a run for each of up to 2×2×2 cells of l that r covers, and returns how many.
// It leaves out empty buckets, and X changes fastest. On axis a it begins skip[a] cells after the
// first that r covers. It also reports whether r covers more cells after these, on any axis.
func (Portable) Cells(out *Runs, r *Region, l *cell.Layout, starts []uint32, skip *[3]int32) (n int, more bool) {
	var q cell.Box
	if l.Cover(&q, &r.Box); !q.Clip(&l.Bounds) {
		return 0, false
	}
	var first, last [3]int32
	for a := range first {
		first[a], last[a] = q.Min[a]>>cell.Bits+skip[a], q.Max[a]>>cell.Bits
		more = more || last[a] > first[a]+1
		last[a] = min(last[a], first[a]+1)
	}
	for z := first[2]; z <= last[2]; z++ {
		for y := first[1]; y <= last[1]; y++ {
			row := q.AxisProbe(2, z) + q.AxisProbe(1, y)
			for x := first[0]; x <= last[0]; x++ {
				key := l.Key(x, y, z)
				bucket := l.Bucket(key)
				out[n] = Run{row + q.AxisProbe(0, x) + cell.TagProbe(l.Tag(key)), starts[bucket], starts[bucket+1]}
				n += bit(out[n].From != out[n].To)
			}
		}
	}
	return n, more
}

// Match writes the slots of the entries that each run's probe meets. It returns how many, and
// how many runs it has finished. If that is not all of them, it has cut runs[done] down to what
// is left of it, and the caller goes on with runs[done:].
func (Portable) Match(out *Slots, e *Entries, runs []Run) (n, done int) {
	for i := range runs {
		r := &runs[i]
		for r.From < r.To {
			if n == SlotBatch {
				return n, i
			}
			count := min(r.To-r.From, uint32(min(SlotBatch-n, maskBits)))
			met, slots := e.meeting(r.Probe, int(r.From), int(r.From+count)), e.Slots[r.From:]
			for ; met != 0; met &= met - 1 {
				out[n] = slots[bits.TrailingZeros64(met)]
				n++
			}
			r.From += count
		}
	}
	return n, len(runs)
}

// Filter moves the slots of the items that r touches to the front, and returns how many.
func (Portable) Filter(slots []int32, items []Item, r *Region) (n int) {
	prefetch(items, slots)
	for _, slot := range slots {
		slots[n] = slot
		p := &items[slot]
		n += below(&p.Bounds.Min, &r.Box.Max) & below(&r.Box.Min, &p.Bounds.Max) & bit(r.Mask.Overlaps(p.Layers))
	}
	return n
}

// Scan writes the slot of each of items[from:to] that r touches, and returns how many. There
// must be room in out for them all.
func (Portable) Scan(out []int32, items []Item, from, to int, r *Region) (n int) {
	for slot := from; slot < to; slot++ {
		out[n] = int32(slot)
		p := &items[slot]
		n += below(&p.Bounds.Min, &r.Box.Max) & below(&r.Box.Min, &p.Bounds.Max) & bit(r.Mask.Overlaps(p.Layers))
	}
	return n
}

// The passes below narrow the candidates of a query down to a shape.
// Each takes the first n slots of found, moves those that pass its test to the
// front, and returns how many they are. The shape must have valid bounds.

// KeepInSphere keeps the items that s overlaps and that share a layer with mask. There is no
// need to call Filter first.
func (Portable) KeepInSphere(found *Slots, n int, items []Item, s *geom.Sphere, mask layers.Mask) (kept int) {
	prefetch(items, found[:n])
	center := Target{Point: s.Center}
	return keep(found[:n], items, func(p *Item) bool {
		return bit(center.Distance(&p.Bounds) <= s.Radius)&bit(mask.Overlaps(p.Layers)) != 0
	})
}

// KeepInCone is KeepInSphere for a cone.
func (k Portable) KeepInCone(found *Slots, n int, items []Item, c *geom.Cone, mask layers.Mask) (kept int) {
	if n = k.KeepInSphere(found, n, items, &geom.Sphere{Center: c.Apex, Radius: c.Range}, mask); n == 0 {
		return 0
	}
	w := exact.NewWedge(c.Apex, c.Facing, c.Up, c.FOVDegrees)
	return keep(found[:n], items, func(p *Item) bool { return w.Reaches(p.Bounds.Min, p.Bounds.Max) })
}

// KeepInFrustum keeps the items that f overlaps. They must all overlap the bounds of f, and lie
// inside the box within. It skips the planes that do not cut that box.
func (Portable) KeepInFrustum(found *Slots, n int, items []Item, f *geom.Frustum, within *geom.AABB) (kept int) {
	if n <= quickerOneByOne {
		return keep(found[:n], items, func(p *Item) bool { return f.Overlaps(p.Bounds) })
	}
	var planes [geom.MaxPlanes]geom.Plane
	for i := range f.AppendPlanes(planes[:0]) {
		if plane := &planes[i]; n > 0 && cuts(plane, within) {
			n = keepInside(found[:n], items, plane)
		}
	}
	return n
}

// quickerOneByOne is the most items that take less time to test against every plane than it
// takes to find the planes that can be skipped.
const quickerOneByOne = 2

// cuts reports whether part of b is outside a plane.
func cuts(plane *geom.Plane, b *geom.AABB) bool {
	return !exact.Admits(plane.Normal, plane.D, b.Max, b.Min)
}

// keepInside keeps the items that are not wholly outside a plane.
func keepInside(slots []int32, items []Item, plane *geom.Plane) int {
	return keep(slots, items, func(p *Item) bool { return exact.Admits(plane.Normal, plane.D, p.Bounds.Min, p.Bounds.Max) })
}

// keep moves the slots of the items that pass to the front, and returns how many.
func keep(slots []int32, items []Item, passes func(*Item) bool) (n int) {
	for _, slot := range slots {
		slots[n] = slot
		n += bit(passes(&items[slot]))
	}
	return n
}
