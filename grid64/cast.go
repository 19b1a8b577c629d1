package grid64

import (
	"iter"
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/layers"
)

// Hit is where a ray or a sweep first touches a proxy's box. T and Normal are
// those of [Ray.Intersect] or [Sweep.Intersect].
type Hit struct {
	ID     uint64
	Index  int // in the slice that was given to Rebuild
	T      float64
	Normal Vec3
}

// Raycast returns the closest hit within maxT on a proxy that shares a layer with
// mask. A tie goes to the lower index.
func (g *Grid) Raycast(r Ray, maxT float64, mask layers.Mask) (Hit, bool) {
	return g.firstHit(r.sweep(), maxT, mask, firstOne)
}

// RaycastAny reports whether [Grid.Raycast] would hit, and stops at the first hit that it finds.
func (g *Grid) RaycastAny(r Ray, maxT float64, mask layers.Mask) bool {
	_, found := g.firstHit(r.sweep(), maxT, mask, anyOne)
	return found
}

// AppendRaycast appends every hit within maxT, by T and then by index.
func (g *Grid) AppendRaycast(dst []Hit, r Ray, maxT float64, mask layers.Mask) []Hit {
	return g.appendHits(dst, r.sweep(), maxT, mask)
}

// RayHits yields what [Grid.AppendRaycast] appends, in the same order. It searches as the
// loop goes, so stopping early saves the rest.
func (g *Grid) RayHits(r Ray, maxT float64, mask layers.Mask) iter.Seq[Hit] {
	return func(yield func(Hit) bool) { g.eachHit(r.sweep(), &maxT, mask, 1, yield) }
}

// RaycastFunc returns the closest hit within maxT on the caller's exact shapes.
//
// refine sees the hits on boxes in the order of [Grid.RayHits], until none can come before
// one that it has accepted. It returns the true hit or false. Only T and Normal are taken
// from that: a T below the box's is raised to it, and a NaN rejects the hit.
func (g *Grid) RaycastFunc(r Ray, maxT float64, mask layers.Mask, refine func(Hit) (Hit, bool)) (Hit, bool) {
	return g.closestRefined(r.sweep(), maxT, mask, refine)
}

// Shapecast is [Grid.Raycast] for a moving box.
func (g *Grid) Shapecast(s Sweep, mask layers.Mask) (Hit, bool) {
	return g.firstHit(s, 1, mask, firstOne)
}

// AppendShapecast is [Grid.AppendRaycast] for a moving box.
func (g *Grid) AppendShapecast(dst []Hit, s Sweep, mask layers.Mask) []Hit {
	return g.appendHits(dst, s, 1, mask)
}

// SweepHits is [Grid.RayHits] for a moving box.
func (g *Grid) SweepHits(s Sweep, mask layers.Mask) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		maxT := 1.0
		g.eachHit(s, &maxT, mask, 1, yield)
	}
}

// ShapecastFunc is [Grid.RaycastFunc] for a moving box.
func (g *Grid) ShapecastFunc(s Sweep, mask layers.Mask, refine func(Hit) (Hit, bool)) (Hit, bool) {
	return g.closestRefined(s, 1, mask, refine)
}

func (g *Grid) firstHit(s Sweep, maxT float64, mask layers.Mask, wanted int) (first Hit, found bool) {
	g.eachHit(s, &maxT, mask, wanted, func(h Hit) bool {
		first, found = h, true
		return false
	})
	return first, found
}

func (g *Grid) closestRefined(s Sweep, maxT float64, mask layers.Mask, refine func(Hit) (Hit, bool)) (best Hit, found bool) {
	beatsBest := func(h *Hit) bool { return !found || h.T < best.T || h.T == best.T && h.Index < best.Index }
	guard := g.rebuilds.Guard()
	g.eachHit(s, &maxT, mask, 1, func(h Hit) bool {
		if !beatsBest(&h) {
			return false
		}
		onBox := h.T
		refined, ok := refine(h)
		guard.Check()
		h.T, h.Normal = max(onBox, refined.T), refined.Normal
		if !ok || !(h.T <= min(maxT, math.MaxFloat64)) || !beatsBest(&h) {
			return true
		}
		best, found, maxT = h, true, h.T
		return h.T > onBox // otherwise it beats every later box too
	})
	return best, found
}

