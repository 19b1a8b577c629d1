package spatial

import (
	"cmp"
	"iter"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/contacts"
	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/keymap"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

// Contacts reports the pairs that begin and end. An update compares a snapshot
// with what it found last time, and keeps no hold on it. It costs what differs between
// the two, so the contacts of sleeping bodies stay without being found again. The
// snapshots may come in any order, and from any world.
//
// Events go by key. The contacts of a removed body end. A pair that is found
// both times makes no event, whatever happened to its bodies in between.
//
// The zero Contacts is empty. It is for one goroutine at a time, and must not be
// copied.
type Contacts[K comparable] struct {
	_       reuse.NoCopy
	tracker contacts.Tracker[K]
	events  reuse.Of[Pair[K]]
	updates uint64
}

// Update returns the pairs that have begun and ended since the last update. In one that
// begins with scenery, A is the moving body, and a pair ends the same way round as it began.
// The order of each list follows from the two snapshots alone. The slices are the caller's
// to sort or overwrite, until the next update.
func (c *Contacts[K]) Update(s Snapshot[K]) (began, ended []Pair[K]) {
	version := s.retainVersion()
	defer generations.Release(version)
	c.updates++
	begun, over := c.tracker.Update(contents(version))
	clear(c.events.S)
	events := c.events.Resize(len(begun) + len(over))
	began, ended = events[:len(begun):len(begun)], slices.Clip(events[len(begun):])
	for i, p := range begun {
		began[i] = c.keys(p)
	}
	for i, p := range over {
		ended[i] = c.keys(p)
	}
	return began, ended
}

func (c *Contacts[K]) keys(p contacts.Pair) Pair[K] {
	return Pair[K]{c.tracker.Key(p.A), c.tracker.Key(p.B)}
}

// Touching yields the pairs that have begun and not ended, each the way round that it began.
// Their order follows from the last snapshot alone. It panics if the loop calls Update.
func (c *Contacts[K]) Touching() iter.Seq[Pair[K]] {
	return func(yield func(Pair[K]) bool) {
		updates := c.updates
		c.tracker.EachContact(func(p contacts.Pair) bool {
			more := yield(c.keys(p))
			if more && c.updates != updates {
				panic("spatial: Update was called from inside a loop over Touching; collect the pairs first")
			}
			return more
		})
	}
}

// Trigger reports the bodies that enter and leave a volume. An update compares a
// snapshot with what it found last time, and keeps no hold on it.
//
// Events go by key. A removed body leaves. One that is found both times makes no
// event, whatever happened to it in between.
//
// The slices that a Trigger returns are the caller's to sort or overwrite, until its next
// update. The zero Trigger is empty. It is for one goroutine at a time, and must
// not be copied.
type Trigger[K comparable] struct {
	_      reuse.NoCopy
	inside keymap.Map[K, sighting]

	found, left, view reuse.Of[K]
	leaving           reuse.Of[rankedKey[K]]
}

// sighting says where an update found a key that is inside.
type sighting struct {
	rank  int  // among those keys, in the order of the search
	fresh bool // the update is still in progress
}

type rankedKey[K comparable] struct {
	key  K
	rank int
}

// Update finds the bodies that overlap v and share a layer with mask, and returns the keys
// that have entered and left since the last update. Those that entered are in the order of this
// search, and those that left in the order of the last.
func (t *Trigger[K]) Update(s Snapshot[K], v geom.Volume, mask layers.Mask) (entered, left []K) {
	t.found.Empty()
	t.found.S = s.AppendOverlapping(t.found.S, v, mask)
	return t.compare(len(t.found.S))
}

// UpdateSticky is [Trigger.Update] with a margin, so that nothing flickers at
// the edge: a body enters when it overlaps enter, and leaves when it overlaps
// neither enter nor stay.
func (t *Trigger[K]) UpdateSticky(s Snapshot[K], enter, stay geom.Volume, mask layers.Mask) (entered, left []K) {
	t.found.Empty()
	entering := s.AppendOverlapping(t.found.S, enter, mask)
	t.found.S = s.AppendOverlapping(entering, stay, mask)
	return t.compare(len(entering))
}

// UpdateKeys is [Trigger.Update] for any list of keys, so that events can follow exact shapes
// or a line of sight. A key may repeat. It panics, and changes nothing, on one that holds a NaN.
func (t *Trigger[K]) UpdateKeys(keys []K) (entered, left []K) {
	for _, key := range keys {
		if !findable(key) {
			panic(keyError(key, ErrInvalidKey))
		}
	}
	// keys may be a slice that t returned, so it is copied before anything is cleared.
	old := t.found.S
	copy(t.found.Resize(len(keys)), keys)
	clear(old[min(len(keys), len(old)):])
	return t.compare(len(keys))
}

// Inside returns the keys that have entered and not left, in the order of the last search.
func (t *Trigger[K]) Inside() []K {
	keys, sightings := t.inside.Keys(), t.inside.Values()
	for i := 0; i < len(keys) && len(t.view.S) > 0; i++ {
		if t.view.S[sightings[i].rank] != keys[i] {
			t.view.S = nil // the caller has changed it, and may still be using it
		}
	}
	view := t.view.Resize(len(keys))
	for i, key := range keys {
		view[sightings[i].rank] = key
	}
	return slices.Clip(view)
}

// compare keeps what is inside if it was found at all, and lets in what is new
// among the first mayEnter that were found.
func (t *Trigger[K]) compare(mayEnter int) (entered, left []K) {
	entered = t.found.S[:0]
	rank := 0
	for i, key := range t.found.S {
		switch seen := t.inside.Visit(key); {
		case seen != nil && !seen.fresh:
			*seen = sighting{rank, true}
			rank++
		case seen == nil && i < mayEnter:
			t.inside.Add(key, sighting{rank, true})
			entered = append(entered, key)
			rank++
		}
	}

	t.leaving.Empty()
	leaving := t.leaving.S
	for number := t.inside.Len() - 1; number >= 0; number-- {
		if seen := &t.inside.Values()[number]; seen.fresh {
			seen.fresh = false
		} else {
			leaving = append(leaving, rankedKey[K]{t.inside.Keys()[number], seen.rank})
			t.inside.RemoveAt(number)
		}
	}
	t.leaving.S = leaving
	slices.SortFunc(leaving, func(a, b rankedKey[K]) int { return cmp.Compare(a.rank, b.rank) })
	t.left.Empty()
	for _, l := range leaving {
		t.left.S = append(t.left.S, l.key)
	}
	t.view.Empty()
	t.inside.Age()
	return slices.Clip(entered), slices.Clip(t.left.S)
}
