package grid64

import (
	"iter"
	"slices"

	"github.com/spatial/spatial/hashgrid"
)

// Pair holds two indices into the slices that were given to Rebuild. It works
// with [hashgrid.SortPairs] and [hashgrid.AppendMatches].
type Pair = hashgrid.Pair

// AppendPairs appends each pair of proxies that overlap and do not ignore each
// other, once, with A < B.
func (g *Grid) AppendPairs(dst []Pair) []Pair { return slices.AppendSeq(dst, g.Pairs()) }

// Pairs yields what [Grid.AppendPairs] appends, in the same order. It finds them
// as it goes, in bounded memory and on the caller's goroutine.
func (g *Grid) Pairs() iter.Seq[Pair] {
	return func(yield func(Pair) bool) { g.eachPair(yield) }
}

func (g *Grid) eachPair(yield func(Pair) bool) {
	j := join{a: g, b: g, lowFirst: true}
	for r := range g.eachRegion {
		for candidate := range r.grid.Pairs() {
			if !j.test(r.entries[candidate.A], r.entries[candidate.B], yield) {
				return
			}
		}
	}
}

// AppendPairsWith is [Grid.AppendPairs] with A in g and B in other.
func (g *Grid) AppendPairsWith(dst []Pair, other *Grid) []Pair {
	for p := range g.PairsWith(other) {
		dst = append(dst, p)
	}
	return dst
}

// PairsWith is [Grid.Pairs] for [Grid.AppendPairsWith].
func (g *Grid) PairsWith(other *Grid) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		j := join{a: g, b: other}
		for _, b := range other.top.entries {
			if !j.open(&g.top, b, yield) {
				return
			}
		}
	}
}
