package hashgrid

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/spatial/spatial/internal/reuse"
)

// order maps a pair to a number that sorts by A, then B.
func (p Pair) order() int64 { return int64(p.A)<<32 | (int64(p.B) - math.MinInt32) }

const (
	// fewPairs is the most that a comparison sort handles faster.
	fewPairs = 48
	// maxDigit keeps the write positions of a radix pass in the cache.
	maxDigit = 12
)

// sorter is the scratch of a radix sort.
type sorter struct {
	keys   [2][]uint64
	counts [2]digitCounts
}

type digitCounts [1 << maxDigit]int

var sorters reuse.Pool[sorter]

// SortPairs sorts pairs by A, then B, in linear time. At a steady size it
// allocates nothing.
func SortPairs(pairs []Pair) {
	if len(pairs) <= fewPairs {
		slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Compare(p.order(), q.order()) })
		return
	}
	s := sorters.Get(len(pairs))
	defer sorters.Put(len(pairs), s)
	for i, keys := range s.keys {
		s.keys[i] = reuse.Resize(keys[:0], len(pairs))
	}

	// A key has only the bits that vary.
	lowest, highest := Pair{math.MaxInt32, math.MaxInt32}, Pair{math.MinInt32, math.MinInt32}
	for _, p := range pairs {
		lowest, highest = Pair{min(lowest.A, p.A), min(lowest.B, p.B)}, Pair{max(highest.A, p.A), max(highest.B, p.B)}
	}
	widthB := bits.Len32(uint32(highest.B-lowest.B)) & 63
	width := max(widthB+bits.Len32(uint32(highest.A-lowest.A)), 1)
	passes := (width-1)/min(bits.Len(uint(len(pairs))), maxDigit) + 1
	digit := (width-1)/passes + 1
	if passes*digit > 64 { // the last digit would wrap around
		passes, digit = 8, 8
	}
	mask := (uint64(1)<<digit - 1) % (1 << maxDigit) // the remainder only spares bounds checks

	keys, counts := s.keys[0], &s.counts[0]
	clear(counts[:mask+1])
	for i, p := range pairs {
		keys[i] = uint64(uint32(p.A-lowest.A))<<widthB | uint64(uint32(p.B-lowest.B))
		counts[keys[i]&mask]++
	}
	for pass := range passes {
		from, to := pass%2, 1-pass%2
		distribute(s.keys[to], s.keys[from], &s.counts[from], &s.counts[to], digit)
	}
	for i, key := range s.keys[passes%2] {
		key = bits.RotateLeft64(key, passes*digit)
		pairs[i] = Pair{lowest.A + int32(key>>widthB), lowest.B + int32(key&(1<<widthB-1))}
	}
}

// distribute is a stable counting sort by the lowest digit, given its counts. It
// rotates the next digit into that place, and counts it for the next pass.
func distribute(to, from []uint64, counts, next *digitCounts, digit int) {
	mask, at := (uint64(1)<<digit-1)%(1<<maxDigit), 0
	for i, count := range counts[:mask+1] {
		counts[i], next[i], at = at, 0, at+count
	}
	for _, key := range from {
		place := &counts[key&mask]
		key = bits.RotateLeft64(key, -digit)
		to[*place] = key
		*place++
		next[key&mask]++
	}
}

// AppendMatches appends, for each pair of cur, its index in prev, or -1 if it is
// new. Both are sorted by [SortPairs]. A solver uses it to carry the impulses of
// last tick's contacts into this one.
func AppendMatches(dst []int32, prev, cur []Pair) []int32 {
	dst = slices.Grow(dst, len(cur))
	i := 0
	for _, p := range cur {
		for i < len(prev) && prev[i].order() < p.order() {
			i++
		}
		match := int32(-1)
		if i < len(prev) && prev[i] == p {
			match = int32(i)
		}
		dst = append(dst, match)
	}
	return dst
}
