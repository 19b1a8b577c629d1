package hashgrid

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/blocks"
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
	s := seeker{grid: g, point: p, mask: mask}
	s.reset(1, maxDistance)
	if s.search(); s.count == 0 {
		return Neighbor{}, false
	}
	return s.neighbor(s.few[0]), true
}

// NearestFunc is [Grid.Nearest] among the proxies that accept takes. It passes
// them to accept in the order of [Grid.AppendNearest], until it takes one.
func (g *Grid) NearestFunc(p geom.Vec3, maxDistance float32, mask layers.Mask, accept func(Neighbor) bool) (best Neighbor, found bool) {
	s := seeker{grid: g, point: p, mask: mask}
	s.inOrder(&maxDistance, s.search, func(item kernel.Ranked) {
		if n := s.neighbor(item); accept(n) {
			best, found, maxDistance = n, true, -1
		}
	})
	return best, found
}

// AppendNearest appends the k proxies closest to p, or as many as there are, by
// distance and then by index. The other arguments are those of [Grid.Nearest].
func (g *Grid) AppendNearest(dst []Neighbor, p geom.Vec3, k int, maxDistance float32, mask layers.Mask) []Neighbor {
	if k <= 0 {
		return dst
	}
	s := seeker{grid: g, point: p, mask: mask}
	s.reset(k, maxDistance)
	s.search()
	for _, item := range s.results() {
		dst = append(dst, s.neighbor(item))
	}
	s.release()
	return dst
}

// seeker offers a ranking every item that could be among the nearest to a point.
type seeker struct {
	ranking
	grid  *Grid
	point geom.Vec3
	mask  layers.Mask
}

func (s *seeker) neighbor(r kernel.Ranked) Neighbor {
	item := &s.grid.items[r.Slot]
	return Neighbor{item.ID, int(item.Index), r.Measure()}
}

func (s *seeker) search() {
	for i := range s.grid.levels {
		l := &s.grid.levels[i]
		s.descend(l.tree, l.root().Bounds.Distance(s.point))
	}
}

// descend searches a subtree that is some distance away, the nearer child first.
func (s *seeker) descend(t blocks.Tree, distance float32) {
	n := &t[0]
	if !(distance <= s.bound) || !s.mask.Overlaps(n.Layers) {
		return
	}
	if n.Leaf() {
		for slot := n.From; slot < n.To; slot++ {
			item := &s.grid.items[slot]
			if d := item.Bounds.Distance(s.point); d <= s.bound && s.mask.Overlaps(item.Layers) {
				s.offer(kernel.Rank(d, item.Index, slot))
			}
		}
		return
	}
	first, second := t.Children()
	near, far := first[0].Bounds.Distance(s.point), second[0].Bounds.Distance(s.point)
	if far < near {
		first, second, near, far = second, first, far, near
	}
	s.descend(first, near)
	s.descend(second, far)
}
