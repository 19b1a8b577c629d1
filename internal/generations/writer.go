package generations

import (
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/keymap"
	"github.com/spatial/spatial/internal/refcount"
)

// Writer is a world with the edits since its last version. It is for one goroutine.
//
// An edit begins with [Writer.Visit], which finds a body and makes it the current one.
type Writer[K comparable] struct {
	halves   [2]half[K] // the moving bodies, and the scenery
	now      Stamp      // of the edits since the last version
	packed   bool
	optimize bool          // the scenery, at the next version
	options  index.Options // of the last call of Publish
	spares   *spares[K]
	keyList  []K // empty memory for WithKeys

	// A program walks its objects the same way at every tick, and checking a guess costs far
	// less than hashing. So each body's note predicts the visit after its own.
	current, guess Place
	rollCall       uint32
}

// The writer gives a half's table the last of its numbers, however many older parts there are.
const tableNumber = MaxParts - 1

// NewWriter returns an empty world.
func NewWriter[K comparable]() *Writer[K] {
	w := &Writer[K]{now: newStamp(), packed: keymap.Packable[K](), spares: new(spares[K])}
	for side := range w.halves {
		w.halves[side].first = side * MaxParts
		w.halves[side].table.keys.Dense = true
	}
	return w
}

func (w *Writer[K]) half(static bool) *half[K] {
	if static {
		return &w.halves[1]
	}
	return &w.halves[0]
}

// split returns the half that a place is in, the number of its part there, and its index.
func (w *Writer[K]) split(p Place) (h *half[K], number int, i int32) {
	number, i = p.Split()
	return &w.halves[uint(number)/MaxParts%2], int(uint(number) % MaxParts), i
}

// Len returns the number of bodies.
func (w *Writer[K]) Len() int { return w.halves[0].live + w.halves[1].live }

// Count returns the number of static bodies, or of moving ones.
func (w *Writer[K]) Count(static bool) int { return w.half(static).live }

// at returns the proxy and the note at a place, if the body of key is there. The place may
// be any number at all.
func (w *Writer[K]) at(p Place, key K) (*kernel.Proxy, *note) {
	h, number, i := w.split(p)
	if number == tableNumber {
		if h.table.has(i, key) {
			return &h.table.proxies[i], &h.table.notes[i]
		}
	} else if number < len(h.older) {
		// The proxy of a hole is zero. Testing that saves reading the stamp.
		if part := &h.older[number]; int(i) < len(part.Keys) && part.Keys[i] == key && !part.Dead().Has(i) {
			if proxy := part.Proxy(i); proxy.Layers.Bits() != 0 {
				return proxy, &part.generation.Value.notes[i]
			}
		}
	}
	return nil, nil
}

// search returns the place of the body of key, by its hash.
func (w *Writer[K]) search(key K) (Place, bool) {
	hash := keymap.Hash(key)
	for side := range w.halves {
		h := &w.halves[side]
		if i := h.table.keys.Find(key, hash); i >= 0 && !h.table.stamps[i].Hole() {
			return PlaceOf(h.first+tableNumber, i), true
		}
		for number := range h.older {
			if i := h.older[number].find(key, hash); i >= 0 {
				return PlaceOf(h.first+number, i), true
			}
		}
	}
	return 0, false
}

// Find returns the read-only proxy of key, or nil, and its place. It writes nothing. If the
// body is at the hint, that saves hashing.
func (w *Writer[K]) Find(key K, hint Place) (*kernel.Proxy, Place) {
	if proxy, _ := w.at(hint, key); proxy != nil {
		return proxy, hint
	}
	place, ok := w.search(key)
	if !ok {
		return nil, 0
	}
	proxy, _ := w.at(place, key)
	return proxy, place
}

// Guess returns the place that the next visit is expected at.
func (w *Writer[K]) Guess() Place { return w.guess }

// Static reports whether p is in the scenery.
func (p Place) Static() bool { return p >= MaxParts*index.MaxProxies }

// Visit returns the read-only proxy of key, and makes that body the current one. If there is
// none, it returns nil.
func (w *Writer[K]) Visit(key K) *kernel.Proxy {
	place := w.guess
	proxy, note := w.at(place, key)
	if proxy == nil {
		var ok bool
		if place, ok = w.search(key); !ok {
			return nil
		}
		proxy, note = w.at(place, key)
		w.learn(place)
	}
	w.current, w.guess = place, place+1+note.skip
	return proxy
}

