package oracle

import (
	"math/big"
	"slices"

	"github.com/spatial/spatial/geom"
)

// InCapsule reports whether the valid box b comes within c's radius of its segment, after
// the radius is changed by slack times itself and the segment's length. A radius that
// would be negative reaches nothing.
//
// The squared distance along the segment is a parabola between any two moments at which it
// crosses a face, so it tries those moments, and the lowest point between each two.
func InCapsule(c geom.Capsule, b geom.AABB, slack float64) bool {
	start, radius := exactVec(c.A), exact(float64(c.Radius))
	d, lo, hi := exactVec(c.B).minus(start), exactVec(b.Min).minus(start), exactVec(b.Max).minus(start)
	radius = add(radius, mul(exact(slack), add(radius, d.size())))
	moments := []*big.Rat{exact(0), exact(1)}
	for axis, speed := range d {
		for _, face := range []*big.Rat{lo[axis], hi[axis]} {
			if face.Sign() == speed.Sign() && abs(face).Cmp(abs(speed)) < 0 {
				moments = append(moments, quo(face, speed))
			}
		}
	}
	slices.SortFunc(moments, (*big.Rat).Cmp)
	at := func(t *big.Rat) *big.Rat { return squaredGap(lo, hi, d.times(t)) }
	least := at(moments[0])
	for i, to := range moments[1:] {
		step := mul(sub(to, moments[i]), exact(0.5))
		middle := add(moments[i], step)
		before, after := at(moments[i]), at(to)
		least = slices.MinFunc([]*big.Rat{least, after}, (*big.Rat).Cmp)
		bend, fall := sub(add(before, after), mul(at(middle), exact(2))), mul(sub(before, after), exact(0.5))
		if abs(fall).Cmp(bend) < 0 {
			least = slices.MinFunc([]*big.Rat{least, at(add(middle, mul(step, quo(fall, bend))))}, (*big.Rat).Cmp)
		}
	}
	return radius.Sign() >= 0 && least.Cmp(mul(radius, radius)) <= 0
}

// InOrientedBox reports whether o shares a point with the valid box b, after each half size
// of o is changed by slack times a length. A half size that would be negative reaches
// nothing. The axes must span all three dimensions.
//
// Two convex solids meet only if an edge of one meets the other, so it tries every edge.
func InOrientedBox(o geom.OrientedBox, b geom.AABB, slack, length float64) bool {
	axes := [3]vector{exactVec(o.Axes[0]), exactVec(o.Axes[1]), exactVec(o.Axes[2])}
	margin := mul(exact(slack), exact(length))
	half := exactVec(o.Half).plus(vector{margin, margin, margin})
	if slices.ContainsFunc(half[:], func(h *big.Rat) bool { return h.Sign() < 0 }) {
		return false
	}
	toWorld := func(p vector) vector { return axes[0].times(p[0]).plus(axes[1].times(p[1])).plus(axes[2].times(p[2])) }
	toLocal := func(p vector) (local vector) {
		for i := range local {
			normal := axes[(i+1)%3].cross(axes[(i+2)%3])
			local[i] = quo(normal.dot(p), normal.dot(axes[i]))
		}
		return local
	}
	own := corners{half.times(exact(-1)), half}
	other := corners{exactVec(b.Min).minus(exactVec(o.Center)), exactVec(b.Max).minus(exactVec(o.Center))}
	return own.hasEdgeIn(other, toWorld) || other.hasEdgeIn(own, toLocal)
}

// corners is the least and the greatest corner of a box.
type corners [2]vector

// hasEdgeIn reports whether an edge of c, once it is transformed, meets other.
func (c corners) hasEdgeIn(other corners, transform func(vector) vector) bool {
	var points [8]vector
	for i := range points {
		points[i] = transform(vector{c[i&1][0], c[i>>1&1][1], c[i>>2][2]})
	}
	for i, from := range points {
		for _, axisBit := range []int{1, 2, 4} {
			if i&axisBit != 0 {
				continue
			}
			t, ok := firstContact(other[0].minus(from), other[1].minus(from), points[i|axisBit].minus(from))
			if ok && t.Cmp(exact(1)) <= 0 {
				return true
			}
		}
	}
	return false
}

// size returns the sum of the magnitudes of v's components.
func (v vector) size() *big.Rat { return add(add(abs(v[0]), abs(v[1])), abs(v[2])) }
