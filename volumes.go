package spatial

import (
	"iter"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

// AppendOverlapping appends to dst the key of each body that overlaps v and
// shares a layer with mask, once each.
func (s Snapshot[K]) AppendOverlapping(dst []K, v geom.Volume, mask layers.Mask) []K {
	parts := s.parts()
	tmp := borrowScratch(bodyCount(parts))
	for i := range parts {
		tmp.ids = parts[i].grid.AppendOverlapping(tmp.ids[:0], v, mask)
		keys := parts[i].keys
		for _, id := range tmp.ids {
			dst = append(dst, keys[id])
		}
	}
	tmp.giveBack()
	return dst
}

// Overlapping yields what [Snapshot.AppendOverlapping] appends, in the same order.
func (s Snapshot[K]) Overlapping(v geom.Volume, mask layers.Mask) iter.Seq[K] {
	s.hold.check()
	return func(yield func(K) bool) { s.eachOverlapping(v, mask, yield) }
}

func (s Snapshot[K]) eachOverlapping(v geom.Volume, mask layers.Mask, yield func(K) bool) {
	parts := s.parts()
	for i := range parts {
		for id := range parts[i].grid.Overlapping(v, mask) {
			if !yield(parts[i].keys[id]) {
				return
			}
			s.hold.check()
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
