package grid64

import (
	"math"

	"github.com/spatial/spatial/internal/hashtable"
	"github.com/spatial/spatial/internal/reuse"
)

// A region cannot resolve two kinds of box: specks, which are tiny on every axis, and
// slivers, which are long but so thin that rounding takes away their thickness. It sorts
// them into bins by position, and a crowded bin becomes an inner region. That is a
// thousandth as wide, so regions nest only a few deep.
const (
	// speckSize is the size of the largest speck after the transform. Rounding, and the
	// padding of a cast, would make a smaller box much bigger than it is.
	speckSize = 0x1p-17
	// sliverShare is the most that a sliver's thickness is of its distance from the
	// region's origin. It is two to four steps of a float32.
	sliverShare = 0x1p-22
	// binBits is how many bits of a position choose its bin.
	binBits = 10
	// A bin of more than crowd specks is crowded. Fewer stay where they are, so a lone
	// proxy costs no grid, and has a bounded number of false candidates.
	crowd = 32
	// sliverCrowd is larger, because regions of slivers cross each other, and each
	// crossing costs a join. The faces of a mesh that lie in one plane can be slivers.
	sliverCrowd = 256
)

// A binKey has a field for each axis, and a flag that tells slivers from specks.
type binKey uint64

const (
	fieldBits        = 9 + binBits // a float32's sign and exponent, and the position
	slivers   binKey = 1 << 63
)

// binOf returns the bin of a box within the region's bounds, if it is a speck or a sliver.
func (t *transform) binOf(b *AABB) (key binKey, ok bool) {
	at, size := b.Min.Sub(t.origin).Scale(t.scale), b.Max.Sub(b.Min).Scale(t.scale)
	switch {
	case size.X > speckSize && size.Y > speckSize && size.Z > speckSize:
		return 0, false
	case size.X <= speckSize && size.Y <= speckSize && size.Z <= speckSize:
		return speckField(at.X) | speckField(at.Y)<<fieldBits | speckField(at.Z)<<(2*fieldBits), true
	}
	key = sliverField(at.X, size.X) | sliverField(at.Y, size.Y)<<fieldBits | sliverField(at.Z, size.Z)<<(2*fieldBits)
	return key | slivers, key != 0
}

// speckField cuts an axis evenly. The bins are centered on round numbers, where clusters
// tend to be.
func speckField(at float64) binKey {
	return binKey(int32(float64(at*(1<<binBits)) + (1<<binBits + 0.5)))
}

// sliverField is the leading bits of a position as a float32, or 0 on an axis where the
// box needs no help. A flat box has no thickness to lose.
func sliverField(at, size float64) binKey {
	if size == 0 || size >= math.Abs(at)*sliverShare {
		return 0
	}
	return binKey(math.Float32bits(float32(at)) >> (32 - fieldBits))
}

// bins is the scratch memory of separateCrowds.
type bins struct {
	table  hashtable.Table[binKey] // numbers the bins
	counts reuse.Of[int32]         // of each bin; for a crowded one, later the entry of its region
	binned reuse.Of[binned]
}

// binned is the index of a speck or a sliver, and the number of its bin.
type binned struct{ index, bin int32 }

// reserve makes room for a region of n members.
func (b *bins) reserve(n int) {
	b.table.Reset(n)
	b.counts.Resize(n)
	b.binned.Resize(n)
}

// separateCrowds adds a region for each crowd among members, and returns the others. It
// overwrites members, of which the result and each new region get a run.
func (g *Grid) separateCrowds(members []int32, proxies []Proxy, t *transform) (own []int32) {
	b := &g.builder.bins
	own, small, counts := members[:0], b.binned.S[:0], b.counts.S[:0]
	for _, i := range members {
		key, ok := t.binOf(&proxies[i].Bounds)
		if !ok {
			own = append(own, i)
			continue
		}
		hash := hashtable.Hash(uint64(key))
		bin := b.table.Find(key, hash)
		if bin < 0 {
			bin = b.table.Add(key, hash)
			counts = append(counts, 0)
		}
		counts[bin]++
		small = append(small, binned{i, bin})
	}

	for bin, key := range b.table.Keys() {
		if count := int(counts[bin]); count > sliverCrowd || count > crowd && key < slivers {
			counts[bin] = int32(^entry(len(g.regions.S)))
			g.addRegion(summary{}, members[len(members)-count:])
			members = members[:len(members)-count]
		}
	}
	b.table.Clear()

	for _, s := range small {
		if e := entry(counts[s.bin]); e.isRegion() {
			inner := g.region(e)
			inner.members[inner.count] = s.index
			inner.add(&proxies[s.index])
		} else {
			own = append(own, s.index)
		}
	}
	return own
}
