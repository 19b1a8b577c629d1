package spatial

import (
	"github.com/spatial/spatial/internal/buffer"
)

// An update of a [Trigger] or of [Contacts] compares places, not keys. A place
// is a body's position in one snapshot, counting through its moving bodies and
// on through its scenery. Few bodies change places between ticks, so few keys
// are hashed.

// placeOf returns the place of key, which was last seen at was, or -1.
func placeOf[K comparable](parts []part[K], key K, was int32) int32 {
	if len(parts) == 2 {
		// Scenery is likely to keep its slot, but not its place.
		if slot := int(was) - staticPlaces; uint(slot) < uint(len(parts[1].keys)) && parts[1].keys[slot] == key {
			return was
		}
	}
	for i := range parts {
		if i == 0 && uint(was) < uint(len(parts[0].keys)) && parts[0].keys[was] == key {
			return was
		}
		if slot, ok := parts[i].slot(key); ok {
			return int32(i*staticPlaces + slot)
		}
	}
	return -1
}

const staticPlaces = 1 << 26

func keyAt[K comparable](parts []part[K], place int32) K {
	return parts[place/staticPlaces].keys[place%staticPlaces]
}

// sightings is a set of what an update found, each a place or two in a word.
type sightings struct {
	words buffer.Of[uint64]
	cells buffer.Of[int32]
}

const claimed = 1 << 63

func (s *sightings) index() {
	settle(&s.words)
	cells := s.cells.Resize(4*len(s.words.S) + 1)
	clear(cells)
	for i, word := range s.words.S {
		if at := s.probe(word); cells[at] == 0 {
			cells[at] = int32(i + 1)
		}
	}
}

func (s *sightings) probe(word uint64) int {
	cells := s.cells.S
	at := int((word * 0x9E3779B97F4A7C15 >> 32) * uint64(len(cells)) >> 32)
	for cells[at] != 0 && s.words.S[cells[at]-1]&^claimed != word {
		if at++; at == len(cells) {
			at = 0
		}
	}
	return at
}

func (s *sightings) claim(word uint64) bool {
	tag := s.cells.S[s.probe(word)]
	if tag != 0 {
		s.words.S[tag-1] |= claimed
	}
	return tag != 0
}

// settle applies the policy of b to a slice that was filled by appending.
func settle[T any](b *buffer.Of[T]) {
	old := b.S
	if b.Resize(len(old)); cap(b.S) != cap(old) {
		copy(b.S, old)
	}
}

// truncate shortens b to n, and drops the rest so that its keys can be collected.
func truncate[T any](b *buffer.Of[T], n int) {
	clear(b.S[n:])
	b.S = b.S[:n]
}

// noCopy makes go vet report a copy of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}
