package spatial

import (
	"iter"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/keyed"
	"github.com/spatial/spatial/layers"
)

// AppendOverlapping appends to dst the key of each body that overlaps v and
// shares a layer with mask, once each.
func (s Snapshot[K]) AppendOverlapping(dst []K, v geom.Volume, mask layers.Mask) []K {
	parts := s.parts()
	if keyed.FillsWord[K]() && len(parts) > 0 && parts[0].packed {
		ids := keyed.AsWords(dst)
		for i := range parts {
			ids = parts[i].grid.AppendOverlapping(ids, v, mask)
		}
		return keyed.AsKeys[K](ids)
	}
	tmp := borrowScratch(bodyCount(parts))
	for i := range parts {
		tmp.ids = parts[i].grid.AppendOverlapping(tmp.ids[:0], v, mask)
		var added []K
		dst, added = extend(dst, len(tmp.ids))
		for n, id := range tmp.ids {
			added[n] = parts[i].key(id)
		}
	}
	tmp.giveBack()
	return dst
}

// Overlapping yields what [Snapshot.AppendOverlapping] appends, in the same order.
func (s Snapshot[K]) Overlapping(v geom.Volume, mask layers.Mask) iter.Seq[K] {
	return func(yield func(K) bool) { s.eachOverlapping(v, mask, yield) }
}

func (s Snapshot[K]) eachOverlapping(v geom.Volume, mask layers.Mask, yield func(K) bool) {
	parts := s.parts()
	for i := range parts {
		more, keys, hold := true, parts[i].keys, s.hold
		visit := func(id uint64) bool { more = hold.allows(yield(keys[id])); return more }
		if parts[i].packed {
			visit = func(id uint64) bool { more = hold.allows(yield(keyed.Unpack[K](id))); return more }
		}
		parts[i].grid.Overlapping(v, mask)(visit)
		if !more {
			return
		}
	}
}

// CountOverlapping returns how many keys [Snapshot.AppendOverlapping] would append.
func (s Snapshot[K]) CountOverlapping(v geom.Volume, mask layers.Mask) (n int) {
	parts := s.parts()
	for i := range parts {
		n += parts[i].grid.CountOverlapping(v, mask)
	}
	return n
}
