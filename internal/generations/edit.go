package generations

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/keymap"
	"github.com/spatial/spatial/layers"
)

// edit records an edit of the current body, and returns where in a table the caller must make it.
func (w *Writer[K]) edit() (*half[K], int32) {
	h, number, i := w.split(w.current)
	if number != tableNumber {
		i = w.wake(h, &h.older[number], i)
	}
	h.touch(i, w.now)
	return h, i
}

// Move gives the body of key a box, unless it has that one. It reports whether there is a body.
func (w *Writer[K]) Move(key K, bounds *geom.AABB) bool {
	// This is Visit and edit for the usual case, a body that is awake and was expected.
	h, number, i := w.split(w.guess)
	if t := &h.table; number == tableNumber && t.has(i, key) {
		w.advance(w.guess, &t.notes[i])
		if p := &t.proxies[i]; p.Bounds != *bounds {
			setBounds(p, bounds)
			h.touch(i, w.now)
		}
		return true
	}
	old := w.Visit(key)
	if old != nil && old.Bounds != *bounds {
		h, i := w.edit()
		setBounds(&h.table.proxies[i], bounds)
	}
	return old != nil
}

// Replace gives the current body a box and layers, unless it has those, and names it in the
// roll call. old is its proxy, or nil if it has just been added.
func (w *Writer[K]) Replace(old *kernel.Proxy, bounds *geom.AABB, on, ignores layers.Mask) {
	if old != nil && old.Bounds == *bounds && old.Layers == on && old.Ignores == ignores {
		w.Name()
		return
	}
	h, i := w.edit()
	p := &h.table.proxies[i]
	setBounds(p, bounds)
	p.Layers, p.Ignores = on, ignores
	h.table.notes[i].named = w.rollCall
}

// looseMargins is how many margins a box may stand out from its body's bounds before Enclose
// replaces it. A body that drifts to one side of its box leaves two on the other, so this is
// reached only by one that has shrunk.
const looseMargins = 4

// Enclose is Move to bounds.Grow(margin), unless the body's box still fits bounds.
func (w *Writer[K]) Enclose(key K, bounds geom.AABB, margin float32) bool {
	var old *kernel.Proxy
	if h, number, i := w.split(w.guess); number == tableNumber && h.table.has(i, key) {
		w.advance(w.guess, &h.table.notes[i])
		old = &h.table.proxies[i]
	} else if old = w.Visit(key); old == nil {
		return false
	}
	box, loose := &old.Bounds, float32(looseMargins*margin)
	if !fits(box.Min.X, box.Max.X, bounds.Min.X, bounds.Max.X, loose) ||
		!fits(box.Min.Y, box.Max.Y, bounds.Min.Y, bounds.Max.Y, loose) ||
		!fits(box.Min.Z, box.Max.Z, bounds.Min.Z, bounds.Max.Z, loose) {
		h, i := w.edit()
		h.table.proxies[i].Bounds = bounds.Grow(margin)
	}
	return true
}

// fits reports whether a box contains bounds on one axis, and stands out by loose at most.
func fits(boxMin, boxMax, boundsMin, boundsMax, loose float32) bool {
	return boxMin <= boundsMin && boundsMax <= boxMax && boundsMin-loose <= boxMin && boxMax <= boundsMax+loose
}

// setBounds copies one corner at a time. The box was just stored float by float, and a wider
// load would wait for those stores to finish.
func setBounds(p *kernel.Proxy, bounds *geom.AABB) {
	p.Bounds.Min, p.Bounds.Max = bounds.Min, bounds.Max
}

// wake moves the current body from an older part to the table, and returns its index there.
func (w *Writer[K]) wake(h *half[K], from *Part[K], i int32) int32 {
	g := &from.generation.Value
	key, hash, proxy, named := from.Keys[i], g.keys.Value.HashOf(int(i)), *from.Proxy(i), g.notes[i].named
	w.bury(from, i)
	return w.insert(h, key, hash, &proxy, named)
}

// Add adds a body for a key that has none, and makes it the current one. The caller must
// then fill it in with [Writer.Replace].
func (w *Writer[K]) Add(key K, static bool) {
	h, hash := w.half(static), keymap.Hash(key)
	h.live++
	previous := w.current
	if hole := h.table.keys.Find(key, hash); hole >= 0 {
		h.holes--
		w.current = PlaceOf(h.first+tableNumber, hole)
		h.table.proxies[hole].ID = w.id(key, hole)
	} else {
		w.insert(h, key, hash, new(kernel.Proxy), 0)
	}
	added := w.current
	w.current = previous
	w.learn(added)
	w.current = added
}

// insert appends a body to the table, as a hole until it is touched. It makes it the current
// one, and returns its index.
func (w *Writer[K]) insert(h *half[K], key K, hash uint32, proxy *kernel.Proxy, named uint32) int32 {
	// Keys that come and go with no tick between must not fill the table with holes.
	if n := h.table.len(); h.holes > n/2+FewBodies || n == index.MaxProxies {
		w.retire(h)
	}
	proxy.ID = w.id(key, int32(h.table.len()))
	i := h.table.add(key, hash, proxy, 1, named)
	h.rekeyed = true
	w.current = PlaceOf(h.first+tableNumber, i)
	h.table.notes[i].skip = w.guess - w.current - 1
	return i
}

// id returns the ID for the proxy of key at an index.
func (w *Writer[K]) id(key K, i int32) uint64 {
	if w.packed {
		return keymap.Pack(key)
	}
	return uint64(i)
}

// bury gives a body of an older part a tombstone.
func (w *Writer[K]) bury(p *Part[K], i int32) {
	if !p.dead.Exclusive() {
		dead := w.spares.tombstones.Take(smallBytes)
		dead.Value.Share(p.Dead())
		p.dead.Release((*index.Tombstones).Reset)
		p.dead = dead
	}
	p.dead.Value.Add(i, &w.spares.pages)
	p.Live--
	p.buried++
}

// Remove removes the body at a place.
func (w *Writer[K]) Remove(p Place) {
	h, number, i := w.split(p)
	h.live--
	h.changed = true
	if number != tableNumber {
		w.bury(&h.older[number], i)
		return
	}
	h.touch(i, w.now)
	h.table.makeHole(i)
	h.holes++
}

// Clear removes every body.
func (w *Writer[K]) Clear() {
	for side := range w.halves {
		h := &w.halves[side]
		changed := h.changed || h.live > 0
		h.clear()
		h.changed = changed
	}
}

// BeginRollCall starts a new list of the bodies that have been named.
func (w *Writer[K]) BeginRollCall() { w.rollCall = max(w.rollCall+1, 1) }

// Name adds the current body to the roll call.
func (w *Writer[K]) Name() { w.note(w.current).named = w.rollCall }

// RemoveUnnamed removes each moving body that the roll call has not named.
func (w *Writer[K]) RemoveUnnamed() {
	h := &w.halves[0]
	for number := range h.older {
		p := &h.older[number]
		for i, n := range p.generation.Value.notes {
			if n.named != w.rollCall && p.Alive(int32(i)) {
				w.Remove(PlaceOf(number, int32(i)))
			}
		}
	}
	for i, n := range h.table.notes {
		if n.named != w.rollCall && !h.table.stamps[i].Hole() {
			w.Remove(PlaceOf(tableNumber, int32(i)))
		}
	}
}
