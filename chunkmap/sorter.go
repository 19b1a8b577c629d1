package chunkmap

import (
	"math/bits"

	"github.com/spatial/spatial/internal/buffer"
)

// maxDigitBits keeps the counts of one pass in cache.
const maxDigitBits = 16

// sorter is a radix sort of chunks. A sparse world has nearly a chunk for each
// proxy, and comparing them would cost several ticks.
type sorter struct {
	spare  buffer.Of[chunk]
	counts buffer.Of[int32]
}

// sort returns chunks in the order of [Coord.Compare], in their own memory or in the sorter's.
func (s *sorter) sort(chunks []chunk) []chunk {
	spare := s.spare.Resize(cap(chunks))[:len(chunks)]
	counts := s.counts.Resize(1 << digitBitsFor(cap(chunks)))
	if len(chunks) == 0 {
		return chunks
	}
	digitBits := digitBitsFor(len(chunks))
	for axis := range 3 {
		least, most := chunks[0].at[axis], chunks[0].at[axis]
		for i := range chunks {
			least, most = min(least, chunks[i].at[axis]), max(most, chunks[i].at[axis])
		}
		spanBits := bits.Len32(uint32(most - least))
		for shift := 0; shift < spanBits; shift += digitBits {
			sortByDigit(spare, chunks, counts[:1<<min(digitBits, spanBits-shift)], axis, least, shift)
			chunks, spare = spare, chunks
		}
	}
	return chunks
}

// digitBitsFor gives a pass over n chunks about as many counts as chunks.
func digitBitsFor(n int) int { return min(bits.Len(uint(n))+1, maxDigitBits) }

// sortByDigit copies src to dst, in stable order of one digit of the distance from least on an axis.
func sortByDigit(dst, src []chunk, counts []int32, axis int, least int32, shift int) {
	digit := func(c *chunk) uint32 { return uint32(c.at[axis]-least) >> (shift & 31) & uint32(len(counts)-1) }
	clear(counts)
	for i := range src {
		counts[digit(&src[i])]++
	}
	countsToStarts(counts)
	for i := range src {
		cursor := &counts[digit(&src[i])]
		dst[*cursor] = src[i]
		*cursor++
	}
}
