package spatial

import (
	"iter"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/reuse"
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

// hit gives a hit its key, if there is a hit.
func (s Snapshot[K]) hit(h index.Hit, found bool) (Hit[K], bool) {
	if !found {
		return Hit[K]{}, false
	}
	return Hit[K]{s.key(h.ID, h.Index), h.T, h.Normal}, true
}

// Raycast returns the closest hit of r, up to maxT, on a body that shares a
// layer with mask.
func (s Snapshot[K]) Raycast(r ray.Ray, maxT float32, mask layers.Mask) (Hit[K], bool) {
	defer s.hold.check()
	return s.hit(s.list().ClosestHit(&index.Cast{Box: geom.Point(r.Origin), Motion: r.Dir, Mask: mask}, maxT))
}

// RaycastAny reports whether [Snapshot.Raycast] would hit, and stops at the
// first body that shows it.
func (s Snapshot[K]) RaycastAny(r ray.Ray, maxT float32, mask layers.Mask) bool {
	defer s.hold.check()
	return s.list().AnyHit(&index.Cast{Box: geom.Point(r.Origin), Motion: r.Dir, Mask: mask}, maxT)
}

// AppendRaycast appends to dst every hit of r up to maxT, by T.
func (s Snapshot[K]) AppendRaycast(dst []Hit[K], r ray.Ray, maxT float32, mask layers.Mask) []Hit[K] {
	return s.appendHits(dst, &index.Cast{Box: geom.Point(r.Origin), Motion: r.Dir, Mask: mask}, maxT)
}

// RayHits yields what [Snapshot.AppendRaycast] appends, in the same order. It searches
// only a little ahead of the loop, so breaking out saves the rest of the work.
func (s Snapshot[K]) RayHits(r ray.Ray, maxT float32, mask layers.Mask) iter.Seq[Hit[K]] {
	return func(yield func(Hit[K]) bool) { s.eachHit(geom.Point(r.Origin), r.Dir, maxT, mask, yield) }
}

// AppendClosestHits appends one Hit for each ray, in order: what [Snapshot.Raycast] returns, or
// for a miss a T of +Inf and the zero key. After [World.Optimize] it is faster than casting the
// rays one by one. It uses the world's workers.
func (s Snapshot[K]) AppendClosestHits(dst []Hit[K], rays []ray.Ray, maxT float32, mask layers.Mask) []Hit[K] {
	defer generations.Release(s.retainVersion())
	tmp := scratches.Get(len(rays))
	defer scratches.Put(len(rays), tmp)
	tmp.hits = reuse.Resize(tmp.hits[:0], len(rays))
	s.list().ClosestHits(tmp.hits, rays, maxT, mask)
	dst, added := reuse.Extend(dst, len(rays))
	for i, h := range tmp.hits {
		added[i], _ = s.hit(h, h.Index >= 0)
		added[i].T = h.T
	}
	s.hold.check()
	return dst
}

// RaycastFunc returns the closest hit, up to maxT, that refine accepts. refine
// is the caller's exact test. It sees the hits on boxes nearest first, until none can
// come before one that it has accepted. It either rejects a hit or returns the true one.
// Only its T and Normal are taken: a T below the box's is raised to it, and a NaN rejects.
func (s Snapshot[K]) RaycastFunc(r ray.Ray, maxT float32, mask layers.Mask, refine func(Hit[K]) (Hit[K], bool)) (Hit[K], bool) {
	return s.closestRefined(&index.Cast{Box: geom.Point(r.Origin), Motion: r.Dir, Mask: mask}, maxT, refine)
}

// Shapecast returns the first hit of sweep on a body that shares a layer with mask.
func (s Snapshot[K]) Shapecast(sweep shapecast.Sweep, mask layers.Mask) (Hit[K], bool) {
	defer s.hold.check()
	return s.hit(s.list().ClosestHit(&index.Cast{Box: sweep.Box, Motion: sweep.Motion, Mask: mask}, 1))
}

// AppendShapecast appends to dst every hit of sweep, by T.
func (s Snapshot[K]) AppendShapecast(dst []Hit[K], sweep shapecast.Sweep, mask layers.Mask) []Hit[K] {
	return s.appendHits(dst, &index.Cast{Box: sweep.Box, Motion: sweep.Motion, Mask: mask}, 1)
}

// SweepHits is [Snapshot.RayHits] for a moving box.
func (s Snapshot[K]) SweepHits(sweep shapecast.Sweep, mask layers.Mask) iter.Seq[Hit[K]] {
	return func(yield func(Hit[K]) bool) { s.eachHit(sweep.Box, sweep.Motion, 1, mask, yield) }
}

// AppendSlide moves a box as far as it can among the bodies that share a layer with mask. When a
// face stops it, it drops that axis of the motion and goes on with the rest. It returns the motion
// made, and appends a hit for each axis that was stopped. [hashgrid.Grid.AppendSlide] has the rules.
func (s Snapshot[K]) AppendSlide(dst []Hit[K], sweep shapecast.Sweep, mask layers.Mask) (stops []Hit[K], motion geom.Vec3) {
	defer s.hold.check()
	var found [3]index.Hit
	n, motion := s.list().Slide(&found, &index.Cast{Box: sweep.Box, Motion: sweep.Motion, Mask: mask})
	for _, h := range found[:n] {
		hit, _ := s.hit(h, true)
		dst = append(dst, hit)
	}
	return dst, motion
}

// ShapecastFunc returns the first hit of sweep that refine accepts. refine is as
// in [Snapshot.RaycastFunc].
func (s Snapshot[K]) ShapecastFunc(sweep shapecast.Sweep, mask layers.Mask, refine func(Hit[K]) (Hit[K], bool)) (Hit[K], bool) {
	return s.closestRefined(&index.Cast{Box: sweep.Box, Motion: sweep.Motion, Mask: mask}, 1, refine)
}

func (s Snapshot[K]) appendHits(dst []Hit[K], cast *index.Cast, maxT float32) []Hit[K] {
	defer s.hold.check()
	var r index.Ranking
	list := s.list()
	list.RankHits(&r, cast, maxT)
	for _, found := range r.Results() {
		hit, _ := s.hit(list.Hit(cast, found), true)
		dst = append(dst, hit)
	}
	r.Release()
	return dst
}

func (s Snapshot[K]) eachHit(box geom.AABB, motion geom.Vec3, maxT float32, mask layers.Mask, yield func(Hit[K]) bool) {
	more := true
	defer func() { s.hold.allows(more) }()
	s.list().EachHit(&index.Cast{Box: box, Motion: motion, Mask: mask}, &maxT, func(h index.Hit) bool {
		hit, _ := s.hit(h, true)
		more = yieldHeld(hit, s.hold, yield)
		return more
	})
}

func (s Snapshot[K]) closestRefined(cast *index.Cast, maxT float32, refine func(Hit[K]) (Hit[K], bool)) (Hit[K], bool) {
	defer s.hold.check()
	return s.hit(s.list().ClosestRefined(cast, maxT, func(h index.Hit) (index.Hit, bool) {
		onBox, _ := s.hit(h, true)
		s.hold.check()
		refined, ok := refine(onBox)
		s.hold.check()
		return index.Hit{T: refined.T, Normal: refined.Normal}, ok
	}))
}
