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
	s := c.beginSearch(listLaterBySlot, nil)
	defer s.end()
	s.run()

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
	share(s.team, len(s.batches.S), s, (*search).writePairs)
	return dst
}

// pairsPerCall bounds a call of the kernel, which cannot be preempted, to tens of microseconds.
const pairsPerCall = 1 << 16

// writePairs turns the lists of one batch into pairs.
func (s *search) writePairs(batch int) {
	b := s.batches.S[batch]
	pairs, pages := s.pairs[b.firstPair:][:b.found], s.out.pages.all
	owners, lists := s.cloud.sorted.Index[b.from:b.to], s.out.lists.S[b.from:b.to]
	if len(pairs)+len(lists) <= pairsPerCall {
		kernel.Best.PairNeighbors(pairs, owners, lists, pages)
		return
	}
	for i, list := range lists {
		for list.From < list.To {
			n := min(list.To-list.From, pairsPerCall)
			piece := []kernel.ParticleList{{Page: list.Page, From: list.From, To: list.From + n}}
			kernel.Best.PairNeighbors(pairs[:n], owners[i:i+1], piece, pages)
			pairs = pairs[n:]
			list.From += n
		}
	}
}
