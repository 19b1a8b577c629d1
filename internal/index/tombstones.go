package index

import (
	"math/bits"
	"sync/atomic"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/refcount"
)

// Marking a proxy copies its page and the list of pages. At a million proxies, this size
// makes the two cost about the same.
const (
	pageWords   = 256
	pageProxies = 64 * pageWords
)

// Tombstones marks the dead proxies of a grid, by index. Copies share their pages until
// one of them changes. The zero value marks none, and so does a nil pointer.
type Tombstones struct {
	pages []*refcount.Shared[TombstonePage] // nil for a page with no marks
}

// TombstonePage holds a bit for each of pageProxies proxies.
type TombstonePage struct {
	edition uint64 // no other page ever has the same
	words   [pageWords]uint64
}

var (
	pageEditions atomic.Uint64
	blankPage    TombstonePage
)

func (t *Tombstones) page(number int) *TombstonePage {
	if t == nil || number >= len(t.pages) || t.pages[number] == nil {
		return &blankPage
	}
	return &t.pages[number].Value
}

// bit is 1 if the proxy at index is dead, and otherwise 0, so that a filter needs no branch.
func (t *Tombstones) bit(index int32) int {
	i := uint32(index)
	return int(t.page(int(i / pageProxies)).words[i/64%pageWords] >> (i % 64) & 1)
}

// Has reports whether the proxy at index is dead.
func (t *Tombstones) Has(index int32) bool { return t.bit(index) != 0 }

// All yields the index of each dead proxy.
func (t *Tombstones) All(yield func(int32) bool) {
	for number := 0; t != nil && number < len(t.pages); number++ {
		for i, word := range &t.page(number).words {
			for ; word != 0; word &= word - 1 {
				if !yield(int32(number*pageProxies + 64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Add marks the proxy at index. If its page is shared, it first makes a copy from spares.
func (t *Tombstones) Add(index int32, spares *refcount.Pool[TombstonePage]) {
	number := int(index / pageProxies)
	for len(t.pages) <= number {
		t.pages = append(t.pages, nil)
	}
	if old := t.pages[number]; !old.Exclusive() {
		page := spares.Take(8 * pageWords)
		page.Value.words = t.page(number).words
		page.Value.edition = pageEditions.Add(1)
		t.pages[number] = page
		old.Release(nil)
	}
	t.pages[number].Value.words[index/64%pageWords] |= 1 << (index % 64)
}

// Share makes t, which has no marks, a copy of other.
func (t *Tombstones) Share(other *Tombstones) {
	if other != nil {
		for _, page := range other.pages {
			t.pages = append(t.pages, page.Retain())
		}
	}
}

// Reset removes every mark, and releases the pages.
func (t *Tombstones) Reset() {
	for _, page := range t.pages {
		page.Release(nil)
	}
	clear(t.pages)
	t.pages = t.pages[:0]
}

// SeenTombstones remembers some tombstones without holding their pages, so as to tell later
// what has changed. The zero value remembers no marks.
type SeenTombstones struct{ pages []TombstonePage }

// Update remembers t, and appends each index whose mark differs from what it remembered
// before. It reads only the pages that have changed.
func (s *SeenTombstones) Update(changed []int32, t *Tombstones) []int32 {
	for t != nil && len(s.pages) < len(t.pages) {
		s.pages = append(s.pages, blankPage)
	}
	for number := range s.pages {
		seen, page := &s.pages[number], t.page(number)
		if seen.edition == page.edition {
			continue
		}
		for i, word := range &page.words {
			for differ := word ^ seen.words[i]; differ != 0; differ &= differ - 1 {
				changed = append(changed, int32(number*pageProxies+64*i+bits.TrailingZeros64(differ)))
			}
		}
		*seen = *page
	}
	return changed
}

// liveSlots moves the slots of the items that are not dead to the front, and returns them.
func liveSlots(slots []int32, items []kernel.Item, dead *Tombstones) []int32 {
	n := 0
	for _, slot := range slots {
		slots[n] = slot
		n += 1 - dead.bit(items[slot].Index)
	}
	return slots[:n]
}

// livePairs moves the pairs that have no dead end to the front, and returns them.
func livePairs(pairs []Pair, deadA, deadB *Tombstones) []Pair {
	if deadA == nil && deadB == nil {
		return pairs
	}
	n := 0
	for _, p := range pairs {
		pairs[n] = p
		n += 1 - (deadA.bit(p.A) | deadB.bit(p.B))
	}
	return pairs[:n]
}
