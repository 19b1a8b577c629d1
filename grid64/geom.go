package grid64

import (
	"math"

	"github.com/spatial/spatial/internal/exact"
)

// Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float64 }

// V returns the vector (x, y, z).
func V(x, y, z float64) Vec3 { return Vec3{x, y, z} }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k, which is never fused with a following Add.
func (v Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)}
}

// Dot returns the dot product of v and w, with the same bits on every CPU.
func (v Vec3) Dot(w Vec3) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

// Finite reports whether no component of v is NaN or infinite.
func (v Vec3) Finite() bool { return (v.X-v.X)+(v.Y-v.Y)+(v.Z-v.Z) == 0 }

func (v Vec3) array() [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

// AABB is a closed axis-aligned box. It may be a single point, and it may
// reach to infinity.
type AABB struct{ Min, Max Vec3 }

// Box returns the box that reaches half from center along each axis.
func Box(center, half Vec3) AABB { return AABB{center.Sub(half), center.Add(half)} }

// Point returns the box that holds only p.
func Point(p Vec3) AABB { return AABB{p, p} }

// Valid reports whether b holds a finite point. A box is invalid if it has a
// NaN, is inverted, or lies wholly at infinity.
func (b AABB) Valid() bool { return b.valid() }

// valid spares a hot loop the copy that Valid makes.
func (b *AABB) valid() bool {
	return b.Max.X-b.Min.X >= 0 && b.Max.Y-b.Min.Y >= 0 && b.Max.Z-b.Min.Z >= 0
}

// finite reports whether a valid b reaches to infinity on no side.
func (b *AABB) finite() bool {
	const most = math.MaxFloat64
	return b.Min.X >= -most && b.Min.Y >= -most && b.Min.Z >= -most && b.Max.X <= most && b.Max.Y <= most && b.Max.Z <= most
}

// Overlaps reports whether b and c share a point. Touching counts, and an
// invalid box overlaps nothing.
func (b AABB) Overlaps(c AABB) bool { return b.meets(&c) && b.Valid() && c.Valid() }

// meets is Overlaps for valid boxes.
func (b *AABB) meets(c *AABB) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z
}

// Contains reports whether p is a finite point in or on b.
func (b AABB) Contains(p Vec3) bool { return b.Overlaps(Point(p)) }

// Center returns the middle of b. On an axis where b is infinite both ways it
// is 0, and where b is infinite one way it is that infinity.
func (b AABB) Center() Vec3 {
	return Vec3{middle(b.Min.X, b.Max.X), middle(b.Min.Y, b.Max.Y), middle(b.Min.Z, b.Max.Z)}
}

func middle(lo, hi float64) float64 {
	switch {
	case lo == -hi:
		return 0
	case math.IsInf(lo+hi, 0):
		return float64(lo/2) + float64(hi/2)
	}
	return float64((lo + hi) / 2)
}

// Union returns the smallest box that holds both b and c.
func (b AABB) Union(c AABB) AABB {
	return AABB{
		Vec3{min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y), min(b.Min.Z, c.Min.Z)},
		Vec3{max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y), max(b.Max.Z, c.Max.Z)},
	}
}

// Translate returns b moved by offset.
func (b AABB) Translate(offset Vec3) AABB { return AABB{b.Min.Add(offset), b.Max.Add(offset)} }

// Grow returns b with every face moved outward by margin. A negative margin shrinks
// it, and can make it invalid, but leaves alone an axis on which b is flat.
func (b AABB) Grow(margin float64) AABB {
	b.Min.X, b.Max.X = grow(b.Min.X, b.Max.X, margin)
	b.Min.Y, b.Max.Y = grow(b.Min.Y, b.Max.Y, margin)
	b.Min.Z, b.Max.Z = grow(b.Min.Z, b.Max.Z, margin)
	return b
}

func grow(lo, hi, margin float64) (float64, float64) {
	if margin < 0 && lo == hi {
		return lo, hi
	}
	return lo - margin, hi + margin
}

