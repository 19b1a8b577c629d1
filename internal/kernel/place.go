package kernel

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/layers"
)

// Block names a cube of cells, with BlockBits bits for each axis.
type Block uint64

const (
	// BlockBits covers the horizon with blocks of MinBlockShift.
	BlockBits = 21
	// MinBlockShift makes blocks of four cells a side.
	MinBlockShift = cell.Bits + 2

	// Unfit stands in for the block of a proxy that is too large or too far away.
	Unfit Block = math.MaxUint64 - 1
	// Invalid stands in for the block of a proxy that cannot be indexed.
	Invalid Block = math.MaxUint64
)

// Classifier says which proxies a level can take, and how they are grouped.
type Classifier struct {
	cell.Frame
	Reach int32  // the longest side that fits, in quanta
	Shift uint32 // a block is 2^Shift quanta across
}

// Classify sets blocks[i] to the block that holds the minimum corner of
// proxies[i], or to Unfit or Invalid.
func (Portable) Classify(blocks []Block, proxies []Proxy, s *Classifier) {
	near, short := s.surelyFit()
	blocks = blocks[:len(proxies)]
	for i := range proxies {
		p := &proxies[i]
		lo, side := s.Unclamped(&p.Bounds.Min), p.Bounds.Max.Sub(p.Bounds.Min)
		// As bits, a side that is negative or NaN is long.
		longest := max(math.Float32bits(side.X*s.Scale[0]), math.Float32bits(side.Y*s.Scale[1]), math.Float32bits(side.Z*s.Scale[2]))
		if longest < math.Float32bits(short) && lo.Dot(lo) < near && p.Layers.Bits() != 0 {
			blocks[i] = s.blockAt(cell.Floor(lo.X), cell.Floor(lo.Y), cell.Floor(lo.Z))
		} else {
			blocks[i] = s.classify(p)
		}
	}
}

// surelyFit returns a squared distance from the origin and a length, in quanta. Most
// boxes begin within the one and are shorter than the other. No rounding can make
// those unfit, so their maximum corner need not be quantized.
func (s *Classifier) surelyFit() (near, short float32) {
	// This far out a position is rounded by 2 at most, so a side gains less than margin.
	const farthest, margin = 1 << 24, 8
	room := int32(farthest)
	for a, within := range s.Within {
		if s.Scale[a] != 0 {
			room = min(room, within-s.Reach)
		}
	}
	radius := float32(max(room-margin, 0))
	return radius * radius, float32(max(s.Reach-margin, 0))
}

// classify defines the block of a proxy.
func (s *Classifier) classify(p *Proxy) Block {
	if !p.Indexable() {
		return Invalid
	}
	var q cell.Box
	s.Cover(&q, &p.Bounds)
	for a, within := range s.Within {
		if q.Max[a]-q.Min[a] > s.Reach || q.Min[a] < -within || q.Max[a] > within {
			return Unfit
		}
	}
	return s.blockAt(q.Min[0], q.Min[1], q.Min[2])
}

func (s *Classifier) blockAt(x, y, z int32) Block {
	shift := s.Shift & 31
	return Block(uint32(x+cell.Horizon)>>shift) | Block(uint32(y+cell.Horizon)>>shift)<<BlockBits | Block(uint32(z+cell.Horizon)>>shift)<<(2*BlockBits)
}

// Bin is a run of items that is being filled.
type Bin struct {
	Bounds geom.AABB   // around the items so far
	Layers layers.Mask // that any of them is on
	Next   int32       // the slot of the next one
}

// NewBin returns an empty bin that begins at a slot.
func NewBin(slot int32) Bin {
	inf := float32(math.Inf(1))
	return Bin{Bounds: geom.AABB{Min: geom.V(inf, inf, inf), Max: geom.V(-inf, -inf, -inf)}, Next: slot}
}

// Add takes in one item and returns its slot.
func (b *Bin) Add(p *Proxy) (slot int32) {
	stretch(&b.Bounds.Min.X, &b.Bounds.Max.X, p.Bounds.Min.X, p.Bounds.Max.X)
	stretch(&b.Bounds.Min.Y, &b.Bounds.Max.Y, p.Bounds.Min.Y, p.Bounds.Max.Y)
	stretch(&b.Bounds.Min.Z, &b.Bounds.Max.Z, p.Bounds.Min.Z, p.Bounds.Max.Z)
	b.Layers = b.Layers.Union(p.Layers)
	b.Next++
	return b.Next - 1
}

// stretch treats zeros and NaNs as the vector instructions do, unlike min and max.
func stretch(lo, hi *float32, from, to float32) {
	if from < *lo {
		*lo = from
	}
	if to > *hi {
		*hi = to
	}
}

// Scatter copies proxies[i], with index first+i, to the next slot of
// bins[binOf[places[i]]], and replaces places[i] with that slot.
func (Portable) Scatter(items []Item, proxies []Proxy, first int, places, binOf []int32, bins []Bin) {
	for i := range proxies {
		slot := bins[binOf[places[i]]].Add(&proxies[i])
		items[slot].Proxy, items[slot].Index = proxies[i], int32(first+i)
		places[i] = slot
	}
}
