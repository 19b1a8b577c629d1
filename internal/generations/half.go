package generations

import "github.com/spatial/spatial/internal/reuse"

// half is the writer's side of a world's moving bodies, or of its scenery.
type half[K comparable] struct {
	first int       // the number of its first part
	live  int       // how many bodies it has
	older []Part[K] // every part but the hot one, oldest first

	// Between ticks, bodies keep their indices in the table and new ones are appended. So an
	// index of the hot part has the same key in the table.
	table  table[K]
	hot    Part[K] // the table as it was last built, or zero
	holes  int     // in the table
	edited []int32 // the indices in the table that have been edited since, in that order
	lease  reuse.Lease

	rekeyed bool // the table has other keys than the hot part
	changed bool // there is something to publish, even if edited is empty
}

// stale reports whether h differs from what was last published.
func (h *half[K]) stale() bool { return h.changed || len(h.edited) > 0 }

// touch records that an index of the table has been edited, and has a body.
func (h *half[K]) touch(i int32, now Stamp) {
	stamp := &h.table.stamps[i]
	if *stamp&^1 != now {
		h.edited = append(h.edited, i)
	}
	*stamp = now
}

// appendKeys appends the key of every body.
func (h *half[K]) appendKeys(dst []K) []K {
	for number := range h.older {
		p := &h.older[number]
		for i, key := range p.Keys {
			if p.Alive(int32(i)) {
				dst = append(dst, key)
			}
		}
	}
	for i, key := range h.table.keys.Keys() {
		if !h.table.stamps[i].Hole() {
			dst = append(dst, key)
		}
	}
	return dst
}

// clear leaves h as if it were new, but for its memory.
func (h *half[K]) clear() {
	h.hot.release()
	h.table.empty()
	*h = half[K]{first: h.first, older: releaseFrom(h.older, 0), table: h.table, edited: h.edited[:0], lease: h.lease}
}

// appendParts appends the parts of h, with new holds.
func (h *half[K]) appendParts(dst []Part[K]) []Part[K] {
	for number := range h.older {
		h.older[number].Number = h.first + number
		dst = append(dst, h.older[number].retain())
	}
	if h.hot.hot {
		h.hot.Number = h.first + len(h.older)
		dst = append(dst, h.hot.retain())
	}
	return dst
}

// restore is the inverse of appendParts.
func (h *half[K]) restore(parts []Part[K]) {
	h.clear()
	for i := range parts {
		p := parts[i].retain()
		h.live += p.Live
		if !p.hot {
			h.older = append(h.older, p)
			continue
		}
		h.hot, h.holes = p, len(p.Keys)-p.Live
		h.table.load(&p)
	}
}
