package grid64

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

// A region is a float32 grid in a frame that suits its contents. Where many
// proxies are too small and too close for that frame to tell apart, they form an
// inner region, which the grid holds as one box. Each proxy is in exactly one
// region, so nothing is ever found twice.
type region struct {
	frame
	extent
	grid    *hashgrid.Grid // a proxy's ID is its entry
	entries []entry        // by index in grid
	members []int32        // during a rebuild, the proxies here and in inner regions
}

// An entry is the slot of a proxy, or the complement of an inner region's index.
type entry int32

func (e entry) isRegion() bool { return e < 0 }

func (g *Grid) inner(e entry) *region { return &g.regions[^e] }

// eachRegion yields the regions that have two entries or more, and so may have pairs.
func (g *Grid) eachRegion(yield func(*region) bool) {
	more := len(g.top.entries) < 2 || yield(&g.top)
	for i := 0; more && i < len(g.regions); i++ {
		more = len(g.regions[i].entries) < 2 || yield(&g.regions[i])
	}
}

// bounds returns the box of the proxy or region that e stands for.
func (g *Grid) bounds(e entry) *AABB {
	if e.isRegion() {
		return &g.inner(e).bounds
	}
	return &g.proxies.S[e].Bounds
}

// inFrame returns the float32 proxy that stands for e.
func (g *Grid) inFrame(e entry, f *frame) hashgrid.Proxy {
	if e.isRegion() {
		return hashgrid.Proxy{ID: uint64(e), Bounds: f.box(&g.inner(e).bounds), Layers: g.inner(e).layers}
	}
	p := &g.proxies.S[e]
	return hashgrid.Proxy{ID: uint64(e), Bounds: f.box(&p.Bounds), Layers: p.Layers, Ignores: p.Ignores}
}

// few is the most entries that are quicker to try than to filter.
const few = 16

// scan visits the entries of r that share a layer with mask.
func (g *Grid) scan(r *region, mask layers.Mask, visit func(entry)) {
	for _, e := range r.entries {
		if e.isRegion() && g.inner(e).layers.Overlaps(mask) || !e.isRegion() && g.proxies.S[e].Layers.Overlaps(mask) {
			visit(e)
		}
	}
}

// extent sums up some proxies.
type extent struct {
	bounds AABB
	layers layers.Mask
	count  int32
}

func (e *extent) add(p *Proxy) {
	if e.count == 0 {
		e.bounds = p.Bounds
	}
	b, c := &e.bounds, &p.Bounds
	widen(&b.Min.X, &b.Max.X, c.Min.X, c.Max.X)
	widen(&b.Min.Y, &b.Max.Y, c.Min.Y, c.Max.Y)
	widen(&b.Min.Z, &b.Max.Z, c.Min.Z, c.Max.Z)
	e.layers = e.layers.Union(p.Layers)
	e.count++
}

// widen uses branches that are seldom taken, which cost less than min and max.
func widen(lo, hi *float64, from, to float64) {
	if from < *lo {
		*lo = from
	}
	if to > *hi {
		*hi = to
	}
}

// A frame maps a region's bounds into [-1, 1] on each axis, to within 2^-24.
//
// The map never reverses two coordinates. So boxes that overlap still do in any
// frame, and need no outward rounding.
type frame struct {
	origin Vec3
	scale  float64 // a power of two
}

// frameOf returns the frame for a finite box, and whether the box fills it: that
// is, reaches at least 1/2 on some axis.
func frameOf(b AABB) (f frame, filled bool) {
	f.origin = b.Min.Scale(0.5).Add(b.Max.Scale(0.5))
	below, above := f.origin.Sub(b.Min), b.Max.Sub(f.origin)
	reach := max(below.X, below.Y, below.Z, above.X, above.Y, above.Z)
	_, exponent := math.Frexp(reach)
	f.scale = math.Ldexp(1, min(-exponent, 1023))
	return f, reach*f.scale >= 0.5
}

// inside maps a point within the frame's box.
func (f *frame) inside(p *Vec3) geom.Vec3 {
	return geom.Vec3{
		X: float32((p.X - f.origin.X) * f.scale),
		Y: float32((p.Y - f.origin.Y) * f.scale),
		Z: float32((p.Z - f.origin.Z) * f.scale),
	}
}

// box maps any valid box. It agrees with inside, and clamps what is far outside.
func (f *frame) box(b *AABB) geom.AABB {
	return geom.AABB{Min: narrow(b.Min.Sub(f.origin).Scale(f.scale), 2), Max: narrow(b.Max.Sub(f.origin).Scale(f.scale), 2)}
}

// moved maps p + offset without rounding it to float32. Halving keeps the sum
// from overflowing, and loses at most 2^-49.
func (f *frame) moved(p, offset Vec3) Vec3 {
	return p.Scale(0.5).Sub(f.origin.Scale(0.5)).Add(offset.Scale(0.5)).Scale(f.scale).Scale(2)
}

// narrow rounds v to float32, after clamping it to ±limit.
func narrow(v Vec3, limit float64) geom.Vec3 {
	one := func(x float64) float32 { return float32(max(-limit, min(x, limit))) }
	return geom.V(one(v.X), one(v.Y), one(v.Z))
}
