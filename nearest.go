package spatial

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

// Neighbor is a body and the distance from a point to its box.
type Neighbor[K comparable] struct {
	Key      K
	Distance float32
}

func (p *part[K]) neighbor(n hashgrid.Neighbor) Neighbor[K] {
	return Neighbor[K]{p.key(n.ID), n.Distance}
}

// Nearest returns the body nearest to p that shares a layer with mask and is at
// most maxDistance away.
func (s Snapshot[K]) Nearest(p geom.Vec3, maxDistance float32, mask layers.Mask) (best Neighbor[K], found bool) {
	parts := s.parts()
	for i := range parts {
		if n, ok := parts[i].grid.Nearest(p, maxDistance, mask); ok && (!found || n.Distance < best.Distance) {
			best, found, maxDistance = parts[i].neighbor(n), true, n.Distance
		}
	}
	return best, found
}

// NearestFunc is [Snapshot.Nearest] among the bodies that accept takes. accept
// sees a body at most once.
func (s Snapshot[K]) NearestFunc(p geom.Vec3, maxDistance float32, mask layers.Mask, accept func(Neighbor[K]) bool) (best Neighbor[K], found bool) {
	parts := s.parts()
	for i := range parts {
		in := &parts[i]
		n, ok := in.grid.NearestFunc(p, maxDistance, mask, func(n hashgrid.Neighbor) bool {
			ok := accept(in.neighbor(n))
			s.hold.check()
			return ok
		})
		if ok && (!found || n.Distance < best.Distance) {
			best, found, maxDistance = in.neighbor(n), true, n.Distance
		}
	}
	return best, found
}

// AppendNearest appends to dst, by Distance, the k bodies nearest to p that
// share a layer with mask and are at most maxDistance away, or all if there are fewer.
func (s Snapshot[K]) AppendNearest(dst []Neighbor[K], p geom.Vec3, k int, maxDistance float32, mask layers.Mask) []Neighbor[K] {
	parts := s.parts()
	tmp := borrowScratch(bodyCount(parts))
	var found [2][]hashgrid.Neighbor
	for i := range parts {
		found[i] = parts[i].grid.AppendNearest(tmp.neighbors[i][:0], p, k, maxDistance, mask)
		tmp.neighbors[i] = found[i]
		if k > 0 && len(found[i]) == k {
			maxDistance = found[i][k-1].Distance
		}
	}
	first, second := found[0], found[1]
	for range min(k, len(first)+len(second)) {
		if len(second) == 0 || len(first) > 0 && first[0].Distance <= second[0].Distance {
			dst, first = append(dst, parts[0].neighbor(first[0])), first[1:]
		} else {
			dst, second = append(dst, parts[1].neighbor(second[0])), second[1:]
		}
	}
	tmp.giveBack()
	return dst
}
