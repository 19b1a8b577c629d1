package grid64

import (
	"cmp"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

// Hit is where a ray or a sweep first touches a proxy's box. T and Normal are
// those of [Ray.Intersect] or [Sweep.Intersect].
type Hit struct {
	ID     uint64
	Index  int // in the slice that was given to Rebuild
	T      float64
	Normal Vec3
}

func compareHits(a, b Hit) int { return cmp.Or(cmp.Compare(a.T, b.T), a.Index-b.Index) }

// Raycast returns the closest hit within maxT on a proxy that shares a layer with
// mask. A tie goes to the lower index.
func (g *Grid) Raycast(r Ray, maxT float64, mask layers.Mask) (Hit, bool) {
	return g.closest(r.sweep(), maxT, mask, asItIs)
}

// RaycastAny reports whether [Grid.Raycast] would hit, and stops at the first hit.
func (g *Grid) RaycastAny(r Ray, maxT float64, mask layers.Mask) (found bool) {
	g.cast(r.sweep(), maxT, mask, func(Hit) float64 {
		found = true
		return -1
	})
	return found
}

// AppendRaycast appends every hit within maxT, by T and then by index.
func (g *Grid) AppendRaycast(dst []Hit, r Ray, maxT float64, mask layers.Mask) []Hit {
	return g.appendHits(dst, r.sweep(), maxT, mask)
}

// RaycastFunc returns the closest hit within maxT on the caller's exact shapes.
//
// refine sees each hit on a box at most once, in no stated order, and returns the
// true hit or false. Only T and Normal are taken from that: a T below the box's is
// raised to it, and a NaN rejects the hit.
func (g *Grid) RaycastFunc(r Ray, maxT float64, mask layers.Mask, refine func(Hit) (Hit, bool)) (Hit, bool) {
	return g.closest(r.sweep(), maxT, mask, refine)
}

// Shapecast is [Grid.Raycast] for a moving box.
func (g *Grid) Shapecast(s Sweep, mask layers.Mask) (Hit, bool) { return g.closest(s, 1, mask, asItIs) }

// AppendShapecast is [Grid.AppendRaycast] for a moving box.
func (g *Grid) AppendShapecast(dst []Hit, s Sweep, mask layers.Mask) []Hit {
	return g.appendHits(dst, s, 1, mask)
}

// ShapecastFunc is [Grid.RaycastFunc] for a moving box.
func (g *Grid) ShapecastFunc(s Sweep, mask layers.Mask, refine func(Hit) (Hit, bool)) (Hit, bool) {
	return g.closest(s, 1, mask, refine)
}

func asItIs(h Hit) (Hit, bool) { return h, true }

func (g *Grid) closest(s Sweep, maxT float64, mask layers.Mask, refine func(Hit) (Hit, bool)) (best Hit, found bool) {
	maxT = min(maxT, math.MaxFloat64)
	g.cast(s, maxT, mask, func(h Hit) float64 {
		exact, ok := refine(h)
		h.T, h.Normal = max(h.T, exact.T), exact.Normal
		if ok && h.T <= maxT && (!found || compareHits(h, best) < 0) {
			best, found, maxT = h, true, h.T
		}
		return maxT
	})
	return best, found
}

func (g *Grid) appendHits(dst []Hit, s Sweep, maxT float64, mask layers.Mask) []Hit {
	start := len(dst)
	g.cast(s, maxT, mask, func(h Hit) float64 {
		dst = append(dst, h)
		return maxT
	})
	slices.SortFunc(dst[start:], compareHits)
	return dst
}

// cast visits the hits within maxT. Each visit returns the last T that still matters.
func (g *Grid) cast(s Sweep, maxT float64, mask layers.Mask, visit func(Hit) float64) {
	if s.valid() && maxT >= 0 {
		c := caster{s, g, mask, min(maxT, math.MaxFloat64)}
		c.search(&g.top, 0, c.bound, visit)
	}
}

type caster struct {
	Sweep
	grid  *Grid
	mask  layers.Mask
	bound float64 // no later hit matters
}

// search visits the hits in r, all of which are between two finite times.
func (c *caster) search(r *region, from, to float64, visit func(Hit) float64) {
	try := func(e entry) {
		enter, leave, axis := c.interval(c.grid.bounds(e))
		switch leave = min(leave, c.bound); {
		case enter > leave:
		case e.isRegion():
			c.search(c.grid.inner(e), enter, leave, visit)
		default:
			c.bound = min(c.bound, visit(Hit{c.grid.proxies.S[e].ID, int(c.grid.indices.S[e]), enter, c.normal(axis)}))
		}
	}
	if r == &c.grid.top || len(r.entries) <= few { // the filter needs finite bounds
		c.grid.scan(r, c.mask, try)
		return
	}
	r.grid.ShapecastFunc(r.sweep(&c.Sweep, from, to), c.mask, func(h hashgrid.Hit) (hashgrid.Hit, bool) {
		try(entry(h.ID))
		if c.bound >= to {
			return h, false
		}
		// A hit just past the bound ends the walk there, and keeps the ties, which the
		// float32 grid would break by indices of its own.
		h.T = float32(max((c.bound-from)/(to-from), 0) + 0x1p-20)
		return h, true
	})
}

// sweep maps the part of s between two times, padded so that whatever s hits at
// some fraction of that part, the result overlaps at the same fraction.
//
// At the time t of a hit, the predicate's subtraction and division misplace a face
// by at most 2^-52·|t·speed|, and by 2^-1074·|speed| where t underflows. Moving the
// box to the start errs by as much again. In the frame, only faces within
// 1+|motion| of the origin matter, and each rounding to float32 moves one by at most
// 2^-24 of that. The padding is several times the sum.
func (f *frame) sweep(s *Sweep, from, to float64) shapecast.Sweep {
	start := s.Motion.Scale(from)
	lo, hi := f.moved(s.Box.Min, start).array(), f.moved(s.Box.Max, start).array()
	motion := s.Motion.Scale(to - from).Scale(f.scale).array()
	for a, speed := range s.Motion.array() {
		travel := float64(math.Abs(speed)*(to+0x1p-1022)) * f.scale
		pad := float64(travel*0x1p-49) + float64((1+math.Abs(motion[a]))*0x1p-21)
		if pad < 1 {
			lo[a], hi[a] = lo[a]-pad, hi[a]+pad
		} else { // from so far away, this axis tells nothing apart
			lo[a], hi[a], motion[a] = -2, 2, 0
		}
	}
	const beyondReach = 0x1p22 // of any motion whose padding is under 1
	vec := func(v [3]float64) geom.Vec3 { return narrow(Vec3{v[0], v[1], v[2]}, beyondReach) }
	return shapecast.Sweep{Box: geom.AABB{Min: vec(lo), Max: vec(hi)}, Motion: vec(motion)}
}
