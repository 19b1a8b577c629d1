package hashgrid

import (
	"iter"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// RayHits yields what [Grid.AppendRaycast] appends, in the same order. It searches
// only a little ahead of the loop, so breaking out saves the rest of the work.
func (g *Grid) RayHits(r ray.Ray, maxT float32, mask layers.Mask) iter.Seq[Hit] {
	return func(yield func(Hit) bool) { g.eachHit(geom.Point(r.Origin), r.Dir, maxT, mask, yield) }
}

// SweepHits is [Grid.RayHits] for a moving box.
func (g *Grid) SweepHits(s shapecast.Sweep, mask layers.Mask) iter.Seq[Hit] {
	return func(yield func(Hit) bool) { g.eachHit(s.Box, s.Motion, 1, mask, yield) }
}

func (g *Grid) eachHit(box geom.AABB, motion geom.Vec3, maxT float32, mask layers.Mask, yield func(Hit) bool) {
	guard := g.grid.Rebuilds.Guard()
	cast := index.Cast{Box: box, Motion: motion, Mask: mask}
	g.grid.List().EachHit(&cast, &maxT, func(h index.Hit) bool { return guard.Allows(yield(Hit(h))) })
}

// Neighbors yields what [Grid.AppendNearest] appends when k has no limit, in the same
// order. It searches only a little ahead of the loop, so breaking out saves the rest
// of the work.
func (g *Grid) Neighbors(p geom.Vec3, maxDistance float32, mask layers.Mask) iter.Seq[Neighbor] {
	return func(yield func(Neighbor) bool) { g.eachNeighbor(p, maxDistance, mask, yield) }
}

func (g *Grid) eachNeighbor(p geom.Vec3, maxDistance float32, mask layers.Mask, yield func(Neighbor) bool) {
	guard := g.grid.Rebuilds.Guard()
	g.grid.List().EachNeighbor(p, &maxDistance, mask, func(n index.Neighbor) bool { return guard.Allows(yield(Neighbor(n))) })
}
