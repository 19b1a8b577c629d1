package geom

import (
	"math"

	"github.com/spatial/spatial/internal/exact"
)

// inequality q holds where q[0]·x + q[1]·y + q[2]·z + q[3] >= 0.
type inequality [4]float64

// boundsInside returns the box around the points that are inside every plane.
func boundsInside(planes []Plane) AABB {
	var system [MaxPlanes]inequality
	for i, p := range planes {
		system[i] = inequality{float64(p.Normal.X), float64(p.Normal.Y), float64(p.Normal.Z), float64(p.D)}
	}
	var lo, hi [3]float32
	for axis := range 3 {
		s := project(system[:len(planes)], axis)
		lo[axis], hi[axis] = exact.RoundDown(s.least), exact.RoundUp(s.most)
	}
	if b := (AABB{FromArray(lo), FromArray(hi)}); b.Valid() {
		return b
	}
	return nowhere()
}

// project returns the range that a system allows on one axis. It needs no corners,
// and so serves open regions as well as closed ones.
//
// A sum of inequalities with positive weights also holds. If the other two axes,
// u and v, cancel in that sum, it is a limit on this axis, and the tightest limits
// are sums of at most three. Which sums cancel is decided exactly, since planes
// that are almost parallel may meet anywhere. Each limit is then far more precise
// than the float32 that it is rounded to.
func project(system []inequality, axis int) span {
	s := span{math.Inf(-1), math.Inf(1)}
	u, v := (axis+1)%3, (axis+2)%3
	// turn is positive if q's normal is counterclockwise of p's, in the plane of u and v.
	turn := func(p, q *inequality) float64 { return exact.Minor(p[u], p[v], q[u], q[v]) }
	for i := range system {
		p := &system[i]
		if p[u] == 0 && p[v] == 0 {
			s.limit(p[axis], p[3])
		}
		for j := range i {
			q := &system[j]
			pq := turn(p, q)
			if pq == 0 {
				s.limitByPair(p, q, u, axis)
				s.limitByPair(p, q, v, axis)
				continue
			}
			// Three normals cancel if each turns the same way to the next.
			for k := range j {
				if r := &system[k]; pq*turn(q, r) > 0 && pq*turn(r, p) > 0 {
					column := func(c int) *[3]float64 { return &[3]float64{p[c], q[c], r[c]} }
					sign := math.Copysign(1, pq)
					s.limit(sign*exact.Determinant(column(u), column(v), column(axis)),
						sign*exact.Determinant(column(u), column(v), column(3)))
				}
			}
		}
	}
	return s
}

// span is a range on one axis. It is empty if least is above most.
type span struct{ least, most float64 }

// limit narrows s to where slope·x + offset >= 0.
func (s *span) limit(slope, offset float64) {
	switch {
	case slope > 0:
		s.least = max(s.least, 0-offset/slope)
	case slope < 0:
		s.most = min(s.most, 0-offset/slope)
	case offset < 0:
		*s = span{math.Inf(1), math.Inf(-1)}
	}
}

// limitByPair narrows s by the sum of p and q in which the axis other cancels, if
// they have opposite signs there.
func (s *span) limitByPair(p, q *inequality, other, axis int) {
	if p[other] < 0 {
		p, q = q, p
	}
	if p[other] > 0 && q[other] < 0 {
		s.limit(exact.Minor(p[other], p[axis], q[other], q[axis]), exact.Minor(p[other], p[3], q[other], q[3]))
	}
}
