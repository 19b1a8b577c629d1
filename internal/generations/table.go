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

// addLive appends the bodies of a part, in order, to a table that has room for them. Each
// loop is bare, so that its cache misses overlap.
func (t *table[K]) addLive(p *Part[K]) {
	const batch = 256
	var live [batch]int32
	g := &p.generation.Value
	for start := 0; start < len(p.Keys); start += batch {
		n := 0
		for i := int32(start); int(i) < min(start+batch, len(p.Keys)); i++ {
			live[n%batch] = i
			if p.Alive(i) {
				n++
			}
		}
		var proxies []kernel.Proxy
		t.proxies, proxies = reuse.Extend(t.proxies, n)
		for k, i := range live[:n] {
			proxies[k] = *g.grid.Proxy(int(i))
		}
		for _, i := range live[:n] {
			t.stamps = append(t.stamps, g.stamps[i])
			t.notes = append(t.notes, note{named: g.notes[i].named})
			t.keys.Add(p.Keys[i], g.keys.Value.HashOf(int(i)))
		}
	}
}

// reserve makes room in t, which is empty, for n bodies.
func (t *table[K]) reserve(n int) {
	t.keys.Dense = true
	t.keys.Reset(n)
	t.keys.Expect(n)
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

// load makes t the table that g was built from, holes and all.
func (t *table[K]) load(g *generation[K]) {
	g.keys.Value.CopyTo(&t.keys)
	t.stamps = append(t.stamps[:0], g.stamps...)
	t.proxies = reuse.Resize(t.proxies[:0], len(t.stamps))
	for i := range t.proxies {
		t.proxies[i] = *g.grid.Proxy(i)
	}
	t.notes = reuse.Resize(t.notes[:0], len(t.stamps))
	clear(t.notes)
}
