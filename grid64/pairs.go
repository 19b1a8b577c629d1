package grid64

import (
	"iter"
	"slices"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/reuse"
)

// Pair holds two indices into the slices that were given to Rebuild. It works
// with [hashgrid.SortPairs] and [hashgrid.AppendMatches].
type Pair = hashgrid.Pair

// AppendPairs appends each pair of proxies that overlap and do not ignore each
// other, once, with A < B.
func (g *Grid) AppendPairs(dst []Pair) []Pair {
	g.eachPairBatch(g.options.Workers, appendTo(&dst))
	return dst
}

// AppendPairsWith is [Grid.AppendPairs] with A in g and B in other.
func (g *Grid) AppendPairsWith(dst []Pair, other *Grid) []Pair {
	g.eachPairBatchWith(other, appendTo(&dst))
	return dst
}

// Pairs yields what [Grid.AppendPairs] appends, in the same order. It finds them
// as it goes, in bounded memory and on the caller's goroutine.
func (g *Grid) Pairs() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		guard := g.rebuilds.Guard()
		g.eachPairBatch(1, yieldTo(yield, guard, guard))
	}
}

// PairsWith is [Grid.Pairs] for [Grid.AppendPairsWith].
func (g *Grid) PairsWith(other *Grid) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		g.eachPairBatchWith(other, yieldTo(yield, g.rebuilds.Guard(), other.rebuilds.Guard()))
	}
}

// An emitter takes a batch of pairs, and reports whether to go on.
type emitter func([]index.Pair) bool

func appendTo(dst *[]Pair) emitter {
	return func(batch []index.Pair) bool {
		pairs := slices.Grow(*dst, len(batch))
		for _, p := range batch {
			pairs = append(pairs, Pair(p))
		}
		*dst = pairs
		return true
	}
}

func yieldTo(yield func(Pair) bool, a, b reuse.Guard) emitter {
	return func(batch []index.Pair) bool {
		for _, p := range batch {
			if !b.Allows(a.Allows(yield(Pair(p)))) {
				return false
			}
		}
		return true
	}
}

// eachPairBatch emits the pairs between the entries of each region.
func (g *Grid) eachPairBatch(workers int, emit emitter) {
	j := join{probes: g, targets: g, lowFirst: true}
	j.all(workers, emit)
}

// eachPairBatchWith looks up the proxies of the smaller grid in the larger.
func (g *Grid) eachPairBatchWith(other *Grid, emit emitter) {
	if len(g.regions.S) == 0 || len(other.regions.S) == 0 {
		return
	}
	j := join{probes: g, targets: other}
	if g.Len() > other.Len() {
		j = join{probes: other, targets: g, swapped: true}
	}
	j.regions(j.probes.region(root), j.targets.region(root), emit)
}