// Closest returns the point of a valid b that is nearest to p.
func (b AABB) Closest(p Vec3) Vec3 {
	return Vec3{min(max(p.X, b.Min.X), b.Max.X), min(max(p.Y, b.Min.Y), b.Max.Y), min(max(p.Z, b.Min.Z), b.Max.Z)}
}

// Distance returns the distance from p to the nearest point of b, which is 0
// inside. It is NaN if b is invalid or p is not finite. No box is farther from
// p than a box inside it.
func (b AABB) Distance(p Vec3) float64 {
	if !b.Valid() || !p.Finite() {
		return math.NaN()
	}
	return b.distance(&p)
}

// distance is Distance for a valid box and a finite point.
func (b *AABB) distance(p *Vec3) float64 {
	return exact.WideLength(exact.Gap(b.Min.X, b.Max.X, p.X), exact.Gap(b.Min.Y, b.Max.Y, p.Y), exact.Gap(b.Min.Z, b.Max.Z, p.Z))
}

// Sphere is a closed ball. Its radius may be 0 or infinite.
type Sphere struct {
	Center Vec3
	Radius float64
}

// Overlaps reports whether b.Distance(s.Center) <= s.Radius.
func (s Sphere) Overlaps(b AABB) bool { return b.Distance(s.Center) <= s.Radius }

// Volume is a region to query: an [AABB] or a [Sphere], or a pointer to one.
type Volume interface {
	// Overlaps reports whether a query of the volume finds the box.
	Overlaps(AABB) bool
	volume()
}

func (AABB) volume()   {}
func (Sphere) volume() {}

// Ray is the points Origin + t·Dir for t >= 0. Dir may have any finite length,
// zero included, and t is measured in multiples of it.
type Ray struct{ Origin, Dir Vec3 }

// At returns the point at t.
func (r Ray) At(t float64) Vec3 { return r.Origin.Add(r.Dir.Scale(t)) }

// Intersect returns the first t in [0, maxT] at which r touches b, and the
// normal of the face that is entered, by the rules of the float32 ray. A t too
// large for a float64 is a miss, and a face whose offset from the origin is too
// large for one counts as infinitely far.
func (r Ray) Intersect(b AABB, maxT float64) (t float64, normal Vec3, ok bool) {
	return r.sweep().intersect(b, maxT)
}

func (r Ray) sweep() Sweep { return Sweep{Point(r.Origin), r.Dir} }

// Sweep is Box moved by t·Motion, for t in [0, 1].
type Sweep struct {
	Box    AABB
	Motion Vec3
}

// Intersect is [Ray.Intersect] for a moving box.
func (s Sweep) Intersect(b AABB) (t float64, normal Vec3, ok bool) { return s.intersect(b, 1) }

func (s Sweep) valid() bool { return s.Box.Valid() && s.Motion.Finite() }

func (s Sweep) intersect(b AABB, maxT float64) (t float64, normal Vec3, ok bool) {
	enter, leave, axis := s.interval(&b)
	if s.valid() && b.Valid() && enter <= min(leave, maxT, math.MaxFloat64) {
		return enter, s.normal(axis), true
	}
	return 0, Vec3{}, false
}

// interval is [exact.Interval] for valid boxes. Every step rounds monotonically,
// so the interval of a box holds that of each box inside it.
func (s *Sweep) interval(b *AABB) (enter, leave float64, axis int) {
	var lo, hi, motion [3]float64 // filled in place: copying an array that was just written stalls
	lo[0], lo[1], lo[2] = b.Min.X-s.Box.Max.X, b.Min.Y-s.Box.Max.Y, b.Min.Z-s.Box.Max.Z
	hi[0], hi[1], hi[2] = b.Max.X-s.Box.Min.X, b.Max.Y-s.Box.Min.Y, b.Max.Z-s.Box.Min.Z
	motion[0], motion[1], motion[2] = s.Motion.X, s.Motion.Y, s.Motion.Z
	return exact.Interval(&lo, &hi, &motion)
}

func (s *Sweep) normal(axis int) Vec3 {
	motion := s.Motion.array()
	x, y, z := exact.Normal(&motion, axis)
	return Vec3{float64(x), float64(y), float64(z)}
}
