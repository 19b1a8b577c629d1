package index

import "github.com/spatial/spatial/internal/kernel"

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
	// Each later round asks for roundGrowth times as many results as have been passed on so far.
	// The total then grows fourfold, so the repeated work adds only about a third.
	roundGrowth = 3
	// Once manyExpected results have been passed on, a round that would ask for more than
	// 1/lastRoundShare of the proxies asks for all that are left. That is several times cheaper
	// for each result, because the list is sorted only once, and not each time that it grows.
	lastRoundShare = 8
	// prefetchBatch is how many results have their items fetched from memory together. They lie
	// far apart, so fetching each in its turn would take most of the time of a long loop.
	prefetchBatch = 32
)

// inOrder runs the rounds. It calls search to fill r with items of l, and then calls visit
// with each of them, best first, until visit returns false. No item is visited twice. The first
// round is for k items. Each round searches within *bound, which visit may lower.
func (r *Ranking) inOrder(l List, k int, bound *float32, search func(), visit func(kernel.Ranked) (more bool)) {
	defer r.Release()
	for {
		r.Release()
		r.reset(k, *bound)
		search()
		results := r.Results()
		for i, item := range results {
			// Fetching begins only after one batch has been taken, so a short loop pays nothing.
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
