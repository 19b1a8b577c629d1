package hashgrid

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/spatial/spatial/internal/radix"
	"github.com/spatial/spatial/internal/reuse"
)

// sortKey maps a pair to a number that sorts by A, then B.
func sortKey(p Pair) int64 { return int64(p.A)<<32 | (int64(p.B) - math.MinInt32) }

// fewPairs is the most pairs that a comparison sort handles faster than a radix sort.
const fewPairs = 48

// pairSorter is the scratch memory of SortPairs.
type pairSorter struct {
	radix.Sorter
	keys reuse.Of[uint64]
}

var pairSorters reuse.Pool[pairSorter]

// SortPairs sorts pairs by A, then B, in linear time. At a steady size it
// allocates nothing.
func SortPairs(pairs []Pair) {
	if len(pairs) <= fewPairs {
		slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Compare(sortKey(p), sortKey(q)) })
		return
	}
	s := pairSorters.Get(len(pairs))
	defer pairSorters.Put(len(pairs), s)

	// A key holds the offsets of A and B from their lowest values, in as few bits as
	// they need, because the sort takes time for each bit.
	lowest, highest := pairs[0], pairs[0]
	for _, p := range pairs {
		lowest = Pair{A: min(lowest.A, p.A), B: min(lowest.B, p.B)}
		highest = Pair{A: max(highest.A, p.A), B: max(highest.B, p.B)}
	}
	bitsA := bits.Len32(uint32(highest.A - lowest.A))
	bitsB := bits.Len32(uint32(highest.B-lowest.B)) & 63 // the mask spares each shift a check
	keys := s.keys.Resize(len(pairs))
	for i, p := range pairs {
		keys[i] = uint64(uint32(p.A-lowest.A))<<bitsB | uint64(uint32(p.B-lowest.B))
	}
	for i, key := range s.Sort(keys, 0, bitsA+bitsB) {
		pairs[i] = Pair{A: lowest.A + int32(key>>bitsB), B: lowest.B + int32(key&(1<<bitsB-1))}
	}
}

// AppendMatches appends, for each pair of cur, its index in prev, or -1 if it is
// new. A solver uses it to carry the impulses of last tick's contacts into this one.
//
// It panics unless both slices are in the order of [SortPairs].
func AppendMatches(dst []int32, prev, cur []Pair) []int32 {
	mustBeSorted("prev", prev)
	mustBeSorted("cur", cur)
	dst = slices.Grow(dst, len(cur))
	i := 0
	for _, p := range cur {
		for i < len(prev) && sortKey(prev[i]) < sortKey(p) {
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

func mustBeSorted(name string, pairs []Pair) {
	last := int64(math.MinInt64)
	for i, p := range pairs {
		key := sortKey(p)
		if key < last {
			panic(fmt.Sprintf("hashgrid: AppendMatches needs sorted pairs, but %s[%d] is %v, after %v; call SortPairs on it first",
				name, i, p, pairs[i-1]))
		}
		last = key
	}
}
