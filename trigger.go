package spatial

import (
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/buffer"
	"github.com/spatial/spatial/layers"
)

// Trigger reports the bodies that enter and leave a volume. An update compares a
// snapshot with what it found last time, and keeps no hold on it.
//
// Events go by key. A removed body leaves. One that is found both times makes no
// event, whatever happened to it in between.
//
// The slices that a Trigger returns are read-only, and last until its next
// update. The zero Trigger is empty. It is for one goroutine at a time, and must
// not be copied.
type Trigger[K comparable] struct {
	_      noCopy
	inside buffer.Of[K]
	places buffer.Of[int32] // of inside
	left   buffer.Of[K]
	found  sightings
}

// Update finds the bodies that overlap v and share a layer with mask, and
// returns the keys that have entered and left since the last update.
func (t *Trigger[K]) Update(s Snapshot[K], v geom.Volume, mask layers.Mask) (entered, left []K) {
	parts := s.parts()
	t.found.words.S = appendPlaces(t.found.words.S[:0], parts, v, mask)
	return t.compare(parts, len(t.found.words.S))
}

// UpdateSticky is [Trigger.Update] with a margin, so that nothing flickers at
// the edge: a body enters when it overlaps enter, and leaves when it overlaps
// neither enter nor stay.
func (t *Trigger[K]) UpdateSticky(s Snapshot[K], enter, stay geom.Volume, mask layers.Mask) (entered, left []K) {
	parts := s.parts()
	entering := appendPlaces(t.found.words.S[:0], parts, enter, mask)
	t.found.words.S = appendPlaces(entering, parts, stay, mask)
	return t.compare(parts, len(entering))
}

// Inside returns the keys that have entered and not left, the earliest first.
func (t *Trigger[K]) Inside() []K { return slices.Clip(t.inside.S) }

func appendPlaces[K comparable](dst []uint64, parts []part[K], v geom.Volume, mask layers.Mask) []uint64 {
	for i := range parts {
		start := len(dst)
		dst = parts[i].grid.AppendOverlapping(dst, v, mask)
		for n := start; n < len(dst); n++ {
			dst[n] += uint64(i * staticPlaces)
		}
	}
	return dst
}

// compare keeps what is inside if it was found at all, and lets in what is new
// among the first mayEnter that were found.
func (t *Trigger[K]) compare(parts []part[K], mayEnter int) (entered, left []K) {
	t.found.index()
	truncate(&t.left, 0)
	stayed := 0
	for i, key := range t.inside.S {
		if place := placeOf(parts, key, t.places.S[i]); place >= 0 && t.found.claim(uint64(place)) {
			t.inside.S[stayed], t.places.S[stayed] = key, place
			stayed++
		} else {
			t.left.S = append(t.left.S, key)
		}
	}
	truncate(&t.inside, stayed)
	t.places.S = t.places.S[:stayed]
	for _, word := range t.found.words.S[:mayEnter] {
		if word&claimed == 0 {
			t.inside.S, t.places.S = append(t.inside.S, keyAt(parts, int32(word))), append(t.places.S, int32(word))
		}
	}
	settle(&t.inside)
	settle(&t.places)
	settle(&t.left)
	return t.Inside()[stayed:], slices.Clip(t.left.S)
}
