package index

import (
	"math/bits"
	"slices"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/reuse"
)

// Pair holds the index of a proxy in each of two grids, or of two proxies in one.
type Pair = kernel.Pair

// AppendPairs appends each pair within p once, with A < B. It uses the grid's workers.
func (p Part) AppendPairs(dst []Pair) []Pair { return p.AppendSiftedPairs(dst, nil) }

// AppendSiftedPairs is AppendPairs that appends what sift makes of each batch, unless sift
// is nil. Several workers may call sift at once, and it may overwrite its batch.
func (p Part) AppendSiftedPairs(dst []Pair, sift func([]Pair) []Pair) []Pair {
	if g := p.Grid; g.scanned() && sift == nil {
		first := len(dst)
		dst = appendEveryPair(dst, g.items[:g.kept])
		return dst[:first+len(livePairs(dst[first:], p.Dead, p.Dead))]
	}
	for j := range p.joins {
		j.sift = sift
		dst = j.appendPairs(dst, p.Grid.options.Workers)
	}
	return dst
}

// appendEveryPair appends the pairs of at most fewProxies items, which are in order of index, in less
// time than a join takes to start. They come in the order that joinList gives them.
func appendEveryPair(dst []Pair, items []kernel.Item) []Pair {
	var sets [fewProxies]uint64
	kernel.Best.Overlaps(&sets, items)
	for i, later := range sets[:len(items)] {
		for p := &items[i]; later != 0; later &= later - 1 {
			if q := &items[bits.TrailingZeros64(later)]; masksOf(&p.Proxy).pairWith(masksOf(&q.Proxy)) {
				dst = append(dst, Pair{A: p.Index, B: q.Index})
			}
		}
	}
	return dst
}

// AppendPairsWith appends the pairs that have A in p and B in other.
func (p Part) AppendPairsWith(dst []Pair, other Part) []Pair {
	p.joinsWith(other, func(j join) bool {
		dst = j.appendPairs(dst, p.Grid.options.Workers)
		return true
	})
	return dst
}

// EachPairBatch passes emit what AppendPairs appends, a batch at a time, until emit
// returns false. A batch lasts until emit returns.
func (p Part) EachPairBatch(emit func([]Pair) bool) {
	p.joins(func(j join) bool { return j.run(everything, emit) })
}

// EachPairBatchWith is EachPairBatch for AppendPairsWith.
func (p Part) EachPairBatchWith(other Part, emit func([]Pair) bool) {
	p.joinsWith(other, func(j join) bool { return j.run(everything, emit) })
}

// joins yields the join of each level with itself and with each later one.
func (p Part) joins(yield func(join) bool) {
	levels := p.Grid.levels
	for i := range levels {
		first := side{p, &levels[i]}
		if first.mayPairWith(first) && !yield(join{probe: first, target: first, self: true, lowFirst: true}) {
			return
		}
		for k := i + 1; k < len(levels); k++ {
			j, ok := crossJoin(first, side{p, &levels[k]})
			j.lowFirst = true
			if ok && !yield(j) {
				return
			}
		}
	}
}

// joinsWith yields the join of each level of p with each level of other.
func (p Part) joinsWith(other Part, yield func(join) bool) {
	for i := range p.Grid.levels {
		for k := range other.Grid.levels {
			if j, ok := crossJoin(side{p, &p.Grid.levels[i]}, side{other, &other.Grid.levels[k]}); ok && !yield(j) {
				return
			}
		}
	}
}

func (j join) appendPairs(dst []Pair, workers int) []Pair {
	if workers = workersFor(j.probe.root().Len(), workers); workers > 1 {
		return j.appendInParallel(dst, workers)
	}
	return j.appendShare(dst, everything)
}

func (j join) appendShare(dst []Pair, part share) []Pair {
	j.run(part, func(pairs []Pair) bool {
		if j.sift != nil {
			pairs = j.sift(pairs)
		}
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
