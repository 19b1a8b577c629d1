// Package keyed numbers keys densely, so that what they name can live in flat
// slices. A [Directory] gives out the numbers, called slots, and its [Index]
// finds them. Slots depend on the sequence of calls alone, never on a hash.
package keyed

import (
	"hash/maphash"
	"sync/atomic"
)

var (
	seed     = maphash.MakeSeed()
	editions atomic.Uint64
)

// Index finds the slot of a key in constant time. Unlike a Go map, it is two
// flat slices, so copying one costs about a nanosecond a key. The zero Index is
// empty.
type Index[K comparable] struct {
	keys    []K
	cells   []cell // open addressing: a power of two long, and at most half full
	edition uint64
}

type cell struct {
	hash uint32
	tag  int32 // the slot plus 1, or 0 in an empty cell
}

// Keys returns the key of each slot, as a read-only view.
func (x *Index[K]) Keys() []K { return x.keys }

// Slot returns the slot of key.
func (x *Index[K]) Slot(key K) (slot int, ok bool) {
	if len(x.keys) == 0 {
		return 0, false
	}
	tag := x.cells[x.probe(key)].tag
	return int(tag) - 1, tag != 0
}

// probe returns the position of key's cell, or of an empty one if it has none.
func (x *Index[K]) probe(key K) uint32 {
	hash, mask := uint32(Hash(key)), uint32(len(x.cells)-1)
	for at := hash & mask; ; at = (at + 1) & mask {
		if c := x.cells[at]; c.tag == 0 || c.hash == hash && x.keys[c.tag-1] == key {
			return at
		}
	}
}

// CopyTo makes dst, which is zero or has been reset, a copy of x.
func (x *Index[K]) CopyTo(dst *Index[K]) {
	dst.keys = append(dst.keys[:0], x.keys...)
	dst.cells = append(dst.cells[:0], x.cells...)
	dst.edition = editions.Add(1)
}

// Edition returns a number, never 0, that no other result of [Index.CopyTo] has.
// It lets a reader know that slots are as it last saw them, without holding x.
func (x *Index[K]) Edition() uint64 { return x.edition }

// Reset empties x, and keeps its memory but none of its keys.
func (x *Index[K]) Reset() {
	clear(x.keys)
	x.keys, x.cells = x.keys[:0], x.cells[:0]
}

func (x *Index[K]) add(key K) {
	x.keys = append(x.keys, key)
	if 2*len(x.keys) > len(x.cells) {
		x.rehash()
	}
	x.place(cell{uint32(Hash(key)), int32(len(x.keys))})
}

// rehash moves the cells to the smallest table that suits the keys.
func (x *Index[K]) rehash() {
	size := 4
	for size < 2*len(x.keys) {
		size *= 2
	}
	old := x.cells
	x.cells = make([]cell, size)
	for _, c := range old {
		if c.tag != 0 {
			x.place(c)
		}
	}
}

func (x *Index[K]) place(c cell) {
	mask := uint32(len(x.cells) - 1)
	at := c.hash & mask
	for x.cells[at].tag != 0 {
		at = (at + 1) & mask
	}
	x.cells[at] = c
}

func (x *Index[K]) remove(slot int) {
	gap := x.probe(x.keys[slot])
	x.cells[x.probe(x.keys[len(x.keys)-1])].tag = int32(slot + 1)
	x.keys = SwapRemove(x.keys, slot)

	// Close the gap with each later cell that a probe would have to cross it for.
	mask := uint32(len(x.cells) - 1)
	for at := (gap + 1) & mask; x.cells[at].tag != 0; at = (at + 1) & mask {
		if c := x.cells[at]; (at-c.hash)&mask >= (at-gap)&mask {
			x.cells[gap], gap = c, at
		}
	}
	x.cells[gap] = cell{}
}

// SwapRemove removes s[slot] as [Directory.Remove] removes a key, so that a
// slice indexed by slot stays in step.
func SwapRemove[T any](s []T, slot int) []T {
	last := len(s) - 1
	s[slot] = s[last]
	clear(s[last:])
	return s[:last]
}
