package spatial

import (
	"iter"

	"github.com/spatial/spatial/internal/index"
)

// Pair is the keys of two bodies that pair, by the rule given at [Body].
type Pair[K comparable] struct{ A, B K }

// pairing returns the moving bodies, and the parts that they pair with, themselves
// first. Both are nil if nothing moves.
func (s Snapshot[K]) pairing() (moving *part[K], others []part[K]) {
	if parts := s.parts(); len(parts) > 0 && !parts[0].static {
		return &parts[0], parts
	}
	return nil, nil
}

// appendPairs appends the pairs that have A in p and B in other.
func (p *part[K]) appendPairs(dst []index.Pair, other *part[K]) []index.Pair {
	if other == p {
		return index.Part{Grid: p.grid}.AppendPairs(dst)
	}
	return index.Part{Grid: p.grid}.AppendPairsWith(dst, index.Part{Grid: other.grid})
}

// AppendPairs appends every pair to dst, once each. Pairs of moving bodies come
// first. In the rest, A is the moving body and B is the scenery.
func (s Snapshot[K]) AppendPairs(dst []Pair[K]) []Pair[K] {
	defer s.hold.check()
	moving, others := s.pairing()
	tmp := borrowScratch(bodyCount(others))
	for i := range others {
		tmp.pairs = moving.appendPairs(tmp.pairs[:0], &others[i])
		var added []Pair[K]
		dst, added = extend(dst, len(tmp.pairs))
		keyPairs(added, tmp.pairs, moving.keys, others[i].keys)
	}
	tmp.giveBack()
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

// eachPair looks keys up a batch at a time, so that their cache misses overlap.
func (s Snapshot[K]) eachPair(yield func(Pair[K]) bool) {
	const batch = 32
	moving, others := s.pairing()
	var keys [batch]Pair[K]
	list, more := s.list(), true
	for i := 0; i < len(others) && more; i++ {
		emit := func(pairs []index.Pair) bool {
			for ; len(pairs) > 0 && more; pairs = pairs[min(batch, len(pairs)):] {
				n := min(batch, len(pairs))
				keyPairs(keys[:], pairs[:n], moving.keys, others[i].keys)
				for j := 0; j < n && more; j++ {
					more = s.hold.allows(yield(keys[j]))
				}
			}
			return more
		}
		if i == 0 {
			list[0].EachPairBatch(emit)
		} else {
			list[0].EachPairBatchWith(list[i], emit)
		}
	}
}
