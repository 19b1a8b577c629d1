package exact

import (
	"math"
	"math/bits"
)

// endless stands in for an infinite length, so that its product with 0 is 0. It is far
// beyond any float32, and its product with three of them still fits in a float64.
const endless = 0x1p500

// MaxSlabs is the most slabs of an oriented box: one for each pair of its faces, and one
// for each direction of its edges with each axis.
const MaxSlabs = 3 + 3*3

// OrientedBox is the separating axis test of an oriented box. It overlaps exactly those
// boxes that overlap its bounds and reach into each of its slabs. Every step rounds
// monotonically, so it overlaps each box around one that it overlaps.
type OrientedBox struct {
	Center [3]float64
	Extent [3]float64 // how far it reaches from the center along X, Y and Z
	Slabs  [MaxSlabs]Slab

	half [3]float64
	axes [3][3]float64
}

// Slab is the space between two parallel planes: the offsets p from a box's center at
// which the magnitude of Normal·p is at most Reach.
type Slab struct {
	Normal [3]float64
	Reach  float64
}

// SlabSet has bit i set for slab i.
type SlabSet uint32

// Place sets o's center and extent, and reports whether it is a valid box. The axes u, v
// and w are X, Y and Z if all are zero.
func (o *OrientedBox) Place(center, half, u, v, w Vec) (valid bool) {
	if u == (Vec{}) && v == (Vec{}) && w == (Vec{}) {
		u.X, v.Y, w.Z = 1, 1, 1
	}
	widen(&o.Center, &center)
	widen(&o.half, &half)
	widen(&o.axes[0], &u)
	widen(&o.axes[1], &v)
	widen(&o.axes[2], &w)
	if !(half.X >= 0 && half.Y >= 0 && half.Z >= 0) {
		return false
	}
	for i := range 3 {
		o.half[i] = lesser(o.half[i], endless)
	}
	total := 0.0 // which is finite unless the center or an axis is not
	for j := range 3 {
		o.Extent[j] = o.span(0, o.axes[0][j]) + o.span(1, o.axes[1][j]) + o.span(2, o.axes[2][j])
		total += o.Extent[j] + o.Center[j]
	}
	return total-total == 0
}

// span returns how far o reaches in some direction by way of one of its axes, given the
// dot product of the two.
func (o *OrientedBox) span(axis int, cosine float64) float64 {
	return float64(o.half[axis] * math.Abs(cosine))
}

// Bounds returns the box around o, rounded inward. A box with float32 faces overlaps
// that exactly when it overlaps the unrounded one.
func (o *OrientedBox) Bounds() (lo, hi Vec) {
	c, e := &o.Center, &o.Extent
	return Vec{RoundUp(c[0] - e[0]), RoundUp(c[1] - e[1]), RoundUp(c[2] - e[2])},
		Vec{RoundDown(c[0] + e[0]), RoundDown(c[1] + e[1]), RoundDown(c[2] + e[2])}
}

// Cut fills in the slabs of a box that has been placed. It returns those that cut
// something off its bounds, which a slab that is square to X, Y or Z does not.
func (o *OrientedBox) Cut() (oblique SlabSet) {
	faces := (*[3]Slab)(o.Slabs[:])
	for i := range 3 {
		v, w, n := &o.axes[(i+1)%3], &o.axes[(i+2)%3], &faces[i].Normal
		n[0], n[1], n[2] = Minor(v[1], v[2], w[1], w[2]), Minor(v[2], v[0], w[2], w[0]), Minor(v[0], v[1], w[0], w[1])
		faces[i].Reach = o.span(i, dot(n, &o.axes[i]))
		oblique |= SlabSet(bit(bit(n[0] != 0)+bit(n[1] != 0)+bit(n[2] != 0) > 1)) << i
	}
	for i := range 3 {
		// The normals are axis i crossed with X, Y and Z. Their dot products with each of
		// the other two axes are the components of the normal of the remaining face.
		k, l := (i+1)%3, (i+2)%3
		a, forK, forL := &o.axes[i], &faces[l].Normal, &faces[k].Normal
		edges := (*[3]Slab)(o.Slabs[3+3*i:])
		edges[0].set(0, a[2], -a[1], o.span(k, forK[0])+o.span(l, forL[0]))
		edges[1].set(-a[2], 0, a[0], o.span(k, forK[1])+o.span(l, forL[1]))
		edges[2].set(a[1], -a[0], 0, o.span(k, forK[2])+o.span(l, forL[2]))
		oblique |= obliqueEdges(a) << (3 + 3*i)
	}
	return oblique
}

// obliqueEdges returns which of the cross products of a direction with X, Y and Z are oblique.
func obliqueEdges(direction *[3]float64) SlabSet {
	x, y, z := bit(direction[0] != 0), bit(direction[1] != 0), bit(direction[2] != 0)
	return SlabSet(y&z | z&x<<1 | x&y<<2)
}

func (s *Slab) set(x, y, z, reach float64) {
	s.Normal[0], s.Normal[1], s.Normal[2], s.Reach = x, y, z, reach
}

// Reaches reports whether the valid box from lo to hi reaches into each of some slabs.
// If so, it also returns those that the box is not wholly inside.
func (o *OrientedBox) Reaches(slabs SlabSet, lo, hi Vec) (cutting SlabSet, ok bool) {
	x0, x1 := o.offsets(0, lo.X, hi.X)
	y0, y1 := o.offsets(1, lo.Y, hi.Y)
	z0, z1 := o.offsets(2, lo.Z, hi.Z)
	for ; slabs != 0; slabs &= slabs - 1 {
		i := bits.TrailingZeros32(uint32(slabs))
		s := &o.Slabs[i]
		leastX, mostX := products(s.Normal[0], x0, x1)
		leastY, mostY := products(s.Normal[1], y0, y1)
		leastZ, mostZ := products(s.Normal[2], z0, z1)
		least, most := leastX+leastY+leastZ, mostX+mostY+mostZ
		if least > s.Reach || most < -s.Reach {
			return 0, false
		}
		cutting |= SlabSet(bit(least < -s.Reach)|bit(most > s.Reach)) << i
	}
	return cutting, true
}

// offsets measures the two faces of a box on one axis from o's center.
func (o *OrientedBox) offsets(axis int, lo, hi float32) (from, to float64) {
	return greater(float64(lo)-o.Center[axis], -endless), lesser(float64(hi)-o.Center[axis], endless)
}

// products returns the range of k·x, for x from lo to hi.
func products(k, lo, hi float64) (least, most float64) {
	if k < 0 {
		lo, hi = hi, lo
	}
	return float64(k * lo), float64(k * hi)
}

// widen writes in place, because copying an array that was just filled stalls the CPU.
func widen(to *[3]float64, v *Vec) { to[0], to[1], to[2] = float64(v.X), float64(v.Y), float64(v.Z) }
