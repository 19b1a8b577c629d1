package generations

import (
	"github.com/spatial/spatial/internal/hashtable"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// table is bodies by index, as a generation is built from them.
type table[K comparable] struct {
	keys    hashtable.Table[K]
	proxies []kernel.Proxy
	stamps  []Stamp
	notes   []note
}

// note is what the writer remembers of the calls that named a body.
type note struct {
	// skip predicts the next visit: its place is that of this body, plus 1, plus skip. So the
	// zero note predicts the next index. A wrong prediction only costs time.
	skip  Place
	named uint32 // the number of the last roll call that named it
}

func (t *table[K]) len() int { return len(t.proxies) }

// has reports whether the body of key is at an index, which may be out of range.
func (t *table[K]) has(i int32, key K) bool {
	keys := t.keys.Keys()
	return uint(i) < uint(len(keys)) && keys[i] == key && !t.stamps[i].Hole()
}

// add appends a body, whose key t must not have, and returns its index.
func (t *table[K]) add(key K, hash uint32, p *kernel.Proxy, stamp Stamp, named uint32) int32 {
	t.proxies = append(t.proxies, *p)
	t.stamps = append(t.stamps, stamp)
	t.notes = append(t.notes, note{named: named})
	return t.keys.Add(key, hash)
}

// addFrom appends the body at an index of other.
func (t *table[K]) addFrom(other *table[K], i int32) {
	t.add(other.keys.Keys()[i], other.keys.HashOf(int(i)), &other.proxies[i], other.stamps[i], other.notes[i].named)
}

// addLive adds the bodies of a part, in order. One whose key has a hole fills that.
func (t *table[K]) addLive(p *Part[K]) {
	g := &p.generation.Value
	for i, key := range p.Keys {
		if !p.Alive(int32(i)) {
			continue
		}
		hash, proxy, named := g.keys.Value.HashOf(i), g.grid.Proxy(i), g.notes[i].named
		if hole := t.keys.Find(key, hash); hole >= 0 {
			t.proxies[hole], t.stamps[hole], t.notes[hole].named = *proxy, g.stamps[i], named
		} else {
			t.add(key, hash, proxy, g.stamps[i], named)
		}
	}
}

// makeHole removes the body at an index, but not its key.
func (t *table[K]) makeHole(i int32) {
	t.proxies[i] = kernel.Proxy{}
	t.stamps[i] |= 1
}

// reserve makes room in t, which is empty, for n bodies.
func (t *table[K]) reserve(n int) {
	t.keys.Dense = true
	t.keys.Reset(n)
	t.proxies = reuse.Resize(t.proxies, n)[:0]
	t.stamps = reuse.Resize(t.stamps, n)[:0]
	t.notes = reuse.Resize(t.notes, n)[:0]
}

// empty removes every body, and keeps the memory.
func (t *table[K]) empty() {
	t.keys.Drop()
	t.proxies, t.stamps, t.notes = t.proxies[:0], t.stamps[:0], t.notes[:0]
}

// copyFrom makes t a copy of other.
func (t *table[K]) copyFrom(other *table[K]) {
	other.keys.CopyTo(&t.keys)
	t.proxies = append(t.proxies[:0], other.proxies...)
	t.stamps = append(t.stamps[:0], other.stamps...)
	t.notes = append(t.notes[:0], other.notes...)
}

// keepNotes gives g the notes of the table that it was built from.
func (g *generation[K]) keepNotes(t *table[K]) {
	g.notes = reuse.Resize(g.notes[:0], len(g.stamps))
	copy(g.notes, t.notes)
}

// load makes t the table that the generation of p was built from, with a hole for each of its
// tombstones too.
func (t *table[K]) load(p *Part[K]) {
	g := &p.generation.Value
	g.keys.Value.CopyTo(&t.keys)
	t.stamps = append(t.stamps[:0], g.stamps...)
	t.notes = reuse.Resize(t.notes[:0], len(t.stamps))
	clear(t.notes)
	if !p.hot {
		copy(t.notes, g.notes)
	}
	t.proxies = reuse.Resize(t.proxies[:0], len(t.stamps))
	proxies := t.proxies
	for i := range proxies {
		proxies[i] = *g.grid.Proxy(i)
	}
	for i := range p.Dead().All {
		t.makeHole(i)
	}
}
