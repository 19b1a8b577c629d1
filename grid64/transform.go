package grid64

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
)

// A transform maps a region's bounds into [-1, 1] on each axis, to within 2^-24.
//
// It never reverses two coordinates. So boxes that overlap still do after any transform,
// and need no outward rounding.
type transform struct {
	origin Vec3
	scale  float64 // a power of two
}

// outside is where coordinates far beyond a region are clamped to.
const outside = 2

// transformFor returns the transform for a finite box, and whether the box then reaches
// at least 1/2 on some axis. Only a point, or a box that is nearly one, does not.
func transformFor(b AABB) (t transform, filled bool) {
	t.origin = b.Center()
	below, above := t.origin.Sub(b.Min), b.Max.Sub(t.origin)
	reach := max(below.X, below.Y, below.Z, above.X, above.Y, above.Z)
	_, exponent := math.Frexp(reach)
	t.scale = math.Ldexp(1, min(-exponent, 1023))
	return t, reach*t.scale >= 0.5
}

// inside maps a point within the region's bounds.
func (t *transform) inside(p *Vec3) geom.Vec3 {
	return geom.Vec3{
		X: float32((p.X - t.origin.X) * t.scale),
		Y: float32((p.Y - t.origin.Y) * t.scale),
		Z: float32((p.Z - t.origin.Z) * t.scale),
	}
}

// box maps any valid box. It agrees with inside, and clamps what is far outside.
func (t *transform) box(b *AABB) geom.AABB {
	return geom.AABB{
		Min: narrow(b.Min.Sub(t.origin).Scale(t.scale), outside),
		Max: narrow(b.Max.Sub(t.origin).Scale(t.scale), outside),
	}
}

// proxy maps any valid proxy, and gives it another ID.
func (t *transform) proxy(id uint64, p *Proxy) kernel.Proxy {
	return kernel.Proxy{ID: id, Bounds: t.box(&p.Bounds), Layers: p.Layers, Ignores: p.Ignores}
}

// moved maps p + offset without rounding it to float32. Halving keeps the sum
// from overflowing, and loses at most 2^-49.
func (t *transform) moved(p, offset Vec3) Vec3 {
	return p.Scale(0.5).Sub(t.origin.Scale(0.5)).Add(offset.Scale(0.5)).Scale(t.scale).Scale(2)
}

// narrow rounds v, which has no NaN, to float32, after clamping it to ±limit.
func narrow(v Vec3, limit float64) geom.Vec3 {
	return geom.V(clamp(v.X, limit), clamp(v.Y, limit), clamp(v.Z, limit))
}

func clamp(x, limit float64) float32 {
	if math.Abs(x) > limit {
		x = math.Copysign(limit, x)
	}
	return float32(x)
}
