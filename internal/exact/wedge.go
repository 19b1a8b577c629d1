package exact

import "math"

// tiny is the longest horizontal vector that has no direction.
const tiny = float64(float32(0.001))

// Wedge is the angle test of a cone, which overlaps a box when its sphere does and
// its wedge reaches the box. It is an angle in the horizontal plane, at every height.
// Its coordinates are u and v, the two horizontal axes, measured from the apex.
type Wedge struct {
	up     axis
	u, v   float64 // the apex
	edges  [2]edge
	convex bool       // the wedge is inside both edges, and not inside either
	extent [4]float64 // the rectangle around the wedge; each side is 0 or infinite
}

// Positions in a rectangle. A footprint has a zero after its sides.
const (
	minU = iota
	maxU
	minV
	maxV
	zero
)

type footprint [zero + 1]float64

// edge is a half-plane whose border passes through the apex.
type edge struct {
	u, v         float64 // the inward normal
	sideU, sideV uint8   // the corner of a footprint that lies farthest inside
}

// NewWedge returns the wedge that spreads fovDegrees/2 to each side of facing. The
// vectors must be finite, and the angle must not be negative or NaN.
func NewWedge(apex, facing, up Vec, fovDegrees float32) Wedge {
	inf := math.Inf(1)
	w := Wedge{up: largest(up), extent: [4]float64{-inf, inf, -inf, inf}}
	w.u, w.v = w.up.flatten(apex)
	u, v := w.up.flatten(facing)
	if fovDegrees >= 360 || isTiny(u, v) {
		w.edges = [2]edge{newEdge(0, 0), newEdge(0, 0)}
		return w
	}
	cos, sin := direction(float64(float64(fovDegrees) / 2))
	uc, us, vc, vs := float64(u*cos), float64(u*sin), float64(v*cos), float64(v*sin)
	leftU, leftV, rightU, rightV := uc-vs, vc+us, uc+vs, vc-us
	w.edges = [2]edge{newEdge(leftV, -leftU), newEdge(-rightV, rightU)}
	if w.convex = fovDegrees <= 180; w.convex {
		w.extent[minU], w.extent[maxU] = spread(leftU, u, rightU)
		w.extent[minV], w.extent[maxV] = spread(leftV, v, rightV)
	}
	return w
}

// Reaches reports whether the footprint of the valid box from lo to hi shares a
// point with the wedge, or comes within 0.001 of its apex. Every step rounds
// monotonically, so the wedge reaches each box around one that it reaches.
func (w *Wedge) Reaches(lo, hi Vec) bool {
	u0, v0 := w.up.flatten(lo)
	u1, v1 := w.up.flatten(hi)
	f := footprint{u0 - w.u, u1 - w.u, v0 - w.v, v1 - w.v}
	left, right := w.edges[0].admits(&f), w.edges[1].admits(&f)
	meets := left | right
	if w.convex {
		// Two convex shapes meet unless a side of one of them separates them.
		meets = left & right & bit(f[maxU] >= w.extent[minU]) & bit(f[minU] <= w.extent[maxU]) &
			bit(f[maxV] >= w.extent[minV]) & bit(f[minV] <= w.extent[maxV])
	}
	return meets|bit(isTiny(Gap(f[minU], f[maxU], 0), Gap(f[minV], f[maxV], 0))) != 0
}

// Clip cuts what lies behind the apex off a box that holds the apex. A box that
// overlaps the whole and that the wedge reaches also overlaps what is left.
func (w *Wedge) Clip(lo, hi Vec) (clippedLo, clippedHi Vec) {
	const margin = 2 * tiny
	u0, v0 := w.up.flatten(lo)
	u1, v1 := w.up.flatten(hi)
	return w.up.replace(lo, max(u0, w.u+w.extent[minU]-margin), max(v0, w.v+w.extent[minV]-margin)),
		w.up.replace(hi, min(u1, w.u+w.extent[maxU]+margin), min(v1, w.v+w.extent[maxV]+margin))
}

func isTiny(u, v float64) bool { return float64(u*u)+float64(v*v) <= tiny*tiny }

func newEdge(u, v float64) edge { return edge{u, v, side(u, minU, maxU), side(v, minV, maxV)} }

// side picks the side of a footprint toward which normal points. A normal of 0
// picks neither, because its product with an infinite side would be NaN.
func side(normal float64, lo, hi uint8) uint8 {
	switch {
	case normal < 0:
		return lo
	case normal > 0:
		return hi
	}
	return zero
}

func (e *edge) admits(f *footprint) int {
	return bit(float64(e.u*f[e.sideU])+float64(e.v*f[e.sideV]) >= 0)
}

// spread returns the range that a convex wedge covers on one axis, given that
// component of its edges and of its facing.
func spread(left, facing, right float64) (lo, hi float64) {
	if left < 0 || facing < 0 || right < 0 {
		lo = math.Inf(-1)
	}
	if left > 0 || facing > 0 || right > 0 {
		hi = math.Inf(1)
	}
	return lo, hi
}
