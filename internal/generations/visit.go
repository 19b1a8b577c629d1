package generations

import (
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/keymap"
)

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
	if h, number, i := w.split(w.guess); number == tableNumber && h.table.has(i, key) {
		w.advance(w.guess, &h.table.notes[i])
		return &h.table.proxies[i]
	}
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
	w.advance(place, note)
	return proxy
}

// advance makes the body at a place the current one. The branch is predicted, so the next visit
// need not wait for the note to be read.
func (w *Writer[K]) advance(p Place, n *note) {
	w.current, w.guess = p, p+1
	if n.skip != 0 {
		w.guess += n.skip
	}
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
