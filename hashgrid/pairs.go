package hashgrid

import (
	"iter"
	"slices"

	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/reuse"
)

// Pair holds two indices into the slices that were given to Rebuild, because a
// solver indexes its own arrays with them.
type Pair struct{ A, B int32 }

// AppendPairs appends each pair of proxies that overlap and do not ignore each
// other, once, with A < B. [SortPairs] gives them an order that lasts.
func (g *Grid) AppendPairs(dst []Pair) []Pair {
	for j := range g.joins {
		dst = j.appendPairs(dst, g.options.Workers)
	}
	return dst
}

// AppendPairsWith is [Grid.AppendPairs] with A in g and B in other. It uses the
// workers of g. Keep scenery in a grid that is seldom rebuilt, and pass it as other.
func (g *Grid) AppendPairsWith(dst []Pair, other *Grid) []Pair {
	g.joinsWith(other, func(j join) bool {
		dst = j.appendPairs(dst, g.options.Workers)
		return true
	})
	return dst
}

// Pairs yields what [Grid.AppendPairs] appends, in the same order. It finds them
// as it goes, in bounded memory and on the caller's goroutine.
func (g *Grid) Pairs() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		g.joins(func(j join) bool { return j.yieldPairs(yield) })
	}
}

// PairsWith is [Grid.Pairs] for [Grid.AppendPairsWith].
func (g *Grid) PairsWith(other *Grid) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		g.joinsWith(other, func(j join) bool { return j.yieldPairs(yield) })
	}
}

// joinsWith yields the join of each level of g with each of other.
func (g *Grid) joinsWith(other *Grid, yield func(join) bool) {
	for i := range g.levels {
		for k := range other.levels {
			if j, ok := crossJoin(side{g, &g.levels[i]}, side{other, &other.levels[k]}); ok && !yield(j) {
				return
			}
		}
	}
}

// joins yields the join of each level with itself and with each later one.
func (g *Grid) joins(yield func(join) bool) {
	for i := range g.levels {
		first := side{g, &g.levels[i]}
		if !yield(join{probe: first, target: first, self: true, lowFirst: true}) {
			return
		}
		for k := i + 1; k < len(g.levels); k++ {
			j, ok := crossJoin(first, side{g, &g.levels[k]})
			if j.lowFirst = true; ok && !yield(j) {
				return
			}
		}
	}
}

func (j join) yieldPairs(yield func(Pair) bool) bool {
	return j.run(everything, func(pairs []Pair) bool {
		for _, p := range pairs {
			if !yield(p) {
				return false
			}
		}
		return true
	})
}

func (j join) appendPairs(dst []Pair, workers int) []Pair {
	if workers = workersFor(j.probe.root().Len(), workers); workers > 1 {
		return j.appendInParallel(dst, workers)
	}
	return j.appendShare(dst, everything)
}

func (j join) appendShare(dst []Pair, part share) []Pair {
	j.run(part, func(pairs []Pair) bool {
		dst = append(dst, pairs...)
		return true
	})
	return dst
}

// sharesPerWorker evens out workers that start late or meet more pairs.
const sharesPerWorker = 8

// appendInParallel finds the pairs of each share, and then copies them to dst in
// the order of the shares.
func (j join) appendInParallel(dst []Pair, workers int) []Pair {
	team := parallel.Start(workers)
	defer team.Stop()
	size := j.probe.root().Len()
	shares := sharedPairs.Get(size)
	defer sharedPairs.Put(size, shares)
	*shares = reuse.Resize((*shares)[:cap(*shares)], sharesPerWorker*workers)
	found := *shares

	team.Do(len(found), func(i int) { found[i].S = j.appendShare(found[i].S[:0], share{i, len(found)}) })
	total := len(dst)
	for i := range found {
		found[i].at, total = total, total+len(found[i].S)
	}
	all := slices.Grow(dst, total-len(dst))[:total]
	team.Do(len(found), func(i int) {
		found[i].Resize(copy(all[found[i].at:], found[i].S)) // lets go of one that stays too big
	})
	return all
}

// foundPairs is the pairs of one share, and where they go in the result.
type foundPairs struct {
	reuse.Of[Pair]
	at int
}

var sharedPairs reuse.Pool[[]foundPairs]
