package gen

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// target returns the box of a proxy of s, or some other valid box.
func (r Rand) target(s *Scene) geom.AABB {
	if len(s.Proxies) > 0 {
		if b := Pick(r, s.Proxies...).Bounds; b.Valid() {
			return b
		}
	}
	return r.Box(s.Unit)
}

// Position returns a point at or near a corner of a proxy, or of a cell.
func (r Rand) Position(s *Scene) geom.Vec3 { return r.near(s, r.Corner(r.target(s))) }

func (r Rand) near(s *Scene, p geom.Vec3) geom.Vec3 {
	switch r.Below(10) {
	case 0, 1:
		return p
	case 2:
		return geom.V(r.Nudge(p.X), r.Nudge(p.Y), r.Nudge(p.Z))
	case 3:
		return p.Add(r.WholeVec(3).Scale(s.Unit))
	case 4, 5:
		return r.cellCorner(s, p)
	case 6:
		*r.Component(&p) = r.Coord(s.Unit)
		return p
	}
	return p.Add(Vec(r.Signed).Scale(r.span(s)))
}

// cellCorner moves p onto the planes of a cell that is close to it.
func (r Rand) cellCorner(s *Scene, p geom.Vec3) geom.Vec3 {
	size, origin := s.Unit, geom.Vec3{}
	if len(s.Levels) > 0 {
		level := Pick(r, s.Levels...)
		size, origin = level.CellSize, level.Origin
	}
	for axis := range 3 {
		x, from := Axis(&p, axis), float64(*Axis(&origin, axis))
		cell := math.Floor((float64(*x)-from)/float64(size)) + float64(r.Whole(1))
		if !r.OneIn(4) {
			*x = finite(float32(from + float64(cell*float64(size))))
		}
	}
	return p
}

// span returns a finite length, from a sliver of a box to the width of a group.
func (r Rand) span(s *Scene) float32 {
	size := s.Unit
	if own := sizeOf(r.target(s)); own > 0 && r.OneIn(2) {
		size = own
	}
	return finite(size * Pick[float32](r, 1, 1, 2, 3.3, 0.01, 0.5, 8, 20, 60, 500))
}

// Reach returns a radius around p. Many end exactly at a proxy, and a few are
// infinite or invalid.
func (r Rand) Reach(s *Scene, p geom.Vec3) float32 {
	switch r.Below(10) {
	case 0, 1, 2, 3, 4:
		return r.span(s)
	case 5, 6, 7:
		best := Inf
		for range Pick(r, 1, 8, 64) {
			best = min(best, r.target(s).Distance(p))
		}
		return r.Nudge(best)
	}
	return r.limit()
}

func (r Rand) limit() float32 { return Pick(r, 0, Inf, Inf, Inf, NegZero, r.Extreme(), -1, NaN) }

// Spoil returns v, or once in a while v with a NaN or an infinity.
func (r Rand) Spoil(v geom.Vec3) geom.Vec3 {
	if r.OneIn(60) {
		*r.Component(&v) = Pick(r, NaN, Inf, -Inf)
	}
	return v
}

// Direction returns a vector that is often diagonal, or along an axis or nearly.
func (r Rand) Direction() geom.Vec3 {
	switch r.Below(5) {
	case 0:
		return r.WholeVec(1)
	case 1:
		return r.WholeVec(7)
	case 2:
		v := Vec(func() float32 { return Pick(r, 0, 0, NegZero, 1e-7, -1e-7, 1e-20, -0x1p-149) })
		*r.Component(&v) = Pick[float32](r, 1, -1)
		return v
	}
	return Vec(r.Signed)
}

// QueryBox returns a box to look for in s.
func (r Rand) QueryBox(s *Scene) geom.AABB {
	p := r.Position(s)
	switch r.Below(16) {
	case 0, 1:
		return geom.Point(p)
	case 2:
		return r.target(s)
	case 3, 4:
		return geom.Point(p).Union(geom.Point(r.Position(s)))
	case 5, 6, 7:
		return geom.Point(p).Union(geom.Point(r.near(s, p)))
	case 8, 9:
		return r.Box(s.Unit).Translate(p)
	case 10:
		return r.InvalidBox(s.Unit)
	}
	return r.boxAt(p, r.span(s))
}

// Sphere returns a sphere to look for in s. Some graze it from far away.
func (r Rand) Sphere(s *Scene) geom.Sphere {
	center := r.Position(s)
	if r.OneIn(8) {
		center = center.Add(r.Direction().Scale(r.distance(s)))
	}
	return geom.Sphere{Center: r.Spoil(center), Radius: r.Reach(s, center)}
}

// Capsule returns a capsule to look for in s. Many are long and thin.
func (r Rand) Capsule(s *Scene) geom.Capsule {
	from, motion := r.path(s)
	c := geom.Capsule{A: r.Spoil(from), B: r.Spoil(from.Add(motion.Scale(Pick[float32](r, 1, 2, 16))))}
	c.Radius = Pick(r, s.Unit, r.span(s), r.span(s)/64, 0, r.Reach(s, from.Add(motion)))
	return c
}

// OrientedBox returns an oriented box to look for in s. Many are rods or plates.
func (r Rand) OrientedBox(s *Scene) geom.OrientedBox {
	o := geom.OrientedBox{Center: r.Spoil(r.Position(s))}
	o.Half = Vec(func() float32 { return Pick(r, s.Unit, s.Unit, r.span(s), r.span(s)/64, 0) })
	*r.Component(&o.Half) = Pick(r, r.span(s), r.distance(s), r.distance(s), r.limit())
	for o.Axes[1] == (geom.Vec3{}) {
		u := r.Direction().Normalize()
		v := u.Cross(r.Direction()).Normalize()
		o.Axes = [3]geom.Vec3{u, v, u.Cross(v)}
	}
	if r.OneIn(8) {
		o.Axes[2] = r.Spoil(geom.Vec3{})
	}
	return o
}

