package grid64

import (
	"math/bits"
	"slices"
)

const (
	// A box of up to this size in a frame is a speck: rounding, and the padding of
	// a cast, would make it much bigger than it is.
	speck = 0x1p-17
	// Specks are counted in bins, of which there are this many to a frame's unit.
	binsPerUnit = 1 << 10
	// More specks than this in a bin form a region. Fewer stay where they are, so
	// a lone proxy costs no grid, and has a bounded number of false candidates.
	crowd = 32
	// noBin is the bin of a member that is not a speck.
	noBin = -1
)

type bin struct {
	extent
	key  uint64
	next int32 // for a crowd, the position of its next member
}

// tableSize returns a power of two that n bins fill by at most two thirds.
func tableSize(n int) int { return 1 << bits.Len(uint(n+n/2)) }

// separate finds the crowds among the members of a region. It reorders members so
// that the region's own come first, and each crowd has the run that ends at its next.
func (b *builder) separate(members []int32, proxies []Proxy, f *frame) (own []int32, crowds []bin) {
	binOf := b.binSpecks(members, proxies, f)
	crowded := int32(0)
	for i := range b.bins {
		if c := &b.bins[i]; c.count > crowd {
			crowded += c.count
		}
	}
	if crowded == 0 {
		return members, nil
	}
	own, sorted := members[:0], b.sorted.S[:len(members)]
	next := int32(len(members)) - crowded
	for i := range b.bins {
		if c := &b.bins[i]; c.count > crowd {
			c.next, next = next, next+c.count
		}
	}
	for k, i := range members {
		if at := binOf[k]; at != noBin && b.bins[at].count > crowd {
			sorted[b.bins[at].next] = i
			b.bins[at].next++
		} else {
			own = append(own, i)
		}
	}
	copy(members[len(own):], sorted[len(own):])
	return own, slices.DeleteFunc(b.bins, func(c bin) bool { return c.count <= crowd })
}

// binSpecks fills the bins, and returns the bin of each member.
func (b *builder) binSpecks(members []int32, proxies []Proxy, f *frame) []int32 {
	binOf, table, bins := b.binOf.S[:len(members)], b.table.S[:tableSize(len(members))], b.bins[:0]
	clear(table)
	// Bins are centered on round numbers, where clusters tend to be.
	cut := func(offset float64) uint64 {
		return uint64(int64(float64(float64(offset*f.scale)*binsPerUnit) + (binsPerUnit + 0.5)))
	}
	side := speck / f.scale
	for k, i := range members {
		p := &proxies[i]
		lo, hi := &p.Bounds.Min, &p.Bounds.Max
		if binOf[k] = noBin; hi.X-lo.X > side || hi.Y-lo.Y > side || hi.Z-lo.Z > side {
			continue
		}
		key := cut(lo.X-f.origin.X) | cut(lo.Y-f.origin.Y)<<12 | cut(lo.Z-f.origin.Z)<<24
		at := int(key*0x9e3779b97f4a7c15>>36) & (len(table) - 1)
		for table[at] != 0 && bins[table[at]-1].key != key {
			at = (at + 1) & (len(table) - 1)
		}
		if table[at] == 0 {
			bins = append(bins, bin{key: key})
			table[at] = int32(len(bins))
		}
		binOf[k] = table[at] - 1
		bins[binOf[k]].add(p)
	}
	b.bins, b.mostBins = bins, max(b.mostBins, len(bins))
	return binOf
}
