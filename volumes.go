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
	defer s.hold.check()
	parts := s.parts()
	if len(parts) == 0 {
		s.CountOverlapping(v, mask) // panics on a nil volume
	}
	if keyed.FillsWord[K]() && len(parts) > 0 && parts[0].packed {
		return keyed.AsKeys[K](s.list().AppendIDs(keyed.AsWords(dst), v, mask))
	}
	tmp := borrowScratch(bodyCount(parts))
	for i := range parts {
		tmp.ids = parts[i].grid.List().AppendIDs(tmp.ids[:0], v, mask)
		var added []K
		dst, added = extend(dst, len(tmp.ids))
		parts[i].keysOf(added, tmp.ids)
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
	if len(parts) == 0 {
		s.CountOverlapping(v, mask) // panics on a nil volume
	}
	for i, more := 0, true; i < len(parts) && more; i++ {
		if !parts[i].packed {
			more = parts[i].eachLookedUp(v, mask, s.hold, yield)
			continue
		}
		parts[i].grid.List().EachID(v, mask, func(id uint64) bool {
			more = s.hold.allows(yield(keyed.Unpack[K](id)))
			return more
		})
	}
}

// eachLookedUp looks keys up a batch at a time, and reports whether yield wants more.
func (p *part[K]) eachLookedUp(v geom.Volume, mask layers.Mask, h hold, yield func(K) bool) bool {
	const batch = 32
	var ids [batch]uint64
	var keys [batch]K
	n, more := 0, true
	flush := func() bool {
		p.keysOf(keys[:], ids[:n])
		for i := 0; i < n && more; i++ {
			more = h.allows(yield(keys[i]))
		}
		n = 0
		return more
	}
	p.grid.List().EachID(v, mask, func(id uint64) bool {
		ids[n] = id
		n++
		return n < batch || flush()
	})
	return more && flush() // a loop that has stopped may have released p
}

// CountOverlapping returns how many keys [Snapshot.AppendOverlapping] would append.
func (s Snapshot[K]) CountOverlapping(v geom.Volume, mask layers.Mask) int {
	defer s.hold.check()
	return s.list().Count(v, mask)
}
