package spatial

import (
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/keyed"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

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
	_                 noCopy
	inside            keyed.Map[K, bool] // whether the update in progress has found it
	found, left, view reuse.Of[K]
}

// Update finds the bodies that overlap v and share a layer with mask, and
// returns the keys that have entered and left since the last update.
func (t *Trigger[K]) Update(s Snapshot[K], v geom.Volume, mask layers.Mask) (entered, left []K) {
	truncate(&t.found, 0)
	t.found.S = s.AppendOverlapping(t.found.S, v, mask)
	return t.compare(len(t.found.S))
}

// UpdateSticky is [Trigger.Update] with a margin, so that nothing flickers at
// the edge: a body enters when it overlaps enter, and leaves when it overlaps
// neither enter nor stay.
func (t *Trigger[K]) UpdateSticky(s Snapshot[K], enter, stay geom.Volume, mask layers.Mask) (entered, left []K) {
	truncate(&t.found, 0)
	entering := s.AppendOverlapping(t.found.S, enter, mask)
	t.found.S = s.AppendOverlapping(entering, stay, mask)
	return t.compare(len(entering))
}

// Inside returns the keys that have entered and not left.
func (t *Trigger[K]) Inside() []K {
	if len(t.view.S) > 0 && !slices.Equal(t.view.S, t.inside.Keys()) {
		t.view.S = nil // the caller has changed it, and may still be using it
	}
	copy(t.view.Resize(t.inside.Len()), t.inside.Keys())
	return slices.Clip(t.view.S)
}

// compare keeps what is inside if it was found at all, and lets in what is new
// among the first mayEnter that were found.
func (t *Trigger[K]) compare(mayEnter int) (entered, left []K) {
	settle(&t.found)
	truncate(&t.view, 0)
	entered = t.found.S[:0]
	for i, key := range t.found.S {
		if found := t.inside.Visit(key); found != nil {
			*found = true
		} else if i < mayEnter {
			entered = append(entered, key)
		}
	}
	truncate(&t.left, 0)
	for slot := t.inside.Len() - 1; slot >= 0; slot-- {
		if found := &t.inside.Values()[slot]; *found {
			*found = false
		} else {
			t.left.S = append(t.left.S, t.inside.Keys()[slot])
			t.inside.RemoveAt(slot)
		}
	}
	settle(&t.left)
	for _, key := range entered {
		t.inside.Add(key, false)
	}
	t.inside.Age()
	return slices.Clip(entered), slices.Clip(t.left.S)
}
