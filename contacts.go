package spatial

import (
	"slices"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/buffer"
)

// Contacts reports the pairs that begin and end. An update compares a snapshot
// with what it found last time, and keeps no hold on it.
//
// Events go by key. The contacts of a removed body end. A pair that is found
// both times makes no event, whatever happened to its bodies in between.
//
// The zero Contacts is empty. It is for one goroutine at a time, and must not be
// copied.
type Contacts[K comparable] struct {
	_        noCopy
	touching buffer.Of[Pair[K]]
	places   buffer.Of[hashgrid.Pair] // of touching
	ended    buffer.Of[Pair[K]]
	found    sightings
}

// Update returns the pairs that have begun and ended since the last update. A
// pair ends the same way round as it began. The slices are read-only, and last
// until the next update.
func (c *Contacts[K]) Update(s Snapshot[K]) (began, ended []Pair[K]) {
	moving, parts := s.pairing()
	tmp := borrowScratch(bodyCount(parts))
	words := c.found.words.S[:0]
	for i := range parts {
		tmp.pairs = moving.appendPairs(tmp.pairs[:0], &parts[i])
		for _, p := range tmp.pairs {
			words = append(words, pairWord(p.A, p.B+int32(i*staticPlaces)))
		}
	}
	tmp.giveBack()
	c.found.words.S = words
	c.found.index()

	truncate(&c.ended, 0)
	stayed := 0
	for i, p := range c.touching.S {
		a, b := placeOf(parts, p.A, c.places.S[i].A), placeOf(parts, p.B, c.places.S[i].B)
		if a|b >= 0 && c.found.claim(pairWord(a, b)) {
			c.touching.S[stayed], c.places.S[stayed] = p, hashgrid.Pair{A: a, B: b}
			stayed++
		} else {
			c.ended.S = append(c.ended.S, p)
		}
	}
	truncate(&c.touching, stayed)
	c.places.S = c.places.S[:stayed]
	for _, word := range c.found.words.S {
		if word&claimed == 0 {
			a, b := int32(word>>32), int32(word)
			c.touching.S = append(c.touching.S, Pair[K]{keyAt(parts, a), keyAt(parts, b)})
			c.places.S = append(c.places.S, hashgrid.Pair{A: a, B: b})
		}
	}
	settle(&c.touching)
	settle(&c.places)
	settle(&c.ended)
	return slices.Clip(c.touching.S[stayed:]), slices.Clip(c.ended.S)
}

func pairWord(a, b int32) uint64 { return uint64(min(a, b))<<32 | uint64(max(a, b)) }
