package spatial

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// Hit is where a ray or a sweep meets a body. T and Normal are as
// [ray.Ray.Intersect] and [shapecast.Sweep.Intersect] give them.
type Hit[K comparable] struct {
	Key    K
	T      float32
	Normal geom.Vec3
}

func (p *part[K]) hit(h hashgrid.Hit) Hit[K] { return Hit[K]{p.key(h.ID), h.T, h.Normal} }

// Raycast returns the closest hit of r, up to maxT, on a body that shares a
// layer with mask.
func (s Snapshot[K]) Raycast(r ray.Ray, maxT float32, mask layers.Mask) (best Hit[K], found bool) {
	parts := s.parts()
	for i := range parts {
		if h, ok := parts[i].grid.Raycast(r, maxT, mask); ok && (!found || h.T < best.T) {
			best, found, maxT = parts[i].hit(h), true, h.T
		}
	}
	return best, found
}

// RaycastAny reports whether [Snapshot.Raycast] would hit, and stops at the
// first body that shows it.
func (s Snapshot[K]) RaycastAny(r ray.Ray, maxT float32, mask layers.Mask) bool {
	parts := s.parts()
	for i := range parts {
		if parts[i].grid.RaycastAny(r, maxT, mask) {
			return true
		}
	}
	return false
}

// AppendRaycast appends to dst every hit of r up to maxT, by T.
func (s Snapshot[K]) AppendRaycast(dst []Hit[K], r ray.Ray, maxT float32, mask layers.Mask) []Hit[K] {
	parts := s.parts()
	tmp := borrowScratch(bodyCount(parts))
	for i := range parts {
		tmp.hits[i] = parts[i].grid.AppendRaycast(tmp.hits[i][:0], r, maxT, mask)
	}
	dst = mergeHits(dst, parts, tmp)
	tmp.giveBack()
	return dst
}

// RaycastFunc returns the closest hit, up to maxT, that refine accepts. refine
// is the caller's exact test. It sees the hit on a body's box at most once, and
// either rejects it or returns the true hit. Only its T and Normal are taken: a
// T below the box's is raised to it, and a NaN rejects.
func (s Snapshot[K]) RaycastFunc(r ray.Ray, maxT float32, mask layers.Mask, refine func(Hit[K]) (Hit[K], bool)) (best Hit[K], found bool) {
	parts := s.parts()
	for i := range parts {
		p := &parts[i]
		h, ok := p.grid.RaycastFunc(r, maxT, mask, func(h hashgrid.Hit) (hashgrid.Hit, bool) {
			exact, ok := refine(p.hit(h))
			s.hold.check()
			return hashgrid.Hit{T: exact.T, Normal: exact.Normal}, ok
		})
		if ok && (!found || h.T < best.T) {
			best, found, maxT = p.hit(h), true, h.T
		}
	}
	return best, found
}

// Shapecast returns the first hit of sweep on a body that shares a layer with mask.
func (s Snapshot[K]) Shapecast(sweep shapecast.Sweep, mask layers.Mask) (best Hit[K], found bool) {
	parts := s.parts()
	for i := range parts {
		if !found {
			if h, ok := parts[i].grid.Shapecast(sweep, mask); ok {
				best, found = parts[i].hit(h), true
			}
		} else if h, ok := shapecastBefore(parts[i].grid, sweep, best.T, mask); ok {
			best = parts[i].hit(h)
		}
	}
	return best, found
}

// shapecastBefore returns the first hit of sweep if it comes before limit. A
// sweep has no maxT, so it shortens the motion instead. Scaling by a power of
// two changes no bit of a T, unless the motion or the T is subnormal.
func shapecastBefore(g *hashgrid.Grid, sweep shapecast.Sweep, limit float32, mask layers.Mask) (hashgrid.Hit, bool) {
	const exponentOne, smallestNormal = 1 << 23, 0x1p-126
	if limit == 0 {
		return hashgrid.Hit{}, false
	}
	scale := math.Float32frombits(math.Float32bits(limit)&^(exponentOne-1) + exponentOne)
	if short := sweep.Motion.Scale(scale); scale < 1 && short.Scale(1/scale) == sweep.Motion {
		h, ok := g.Shapecast(shapecast.Sweep{Box: sweep.Box, Motion: short}, mask)
		if h.T *= scale; !ok || h.T > smallestNormal {
			return h, ok && h.T < limit
		}
	}
	h, ok := g.Shapecast(sweep, mask)
	return h, ok && h.T < limit
}

// AppendShapecast appends to dst every hit of sweep, by T.
func (s Snapshot[K]) AppendShapecast(dst []Hit[K], sweep shapecast.Sweep, mask layers.Mask) []Hit[K] {
	parts := s.parts()
	tmp := borrowScratch(bodyCount(parts))
	for i := range parts {
		tmp.hits[i] = parts[i].grid.AppendShapecast(tmp.hits[i][:0], sweep, mask)
	}
	dst = mergeHits(dst, parts, tmp)
	tmp.giveBack()
	return dst
}

// ShapecastFunc returns the first hit of sweep that refine accepts. refine is as
// in [Snapshot.RaycastFunc].
func (s Snapshot[K]) ShapecastFunc(sweep shapecast.Sweep, mask layers.Mask, refine func(Hit[K]) (Hit[K], bool)) (best Hit[K], found bool) {
	parts := s.parts()
	for i := range parts {
		p := &parts[i]
		h, ok := p.grid.ShapecastFunc(sweep, mask, func(h hashgrid.Hit) (hashgrid.Hit, bool) {
			if found && h.T >= best.T {
				return h, true // it cannot win, and accepting it ends the walk there
			}
			exact, ok := refine(p.hit(h))
			s.hold.check()
			return hashgrid.Hit{T: exact.T, Normal: exact.Normal}, ok
		})
		if ok && (!found || h.T < best.T) {
			best, found = p.hit(h), true
		}
	}
	return best, found
}

// mergeHits appends to dst, by T, the hits that tmp holds for each part.
func mergeHits[K comparable](dst []Hit[K], parts []part[K], tmp *scratch) []Hit[K] {
	var hits [2][]hashgrid.Hit
	copy(hits[:], tmp.hits[:len(parts)])
	first, second := hits[0], hits[1]
	for _, h := range first {
		for ; len(second) > 0 && second[0].T < h.T; second = second[1:] {
			dst = append(dst, parts[1].hit(second[0]))
		}
		dst = append(dst, parts[0].hit(h))
	}
	for _, h := range second {
		dst = append(dst, parts[1].hit(h))
	}
	return dst
}