// learn records that a place was visited after the current one.
func (w *Writer[K]) learn(next Place) {
	if n := w.note(w.current); n != nil && next != w.current {
		n.skip = next - w.current - 1
	}
}

// note returns the note at a place, or nil if there is no such place.
func (w *Writer[K]) note(p Place) *note {
	var notes []note
	h, number, i := w.split(p)
	if number == tableNumber {
		notes = h.table.notes
	} else if number < len(h.older) {
		notes = h.older[number].generation.Value.notes
	}
	if int(i) >= len(notes) {
		return nil
	}
	return &notes[i]
}

// Current returns the place of the current body.
func (w *Writer[K]) Current() Place { return w.current }

// Edit returns the proxy of the current body, for the caller to change all but its ID.
func (w *Writer[K]) Edit() *kernel.Proxy {
	h, number, i := w.split(w.current)
	if number != tableNumber {
		i = w.wake(h, &h.older[number], i)
	}
	h.touch(i, w.now)
	return &h.table.proxies[i]
}

// Move gives the body of key a box, unless it has that one. It reports whether there is a body.
func (w *Writer[K]) Move(key K, bounds *geom.AABB) bool {
	// This is Visit and Edit for the usual case, a body that is awake and was expected.
	h, number, i := w.split(w.guess)
	if t := &h.table; number == tableNumber && t.has(i, key) {
		w.current = w.guess
		w.guess += 1 + t.notes[i].skip
		if p := &t.proxies[i]; p.Bounds != *bounds {
			SetBounds(p, bounds)
			h.touch(i, w.now)
		}
		return true
	}
	old := w.Visit(key)
	if old != nil && old.Bounds != *bounds {
		SetBounds(w.Edit(), bounds)
	}
	return old != nil
}

// SetBounds copies one corner at a time. The box was just stored float by float, and a wider
// load would wait for those stores to finish.
func SetBounds(p *kernel.Proxy, bounds *geom.AABB) {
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
// then fill it in with [Writer.Edit].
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

// AppendKeys appends the key of every body, the moving ones first.
func (w *Writer[K]) AppendKeys(dst []K) []K {
	dst = slices.Grow(dst, w.Len())
	for side := range w.halves {
		w.halves[side].each(func(key K, _ Place, _ *note) { dst = append(dst, key) })
	}
	return dst
}

// BeginRollCall starts a new list of the bodies that have been named.
func (w *Writer[K]) BeginRollCall() { w.rollCall = max(w.rollCall+1, 1) }

// Name adds the current body to the roll call.
func (w *Writer[K]) Name() { w.note(w.current).named = w.rollCall }

// RemoveUnnamed removes each moving body that the roll call has not named.
func (w *Writer[K]) RemoveUnnamed() {
	w.halves[0].each(func(_ K, p Place, n *note) {
		if n.named != w.rollCall {
			w.Remove(p)
		}
	})
}

// Restore drops the edits, and makes the world what it was at v, which is nil if it was empty.
func (w *Writer[K]) Restore(v *Version[K]) {
	if v == nil {
		v = new(Version[K])
	}
	w.now, w.optimize = newStamp(), false
	w.halves[0].restore(v.Parts[:v.Moving])
	w.halves[1].restore(v.Parts[v.Moving:])
}

// Optimize has the next version hold all the scenery in one optimized grid.
func (w *Writer[K]) Optimize() { w.optimize = true }

// Changed reports whether there has been an edit since the last version.
func (w *Writer[K]) Changed() bool { return w.optimize || w.halves[0].stale() || w.halves[1].stale() }

// Publish returns a hold on a version with all the edits, or nil if there are no bodies.
func (w *Writer[K]) Publish(o index.Options) *refcount.Shared[Version[K]] {
	w.options = o
	if w.optimize {
		w.optimize = false
		w.optimizeHalf(w.half(true))
	}
	for side := range w.halves {
		if h := &w.halves[side]; h.stale() {
			w.update(h)
		}
	}
	w.now = newStamp()
	if w.Len() == 0 {
		return nil
	}
	shared := w.spares.versions.Take(smallBytes)
	v := &shared.Value
	v.Parts = w.halves[0].appendParts(v.Parts)
	v.Moving = len(v.Parts)
	v.Parts = w.halves[1].appendParts(v.Parts)
	for i := range v.Parts {
		v.List = append(v.List, v.Parts[i].Searchable())
	}
	v.Len, v.Packed = w.Len(), w.packed
	return shared
}
