package spatial

import (
	"slices"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/reuse"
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
	_            noCopy
	touching     reuse.Of[Pair[K]]
	places       reuse.Of[index.Pair] // of touching, in the last snapshot
	began, ended reuse.Of[Pair[K]]
	found        pairSet
	editions     [2]uint64 // of the keys that places refers to
}

// Update returns the pairs that have begun and ended since the last update. A
// pair ends the same way round as it began. The slices are the caller's to sort or
// overwrite, until the next update.
func (c *Contacts[K]) Update(s Snapshot[K]) (began, ended []Pair[K]) {
	moving, parts := s.pairing()
	found := c.find(moving, parts)
	c.relocate(parts)
	stayed := c.dropEnded()

	c.places.S = c.found.appendUnclaimed(c.places.S, found-stayed)
	c.touching.S, began = extend(c.touching.S, found-stayed)
	for i, p := range c.places.S[stayed:] {
		began[i] = Pair[K]{moving.keys[p.A], parts[p.B/firstStaticPlace].keys[p.B%firstStaticPlace]}
	}
	settle(&c.touching)
	settle(&c.places)
	settle(&c.ended)
	clear(c.began.S)
	copy(c.began.Resize(found-stayed), c.touching.S[stayed:])
	return slices.Clip(c.began.S), slices.Clip(c.ended.S)
}

// find fills c.found with the places of every pair, and returns their number.
func (c *Contacts[K]) find(moving *part[K], parts []part[K]) int {
	tmp := borrowScratch(bodyCount(parts))
	defer tmp.giveBack()
	pairs := tmp.pairs[:0]
	for i := range parts {
		start := len(pairs)
		pairs = moving.appendPairs(pairs, &parts[i])
		for n := start; parts[i].static && n < len(pairs); n++ {
			pairs[n].B += firstStaticPlace
		}
	}
	tmp.pairs = pairs
	c.found.fill(pairs)
	return len(pairs)
}

// relocate brings c.places up to date, if any key has changed its slot.
func (c *Contacts[K]) relocate(parts []part[K]) {
	var editions [2]uint64
	var moving []K
	for i := range parts {
		editions[i], moving = parts[i].heldIndex.Value.Edition(), parts[0].keys
	}
	if editions == c.editions {
		return
	}
	c.editions = editions
	for i, p := range c.touching.S {
		place := &c.places.S[i]
		if !holds(moving, place.A, p.A) {
			place.A = placeOf(parts, p.A, place.A)
		}
		if !holds(moving, place.B, p.B) {
			place.B = placeOf(parts, p.B, place.B)
		}
	}
}

// dropEnded claims each pair that is still found, and moves the others to
// c.ended. It returns the number that stayed.
func (c *Contacts[K]) dropEnded() (stayed int) {
	truncate(&c.ended, 0)
	touching, places, ended := c.touching.S, c.places.S, c.ended.S
	var batch probes
	for start := 0; start < len(places); start += pairBatch {
		for i, p := range c.found.prefetch(&batch, places[start:]) {
			if c.found.claim(p) {
				touching[stayed], places[stayed] = touching[start+i], places[start+i]
				stayed++
			} else {
				ended = append(ended, touching[start+i])
			}
		}
	}
	truncate(&c.touching, stayed)
	c.places.S, c.ended.S = places[:stayed], ended
	return stayed
}

// An update compares places, not keys. A moving body's place is its slot, and
// those of scenery begin at firstStaticPlace. Few bodies change places between
// ticks, so few keys are hashed.
const (
	firstStaticPlace = hashgrid.MaxProxies
	noPlace          = 2 * firstStaticPlace
)

func holds[K comparable](keys []K, slot int32, key K) bool {
	return uint(slot) < uint(len(keys)) && keys[slot] == key
}

// placeOf returns the place of key, which was last seen at was.
func placeOf[K comparable](parts []part[K], key K, was int32) int32 {
	if len(parts) == 2 && holds(parts[1].keys, was-firstStaticPlace, key) {
		return was
	}
	for i := range parts {
		if slot, ok := parts[i].slot(key); ok {
			return int32(i*firstStaticPlace + slot)
		}
	}
	return noPlace
}
