package kernel

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

// Verify writes the indices of each candidate pair, itemsA[a[i]] and
// itemsB[b[i]], that really overlaps and does not ignore each other. It returns
// how many there are. With lowFirst, the lower index is A.
func (Portable) Verify(out []Pair, a, b []int32, itemsA, itemsB []Item, lowFirst bool) (n int) {
	b = b[:len(a)]
	prefetch(itemsA, a)
	prefetch(itemsB, b)
	for i, slot := range a {
		p, q := &itemsA[slot], &itemsB[b[i]]
		pair := Pair{p.Index, q.Index}
		if lowFirst {
			pair = Pair{min(pair.A, pair.B), max(pair.A, pair.B)}
		}
		out[n] = pair
		n += below(&p.Bounds.Min, &q.Bounds.Max) & below(&q.Bounds.Min, &p.Bounds.Max) &
			bit(p.Layers.Without(q.Ignores).Bits() != 0) & bit(q.Layers.Without(p.Ignores).Bits() != 0)
	}
	return n
}

// Region is a valid box to search, and the layers to look for.
type Region struct {
	Box  geom.AABB
	Mask layers.Mask
	_    uint32 // so that a region fills a vector
}

// Touches reports whether a valid box on the given layers is in r.
func (r *Region) Touches(b *geom.AABB, on layers.Mask) bool {
	return below(&b.Min, &r.Box.Max)&below(&r.Box.Min, &b.Max)&bit(r.Mask.Overlaps(on)) != 0
}

// Holds reports whether r touches every valid box within b, on any of the given layers.
func (r *Region) Holds(b *geom.AABB, on layers.Mask) bool {
	return below(&r.Box.Min, &b.Min)&below(&b.Max, &r.Box.Max) != 0 && on.Without(r.Mask) == layers.Mask{}
}

// Filter moves the slots of the items in r to the front, and returns how many.
func (Portable) Filter(slots []int32, items []Item, r *Region) (n int) {
	prefetch(items, slots)
	for _, slot := range slots {
		slots[n] = slot
		p := &items[slot]
		n += below(&p.Bounds.Min, &r.Box.Max) & below(&r.Box.Min, &p.Bounds.Max) & bit(r.Mask.Overlaps(p.Layers))
	}
	return n
}

// Scan writes the slot of each of items[from:to] that is in r, and returns how
// many. There is room in out for them all.
func (Portable) Scan(out []int32, items []Item, from, to int, r *Region) (n int) {
	for slot := from; slot < to; slot++ {
		out[n] = int32(slot)
		p := &items[slot]
		n += below(&p.Bounds.Min, &r.Box.Max) & below(&r.Box.Min, &p.Bounds.Max) & bit(r.Mask.Overlaps(p.Layers))
	}
	return n
}

// prefetch reads both ends of some items. Its loop is so short that the CPU waits for
// many of them at once. It is not inlined, so that the reads stay.
//
//go:noinline
func prefetch(items []Item, slots []int32) (sum int32) {
	for _, slot := range slots {
		sum += int32(items[slot].ID) + items[slot].Index
	}
	return sum
}

// below is 1 if p is at most q on every axis, and otherwise 0. Valid boxes overlap
// when the minimum of each is below the maximum of the other.
func below(p, q *geom.Vec3) int { return bit(p.X <= q.X) & bit(p.Y <= q.Y) & bit(p.Z <= q.Z) }