func (g *Grid) appendHits(dst []Hit, s Sweep, maxT float64, mask layers.Mask) []Hit {
	g.eachHit(s, &maxT, mask, math.MaxInt, func(h Hit) bool {
		dst = append(dst, h)
		return true
	})
	return dst
}

// eachHit is [search.run] for the hits within *maxT.
func (g *Grid) eachHit(sweep Sweep, maxT *float64, mask layers.Mask, wanted int, yield func(Hit) bool) {
	if !sweep.valid() {
		return
	}
	s := g.newSearch(mask, wanted)
	s.cast, s.query = castQuery{sweep, min(*maxT, math.MaxFloat64)}, &s.cast
	s.run(maxT, func(c candidate) bool {
		return yield(Hit{g.proxies.S[c.entry].ID, int(c.entry), c.measure, sweep.normal(int(c.axis))})
	})
}

// castQuery is the [query] of a valid sweep, up to a finite time.
type castQuery struct {
	Sweep
	maxT float64
}

func (q *castQuery) measure(b *AABB) (t float64, axis int) {
	enter, leave, axis := q.interval(b)
	if enter > leave || enter > q.maxT {
		return math.NaN(), axis
	}
	return enter, axis
}

// shareSlack is several times what rounding to float32 can add to a T between 0 and 1.
const shareSlack = 0x1p-20

// propose casts the part of the sweep that crosses r. A float32 T is a share of that part,
// and is at most shareSlack more than the share at which the exact hit comes.
func (q *castQuery) propose(s *search, r *region, from, to int) (rest float64) {
	start, end, _ := q.interval(&r.Bounds)
	end = min(end, q.maxT)
	cast := index.Cast{Mask: s.mask}
	cast.Box, cast.Motion = r.sweep(&q.Sweep, start, end)
	bound := float32(1)
	if s.bound < end {
		bound = float32(min((s.bound-start)/(end-start)+shareSlack, 1))
	}

	var ranking index.Ranking
	defer ranking.Release()
	r.grid.List().RankFirstHits(&ranking, &cast, to+1, bound)
	share := float64(s.take(r, ranking.Results(), from, to))
	return start + float64((share-shareSlack)*(end-start))
}

// The padding of a cast is several times the sum of two errors.
const (
	// At the time t of a hit, the predicate's subtraction and division misplace a face by at
	// most 2^-52·|t·speed|, and by 2^-1074·|speed| where t underflows. Adding leastTime to t
	// covers that. Moving the box to the start of a part errs by as much again.
	travelPad = 0x1p-49
	leastTime = 0x1p-1022
	// After the transform, only faces within 1+|motion| of the origin matter, and each
	// rounding to float32 moves one by at most 2^-24 of that.
	roundingPad = 0x1p-21
)

// sweep transforms the part of s between two times. It pads the box, so that whatever s
// hits at some share of that part, the result overlaps at the same share.
func (t *transform) sweep(s *Sweep, from, to float64) (geom.AABB, geom.Vec3) {
	start := s.Motion.Scale(from)
	lo, hi := t.moved(s.Box.Min, start).array(), t.moved(s.Box.Max, start).array()
	motion := s.Motion.Scale(to - from).Scale(t.scale).array()
	for a, speed := range s.Motion.array() {
		travel := float64(math.Abs(speed)*(to+leastTime)) * t.scale
		pad := float64(travel*travelPad) + float64((1+math.Abs(motion[a]))*roundingPad)
		if pad < 1 {
			lo[a], hi[a] = lo[a]-pad, hi[a]+pad
		} else { // from so far away, this axis tells nothing apart
			lo[a], hi[a], motion[a] = -outside, outside, 0
		}
	}
	const beyondReach = 2 / roundingPad // of any motion whose padding is under 1
	vec := func(v [3]float64) geom.Vec3 { return narrow(Vec3{v[0], v[1], v[2]}, beyondReach) }
	return geom.AABB{Min: vec(lo), Max: vec(hi)}, vec(motion)
}
