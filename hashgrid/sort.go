package hashgrid

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/spatial/spatial/internal/buffer"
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
	spare  buffer.Of[Pair]
	counts [1 << maxDigit]int
}

var sorters = sync.Pool{New: func() any { return new(sorter) }}

// SortPairs sorts pairs by A, then B, in linear time. At a steady size it
// allocates nothing.
func SortPairs(pairs []Pair) {
	if len(pairs) <= fewPairs {
		slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Compare(p.order(), q.order()) })
		return
	}
	s := sorters.Get().(*sorter)
	defer sorters.Put(s)

	// The sort key has only the bits that vary.
	lowest, highest := Pair{math.MaxInt32, math.MaxInt32}, Pair{math.MinInt32, math.MinInt32}
	for _, p := range pairs {
		lowest, highest = Pair{min(lowest.A, p.A), min(lowest.B, p.B)}, Pair{max(highest.A, p.A), max(highest.B, p.B)}
	}
	widthB := bits.Len32(uint32(highest.B - lowest.B))
	width := widthB + bits.Len32(uint32(highest.A-lowest.A))
	digit := min(bits.Len(uint(len(pairs))), maxDigit)
	passes := (width + digit - 1) / digit

	from, to := pairs, s.spare.Resize(len(pairs))
	for pass := range passes {
		shift := width * pass / passes
		mask := uint64(1)<<(width*(pass+1)/passes-shift) - 1
		s.distribute(to, from, digits{lowest, uint(widthB), uint(shift), mask})
		from, to = to, from
	}
	if passes%2 != 0 {
		copy(pairs, from)
	}
}

// digits picks some bits of a pair's sort key.
type digits struct {
	lowest        Pair
	widthB, shift uint
	mask          uint64
}

func (d digits) of(p Pair) uint64 {
	key := uint64(uint32(p.A-d.lowest.A))<<(d.widthB&63) | uint64(uint32(p.B-d.lowest.B))
	return key >> (d.shift & 63) & d.mask & (1<<maxDigit - 1)
}

// distribute is a stable counting sort.
func (s *sorter) distribute(to, from []Pair, d digits) {
	counts := &s.counts
	clear(counts[:d.mask+1])
	for _, p := range from {
		counts[d.of(p)]++
	}
	next := 0
	for i, count := range counts[:d.mask+1] {
		counts[i], next = next, next+count
	}
	for _, p := range from {
		at := &counts[d.of(p)]
		to[*at] = p
		*at++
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
