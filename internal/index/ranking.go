package index

import (
	"math"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// fewRanked is the most results that are kept in order as they come, on the stack.
const fewRanked = 16

// Ranking keeps the k best items that a cast or a nearest search offers it: those
// with the least measure, and the lower position on a tie. An item may be offered
// more than once, and is kept once. Call Release when done with the results.
type Ranking struct {
	among  int // how many proxies are searched, which picks the pool that lends a long list
	k      int
	bound  float32 // no larger measure can be kept, so a search stops there
	floor  uint64  // smaller keys were the results of an earlier round
	passed int     // how many such results there were

	// The items are in few until they outgrow it, and then in many. The first count of them are
	// sorted and distinct. Only many has others after those, in the order that they were offered.
	count int
	few   [fewRanked]kernel.Ranked
	many  *rankedList
}

var rankedLists reuse.Pool[rankedList]

// reset empties r, to keep k > 0 items.
func (r *Ranking) reset(k int, bound float32) { r.k, r.bound, r.count = k, bound, 0 }

// Release gives back the memory of a long list of results.
func (r *Ranking) Release() {
	if r.many != nil {
		rankedLists.Put(r.among, r.many)
		r.many = nil
	}
}

// offer considers an item whose measure was within the bound when it was measured.
func (r *Ranking) offer(item kernel.Ranked) {
	switch {
	case item.Key < r.floor:
		return
	case r.many != nil:
		r.offerToMany(item)
		return
	}
	at := r.count
	for at > 0 && r.few[at-1].Key > item.Key {
		at--
	}
	if at == r.k || at > 0 && r.few[at-1].Key == item.Key {
		return
	}
	if r.count == fewRanked && r.k > fewRanked {
		r.spill()
		r.offerToMany(item)
		return
	}
	r.count = min(r.count+1, r.k)
	for i := r.count - 1; i > at; i-- {
		r.few[i] = r.few[i-1]
	}
	r.few[at] = item
	if r.count == r.k {
		r.bound = r.few[r.k-1].Measure()
	}
}

// ceiling returns the largest key that could be kept. The bound is not negative.
func (r *Ranking) ceiling() uint64 {
	if r.count == r.k {
		if r.many != nil {
			return r.many.items[r.k-1].Key
		}
		return r.few[r.k-1].Key
	}
	return kernel.Rank(r.bound, math.MaxInt32, 0).Key &^ (1 << 63) // the bound may be -0
}

// offerAll is offer for a batch of items whose keys are from the floor to the ceiling. Unless
// they are very few, it takes them all at once. It overwrites them, and needs capacity for
// fewRanked more. Call tighten after the last batch of a series.
func (r *Ranking) offerAll(items []kernel.Ranked) {
	switch {
	case r.many != nil:
		r.many.items = append(r.many.items, items...)
	case len(items) < kernel.MinOrder || r.k == 1:
		for _, item := range items {
			r.offer(item)
		}
	case min(r.count+len(items), r.k) > fewRanked:
		r.spill()
		r.many.items = append(r.many.items, items...)
	default:
		items = append(items, r.few[:r.count]...)
		r.count = copy(r.few[:], items[:min(kernel.Best.Order(items), r.k)])
		if r.count == r.k {
			r.bound = r.few[r.k-1].Measure()
		}
	}
}

// spill moves the items from few to many.
func (r *Ranking) spill() {
	r.many = rankedLists.Get(r.among)
	r.many.items = append(r.many.items[:0], r.few[:r.count]...)
}

// offerToMany sorts the list when it first has k items, and again each time that it has doubled.
// So on average an offer costs little.
func (r *Ranking) offerToMany(item kernel.Ranked) {
	r.many.items = append(r.many.items, item)
	if len(r.many.items) >= max(2*r.count, r.k) {
		r.trim()
	}
}

// tighten sorts the list, which lowers the bound, if it has at least k items and has grown by a
// quarter since it was last sorted.
func (r *Ranking) tighten() {
	if r.many != nil && len(r.many.items) >= max(r.count+r.count/4, r.k) {
		r.trim()
	}
}

// trim sorts the long list, and keeps its k best.
func (r *Ranking) trim() {
	list := r.many.items
	if len(list) == r.count {
		return
	}
	list = list[:r.many.order(list, r.k)]
	if len(list) >= r.k {
		list = list[:r.k]
		r.bound = list[r.k-1].Measure()
	}
	r.many.items, r.count = list, len(list)
}

// Results returns the kept items, best first.
func (r *Ranking) Results() []kernel.Ranked {
	if r.many == nil {
		return r.few[:r.count]
	}
	r.trim()
	return r.many.items
}
