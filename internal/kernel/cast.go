package kernel

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cast"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/layers"
)

// CastBatch is how many candidates a cast gathers before it tests them.
const CastBatch = 24

// Beam is a moving box, in quanta. An axis along which it moves backward is
// mirrored, so that every speed is positive. All of its numbers are finite.
type Beam struct {
	Lead, Trail [3]float32 // its faces at time 0
	Pace        [3]float32 // the time it takes to move one quantum
	Mirrored    uint32     // byte a is 0xff if axis a is
	Limit       float32    // the last time of interest
}

// Stop is a cell on a beam's way.
type Stop struct {
	Corner   [3]float32 // where the beam would enter it
	Tag      uint32
	From, To uint32 // its bucket's entries
}

// Pierce is Match for the entries whose words the beam touches.
func (Portable) Pierce(out *[CastBatch]int32, e *Entries, stops []Stop, b *Beam) (n, done int) {
	for i := range stops {
		s := &stops[i]
		var lead, trail [3]float32
		for a, corner := range s.Corner {
			lead[a], trail[a] = b.Lead[a]-corner, cell.Quanta-(b.Trail[a]-corner)
		}
		for ; s.From < s.To; s.From++ {
			if n == len(out) {
				return n, i
			}
			w := e.Words[s.From]
			swap := (uint32(w) ^ uint32(w>>32)) & b.Mirrored
			near, far := uint32(w)^swap, uint32(w>>32)^swap
			// Times are compared by their bits, which is right while one is not negative.
			enter, leave := int32(0), order(b.Limit)
			for a, pace := range b.Pace {
				enter = max(enter, order((float32(uint8(near>>(8*a)))-lead[a])*pace))
				leave = min(leave, order((trail[a]-float32(uint8(far>>(8*a))))*pace))
			}
			out[n] = e.Slots[s.From]
			n += bit(enter <= leave) & bit(far>>24 == s.Tag)
		}
	}
	return n, len(stops)
}

// Cast is a valid box in finite motion, and the layers that it looks for.
type Cast struct {
	Box    geom.AABB
	Motion geom.Vec3
	Mask   layers.Mask
}

// Ranked is an item that a search has measured.
type Ranked struct {
	Key  uint64 // the bits of the measure and then the index, which is how results are ordered
	Slot int32
	Axis int32 // of a hit's normal, or 3 if it has none
}

// Rank returns the record of an item whose measure is not negative.
func Rank(measure float32, index, slot int32) Ranked {
	return Ranked{Key: uint64(math.Float32bits(measure))<<32 | uint64(index), Slot: slot}
}

// Measure returns the time or the distance.
func (r Ranked) Measure() float32 { return math.Float32frombits(uint32(r.Key >> 32)) }

// Strike writes a record for each of the items in slots that c hits by maxT,
// which is finite, and returns how many. There is room in out for them all.
func (Portable) Strike(out []Ranked, slots []int32, items []Item, c *Cast, maxT float32) (n int) {
	for _, slot := range slots {
		item := &items[slot]
		if t, axis, ok := cast.Contact(&c.Box, c.Motion, maxT, &item.Bounds); ok && c.Mask.Overlaps(item.Layers) {
			out[n] = Rank(t, item.Index, slot)
			out[n].Axis = int32(axis)
			n++
		}
	}
	return n
}
