package hashgrid

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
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
	var one [1]Neighbor
	found := g.AppendNearest(one[:0], p, 1, maxDistance, mask)
	return one[0], len(found) > 0
}

// NearestFunc is [Grid.Nearest] among the proxies that accept takes. It passes
// them to accept in the order of [Grid.AppendNearest], until it takes one.
func (g *Grid) NearestFunc(p geom.Vec3, maxDistance float32, mask layers.Mask, accept func(Neighbor) bool) (Neighbor, bool) {
	guard := g.grid.Rebuilds.Guard()
	best, found := g.grid.List().FirstNeighbor(p, maxDistance, mask, func(n index.Neighbor) bool {
		accepted := accept(Neighbor(n))
		guard.Check()
		return accepted
	})
	return Neighbor(best), found
}

// AppendNearest appends the k proxies closest to p, or as many as there are, by
// distance and then by index. The other arguments are those of [Grid.Nearest].
func (g *Grid) AppendNearest(dst []Neighbor, p geom.Vec3, k int, maxDistance float32, mask layers.Mask) []Neighbor {
	var r index.Ranking
	list := g.grid.List()
	list.RankNearest(&r, p, k, maxDistance, mask)
	for _, found := range r.Results() {
		dst = append(dst, Neighbor(list.Neighbor(found)))
	}
	r.Release()
	return dst
}
