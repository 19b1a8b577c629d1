package exact

import "math"

// Tiny is the length up to which a horizontal vector counts as having no direction. A cone
// with such a facing is a sphere, and a point so close to its apex is inside its angle.
const Tiny = float64(float32(0.001))

// Wedge is the angle of a cone: a slice of the horizontal plane that extends to every height.
// A cone overlaps a box when its sphere does and its wedge reaches the box.
//
// A wedge works in the two horizontal axes, which it calls u and v, measured from the apex.
// Its two edges are half-planes. Up to 180 degrees it is convex, and is what lies inside both.
// Beyond that, it is what lies inside either.
type Wedge struct {
	up     axis
	u, v   float64 // the apex
	edges  [2]edge
	convex bool
	extent [4]float64 // the rectangle around the wedge; each side is 0 or infinite
}

// These index the sides of a rectangle.
const (
	minU = iota
	maxU
	minV
	maxV
	noSide
)

// footprint is the rectangle that a box covers when seen from above. The value at noSide is 0.
type footprint [noSide + 1]float64

// edge is a half-plane whose border passes through the apex.
type edge struct {
	u, v         float64 // the inward normal
	sideU, sideV uint8   // the sides of a footprint that meet at its corner farthest inside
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
	// The edges run along the facing, turned by half the angle each way.
	uc, us, vc, vs := float64(u*cos), float64(u*sin), float64(v*cos), float64(v*sin)
	leftU, leftV, rightU, rightV := uc-vs, vc+us, uc+vs, vc-us
	w.edges = [2]edge{newEdge(leftV, -leftU), newEdge(-rightV, rightU)}
	w.convex = fovDegrees <= 180
	if w.convex {
		w.extent[minU], w.extent[maxU] = spread(leftU, u, rightU)
		w.extent[minV], w.extent[maxV] = spread(leftV, v, rightV)
	}
	return w
}

// Reaches reports whether the footprint of the valid box from lo to hi shares a point with
// the wedge, or comes within [Tiny] of its apex. It rounds monotonically.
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
	// Few footprints come near the apex, so only those have their distance worked out.
	if bit(f[minU] <= Tiny)&bit(f[maxU] >= -Tiny)&bit(f[minV] <= Tiny)&bit(f[maxV] >= -Tiny) != 0 {
		meets |= bit(isTiny(Gap(f[minU], f[maxU], 0), Gap(f[minV], f[maxV], 0)))
	}
	return meets != 0
}

// Clip shrinks the bounds of a cone, from lo to hi, by cutting off each side of the apex
// into which the wedge does not extend. Every box that the cone overlaps still overlaps them.
func (w *Wedge) Clip(lo, hi Vec) (clippedLo, clippedHi Vec) {
	// The wedge reaches as far as Tiny behind its apex. Twice that allows for rounding.
	const margin = 2 * Tiny
	u0, v0 := w.up.flatten(lo)
	u1, v1 := w.up.flatten(hi)
	return w.up.replace(lo, max(u0, w.u+w.extent[minU]-margin), max(v0, w.v+w.extent[minV]-margin)),
		w.up.replace(hi, min(u1, w.u+w.extent[maxU]+margin), min(v1, w.v+w.extent[maxV]+margin))
}

func isTiny(u, v float64) bool { return float64(u*u)+float64(v*v) <= Tiny*Tiny }

func newEdge(u, v float64) edge { return edge{u, v, side(u, minU, maxU), side(v, minV, maxV)} }

// side picks the side of a footprint toward which a component of a normal points. A component
// of 0 picks noSide, because its product with an infinite side would be NaN.
func side(normal float64, lo, hi uint8) uint8 {
	switch {
	case normal < 0:
		return lo
	case normal > 0:
		return hi
	}
	return noSide
}

// admits returns 1 if any of f is inside e, and otherwise 0.
func (e *edge) admits(f *footprint) int {
	return bit(float64(e.u*f[e.sideU])+float64(e.v*f[e.sideV]) >= 0)
}

// spread returns the range that a convex wedge covers on one axis, given the components on
// that axis of its left edge, its facing and its right edge.
func spread(left, facing, right float64) (lo, hi float64) {
	if left < 0 || facing < 0 || right < 0 {
		lo = math.Inf(-1)
	}
	if left > 0 || facing > 0 || right > 0 {
		hi = math.Inf(1)
	}
	return lo, hi
}
