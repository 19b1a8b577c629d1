package jobs

import (
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/grid64"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

// Unlimited is the range of a query that has none.
var Unlimited = float32(math.Inf(1))

// Sphere returns the sphere that fits in q's box.
func Sphere(q *scenes.Query) geom.Sphere {
	return geom.Sphere{Center: q.Box.Center(), Radius: (q.Box.Max.X - q.Box.Min.X) / 2}
}

// Cone returns a quarter of that sphere, which faces along q's ray.
func Cone(q *scenes.Query) geom.Cone {
	s := Sphere(q)
	return geom.Cone{Apex: s.Center, Facing: q.Ray.Dir, Range: s.Radius, FOVDegrees: 90}
}

// capsule returns one that lies along q's ray, centered in q's box. Its length, in
// widths of that box, does not count its round ends, whose radius is a quarter width.
func capsule(q *scenes.Query, length float32) geom.Capsule {
	s := Sphere(q)
	half := q.Ray.Dir.Scale(length * s.Radius)
	return geom.Capsule{A: s.Center.Sub(half), B: s.Center.Add(half), Radius: s.Radius / 2}
}

func aroundCapsule(c geom.Capsule) geom.AABB {
	return geom.Point(c.A).Union(geom.Point(c.B)).Grow(c.Radius)
}

// orientedBox returns the one that fits around [capsule].
func orientedBox(q *scenes.Query, length float32) geom.OrientedBox {
	s, along := Sphere(q), q.Ray.Dir
	across := along.Cross(geom.V(1, 2, 3)) // any direction will do that no ray has
	across = across.Scale(1 / float32(math.Sqrt(float64(across.Dot(across)))))
	return geom.OrientedBox{
		Center: s.Center,
		Half:   geom.V(length+0.5, 0.5, 0.5).Scale(s.Radius),
		Axes:   [3]geom.Vec3{along, across, along.Cross(across)},
	}
}

func aroundOrientedBox(b geom.OrientedBox) geom.AABB {
	var half geom.Vec3
	for i, length := range []float32{b.Half.X, b.Half.Y, b.Half.Z} {
		side := b.Axes[i].Scale(length)
		half = half.Add(geom.V(max(side.X, -side.X), max(side.Y, -side.Y), max(side.Z, -side.Z)))
	}
	return geom.Box(b.Center, half)
}

// Sweeps returns, for each query, a box the size of the body beside it that moves along its ray.
func Sweeps(frame []hashgrid.Proxy, queries []scenes.Query) []shapecast.Sweep {
	sweeps := make([]shapecast.Sweep, len(queries))
	for i, q := range queries {
		body := frame[q.Near].Bounds
		sweeps[i] = shapecast.Sweep{Box: geom.Box(q.Ray.Origin, body.Max.Sub(body.Min).Scale(0.5)), Motion: q.Ray.Dir.Scale(q.MaxT)}
	}
	return sweeps
}

// steps returns moves such as a character makes: those of [Sweeps] that start in the
// open, cut to about the size of a body. If none does, it returns them all.
func (s *Subject) steps() (open []shapecast.Sweep) {
	all := Sweeps(s.last(), s.Queries)
	for i, q := range s.Queries {
		all[i].Motion = q.Ray.Dir.Scale((q.Box.Max.X - q.Box.Min.X) / 4)
		if s.grid().CountOverlapping(all[i].Box, layers.All()) == 0 {
			open = append(open, all[i])
		}
	}
	if len(open) == 0 {
		return all
	}
	return open
}

// View returns a camera's frustum that sees at least a fraction of g's proxies,
// and little more. It stands amid them for a small fraction, and behind them all
// for a large one.
func View(g *hashgrid.Grid, fraction float64) geom.Frustum {
	var xs, ys, zs []float32
	bounds := g.Proxy(0).Bounds
	for i := range g.Len() {
		b := g.Proxy(i).Bounds
		c := b.Center()
		xs, ys, zs, bounds = append(xs, c.X), append(ys, c.Y), append(zs, c.Z), bounds.Union(b)
	}
	eye, depth := geom.V(median(xs), median(ys), median(zs)), bounds.Max.Z-bounds.Min.Z
	if fraction > 0.25 {
		eye.Z = bounds.Max.Z + depth/2
	}
	narrow, wide := 1e-4, 1e4
	for range 20 {
		middle := math.Sqrt(narrow * wide)
		if float64(g.CountOverlapping(camera(eye, middle, 2*depth), layers.All())) < fraction*float64(g.Len()) {
			narrow = middle
		} else {
			wide = middle
		}
	}
	return camera(eye, wide, 2*depth)
}

func median(values []float32) float32 {
	slices.Sort(values)
	return values[len(values)/2]
}

// camera looks along -Z, a little to one side so that its planes are oblique to
// the cells. Its view widens by spread for each unit of depth.
func camera(eye geom.Vec3, spread float64, far float32) geom.Frustum {
	ahead, right, up := geom.V(0.1, 0, -1), geom.V(1, 0, 0.1), geom.V(0, 16.0/9, 0)
	lean := ahead.Scale(float32(spread))
	through := func(normal geom.Vec3, offset float32) geom.Plane {
		return geom.Plane{Normal: normal, D: offset - normal.Dot(eye)}
	}
	f, err := geom.NewFrustum(
		through(lean.Add(right), 0), through(lean.Sub(right), 0),
		through(lean.Add(up), 0), through(lean.Sub(up), 0),
		through(ahead, 0), through(ahead.Scale(-1), far))
	Must(err)
	return f
}

func widen(v geom.Vec3) grid64.Vec3 { return grid64.V(float64(v.X), float64(v.Y), float64(v.Z)) }

func widenBox(b geom.AABB) grid64.AABB { return grid64.AABB{Min: widen(b.Min), Max: widen(b.Max)} }

func widenAll(proxies []hashgrid.Proxy) []grid64.Proxy {
	wide := make([]grid64.Proxy, len(proxies))
	for i, p := range proxies {
		wide[i] = grid64.Proxy{ID: p.ID, Bounds: widenBox(p.Bounds), Layers: p.Layers}
	}
	return wide
}
