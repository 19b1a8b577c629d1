package geom

import (
	"math"

	"github.com/spatial/spatial/internal/exact"
)

// AABB is a closed axis-aligned box. It may be a single point, and it may
// reach to infinity.
type AABB struct{ Min, Max Vec3 }

// Box returns the box that reaches half from center along each axis.
func Box(center, half Vec3) AABB { return AABB{center.Sub(half), center.Add(half)} }

// Point returns the box that holds only p.
func Point(p Vec3) AABB { return AABB{p, p} }

// Rect returns a 2D box, in the plane Z = 0.
func Rect(minX, minY, maxX, maxY float32) AABB {
	return AABB{Vec3{minX, minY, 0}, Vec3{maxX, maxY, 0}}
}

// nowhere returns the invalid box that adds nothing to a union.
func nowhere() AABB {
	inf := float32(math.Inf(1))
	return AABB{Vec3{inf, inf, inf}, Vec3{-inf, -inf, -inf}}
}

// Valid reports whether b holds a finite point. A box is invalid if it has a
// NaN, is inverted, or lies wholly at infinity.
func (b AABB) Valid() bool {
	// If both faces are at the same infinity, their difference is NaN, which fails too.
	return b.Max.X-b.Min.X >= 0 && b.Max.Y-b.Min.Y >= 0 && b.Max.Z-b.Min.Z >= 0
}

// Overlaps reports whether b and c share a point. Touching counts, so a
// resting crate keeps its floor. An invalid box overlaps nothing.
func (b AABB) Overlaps(c AABB) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z &&
		b.Valid() && c.Valid()
}

// Bounds returns b, which makes a box a [Volume].
func (b AABB) Bounds() AABB { return b }

// Contains reports whether p is a finite point in or on b.
func (b AABB) Contains(p Vec3) bool { return b.Overlaps(Point(p)) }

// Center returns the middle of b. On an axis where b is infinite both ways it
// is 0, and where b is infinite one way it is that infinity.
func (b AABB) Center() Vec3 {
	return Vec3{middle(b.Min.X, b.Max.X), middle(b.Min.Y, b.Max.Y), middle(b.Min.Z, b.Max.Z)}
}

func middle(lo, hi float32) float32 {
	if lo == -hi {
		return 0
	}
	return float32((float64(lo) + float64(hi)) / 2)
}

// Translate returns b moved by offset.
func (b AABB) Translate(offset Vec3) AABB { return AABB{b.Min.Add(offset), b.Max.Add(offset)} }

// Grow returns b with every face moved outward by margin. A negative margin
// shrinks it, and can make it invalid, but leaves alone an axis on which b is
// flat. So a [Rect] that is shrunk stays in its plane.
func (b AABB) Grow(margin float32) AABB {
	b.Min.X, b.Max.X = grow(b.Min.X, b.Max.X, margin)
	b.Min.Y, b.Max.Y = grow(b.Min.Y, b.Max.Y, margin)
	b.Min.Z, b.Max.Z = grow(b.Min.Z, b.Max.Z, margin)
	return b
}

func grow(lo, hi, margin float32) (float32, float32) {
	if margin < 0 && lo == hi {
		return lo, hi
	}
	return lo - margin, hi + margin
}

// Union returns the smallest box that holds both b and c.
func (b AABB) Union(c AABB) AABB {
	return AABB{
		Vec3{min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y), min(b.Min.Z, c.Min.Z)},
		Vec3{max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y), max(b.Max.Z, c.Max.Z)},
	}
}

// Closest returns the point of a valid b that is nearest to p, which is p itself
// inside.
func (b AABB) Closest(p Vec3) Vec3 {
	return Vec3{min(max(p.X, b.Min.X), b.Max.X), min(max(p.Y, b.Min.Y), b.Max.Y), min(max(p.Z, b.Min.Z), b.Max.Z)}
}

// Penetration returns the shortest move after which b only touches c. The move is
// along one axis, and never one on which b is flat, so a [Rect] stays in its plane.
// A tie goes to X before Y before Z, and then to the positive direction. Boxes that
// already only touch give a zero move.
//
// It returns false if the boxes do not overlap, or if there is no such move,
// because b is a point or the way out is infinite.
func (b AABB) Penetration(c AABB) (push Vec3, ok bool) {
	if !b.Overlaps(c) {
		return Vec3{}, false
	}
	axis, distance := exact.Penetration(b.Min, b.Max, c.Min, c.Max)
	if axis == exact.NoAxis {
		return Vec3{}, false
	}
	var move [3]float32
	move[axis] = distance
	return FromArray(move), true
}

// Distance returns the distance from p to the nearest point of b, which is 0
// inside. It is NaN if b is invalid or p is not finite. No box is farther from
// p than a box inside it.
func (b AABB) Distance(p Vec3) float32 {
	if !b.Valid() || !p.Finite() {
		return float32(math.NaN())
	}
	return float32(exact.Length(
		exact.Gap(float64(b.Min.X), float64(b.Max.X), float64(p.X)),
		exact.Gap(float64(b.Min.Y), float64(b.Max.Y), float64(p.Y)),
		exact.Gap(float64(b.Min.Z), float64(b.Max.Z), float64(p.Z))))
}
