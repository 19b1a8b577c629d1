// Package hashtable holds the library's one hash table with open addressing.
//
// A [Table] numbers its keys 0, 1, 2 and so on in the order that they are added, so
// that what belongs to a key can live in a plain slice. The numbers never depend on a
// hash or on the size of the table, so neither can change a result.
package hashtable

import (
	"math/bits"

	"github.com/spatial/spatial/internal/reuse"
)

const (
	// A collision costs a mispredicted branch, so a table that fits in the second-level
	// cache (cachedPlaces of 4 bytes) keeps sparsePlaces places for each key. A larger
	// one loses more to cache misses, and keeps densePlaces.
	cachedPlaces = 1 << 16
	sparsePlaces = 8
	densePlaces  = 2
)

// Table is a set of fewer than 2^30 numbered keys. The caller supplies the hash of
// each key, all of whose bits must be well mixed. The zero Table is empty.
type Table[K comparable] struct {
	// Dense keeps few places for each key even in a small table, for one that is
	// seldom searched and often copied.
	Dense bool

	keys   []K      // by number
	hashes []uint32 // by number

	// The length of places is a power of two, and they are probed linearly. A free
	// place is 0. In any other, the low bits, as many as index places, hold a number
	// plus 1. The rest are those of the key's hash, so most wrong keys are never read.
	places []uint32
	lease  reuse.Lease
}

// Len returns the number of keys.
func (t *Table[K]) Len() int { return len(t.keys) }

// Keys returns the keys by number, as a read-only view.
func (t *Table[K]) Keys() []K { return t.keys }

// HashOf returns the hash that was given with the key that has a number.
func (t *Table[K]) HashOf(number int) uint32 { return t.hashes[number] }

// Expect sizes the places for so many keys at once, which spares growing them step by step.
func (t *Table[K]) Expect(keys int) {
	if t.leastPlaces(keys) > len(t.places) {
		t.rehash(keys)
	}
}

// Find returns the number of key, or -1 if it is not in t. It writes nothing.
func (t *Table[K]) Find(key K, hash uint32) int32 {
	mask := uint32(len(t.places) - 1)
	for at := hash & mask; uint(at) < uint(len(t.places)) && t.places[at] != 0; at = (at + 1) & mask {
		// If the high bits differ from those of hash, number is out of range.
		if number := t.places[at] ^ hash&^mask - 1; uint(number) < uint(len(t.keys)) && t.keys[number] == key {
			return int32(number)
		}
	}
	return -1
}

// Add adds key, which must not be in t, and returns its number.
func (t *Table[K]) Add(key K, hash uint32) int32 {
	number := len(t.keys)
	t.keys = append(t.keys, key)
	t.hashes = append(t.hashes, hash)
	if t.leastPlaces(len(t.keys)) > len(t.places) {
		t.rehash(len(t.keys))
	} else {
		t.place(number)
	}
	return int32(number)
}

// Remove removes the key that has a number, and gives that number to the last key.
func (t *Table[K]) Remove(number int32) {
	mask := uint32(len(t.places) - 1)
	gap := t.placeOf(number)

	// A probe stops at a free place, so move back each later key whose probe would
	// have to cross the gap.
	for at := (gap + 1) & mask; t.places[at] != 0; at = (at + 1) & mask {
		home := t.hashes[t.places[at]&mask-1]
		if (at-home)&mask >= (at-gap)&mask {
			t.places[gap] = t.places[at]
			gap = at
		}
	}
	t.places[gap] = 0

	last := int32(len(t.keys) - 1)
	if number != last {
		t.places[t.placeOf(last)] -= uint32(last - number)
		t.keys[number], t.hashes[number] = t.keys[last], t.hashes[last]
	}
	clear(t.keys[last:])
	t.keys, t.hashes = t.keys[:last], t.hashes[:last]
}

// Clear empties t, and keeps its memory. Its time follows the keys that t held.
func (t *Table[K]) Clear() {
	held := len(t.keys)
	clear(t.keys)
	t.keys, t.hashes = t.keys[:0], t.hashes[:0]
	t.rehash(held) // the next use is likely to need as many places
}

// Reset is Clear that also reserves memory, so that adding up to room keys allocates
// nothing. Memory that has long been far more than that, or than the keys held, is let go.
func (t *Table[K]) Reset(room int) {
	if t.lease.Expired(4*t.placesFor(max(room, len(t.keys))), reuse.Bytes(t.places)) {
		*t = Table[K]{Dense: t.Dense}
	}
	t.places = reuse.Resize(t.places[:0], t.placesFor(room))
	t.Clear()
	t.keys = reuse.Resize(t.keys, room)[:0]
	t.hashes = reuse.Resize(t.hashes, room)[:0]
}

// Drop empties t without touching its places, and keeps its memory.
func (t *Table[K]) Drop() {
	clear(t.keys)
	t.keys, t.hashes, t.places = t.keys[:0], t.hashes[:0], t.places[:0]
}

// CopyTo makes dst a copy of t, in the memory that dst has.
func (t *Table[K]) CopyTo(dst *Table[K]) {
	clear(dst.keys)
	dst.Dense = t.Dense
	dst.keys = append(dst.keys[:0], t.keys...)
	dst.hashes = append(dst.hashes[:0], t.hashes...)
	dst.places = append(dst.places[:0], t.places...)
}

// Bytes returns the memory that t holds.
func (t *Table[K]) Bytes() int {
	return reuse.Bytes(t.keys) + reuse.Bytes(t.hashes) + reuse.Bytes(t.places)
}

func (t *Table[K]) leastPlaces(keys int) int {
	if t.Dense {
		return densePlaces * keys
	}
	return max(densePlaces*keys, min(keys, cachedPlaces/sparsePlaces)*sparsePlaces)
}

// placesFor rounds leastPlaces up to a power of two.
func (t *Table[K]) placesFor(keys int) int { return 1 << bits.Len(uint(max(t.leastPlaces(keys), 1)-1)) }

// rehash sizes the places for so many keys, and fills them anew.
func (t *Table[K]) rehash(keys int) {
	t.places = reuse.Resize(t.places[:0], t.placesFor(keys))
	clear(t.places)
	for number := range t.hashes {
		t.place(number)
	}
}

// place puts a number in the first free place that its probe reaches.
func (t *Table[K]) place(number int) {
	hash, mask := t.hashes[number], uint32(len(t.places)-1)
	at := hash & mask
	for t.places[at] != 0 {
		at = (at + 1) & mask
	}
	t.places[at] = hash&^mask | uint32(number+1)
}

// placeOf returns the place that holds a number.
func (t *Table[K]) placeOf(number int32) uint32 {
	mask := uint32(len(t.places) - 1)
	at := t.hashes[number] & mask
	for t.places[at]&mask != uint32(number+1) {
		at = (at + 1) & mask
	}
	return at
}
