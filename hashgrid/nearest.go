package hashgrid

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// Neighbor is a proxy near a point. Its Distance is [geom.AABB.Distance].
type Neighbor struct {
	ID       uint64
	Index    int // in the slice that was given to Rebuild
	Distance float32
}

// Nearest returns the proxy closest to p that shares a layer with mask and is at
// most maxDistance away, which may be infinite. A tie goes to the lower index.
func (g *Grid) Nearest(p geom.Vec3, maxDistance float32, mask layers.Mask) (Neighbor, bool) {
	var s seeker
	s.aim(g, p, mask)
	s.reset(1, maxDistance)
	if s.search(); s.count == 0 {
		return Neighbor{}, false
	}
	return s.neighbor(s.few[0]), true
}

// NearestFunc is [Grid.Nearest] among the proxies that accept takes. It passes
// them to accept in the order of [Grid.AppendNearest], until it takes one.
func (g *Grid) NearestFunc(p geom.Vec3, maxDistance float32, mask layers.Mask, accept func(Neighbor) bool) (best Neighbor, found bool) {
	var s seeker
	s.aim(g, p, mask)
	s.inOrder(&maxDistance, s.search, func(item kernel.Ranked) bool {
		s.passed++
		if n := s.neighbor(item); accept(n) {
			best, found = n, true
		}
		return !found
	})
	return best, found
}

// AppendNearest appends the k proxies closest to p, or as many as there are, by
// distance and then by index. The other arguments are those of [Grid.Nearest].
func (g *Grid) AppendNearest(dst []Neighbor, p geom.Vec3, k int, maxDistance float32, mask layers.Mask) []Neighbor {
	if k <= 0 {
		return dst
	}
	var s seeker
	s.aim(g, p, mask)
	s.reset(k, maxDistance)
	s.search()
	for _, item := range s.results() {
		dst = append(dst, s.neighbor(item))
	}
	s.release()
	return dst
}

func (s *seeker) neighbor(r kernel.Ranked) Neighbor {
	item := &s.grid.items[r.Slot]
	return Neighbor{item.ID, int(item.Index), r.Measure()}
}
