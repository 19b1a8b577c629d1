package blocks

import "github.com/spatial/spatial/internal/kernel"

// Crowd is the fewest proxies in a block that suit its cells. Sparser ones belong
// in a coarser level, where a search finds them without crossing empty cells.
var Crowd int32 = 8

// AppendCrowded appends the blocks that a level should take. That is those with a
// crowd, or all of them if there are none such, or if the others are just the
// ragged edge of the same region.
func AppendCrowded(dst, tallies []Tally) []Tally {
	start := len(dst)
	var crowded, lonely int32
	for _, t := range tallies {
		if t.Count >= Crowd {
			dst = append(dst, t)
			crowded += t.Count
		} else {
			lonely += t.Count
		}
	}
	if lonely != 0 && (crowded == 0 || lonely < crowded/32 && surrounds(dst[start:], tallies)) {
		return append(dst[:start], tallies...)
	}
	return dst
}

// surrounds reports whether the box around inner, grown by a block, holds all.
func surrounds(inner, all []Tally) bool {
	for axis := range 3 {
		lo, hi := extent(inner, axis)
		if allLo, allHi := extent(all, axis); allLo < lo-1 || allHi > hi+1 {
			return false
		}
	}
	return true
}

func extent(tallies []Tally, axis int) (lo, hi int32) {
	lo = 1 << kernel.BlockBits
	for _, t := range tallies {
		at := int32(t.Block >> (axis * kernel.BlockBits) & (1<<kernel.BlockBits - 1))
		lo, hi = min(lo, at), max(hi, at)
	}
	return lo, hi
}
