package main

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
)

// triangle is three corners, counterclockwise as seen from its front. Its tests
// work in float64, in which the products of float32 numbers cannot overflow.
type triangle [3]geom.Vec3

func (t triangle) bounds() geom.AABB {
	return geom.Point(t[0]).Union(geom.Point(t[1])).Union(geom.Point(t[2]))
}

func (t triangle) center() geom.Vec3 {
	return t[0].Scale(1.0 / 3).Add(t[1].Scale(1.0 / 3)).Add(t[2].Scale(1.0 / 3))
}

// normal has length 1, or 0 if the triangle has no area.
func (t triangle) normal() geom.Vec3 {
	return t[1].Sub(t[0]).Normalize().Cross(t[2].Sub(t[0]).Normalize()).Normalize()
}

// seenFrom returns the corners as offsets from p.
func (t triangle) seenFrom(p geom.Vec3) (a, b, c vec) {
	return widen(t[0]).sub(widen(p)), widen(t[1]).sub(widen(p)), widen(t[2]).sub(widen(p))
}

// raycast returns the t at which r meets either side of the triangle. A ray in
// the triangle's own plane misses.
func (t triangle) raycast(r ray.Ray) (at float32, ok bool) {
	a, b, c := t.seenFrom(r.Origin)
	along, ok := pierce(widen(r.Dir), a, b, c)
	return float32(along), ok && along >= 0
}

// pierce returns the multiple of dir that lies in the triangle abc, if one does.
//
// The line must pass all three edges on the same side. Two triangles that share
// an edge compute its side from the same products, so no ray slips between them.
func pierce(dir, a, b, c vec) (along float64, ok bool) {
	u, v, w := dir.dot(b.cross(c)), dir.dot(c.cross(a)), dir.dot(a.cross(b))
	sum := u + v + w
	if sum == 0 || min(u, v, w) < 0 && max(u, v, w) > 0 {
		return 0, false
	}
	// u, v and w weigh the corners to give the point, which is thus never outside them.
	point := a.scale(u / sum).add(b.scale(v / sum)).add(c.scale(w / sum))
	return point.dot(dir) / dir.dot(dir), true
}

// closest returns the point of the triangle that is nearest to p. That is the
// foot of the perpendicular if it lies inside, and is otherwise on an edge.
func (t triangle) closest(p geom.Vec3) geom.Vec3 {
	a, b, c := t.seenFrom(p)
	best := a
	consider := func(offset vec) {
		if offset.dot(offset) < best.dot(best) {
			best = offset
		}
	}
	normal := b.sub(a).cross(c.sub(a))
	if along, inside := pierce(normal, a, b, c); inside {
		consider(normal.scale(along))
	} else {
		consider(closestOnEdge(a, b))
		consider(closestOnEdge(b, c))
		consider(closestOnEdge(c, a))
	}
	point := widen(p).add(best)
	return geom.V(float32(point.x), float32(point.y), float32(point.z))
}

// closestOnEdge returns the point between a and b that is nearest to the origin.
func closestOnEdge(a, b vec) vec {
	edge := b.sub(a)
	if edge == (vec{}) {
		return a
	}
	share := -a.dot(edge) / edge.dot(edge)
	return a.add(edge.scale(min(max(share, 0), 1)))
}

// vec is geom.Vec3 in float64. Each product is converted, so that no CPU fuses
// it with a sum and rounds differently.
type vec struct{ x, y, z float64 }

func widen(v geom.Vec3) vec { return vec{float64(v.X), float64(v.Y), float64(v.Z)} }

func (v vec) add(w vec) vec       { return vec{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vec) sub(w vec) vec       { return vec{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vec) scale(k float64) vec { return vec{float64(v.x * k), float64(v.y * k), float64(v.z * k)} }
func (v vec) dot(w vec) float64   { return float64(v.x*w.x) + float64(v.y*w.y) + float64(v.z*w.z) }

func (v vec) cross(w vec) vec {
	return vec{
		float64(v.y*w.z) - float64(v.z*w.y),
		float64(v.z*w.x) - float64(v.x*w.z),
		float64(v.x*w.y) - float64(v.y*w.x),
	}
}
