package contacts

import (
	"math/bits"

	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/radix"
	"github.com/spatial/spatial/internal/reuse"
)

// EachContact passes yield every contact, sorted as events are, until it returns false.
func (t *Tracker[K]) EachContact(yield func(Pair) bool) {
	n := len(t.active) + t.resting.contacts
	list := listings.Get(n)
	defer listings.Put(n, list)
	list.pairs = t.appendContacts(list.pairs[:0])
	ranks := t.ranks()
	t.sort(list.pairs, &ranks, &list.order)
	for _, p := range list.pairs {
		if !yield(p) {
			return
		}
	}
}

type listing struct {
	pairs []Pair
	order order
}

var listings reuse.Pool[listing]

// ranks numbers the places of a version without gaps, which shortens a sort. It holds the rank
// of the first place of each part, and then the number of places.
type ranks [partNumbers + 1]uint32

func (t *Tracker[K]) ranks() (r ranks) {
	for number := range t.seen {
		r[number+1] = r[number] + uint32(len(t.seen[number].bodies))
	}
	return r
}

func (r *ranks) of(p generations.Place) uint64 {
	number, i := p.Split()
	return uint64(r[number] + uint32(i))
}

// order is the scratch of a sort.
type order struct {
	sorter      radix.Sorter
	words, lows []uint64
	pairs       []Pair
}

// sort sorts pairs by the earlier of their two places, and then by the later.
func (t *Tracker[K]) sort(pairs []Pair, r *ranks, o *order) {
	if len(pairs) < 2 {
		return
	}
	// A word is a rank, and below it the position of its pair.
	const rankShift = 32
	o.words, o.lows = reuse.Resize(o.words[:0], len(pairs)), reuse.Resize(o.lows[:0], len(pairs))
	var previous, inversions uint64
	for i, p := range pairs {
		a, b := r.of(t.places[p.A]), r.of(t.places[p.B])
		o.words[i] = max(a, b)<<rankShift | uint64(i)
		o.lows[i] = min(a, b)<<rankShift | uint64(i)
		both := min(a, b)<<rankShift | max(a, b)
		inversions |= both - previous
		previous = both
	}
	if inversions>>63 == 0 {
		return // as when the bodies have kept the order in which they were numbered
	}
	end := rankShift + bits.Len32(r[partNumbers])
	for i, word := range sortWords(&o.sorter, o.words, rankShift, end) {
		o.words[i] = o.lows[uint32(word)]
	}
	o.pairs = append(o.pairs[:0], pairs...)
	for i, word := range sortWords(&o.sorter, o.words, rankShift, end) {
		pairs[i] = o.pairs[uint32(word)]
	}
}

// sortWords is [radix.Sorter.Sort] for words that have no bits from high on.
func sortWords(s *radix.Sorter, words []uint64, low, high int) []uint64 {
	// Up to here, an insertion sort takes less time than clearing the counts for each digit.
	const few = 24
	if len(words) > few {
		return s.Sort(words, low, high)
	}
	for n, word := range words {
		for ; n > 0 && words[n-1]>>low > word>>low; n-- {
			words[n] = words[n-1]
		}
		words[n] = word
	}
	return words
}
