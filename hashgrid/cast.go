package hashgrid

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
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
	var c caster
	c.aim(g, geom.Point(r.Origin), r.Dir, mask)
	return c.closest(maxT)
}

// RaycastAny reports whether [Grid.Raycast] would hit. It stops at the first hit
// that it finds, which suits a line of sight.
func (g *Grid) RaycastAny(r ray.Ray, maxT float32, mask layers.Mask) bool {
	var c caster
	c.aim(g, geom.Point(r.Origin), r.Dir, mask)
	c.any = true
	_, ok := c.closest(maxT)
	return ok
}

// AppendRaycast appends every hit within maxT, by T and then by index.
func (g *Grid) AppendRaycast(dst []Hit, r ray.Ray, maxT float32, mask layers.Mask) []Hit {
	var c caster
	c.aim(g, geom.Point(r.Origin), r.Dir, mask)
	return c.appendAll(dst, maxT)
}

// RaycastFunc returns the closest hit within maxT on the caller's exact shapes.
//
// refine sees the hits on boxes in the order of [Grid.AppendRaycast], until none can
// come before one that it has accepted. It returns the true hit, or false. Only
// T and Normal are taken from that: a T below the box's is raised to it, and a NaN
// rejects the hit.
func (g *Grid) RaycastFunc(r ray.Ray, maxT float32, mask layers.Mask, refine func(Hit) (Hit, bool)) (Hit, bool) {
	var c caster
	c.aim(g, geom.Point(r.Origin), r.Dir, mask)
	return c.closestRefined(maxT, refine)
}

// Shapecast is [Grid.Raycast] for a moving box.
func (g *Grid) Shapecast(s shapecast.Sweep, mask layers.Mask) (Hit, bool) {
	var c caster
	c.aim(g, s.Box, s.Motion, mask)
	return c.closest(1)
}

// AppendShapecast is [Grid.AppendRaycast] for a moving box.
func (g *Grid) AppendShapecast(dst []Hit, s shapecast.Sweep, mask layers.Mask) []Hit {
	var c caster
	c.aim(g, s.Box, s.Motion, mask)
	return c.appendAll(dst, 1)
}

// ShapecastFunc is [Grid.RaycastFunc] for a moving box.
func (g *Grid) ShapecastFunc(s shapecast.Sweep, mask layers.Mask, refine func(Hit) (Hit, bool)) (Hit, bool) {
	var c caster
	c.aim(g, s.Box, s.Motion, mask)
	return c.closestRefined(1, refine)
}

func (c *caster) closest(maxT float32) (Hit, bool) {
	c.best.Key = math.MaxUint64
	if c.search(maxT); c.best.Key == math.MaxUint64 {
		return Hit{}, false
	}
	return c.hit(c.best), true
}

func (c caster) appendAll(dst []Hit, maxT float32) []Hit {
	r := ranking{among: c.grid.Len()}
	r.reset(math.MaxInt, maxT)
	c.ranking = &r
	c.search(maxT)
	for _, item := range r.results() {
		dst = append(dst, c.hit(item))
	}
	r.release()
	return dst
}

func (c caster) closestRefined(maxT float32, refine func(Hit) (Hit, bool)) (best Hit, found bool) {
	r := ranking{among: c.grid.Len()}
	bound, bestKey := min(maxT, math.MaxFloat32), uint64(math.MaxUint64)
	c.ranking = &r
	r.inOrder(&bound, func() { c.search(bound) }, func(item kernel.Ranked) bool {
		if item.Key > bestKey {
			return false
		}
		hit := c.hit(item)
		exact, ok := refine(hit)
		hit.T, hit.Normal = max(hit.T, exact.T), exact.Normal
		if key := kernel.Rank(hit.T, int32(hit.Index), item.Slot).Key; ok && hit.T <= bound && key < bestKey {
			best, found, bound, bestKey = hit, true, hit.T, key
		}
		return item.Key < bestKey
	})
	return best, found
}

func (c *caster) hit(r kernel.Ranked) Hit {
	item := &c.grid.items[r.Slot]
	return Hit{item.ID, int(item.Index), r.Measure(), c.Exact().Normal(int(r.Axis))}
}
