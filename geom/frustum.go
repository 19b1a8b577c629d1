package geom

import (
	"fmt"
	"math"

	"github.com/spatial/spatial/internal/exact"
)

// MaxPlanes is the most planes that a [Frustum] has.
const MaxPlanes = 8

// Plane is the half-space where Normal·p + D >= 0. Normal may have any length
// but zero.
type Plane struct {
	Normal Vec3
	D      float32
}

// Frustum is a convex region, open or closed: what a camera sees, or what lies
// inside some planes. The zero Frustum is empty.
type Frustum struct {
	planes [MaxPlanes]Plane
	count  int
	bounds AABB
}

// ClipDepth is the range of depths that a projection gives to what the camera sees.
type ClipDepth int

// The zero ClipDepth is neither of these, because no default is safe: the wrong
// one misplaces the near plane.
const (
	DepthNegOneToOne ClipDepth = iota + 1 // OpenGL
	DepthZeroToOne                        // Vulkan, Direct3D, Metal and WebGPU
)

// NewFrustum returns the region that is inside all of 1 to [MaxPlanes] planes.
// A plane that is not finite or has a zero normal is an error. Planes that
// leave no room are not, and give a frustum that overlaps nothing.
func NewFrustum(planes ...Plane) (Frustum, error) {
	if len(planes) < 1 || len(planes) > MaxPlanes {
		return Frustum{}, fmt.Errorf("geom: a frustum has 1 to %d planes, not %d", MaxPlanes, len(planes))
	}
	for i, p := range planes {
		if !p.Normal.Finite() || !finite(p.D) {
			return Frustum{}, fmt.Errorf("geom: plane %d is not finite: %+v", i, p)
		}
		if p.Normal == (Vec3{}) {
			return Frustum{}, fmt.Errorf("geom: plane %d has a zero normal", i)
		}
	}
	f := Frustum{count: len(planes), bounds: boundsInside(planes)}
	copy(f.planes[:], planes)
	return f, nil
}

// FrustumFromMatrix returns what a camera sees. viewProj is projection times
// view, in the order that puts a translation in elements 12 to 14. That is how
// mathgl stores it, and libraries differ on whether it is called column-major.
//
// Reversed depth and an infinite far plane work. A matrix that is not finite gives
// the empty frustum, and an unknown depth panics.
func FrustumFromMatrix(viewProj [16]float32, depth ClipDepth) Frustum {
	if depth != DepthNegOneToOne && depth != DepthZeroToOne {
		panic(fmt.Sprintf("geom: ClipDepth %d is neither DepthNegOneToOne nor DepthZeroToOne", depth))
	}
	// A point is visible where -w <= x <= w in clip space, and likewise for y and z.
	var clip [6]inequality
	for i := range 4 {
		column := viewProj[4*i:]
		x, y, z, w := float64(column[0]), float64(column[1]), float64(column[2]), float64(column[3])
		if math.IsNaN((x + y + z + w) * 0) { // an element is NaN or infinite
			return Frustum{}
		}
		clip[0][i], clip[1][i] = w+x, w-x
		clip[2][i], clip[3][i] = w+y, w-y
		clip[4][i], clip[5][i] = w+z, w-z
		if depth == DepthZeroToOne {
			clip[4][i] = z
		}
	}
	var f Frustum
	for _, q := range clip {
		length := exact.Length(q[0], q[1], q[2])
		p := Plane{Vec3{float32(q[0] / length), float32(q[1] / length), float32(q[2] / length)}, float32(q[3] / length)}
		switch {
		case finite(p.D):
			f.planes[f.count] = p
			f.count++
		case p.D < 0: // at infinity, and facing away from everything
			return Frustum{}
		}
	}
	f.bounds = boundsInside(f.planes[:f.count])
	return f
}

// AppendPlanes appends f's planes to dst. Those of [NewFrustum] come as they
// were given. Those of [FrustumFromMatrix] have unit normals, and come in the
// order of clip space: -X, +X, -Y, +Y, least depth, greatest depth. That is
// left, right, bottom, top, near and far in OpenGL. A plane at infinity is
// left out.
func (f Frustum) AppendPlanes(dst []Plane) []Plane { return append(dst, f.planes[:f.count]...) }

// Bounds returns the box around f's corners, rounded outward, and infinite
// where f is open. It is invalid if f is empty.
func (f Frustum) Bounds() AABB {
	if f.count == 0 {
		return nowhere()
	}
	return f.bounds
}

// Overlaps reports whether b overlaps f's bounds and is wholly outside none of
// its planes. That holds for every box that reaches into f, and for a few that
// pass close by an edge. If it is true of a box, it is true of every box around
// that one.
func (f Frustum) Overlaps(b AABB) bool {
	return f.count > 0 && f.bounds.Overlaps(b) && allAdmit(f.planes[:f.count], b.Min, b.Max)
}

// Encloses reports whether b is valid and wholly inside f, so that f overlaps
// every valid box within b.
func (f Frustum) Encloses(b AABB) bool {
	return f.count > 0 && b.Valid() && f.bounds.Union(b) == f.bounds && allAdmit(f.planes[:f.count], b.Max, b.Min)
}

func allAdmit(planes []Plane, lo, hi Vec3) bool {
	for i := range planes {
		if !exact.Admits(planes[i].Normal, planes[i].D, lo, hi) {
			return false
		}
	}
	return true
}

func finite(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 }