// Cone returns a cone to look for in s.
func (r Rand) Cone(s *Scene) geom.Cone {
	sphere := r.Sphere(s)
	c := geom.Cone{Apex: sphere.Center, Range: sphere.Radius, Facing: r.Spoil(r.Direction())}
	c.FOVDegrees = Pick(r, 90, 90, 180, 270, 60, 1, 360, 360*r.Fraction(), 180*r.Fraction(), r.Nudge(180), r.limit())
	if r.OneIn(2) {
		c.Up = r.Spoil(r.WholeVec(1))
	}
	return c
}

// Frustum returns a camera's view of s, or a region that may be open or empty.
func (r Rand) Frustum(s *Scene) geom.Frustum {
	if r.OneIn(2) {
		return r.camera(s)
	}
	inside := r.Position(s)
	planes := make([]geom.Plane, 1+r.Below(geom.MaxPlanes))
	for i := range planes {
		normal, through := r.Direction(), r.near(s, inside)
		if normal == (geom.Vec3{}) {
			normal.X = 1
		}
		if normal.Dot(inside.Sub(through)) < 0 && !r.OneIn(20) {
			normal = normal.Scale(-1)
		}
		planes[i] = geom.Plane{Normal: normal, D: -normal.Dot(through)}
	}
	f, _ := geom.NewFrustum(planes...) // empty if a plane overflowed
	return f
}

func (r Rand) camera(s *Scene) geom.Frustum {
	eye, forward, far := r.Position(s), r.Direction(), r.span(s)
	right := forward.Cross(Vec(r.Signed))
	zoom := Pick[float32](r, 2, 1, 4, 30)
	rows := [4]geom.Vec3{right.Scale(zoom), right.Cross(forward).Scale(zoom), forward.Scale(Pick[float32](r, 1.125, 1, 0)), forward}
	var m [16]float32
	for i, row := range rows {
		m[i], m[4+i], m[8+i], m[12+i] = row.X, row.Y, row.Z, -row.Dot(eye)
	}
	if rows[2] == (geom.Vec3{}) {
		far = -far // reversed depth
	}
	m[14] -= float32(far / 8)
	return geom.FrustumFromMatrix(m, Pick(r, geom.DepthZeroToOne, geom.DepthNegOneToOne))
}

// Volume returns any kind of volume to look for in s, or a pointer to one.
func (r Rand) Volume(s *Scene) geom.Volume {
	switch r.Below(7) {
	case 0, 1:
		b := r.QueryBox(s)
		return Pick[geom.Volume](r, b, &b)
	case 2:
		sphere := r.Sphere(s)
		return Pick[geom.Volume](r, sphere, &sphere)
	case 3:
		c := r.Cone(s)
		return Pick[geom.Volume](r, c, &c)
	case 4:
		c := r.Capsule(s)
		return Pick[geom.Volume](r, c, &c)
	case 5:
		o := r.OrientedBox(s)
		return Pick[geom.Volume](r, o, &o)
	}
	f := r.Frustum(s)
	return Pick[geom.Volume](r, f, &f)
}

// distance returns how far off a query starts: inside s, or far outside.
func (r Rand) distance(s *Scene) float32 {
	return Pick(r, 0, s.Unit, 4*s.Unit, r.span(s), r.span(s), r.span(s), finite(1e4*s.Unit), Pick[float32](r, 1<<24, 1e9, 1e30))
}

// path returns a start and a motion that reaches a [Rand.Position] at t = 1.
func (r Rand) path(s *Scene) (from, motion geom.Vec3) {
	to := r.Position(s)
	if r.OneIn(4) {
		from = r.Position(s)
		return from, to.Sub(from)
	}
	motion = r.Direction().Scale(r.distance(s))
	return to.Sub(motion), motion
}

// Ray returns a ray through s and its maxT, which is often that of a hit.
func (r Rand) Ray(s *Scene) (ray.Ray, float32) {
	from, dir := r.path(s)
	if dir == (geom.Vec3{}) && !r.OneIn(8) {
		dir = r.Direction().Scale(s.Unit)
	}
	speed := Pick[float32](r, 1, 1, 1, 1, 0.125, 0.3, 7, 0x1p-60, 0x1p60, 0x1p-126)
	cast := ray.Ray{Origin: r.Spoil(from), Dir: r.Spoil(dir.Scale(speed))}
	if r.OneIn(4) {
		for range 64 {
			if t, _, ok := cast.Intersect(r.target(s), Inf); ok {
				return cast, r.Nudge(t)
			}
		}
	}
	return cast, Pick(r, Inf, Inf, 1/speed, 2/speed, 40/speed, r.limit())
}

// Sweep returns a sweep through s, often with a corner that grazes a proxy's.
func (r Rand) Sweep(s *Scene) shapecast.Sweep {
	from, motion := r.path(s)
	box := r.boxAt(from, Pick(r, s.Unit, s.Unit, 0, r.span(s)))
	switch r.Below(16) {
	case 0, 1:
		box = geom.Point(from).Union(geom.Point(from.Add(r.WholeVec(2).Scale(s.Unit))))
	case 2:
		box = r.Box(s.Unit).Translate(from)
	case 3:
		box = r.QueryBox(s)
	}
	return shapecast.Sweep{Box: box, Motion: r.Spoil(motion.Scale(Pick[float32](r, 1, 1, 2, 16)))}
}
