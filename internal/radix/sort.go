// Package radix holds the library's one radix sort. It sorts 64-bit words, into which
// a caller packs a key and, below the key, anything that should travel with it.
package radix

import (
	"math/bits"

	"github.com/spatial/spatial/internal/reuse"
)

// maxDigitBits keeps the write positions of one pass in the cache.
const maxDigitBits = 12

// Sorter is the scratch memory of a sort. The zero Sorter is ready to use.
type Sorter struct {
	spare  reuse.Of[uint64]
	counts [2]reuse.Of[int] // for each value of a digit; passes use them in turn
}

// Sort returns words in stable order of their bits from low up to, but not including,
// high. It overwrites words, and the result is either that slice or one that lasts until
// the next Sort. It takes linear time, and while cap(words) is steady it allocates nothing.
func (s *Sorter) Sort(words []uint64, low, high int) []uint64 {
	from, to := words, s.spare.Resize(cap(words))[:len(words)]
	counts := s.counts[0].Resize(1 << widestDigit(cap(words)))
	next := s.counts[1].Resize(len(counts))
	if len(words) < 2 || low >= high {
		return words
	}
	passes := (high-low-1)/widestDigit(len(words)) + 1
	digitBits := (high-low-1)/passes + 1

	// The words are kept rotated so that the digit of the coming pass is their lowest.
	counts = counts[:1<<digitBits]
	rotateAndCount(words, counts, low)
	for shift := low + digitBits; shift < high; shift += digitBits {
		next = next[:1<<min(digitBits, high-shift)]
		distribute(to, from, counts, next, digitBits)
		from, to = to, from
		counts, next = next, counts
		low = shift
	}
	distributeLast(to, from, counts, -low)
	return to
}

// widestDigit gives a pass over n words about as many counts as words.
func widestDigit(n int) int { return min(bits.Len(uint(n)), maxDigitBits) }

// at returns the element for the lowest digit of word. There is a power of two of them.
func at(counts []int, word uint64) *int { return &counts[int(word)&(len(counts)-1)] }

// rotateAndCount rotates each word right by so many bits, and counts its lowest digit.
func rotateAndCount(words []uint64, counts []int, right int) {
	clear(counts)
	_ = counts[0] // spares the loop a bounds check
	for i, word := range words {
		word = bits.RotateLeft64(word, -right)
		words[i] = word
		*at(counts, word)++
	}
}

// distribute is a counting sort by the lowest digit, given its counts. In the same
// reading, it does the work of rotateAndCount for the next digit.
func distribute(to, from []uint64, counts, next []int, right int) {
	CountsToStarts(counts)
	clear(next)
	_, _ = counts[0], next[0]
	for _, word := range from {
		cursor := at(counts, word)
		word = bits.RotateLeft64(word, -right)
		to[*cursor] = word
		*cursor++
		*at(next, word)++
	}
}

// distributeLast is distribute with no next digit to count.
func distributeLast(to, from []uint64, counts []int, right int) {
	CountsToStarts(counts)
	_ = counts[0]
	for _, word := range from {
		cursor := at(counts, word)
		to[*cursor] = bits.RotateLeft64(word, -right)
		*cursor++
	}
}

// CountsToStarts replaces each count with the sum of those before it: a prefix sum.
func CountsToStarts[T int | int32 | uint32](counts []T) {
	var sum T
	for i, count := range counts {
		counts[i] = sum
		sum += count
	}
}
