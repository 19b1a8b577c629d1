package grid64

import (
	"math"

	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

var inf = math.Inf(1)

// world draws boxes and queries around a few clusters, some inside others.
type world struct {
	gen.Rand
	clusters []cluster
	proxies  []Proxy
}

type cluster struct {
	center Vec3
	unit   float64
}

func vec(component func() float64) Vec3 { return V(component(), component(), component()) }

func finite(x float64) float64 { return max(-math.MaxFloat64, min(x, math.MaxFloat64)) }

func (w *world) magnitude() float64 {
	if w.OneIn(3) {
		return gen.Pick(w.Rand, 5e-324, 1e-320, 1e-308, 1e-200, 1e-45, 1e38, 1e200, 1e300, 1e307, math.MaxFloat64)
	}
	return gen.Pick(w.Rand, 1, 0.01, 1e-6, 1e3, 1e7, 1e12, 0x1p40, 1e16)
}

func (w *world) nudge(x float64) float64 {
	for range w.Below(4) / 2 {
		x = math.Nextafter(x, gen.Pick(w.Rand, -math.MaxFloat64, math.MaxFloat64))
	}
	return x
}

// near returns a finite point within a few units of p, often on a lattice.
func (w *world) near(p Vec3, unit float64) Vec3 {
	onLattice := w.OneIn(2)
	one := func(x float64) float64 {
		steps := float64(w.Whole(4))
		if !onLattice {
			steps += float64(w.Signed()) / 3
		}
		return w.nudge(finite(x + finite(steps*unit)))
	}
	return V(one(p.X), one(p.Y), one(p.Z))
}

func span(p, q Vec3) AABB {
	return AABB{V(min(p.X, q.X), min(p.Y, q.Y), min(p.Z, q.Z)), V(max(p.X, q.X), max(p.Y, q.Y), max(p.Z, q.Z))}
}

func (w *world) point() Vec3 {
	c := gen.Pick(w.Rand, w.clusters...)
	if w.OneIn(16) {
		c.unit = w.magnitude()
	}
	return w.near(c.center, c.unit)
}

func (w *world) box() AABB {
	c := gen.Pick(w.Rand, w.clusters...)
	p := w.near(c.center, c.unit)
	b := span(p, w.near(p, c.unit/gen.Pick(w.Rand, 4.0, 4, 1, 1e9, inf)))
	switch w.Below(80) {
	case 1:
		return span(p, w.point())
	case 2:
		*gen.Pick(w.Rand, &b.Min.X, &b.Min.Y, &b.Min.Z) = -inf
	case 3:
		b.Min.Z, b.Max.Z, b.Max.X = -inf, inf, inf
	case 4:
		b.Min.Y = gen.Pick(w.Rand, math.NaN(), inf)
	}
	return b
}

// corner returns a point on some proxy, where rounding decides a query.
func (w *world) corner() Vec3 {
	if len(w.proxies) == 0 || w.OneIn(4) {
		return w.point()
	}
	b := gen.Pick(w.Rand, w.proxies...).Bounds
	return V(gen.Pick(w.Rand, b.Min.X, b.Max.X), gen.Pick(w.Rand, b.Min.Y, b.Max.Y), gen.Pick(w.Rand, b.Min.Z, b.Max.Z))
}

// position returns the place of a query, at any distance from the proxies.
func (w *world) position() Vec3 {
	if w.OneIn(3) {
		c := gen.Pick(w.Rand, w.clusters...)
		return w.near(c.center, finite(math.Ldexp(c.unit, w.Below(60))))
	}
	return gen.Pick(w.Rand, w.point, w.corner)()
}

// sweep returns a cast that most often grazes a corner.
func (w *world) sweep() Sweep {
	target := w.corner()
	s := Sweep{Box: Point(w.position())}
	switch w.Below(4) {
	case 1:
		s.Box = w.box()
	case 2:
		s.Box = Point(V(s.Box.Min.X, target.Y, target.Z))
	}
	s.Motion = target.Sub(s.Box.Min).Scale(gen.Pick(w.Rand, 1, 1, 2, 1.1, 3, -1, 0, w.magnitude()))
	if w.OneIn(10) {
		s.Motion = w.near(Vec3{}, w.magnitude())
	}
	return s
}

// limit returns a range, which is often exactly that of some result.
func (w *world) limit(exact float64) float64 {
	return gen.Pick(w.Rand, inf, inf, inf, exact, exact, w.nudge(exact), w.magnitude(), 0, gen.Pick(w.Rand, -1, math.NaN()))
}

func newWorld(r gen.Rand) *world {
	w := &world{Rand: r}
	for range 1 + r.Below(5) {
		var c cluster
		reach := w.magnitude()
		if len(w.clusters) > 0 && r.OneIn(2) {
			outer := gen.Pick(r, w.clusters...)
			c.center, reach = outer.center, outer.unit
		}
		c.center, c.unit = w.near(c.center, reach), math.Ldexp(reach, -r.Below(56))
		w.clusters = append(w.clusters, c)
	}
	w.populate(gen.Pick(r, 3, 0, 60, 200, 300, 400))
	return w
}

func (w *world) populate(n int) {
	w.proxies = make([]Proxy, n)
	for i := range w.proxies {
		if !w.OneIn(50) {
			w.proxies[i] = Proxy{ID: uint64(1000 + i), Bounds: w.box(), Layers: w.Layers()}
			w.proxies[i].Ignores = gen.Pick(w.Rand, layers.Mask{}, layers.Mask{}, w.Layers())
		}
	}
}
