package occupancy

import (
	"math/bits"

	"github.com/spatial/spatial/internal/reuse"
)

// maxDigitBits keeps the counts of one pass in cache.
const maxDigitBits = 12

// sorter is a radix sort of chunks. A sparse world has nearly a chunk for each
// proxy, and comparing them would cost several ticks.
type sorter struct {
	words, spare reuse.Of[uint64]
	counts       reuse.Of[int32]
}

// sort returns the positions in chunks, by Z, then Y, then X.
func (s *sorter) sort(chunks []Coord) []uint64 {
	s.words.S = s.words.Resize(cap(chunks))[:len(chunks)]
	s.spare.S = s.spare.Resize(cap(chunks))[:len(chunks)]
	s.counts.Resize(1 << digitBitsFor(cap(chunks)))
	if len(chunks) == 0 {
		return nil
	}
	lo, hi := chunks[0], chunks[0]
	for i, c := range chunks {
		lo = Coord{min(lo.X, c.X), min(lo.Y, c.Y), min(lo.Z, c.Z)}
		hi = Coord{max(hi.X, c.X), max(hi.Y, c.Y), max(hi.Z, c.Z)}
		s.words.S[i] = uint64(i)
	}
	width := func(lo, hi int32) int { return bits.Len32(uint32(hi - lo)) }
	x, y, z := width(lo.X, hi.X), width(lo.Y, hi.Y), width(lo.Z, hi.Z)

	// The offsets from lo, end to end, are one number of up to 96 bits. Above a
	// position, a word has room for part of it, and nearly always for all.
	position := bits.Len(uint(len(chunks)))
	for done := 0; done < x+y+z; done += 64 - position {
		for i, word := range s.words.S {
			word &= 1<<position - 1
			c := &chunks[word]
			key := shifted(c.X-lo.X, -done) | shifted(c.Y-lo.Y, x-done) | shifted(c.Z-lo.Z, x+y-done)
			s.words.S[i] = key<<position | word
		}
		s.sortWords(position, min(position+x+y+z-done, 64))
	}
	for i := range s.words.S {
		s.words.S[i] &= 1<<position - 1
	}
	return s.words.S
}

// shifted moves an offset left by n bits, or right if n is negative.
func shifted(offset int32, n int) uint64 {
	if n < 0 {
		return uint64(uint32(offset)) >> -n
	}
	return uint64(uint32(offset)) << n
}

// digitBitsFor gives a pass over n words about as many counts as words.
func digitBitsFor(n int) int { return min(bits.Len(uint(n))+1, maxDigitBits) }

// sortWords puts the words in stable order of their bits in [from, to).
func (s *sorter) sortWords(from, to int) {
	for shift := from; shift < to; shift += digitBitsFor(len(s.words.S)) {
		src, dst := s.words.S, s.spare.S
		counts := s.counts.S[:1<<min(digitBitsFor(len(src)), to-shift)]
		mask := uint64(len(counts) - 1)
		clear(counts)
		for _, word := range src {
			counts[word>>(shift&63)&mask]++
		}
		CountsToStarts(counts)
		for _, word := range src {
			cursor := &counts[word>>(shift&63)&mask]
			dst[*cursor] = word
			*cursor++
		}
		s.words.S, s.spare.S = dst, src
	}
}

// CountsToStarts replaces each count with the sum of those before it.
func CountsToStarts(counts []int32) {
	var sum int32
	for i, count := range counts {
		counts[i] = sum
		sum += count
	}
}
