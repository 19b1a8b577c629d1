package hashgrid

import (
	"iter"

	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/reuse"
)

// Pair holds two indices into the slices that were given to Rebuild, because a
// solver indexes its own arrays with them.
type Pair struct{ A, B int32 }

// AppendPairs appends each pair of proxies that overlap and do not ignore each
// other, once, with A < B. [SortPairs] gives them an order that lasts.
func (g *Grid) AppendPairs(dst []Pair) []Pair {
	return publicPairs(g.part().AppendPairs(kernelPairs(dst)))
}

// AppendPairsWith is [Grid.AppendPairs] with A in g and B in other. It uses the
// workers of g. Keep scenery in a grid that is seldom rebuilt, and pass it as other.
func (g *Grid) AppendPairsWith(dst []Pair, other *Grid) []Pair {
	return publicPairs(g.part().AppendPairsWith(kernelPairs(dst), other.part()))
}

// Pairs yields what [Grid.AppendPairs] appends, in the same order. It finds them
// as it goes, in bounded memory and on the caller's goroutine.
func (g *Grid) Pairs() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		guard := g.grid.Rebuilds.Guard()
		g.part().EachPairBatch(func(batch []index.Pair) bool { return yieldPairs(batch, guard, guard, yield) })
	}
}

// PairsWith is [Grid.Pairs] for [Grid.AppendPairsWith].
func (g *Grid) PairsWith(other *Grid) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		a, b := g.grid.Rebuilds.Guard(), other.grid.Rebuilds.Guard()
		g.part().EachPairBatchWith(other.part(), func(batch []index.Pair) bool { return yieldPairs(batch, a, b, yield) })
	}
}

// yieldPairs yields a batch of pairs between two grids, and reports whether to go on.
func yieldPairs(batch []index.Pair, a, b reuse.Guard, yield func(Pair) bool) bool {
	for _, p := range batch {
		if !yield(Pair(p)) {
			return false
		}
		a.Check()
		b.Check()
	}
	return true
}
