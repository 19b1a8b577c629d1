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
	places   buffer.Of[hashgrid.Pair] // of touching, in the last snapshot
	ended    buffer.Of[Pair[K]]
	found    pairSet
}

// Update returns the pairs that have begun and ended since the last update. A
// pair ends the same way round as it began. The slices are read-only, and last
// until the next update.
func (c *Contacts[K]) Update(s Snapshot[K]) (began, ended []Pair[K]) {
	moving, parts := s.pairing()
	found := c.found.pairs.S[:0]
	for i := range parts {
		start := len(found)
		found = moving.appendPairs(found, &parts[i])
		for n := start; parts[i].static && n < len(found); n++ {
			found[n].B += firstStaticPlace
		}
	}
	c.found.pairs.S = found
	c.found.index()

	var movingKeys []K
	if moving != nil {
		movingKeys = moving.keys
	}
	truncate(&c.ended, 0)
	touching, places, stayed := c.touching.S, c.places.S, 0
	for i, p := range touching {
		a, b := places[i].A, places[i].B
		if !holds(movingKeys, a, p.A) {
			a = placeOf(parts, p.A, a)
		}
		if !holds(movingKeys, b, p.B) {
			b = placeOf(parts, p.B, b)
		}
		if c.found.claim(a, b) {
			touching[stayed], places[stayed] = p, hashgrid.Pair{A: a, B: b}
			stayed++
		} else {
			c.ended.S = append(c.ended.S, p)
		}
	}
	truncate(&c.touching, stayed)
	touching, places = touching[:stayed], places[:stayed]
	for _, p := range c.found.pairs.S {
		if !claimed(p) {
			b := parts[p.B/firstStaticPlace].keys[p.B%firstStaticPlace]
			touching, places = append(touching, Pair[K]{movingKeys[p.A], b}), append(places, p)
		}
	}
	c.touching.S, c.places.S = touching, places
	settle(&c.touching)
	settle(&c.places)
	settle(&c.ended)
	return slices.Clip(c.touching.S[stayed:]), slices.Clip(c.ended.S)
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
