// Package contacts follows the pairs of a world from one version to another, at a cost that
// follows the bodies that differ between the two. Only a pair with such a body can begin or end.
//
// An update has three steps.
//
//  1. bodies.go compares the version with what it remembers of the last one, and lists the
//     bodies that have changed. A part of the same generation differs only in its tombstones.
//     In any other, a body with the same key and stamp is unchanged, even if it has been merged
//     into another place. If the versions have nothing in common, every body has changed.
//  2. pairs.go finds the pairs that the changed bodies are in now.
//  3. It then looks up each contact that they had. One that was not found has ended, and a pair
//     that no contact claims has begun.
//
// Events are sorted by the places of their bodies, so their order follows from the two versions
// alone, and not from what came before.
package contacts

import (
	"math/bits"

	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/radix"
	"github.com/spatial/spatial/internal/reuse"
)

// Body is the tracker's number for a key, which lasts while the key is in each version that
// the tracker sees. 0 is no body.
type Body int32

// Pair is two bodies, the way round that their contact began.
type Pair struct{ A, B Body }

// Tracker has the contacts of the last version that it saw. The zero Tracker has none.
type Tracker[K comparable] struct {
	seen   [partNumbers]seenPart
	bodies []body[K] // by Body
	free   []Body
	graph  graph
	lease  reuse.Lease

	changes changes
	matcher matcher
}

// partNumbers is how many numbers the parts of a version may have.
const partNumbers = 2 * generations.MaxParts

// Key returns the key of a body that is in a contact, or in an event of the last update.
func (t *Tracker[K]) Key(b Body) K { return t.bodies[b].key }

// Update returns the pairs that have begun and ended since the last update. They last until
// the next. A nil version is empty.
func (t *Tracker[K]) Update(v *generations.Version[K]) (began, ended []Pair) {
	if v == nil {
		v = new(generations.Version[K])
	}
	t.forgetRemoved()
	t.age()
	before := t.ranks()
	t.compare(v)
	t.findPairs(v)

	m := &t.matcher
	m.match(&t.graph, t.changes.everything, t.changedBodies)
	ended = t.sort(m.ended, &before, &m.order)
	for _, move := range t.changes.moved {
		t.bodies[move.body].place = move.to
	}
	after := t.ranks()
	for i, p := range m.began {
		if t.bodies[p.A].place > t.bodies[p.B].place {
			m.began[i] = Pair{p.B, p.A} // so A moves, since scenery has the later places
		}
	}
	began = t.sort(m.began, &after, &m.order)
	for _, p := range began {
		t.graph.link(p)
	}
	return began, ended
}

// EachContact passes yield every contact, sorted as events are, until it returns false.
func (t *Tracker[K]) EachContact(yield func(Pair) bool) {
	n := t.graph.contacts
	scratch := listings.Get(n)
	defer listings.Put(n, scratch)
	scratch.pairs = t.graph.appendAll(scratch.pairs[:0])
	ranks := t.ranks()
	for _, p := range t.sort(scratch.pairs, &ranks, &scratch.order) {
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

// sort sorts pairs in place, by the earlier of their two places and then by the later.
func (t *Tracker[K]) sort(pairs []Pair, r *ranks, o *order) []Pair {
	if len(pairs) < 2 {
		return pairs
	}
	// A word is a rank, and below it the position of its pair.
	const rankShift = 32
	end := rankShift + bits.Len32(r[partNumbers])
	o.words, o.lows = reuse.Resize(o.words[:0], len(pairs)), reuse.Resize(o.lows[:0], len(pairs))
	for i, p := range pairs {
		a, b := r.of(t.bodies[p.A].place), r.of(t.bodies[p.B].place)
		o.words[i] = max(a, b)<<rankShift | uint64(i)
		o.lows[i] = min(a, b)<<rankShift | uint64(i)
	}
	for i, word := range o.sorter.Sort(o.words, rankShift, end) {
		o.words[i] = o.lows[uint32(word)]
	}
	o.pairs = append(o.pairs[:0], pairs...)
	for i, word := range o.sorter.Sort(o.words, rankShift, end) {
		pairs[i] = o.pairs[uint32(word)]
	}
	return pairs
}

// age lets go of memory that has long been far too big. The bodies and contacts are scattered
// over it, so it numbers them anew.
func (t *Tracker[K]) age() {
	const bytesEach = 32 // roughly, for a body or a contact
	needed, held := len(t.bodies)-len(t.free)+t.graph.contacts, cap(t.bodies)+cap(t.graph.ends)/2
	if !t.lease.Expired(needed*bytesEach, held*bytesEach) {
		return
	}
	old := *t
	*t = Tracker[K]{}
	renumbered := make([]Body, len(old.bodies))
	for number, part := range old.seen {
		part.bodies = reuse.Clone(part.bodies)
		for i, b := range part.bodies {
			if b != 0 {
				renumbered[b] = t.add(old.bodies[b])
				part.bodies[i] = renumbered[b]
			}
		}
		t.seen[number] = part
	}
	for _, p := range old.graph.appendAll(nil) {
		t.graph.link(Pair{renumbered[p.A], renumbered[p.B]})
	}
}
