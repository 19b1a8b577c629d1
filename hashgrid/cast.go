package hashgrid

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// Hit is where a ray or a sweep first touches a proxy's box. T and Normal are
// those of [ray.Ray.Intersect] or [shapecast.Sweep.Intersect].
type Hit struct {
	ID     uint64
	Index  int // in the slice that was given to Rebuild
	T      float32
	Normal geom.Vec3
}

// Raycast returns the closest hit within maxT on a proxy that shares a layer with
// mask. A tie goes to the lower index.
func (g *Grid) Raycast(r ray.Ray, maxT float32, mask layers.Mask) (Hit, bool) {
	hit, ok := g.grid.List().ClosestHit(&index.Cast{Box: geom.Point(r.Origin), Motion: r.Dir, Mask: mask}, maxT)
	return Hit(hit), ok
}

// RaycastAny reports whether [Grid.Raycast] would hit. It stops at the first hit
// that it finds, which suits a line of sight.
func (g *Grid) RaycastAny(r ray.Ray, maxT float32, mask layers.Mask) bool {
	return g.grid.List().AnyHit(&index.Cast{Box: geom.Point(r.Origin), Motion: r.Dir, Mask: mask}, maxT)
}

// AppendRaycast appends every hit within maxT, by T and then by index.
func (g *Grid) AppendRaycast(dst []Hit, r ray.Ray, maxT float32, mask layers.Mask) []Hit {
	return g.appendHits(dst, &index.Cast{Box: geom.Point(r.Origin), Motion: r.Dir, Mask: mask}, maxT)
}

// RaycastFunc returns the closest hit within maxT on the caller's exact shapes.
//
// refine sees the hits on boxes in the order of [Grid.AppendRaycast], until none can
// come before one that it has accepted. It returns the true hit, or false. Only
// T and Normal are taken from that: a T below the box's is raised to it, and a NaN
// rejects the hit.
func (g *Grid) RaycastFunc(r ray.Ray, maxT float32, mask layers.Mask, refine func(Hit) (Hit, bool)) (Hit, bool) {
	return g.closestRefined(&index.Cast{Box: geom.Point(r.Origin), Motion: r.Dir, Mask: mask}, maxT, refine)
}

// Shapecast is [Grid.Raycast] for a moving box.
func (g *Grid) Shapecast(s shapecast.Sweep, mask layers.Mask) (Hit, bool) {
	hit, ok := g.grid.List().ClosestHit(&index.Cast{Box: s.Box, Motion: s.Motion, Mask: mask}, 1)
	return Hit(hit), ok
}

// AppendShapecast is [Grid.AppendRaycast] for a moving box.
func (g *Grid) AppendShapecast(dst []Hit, s shapecast.Sweep, mask layers.Mask) []Hit {
	return g.appendHits(dst, &index.Cast{Box: s.Box, Motion: s.Motion, Mask: mask}, 1)
}

// ShapecastFunc is [Grid.RaycastFunc] for a moving box.
func (g *Grid) ShapecastFunc(s shapecast.Sweep, mask layers.Mask, refine func(Hit) (Hit, bool)) (Hit, bool) {
	return g.closestRefined(&index.Cast{Box: s.Box, Motion: s.Motion, Mask: mask}, 1, refine)
}

func (g *Grid) appendHits(dst []Hit, cast *index.Cast, maxT float32) []Hit {
	var r index.Ranking
	list := g.grid.List()
	list.RankHits(&r, cast, maxT)
	for _, found := range r.Results() {
		dst = append(dst, Hit(list.Hit(cast, found)))
	}
	r.Release()
	return dst
}

func (g *Grid) closestRefined(cast *index.Cast, maxT float32, refine func(Hit) (Hit, bool)) (Hit, bool) {
	guard := g.grid.Rebuilds.Guard()
	hit, ok := g.grid.List().ClosestRefined(cast, maxT, func(h index.Hit) (index.Hit, bool) {
		refined, ok := refine(Hit(h))
		guard.Check()
		return index.Hit(refined), ok
	})
	return Hit(hit), ok
}
