package spatial

import (
	"iter"

	"github.com/spatial/spatial/hashgrid"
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
func (p *part[K]) appendPairs(dst []hashgrid.Pair, other *part[K]) []hashgrid.Pair {
	if other == p {
		return p.grid.AppendPairs(dst)
	}
	return p.grid.AppendPairsWith(dst, other.grid)
}

// AppendPairs appends every pair to dst, once each. Pairs of moving bodies come
// first. In the rest, A is the moving body and B is the scenery.
func (s Snapshot[K]) AppendPairs(dst []Pair[K]) []Pair[K] {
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

func keyPairs[K comparable](dst []Pair[K], pairs []hashgrid.Pair, a, b []K) {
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
	var pending [batch]hashgrid.Pair
	var keys [batch]Pair[K]
	for i := range others {
		n := 0
		flush := func() bool {
			keyPairs(keys[:], pending[:n], moving.keys, others[i].keys)
			for _, p := range keys[:n] {
				if !s.hold.allows(yield(p)) {
					return false
				}
			}
			n = 0
			return true
		}
		more := true
		add := func(p hashgrid.Pair) bool {
			pending[n] = p
			n++
			more = n < batch || flush()
			return more
		}
		if i == 0 {
			moving.grid.Pairs()(add)
		} else {
			moving.grid.PairsWith(others[i].grid)(add)
		}
		if !more || !flush() {
			return
		}
	}
}
