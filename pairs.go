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
		a, b := moving.keys, others[i].keys
		for n, p := range tmp.pairs {
			added[n] = Pair[K]{a[p.A], b[p.B]}
		}
	}
	tmp.giveBack()
	return dst
}

// Pairs yields what [Snapshot.AppendPairs] appends, in the same order. It finds
// those of moving bodies as it goes, and then those with scenery all at once.
func (s Snapshot[K]) Pairs() iter.Seq[Pair[K]] {
	return func(yield func(Pair[K]) bool) { s.eachPair(yield) }
}

func (s Snapshot[K]) eachPair(yield func(Pair[K]) bool) {
	moving, others := s.pairing()
	if moving == nil {
		return
	}
	for p := range moving.grid.Pairs() {
		if !s.hold.allows(yield(Pair[K]{moving.keys[p.A], moving.keys[p.B]})) {
			return
		}
	}
	if len(others) == 1 {
		return
	}
	static, tmp := &others[1], borrowScratch(bodyCount(others))
	defer tmp.giveBack()
	tmp.pairs = moving.appendPairs(tmp.pairs[:0], static)
	for _, p := range tmp.pairs {
		if !s.hold.allows(yield(Pair[K]{moving.keys[p.A], static.keys[p.B]})) {
			return
		}
	}
}
