package particles

import (
	"slices"
	"unsafe"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/kernel"
)

// AppendPairs appends to dst each pair of points that are near each other, once, with the
// lower index in A. At a steady size it allocates only to grow dst.
func (c *Cloud) AppendPairs(dst []hashgrid.Pair) []hashgrid.Pair {
	s := c.beginSearch(listLater, nil)
	defer s.end()
	s.eachBatch((*search).searchBatch)

	// The lengths of the lists say where the pairs of each batch begin.
	total := 0
	for i := range s.batches.S {
		s.batches.S[i].firstPair = total
		total += s.batches.S[i].found
	}
	old := len(dst)
	dst = slices.Grow(dst, total)[:old+total]
	// The conversion compiles only while the two types of pair agree.
	s.pairs = unsafe.Slice((*kernel.Pair)(unsafe.SliceData(dst[old:])), total)
	s.eachBatch((*search).writePairs)
	return dst
}

// writePairs turns the lists of one batch into pairs.
func (s *search) writePairs(_, batch int) {
	b := s.batches.S[batch]
	pairs, pages := s.pairs[b.firstPair:][:b.found], s.pages.all
	owners, lists := s.cloud.sorted.Index[b.from:b.to], s.bySlot.S[b.from:b.to]

	// The vector pass writes past its last pair, where the next batch has its own. So the last
	// few lists go to the portable pass, which does not.
	most, rest := len(lists), 0
	for most > 0 && rest < kernel.Padding {
		most--
		rest += int(lists[most].To - lists[most].From)
	}
	kernel.Best.PairNeighbors(pairs, owners[:most], lists[:most], pages)
	kernel.Portable{}.PairNeighbors(pairs[len(pairs)-rest:], owners[most:], lists[most:], pages)
}
