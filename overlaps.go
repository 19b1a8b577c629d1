package spatial

import (
	"iter"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/keymap"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

// scratch takes the answers of a grid or a tier map on their way to becoming keys.
type scratch struct {
	ids     []uint64
	indices []int32
	pairs   []index.Pair
	hits    []index.Hit
}

// scratches lends scratch by the number of bodies, or of rays.
var scratches reuse.Pool[scratch]

// packed reports whether the ID of a proxy is its key. An empty snapshot has no IDs to look up.
func (s Snapshot[K]) packed() bool { return s.version == nil || s.version.Value.Packed }

// AppendOverlapping appends to dst the key of each body that overlaps v and
// shares a layer with mask, once each. It panics if v is nil or a nil pointer.
func (s Snapshot[K]) AppendOverlapping(dst []K, v geom.Volume, mask layers.Mask) []K {
	defer s.hold.check()
	list := s.list()
	if s.packed() && keymap.FillsWord[K]() {
		return keymap.AsKeys[K](list.AppendIDs(keymap.AsWords(dst), v, mask))
	}
	size := list.Len()
	tmp := scratches.Get(size)
	var added []K
	if s.packed() {
		tmp.ids = list.AppendIDs(tmp.ids[:0], v, mask)
		dst, added = reuse.Extend(dst, len(tmp.ids))
		for i, id := range tmp.ids {
			added[i] = keymap.Unpack[K](id)
		}
	} else {
		for n := range list {
			tmp.ids = list[n:n+1].AppendIDs(tmp.ids[:0], v, mask)
			dst, added = reuse.Extend(dst, len(tmp.ids))
			lookUp(added, tmp.ids, s.version.Value.Parts[n].Keys)
		}
	}
	scratches.Put(size, tmp)
	return dst
}

// lookUp is a bare loop, so that its cache misses overlap.
func lookUp[K comparable](dst []K, indices []uint64, keys []K) {
	for n, i := range indices {
		dst[n] = keys[i]
	}
}

// Overlapping yields what [Snapshot.AppendOverlapping] appends, in the same order.
func (s Snapshot[K]) Overlapping(v geom.Volume, mask layers.Mask) iter.Seq[K] {
	return func(yield func(K) bool) { s.eachOverlapping(v, mask, yield) }
}

func (s Snapshot[K]) eachOverlapping(v geom.Volume, mask layers.Mask, yield func(K) bool) {
	list, more := s.list(), true
	defer func() { s.hold.allows(more) }()
	if s.packed() {
		list.EachID(v, mask, func(id uint64) bool {
			more = yieldHeld(keymap.Unpack[K](id), s.hold, yield)
			return more
		})
		return
	}
	var ids [keyBatch]uint64
	var keys [keyBatch]K
	for part := 0; part < len(list) && more; part++ {
		n := 0
		flush := func() bool {
			lookUp(keys[:], ids[:n], s.version.Value.Parts[part].Keys)
			more = yieldAll(keys[:n], s.hold, yield)
			n = 0
			return more
		}
		list[part:part+1].EachID(v, mask, func(id uint64) bool {
			ids[n] = id
			n++
			return n < keyBatch || flush()
		})
		if more { // a loop that has stopped may have released s
			flush()
		}
	}
}

// yieldHeld yields what was read under a hold, and reports whether the loop wants more.
func yieldHeld[T any](x T, h hold, yield func(T) bool) bool {
	h.check()
	return h.allows(yield(x))
}

// yieldAll is yieldHeld for a batch.
func yieldAll[T any](batch []T, h hold, yield func(T) bool) bool {
	h.check()
	for _, x := range batch {
		if !h.allows(yield(x)) {
			return false
		}
	}
	return true
}

// CountOverlapping returns how many keys [Snapshot.AppendOverlapping] would append.
func (s Snapshot[K]) CountOverlapping(v geom.Volume, mask layers.Mask) int {
	defer s.hold.check()
	return s.list().Count(v, mask)
}

// Pair is the keys of two bodies that pair, by the rule given at [Body].
type Pair[K comparable] struct{ A, B K }

// joins yields each two parts that can pair, the moving one first: every part, in order,
// with each moving part up to itself.
func (s Snapshot[K]) joins(yield func(a, b *generations.Part[K]) bool) {
	parts, moving := s.parts(), len(s.moving())
	for b := range parts {
		for a := range min(b+1, moving) {
			if !yield(&parts[a], &parts[b]) {
				return
			}
		}
	}
}

// AppendPairs appends every pair to dst, once each. Pairs of moving bodies come
// first. In the rest, A is the moving body and B is the scenery.
//
// It finds the pairs of sleeping bodies again. [Contacts] does not.
func (s Snapshot[K]) AppendPairs(dst []Pair[K]) []Pair[K] {
	defer generations.Release(s.retainVersion())
	size := s.Len()
	tmp := scratches.Get(size)
	defer scratches.Put(size, tmp)
	for a, b := range s.joins {
		if a == b {
			tmp.pairs = a.Searchable().AppendPairs(tmp.pairs[:0])
		} else {
			tmp.pairs = a.Searchable().AppendPairsWith(tmp.pairs[:0], b.Searchable())
		}
		var added []Pair[K]
		dst, added = reuse.Extend(dst, len(tmp.pairs))
		keyPairs(added, tmp.pairs, a.Keys, b.Keys)
	}
	s.hold.check()
	return dst
}

func keyPairs[K comparable](dst []Pair[K], pairs []index.Pair, a, b []K) {
	for i, p := range pairs {
		dst[i] = Pair[K]{a[p.A], b[p.B]}
	}
}

// Pairs yields what [Snapshot.AppendPairs] appends, in the same order. It finds
// them as it goes, in bounded memory.
func (s Snapshot[K]) Pairs() iter.Seq[Pair[K]] {
	return func(yield func(Pair[K]) bool) { s.eachPair(yield) }
}

func (s Snapshot[K]) eachPair(yield func(Pair[K]) bool) {
	defer generations.Release(s.retainVersion())
	var keys [keyBatch]Pair[K]
	more := true
	s.joins(func(a, b *generations.Part[K]) bool {
		emit := func(pairs []index.Pair) bool {
			for len(pairs) > 0 && more {
				n := min(keyBatch, len(pairs))
				keyPairs(keys[:], pairs[:n], a.Keys, b.Keys)
				more = yieldAll(keys[:n], s.hold, yield)
				pairs = pairs[n:]
			}
			return more
		}
		if a == b {
			a.Searchable().EachPairBatch(emit)
		} else {
			a.Searchable().EachPairBatchWith(b.Searchable(), emit)
		}
		return more
	})
}
