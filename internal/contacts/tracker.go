// Package contacts follows the pairs of a world from one version to another, at a cost that
// follows the bodies that differ between the two. Only a pair with such a body can begin or end.
//
// A contact is either active or resting. The active ones are those that the last update found.
// Their bodies are likely to change again, so they are one sorted list, which the next update
// reads straight through. The resting ones are in a graph, which is touched only when a body
// wakes or falls asleep. An update has three steps.
//
//  1. bodies.go compares the version with what it remembers of the last one, and lists the
//     bodies that have changed. A part of the same generation differs only in its tombstones.
//     In any other, a body with the same key and stamp is unchanged, even if it has been merged
//     into another place. If the versions have nothing in common, every body has changed.
//  2. pairs.go finds the pairs that the changed bodies are in now, and sorts them.
//  3. It makes the resting contacts of those bodies active, and compares the two lists. A pair
//     that is only in the new one has begun. One that is only in the old one has ended, unless
//     neither of its bodies has changed, in which case it comes to rest.
//
// Events are then sorted by the places of their bodies, in order.go. So their order follows
// from the two versions alone, and not from what came before.
package contacts

import (
	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/reuse"
)

// Body is the tracker's number for a key, which lasts while the key is in each version that
// the tracker sees. 0 is no body.
type Body int32

// Pair is two bodies, the way round that their contact began.
type Pair struct{ A, B Body }

// Tracker has the contacts of the last version that it saw. The zero Tracker has none.
type Tracker[K comparable] struct {
	seen [partNumbers]seenPart[K]

	// By Body.
	keys   []K
	places []generations.Place
	free   []Body

	active  []word // sorted
	packing packing
	resting graph
	lease   reuse.Lease

	changes changes[K]
	scratch scratch
}

// partNumbers is how many numbers the parts of a version may have.
const partNumbers = 2 * generations.MaxParts

// Key returns the key of a body that is in a contact, or in an event of the last update.
func (t *Tracker[K]) Key(b Body) K { return t.keys[b] }

// Update returns the pairs that have begun and ended since the last update. They last until
// the next. A nil version is empty.
func (t *Tracker[K]) Update(v *generations.Version[K]) (began, ended []Pair) {
	if v == nil {
		v = new(generations.Version[K])
	}
	t.forgetRemoved()
	t.age()
	s := &t.scratch
	s.restart()
	before := t.ranks()
	t.compare(v)
	if t.changes.any() {
		t.findPairs(v)
		t.wake()
		t.match()
	}
	t.sort(s.ended, &before, &s.order)
	t.move()
	t.orient()
	after := t.ranks()
	t.sort(s.began, &after, &s.order)
	return s.began, s.ended
}

// appendContacts appends every contact, in no useful order.
func (t *Tracker[K]) appendContacts(dst []Pair) []Pair {
	for _, w := range t.active {
		dst = append(dst, t.packing.pair(w))
	}
	return t.resting.appendAll(dst)
}

// age lets go of memory that has long been far too big. The bodies and contacts are scattered
// over it, so it numbers them anew.
func (t *Tracker[K]) age() {
	const bytesPerBody, bytesPerContact = 40, 24 // roughly
	needed := (len(t.keys)-len(t.free))*bytesPerBody + (t.resting.contacts+len(t.active))*bytesPerContact
	held := cap(t.keys)*bytesPerBody + reuse.Bytes(t.resting.ends) + reuse.Bytes(t.active)
	if !t.lease.Expired(needed, held) {
		return
	}
	old := *t
	*t = Tracker[K]{}
	renumbered := make([]Body, len(old.keys))
	for number, part := range old.seen {
		part.keys, part.stamps, part.bodies = reuse.Clone(part.keys), reuse.Clone(part.stamps), reuse.Clone(part.bodies)
		for i, b := range part.bodies {
			if b != 0 {
				renumbered[b] = t.add(old.keys[b], old.places[b])
				part.bodies[i] = renumbered[b]
			}
		}
		t.seen[number] = part
	}
	for _, p := range old.appendContacts(nil) {
		t.resting.link(Pair{renumbered[p.A], renumbered[p.B]})
	}
}
