package index

import (
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// An iterator or a callback takes results until it has enough, and no one knows how many that
// will be. So its search is made in rounds. Each starts afresh, and ranks more results than the
// last did, beyond those that have already been passed on.

const (
	// fewExpected is the first round of a callback. It often passes over one result, such as
	// the one who is asking, and takes the next.
	fewExpected = 2
	// manyExpected is as many as a loop most often wants. A nearest search for so many takes
	// much less time than two searches for fewer, so a loop over neighbors begins with it.
	manyExpected = 8
	// roundGrowth is the size of a round over the number of results before it. All the earlier
	// rounds together then cost less than the last.
	roundGrowth = 3
	// A round that would rank more than one in lastRoundShare of the proxies takes all that are
	// left. With no bound to keep up, each of those costs several times less.
	lastRoundShare = 8
	// prefetchBatch is how many results have their items fetched from memory together. They lie
	// far apart, so fetching each in its turn would take most of the time of a long loop.
	prefetchBatch = 32
)

// inOrder passes each item of l that search offers to visit, once and best first, until visit
// returns false. The first round is for k items. Each round searches within *bound, which
// visit may lower.
func (r *Ranking) inOrder(l List, k int, bound *float32, search func(), visit func(kernel.Ranked) (more bool)) {
	defer r.Release()
	for {
		r.Release()
		r.reset(k, *bound)
		search()
		results := r.Results()
		for i, item := range results {
			if i%prefetchBatch == prefetchBatch-1 {
				l.prefetch(results[i:min(i+prefetchBatch, len(results))])
			}
			if !visit(item) {
				return
			}
		}
		if len(results) < k {
			return
		}
		r.floor = results[k-1].Key + 1
		r.passed += k
		k = r.passed * roundGrowth
		if r.passed >= manyExpected && k > r.among/lastRoundShare {
			k = r.among
		}
	}
}

// prefetch reads the items of some results, so that their cache misses overlap. It returns a
// sum, and is not inlined, so that the compiler keeps the reads.
//
//go:noinline
func (l List) prefetch(results []kernel.Ranked) (sum uint64) {
	for _, r := range results {
		sum += l.item(r).ID
	}
	return sum
}

// FirstNeighbor passes accept the proxies within maxDistance of p, nearest first, and returns
// the first that it takes.
func (l List) FirstNeighbor(p geom.Vec3, maxDistance float32, mask layers.Mask, accept func(Neighbor) bool) (first Neighbor, found bool) {
	l.eachNeighbor(p, fewExpected, &maxDistance, mask, func(n Neighbor) bool {
		if accept(n) {
			first, found = n, true
		}
		return !found
	})
	return first, found
}

// eachNeighbor is EachNeighbor with the size of its first round.
func (l List) eachNeighbor(p geom.Vec3, k int, bound *float32, mask layers.Mask, visit func(Neighbor) bool) {
	r := Ranking{among: l.Len()}
	s := nearestSearch{target: kernel.Target{Point: p, Mask: mask}, ranking: &r}
	search := func() {
		if r.passed > 0 && r.k == r.among {
			r.rankAllNeighbors(l, &s.target)
		} else {
			s.search(l)
		}
	}
	r.inOrder(l, k, bound, search, func(found kernel.Ranked) bool {
		return found.Measure() <= *bound && visit(l.Neighbor(found))
	})
}

// RankAllNeighbors is RankNearest with no limit on k, for a finite p. It measures every
// proxy, which is quicker when a good part of them are within maxDistance.
func (l List) RankAllNeighbors(r *Ranking, p geom.Vec3, maxDistance float32, mask layers.Mask) {
	r.among = l.Len()
	r.reset(r.among, maxDistance)
	r.rankAllNeighbors(l, &kernel.Target{Point: p, Mask: mask})
}

// rankAllNeighbors fills r, which is empty and has room for every proxy, by measuring the
// items in the order that they are stored. That reads each once, where cells repeat some.
func (r *Ranking) rankAllNeighbors(l List, target *kernel.Target) {
	if !(r.bound >= 0) {
		return
	}
	r.spill()
	all, ceiling := slices.Grow(r.many.items, r.among), r.ceiling()
	var slots kernel.Slots
	for i, part := range l {
		base := keyBase(i)
		if ceiling < base {
			break
		}
		least, most := max(r.floor, base)-base, ceiling-base // the kernel's keys lack the base
		for from := 0; from < part.Grid.kept; from += len(slots) {
			batch := slots[:min(len(slots), part.Grid.kept-from)]
			for j := range batch {
				batch[j] = int32(from + j)
			}
			room := all[len(all):cap(all)]
			n := kernel.Best.Measure(room, batch, part.Grid.items, target, least, most)
			all = all[:len(all)+len(part.adopt(room[:n], base))]
		}
	}
	r.many.items = all
}
