package kernel

import (
	"math"
	"unsafe"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/layers"
)

// Cast is a valid box in finite motion, and the layers that it looks for.
type Cast struct {
	Box    geom.AABB
	Motion geom.Vec3
	Mask   layers.Mask
}

// Exact returns the box and the motion of c, which have the same layout there.
func (c *Cast) Exact() *exact.Cast { return (*exact.Cast)(unsafe.Pointer(c)) }

// Ranked is an item that a search has measured.
type Ranked struct {
	Key  uint64 // the bits of the measure and then the index, which is how results are ordered
	Slot int32
	Axis int32 // of a hit's normal, or exact.NoAxis if it has none
}

// Rank returns the record of an item whose measure is not negative.
func Rank(measure float32, index, slot int32) Ranked {
	return Ranked{Key: uint64(math.Float32bits(measure))<<32 | uint64(index), Slot: slot}
}

// Measure returns the time or the distance.
func (r Ranked) Measure() float32 { return math.Float32frombits(uint32(r.Key >> 32)) }

// Intersect writes a record for each of the items in slots that c hits by maxT,
// which is finite. It returns how many, and the first with the least key. There is
// room in out for them all.
func (Portable) Intersect(out []Ranked, slots []int32, items []Item, c *Cast, maxT float32) (n, closest int) {
	prefetch(items, slots)
	for _, slot := range slots {
		item := &items[slot]
		if t, axis, ok := c.Exact().Contact((*exact.Vec)(&item.Bounds.Min), (*exact.Vec)(&item.Bounds.Max), maxT); ok && c.Mask.Overlaps(item.Layers) {
			out[n] = Rank(t, item.Index, slot)
			out[n].Axis = int32(axis)
			if out[n].Key < out[closest].Key {
				closest = n
			}
			n++
		}
	}
	return n, closest
}
