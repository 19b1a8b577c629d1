package spatial

import (
	"iter"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/layers"
)

// Neighbor is a body and the distance from a point to its box.
type Neighbor[K comparable] struct {
	Key      K
	Distance float32
}

func (s Snapshot[K]) neighbor(n index.Neighbor) Neighbor[K] {
	return Neighbor[K]{s.key(n.ID, n.Index), n.Distance}
}

// Nearest returns the body nearest to p that shares a layer with mask and is at
// most maxDistance away.
func (s Snapshot[K]) Nearest(p geom.Vec3, maxDistance float32, mask layers.Mask) (best Neighbor[K], found bool) {
	var one [1]Neighbor[K]
	found = len(s.AppendNearest(one[:0], p, 1, maxDistance, mask)) > 0
	return one[0], found
}

// NearestFunc is [Snapshot.Nearest] among the bodies that accept takes. accept
// sees them nearest first, until it takes one.
func (s Snapshot[K]) NearestFunc(p geom.Vec3, maxDistance float32, mask layers.Mask, accept func(Neighbor[K]) bool) (best Neighbor[K], found bool) {
	defer s.hold.check()
	_, found = s.list().FirstNeighbor(p, maxDistance, mask, func(n index.Neighbor) bool {
		best = s.neighbor(n)
		s.hold.check()
		accepted := accept(best)
		s.hold.check()
		return accepted
	})
	if !found {
		return Neighbor[K]{}, false
	}
	return best, true
}

// Neighbors yields what [Snapshot.AppendNearest] appends when k has no limit, in the same
// order. It searches only a little ahead of the loop, so breaking out saves the rest of the work.
func (s Snapshot[K]) Neighbors(p geom.Vec3, maxDistance float32, mask layers.Mask) iter.Seq[Neighbor[K]] {
	return func(yield func(Neighbor[K]) bool) { s.eachNeighbor(p, maxDistance, mask, yield) }
}

func (s Snapshot[K]) eachNeighbor(p geom.Vec3, maxDistance float32, mask layers.Mask, yield func(Neighbor[K]) bool) {
	more := true
	defer func() { s.hold.allows(more) }()
	s.list().EachNeighbor(p, &maxDistance, mask, func(n index.Neighbor) bool {
		more = yieldHeld(s.neighbor(n), s.hold, yield)
		return more
	})
}

// AppendNearest appends to dst, by Distance, the k bodies nearest to p that
// share a layer with mask and are at most maxDistance away, or all if there are fewer.
func (s Snapshot[K]) AppendNearest(dst []Neighbor[K], p geom.Vec3, k int, maxDistance float32, mask layers.Mask) []Neighbor[K] {
	defer s.hold.check()
	var r index.Ranking
	list := s.list()
	list.RankNearest(&r, p, k, maxDistance, mask)
	for _, found := range r.Results() {
		dst = append(dst, s.neighbor(list.Neighbor(found)))
	}
	r.Release()
	return dst
}
