package oracle

import (
	"math"
	"math/big"
	"slices"

	"github.com/spatial/spatial/geom"
)

// Cast returns the first t in [0, maxT] at which the valid box, moved by
// t·motion, touches the valid target, rounded once. It first moves each face of
// target outward by slack times its distance, so that a test can allow for
// rounding.
func Cast(box geom.AABB, motion geom.Vec3, maxT float32, target geom.AABB, slack float64) (t float32, normal geom.Vec3, ok bool) {
	lo, hi := exactVec(target.Min).minus(exactVec(box.Max)), exactVec(target.Max).minus(exactVec(box.Min))
	for axis := range 3 {
		lo[axis], hi[axis] = sub(lo[axis], mul(abs(lo[axis]), exact(slack))), add(hi[axis], mul(abs(hi[axis]), exact(slack)))
	}
	speed := exactVec(motion)
	when, ok := firstContact(lo, hi, speed)
	if !ok {
		return 0, geom.Vec3{}, false
	}
	if t, _ = when.Float32(); t > maxT || t > math.MaxFloat32 {
		return 0, geom.Vec3{}, false
	}
	var n [3]float32
	for axis, at := range speed.times(when) {
		if sign := speed[axis].Sign(); sign > 0 && at.Cmp(lo[axis]) == 0 || sign < 0 && at.Cmp(hi[axis]) == 0 {
			n[axis] = float32(-sign)
			break
		}
	}
	return t, geom.FromArray(n), true
}

// firstContact returns the least t >= 0 that puts t·speed between lo and hi. It
// tries the start, and every moment at which a face is crossed.
func firstContact(lo, hi, speed vector) (*big.Rat, bool) {
	moments := []*big.Rat{exact(0)}
	for axis, s := range speed {
		if s.Sign() != 0 {
			moments = append(moments, quo(lo[axis], s), quo(hi[axis], s))
		}
	}
	slices.SortFunc(moments, (*big.Rat).Cmp)
	for _, t := range moments {
		if t.Sign() >= 0 && squaredGap(lo, hi, speed.times(t)).Sign() == 0 {
			return t, true
		}
	}
	return nil, false
}

func squaredGap(lo, hi, p vector) *big.Rat {
	var gap vector
	for axis := range gap {
		gap[axis] = slices.MaxFunc([]*big.Rat{exact(0), sub(lo[axis], p[axis]), sub(p[axis], hi[axis])}, (*big.Rat).Cmp)
	}
	return gap.dot(gap)
}

// Distance returns the float32s on either side of the distance from the finite
// point p to the valid box b. They are equal if the distance is a float32.
func Distance(b geom.AABB, p geom.Vec3) (below, above float32) {
	root := new(big.Float).SetPrec(1200).SetRat(squaredGap(exactVec(b.Min), exactVec(b.Max), exactVec(p)))
	distance, _ := root.Sqrt(root).SetPrec(1100).Rat(nil)
	return bracket(distance)
}

// InAngle reports whether b's footprint on the XZ plane comes within 0.001 of
// apex, or within halfDegrees of facing as seen from apex. It is exact at
// multiples of 45 degrees, and otherwise as good as math.Sincos.
func InAngle(apex, facing geom.Vec3, halfDegrees float64, b geom.AABB) bool {
	apex.Y, facing.Y, b.Min.Y, b.Max.Y = 0, 0, 0, 0
	ahead, here := exactVec(facing), exactVec(geom.Vec3{})
	lo, hi := exactVec(b.Min).minus(exactVec(apex)), exactVec(b.Max).minus(exactVec(apex))
	tiny := exactVec(geom.V(0.001, 0, 0))
	if halfDegrees >= 180 || ahead.dot(ahead).Cmp(tiny.dot(tiny)) <= 0 || squaredGap(lo, hi, here).Cmp(tiny.dot(tiny)) <= 0 {
		return true
	}
	sin, cos := math.Sincos(halfDegrees * math.Pi / 180)
	if math.Mod(halfDegrees, 45) == 0 {
		sin, cos = math.Round(sin), math.Round(cos)
	}
	// A footprint that neither edge meets is wholly in or wholly out.
	aside := ahead.cross(exactVec(geom.V(0, 1, 0)))
	for _, turn := range []float64{sin, -sin} {
		if _, ok := firstContact(lo, hi, ahead.times(exact(cos)).plus(aside.times(exact(turn)))); ok {
			return true
		}
	}
	return mul(exact(sin), lo.dot(ahead)).Cmp(mul(exact(cos), abs(lo.dot(aside)))) > 0
}

// Hull returns the box, rounded outward, around the part of the valid box b
// that is inside every plane, or false if no part is. It tries the point where
// each three of the planes and faces meet.
func Hull(planes []geom.Plane, b geom.AABB) (hull geom.AABB, ok bool) {
	planes = append(slices.Clone(planes), faces(b)...)
	normals, offsets := make([]vector, len(planes)), make([]*big.Rat, len(planes))
	for i, p := range planes {
		normals[i], offsets[i] = exactVec(p.Normal), exact(-float64(p.D))
	}
	for i := range normals {
		for j := range i {
			for k := range j {
				jk, ki, ij := normals[j].cross(normals[k]), normals[k].cross(normals[i]), normals[i].cross(normals[j])
				volume := normals[i].dot(jk)
				if volume.Sign() == 0 {
					continue
				}
				corner := jk.times(offsets[i]).plus(ki.times(offsets[j])).plus(ij.times(offsets[k])).times(quo(exact(1), volume))
				if !satisfies(corner, normals, offsets) {
					continue
				}
				if !ok {
					hull, ok = around(corner), true
				}
				hull = hull.Union(around(corner))
			}
		}
	}
	return hull, ok
}

func satisfies(p vector, normals []vector, offsets []*big.Rat) bool {
	for i, n := range normals {
		if n.dot(p).Cmp(offsets[i]) < 0 {
			return false
		}
	}
	return true
}

func around(p vector) geom.AABB {
	var lo, hi [3]float32
	for axis, x := range p {
		lo[axis], hi[axis] = bracket(x)
	}
	return geom.AABB{Min: geom.FromArray(lo), Max: geom.FromArray(hi)}
}

// faces returns the six planes that b is the inside of.
func faces(b geom.AABB) []geom.Plane {
	return []geom.Plane{
		{Normal: geom.V(1, 0, 0), D: -b.Min.X}, {Normal: geom.V(-1, 0, 0), D: b.Max.X},
		{Normal: geom.V(0, 1, 0), D: -b.Min.Y}, {Normal: geom.V(0, -1, 0), D: b.Max.Y},
		{Normal: geom.V(0, 0, 1), D: -b.Min.Z}, {Normal: geom.V(0, 0, -1), D: b.Max.Z},
	}
}

// Outside reports whether the valid box b is wholly outside p, after p is moved
// outward by slack times the size of the terms of its equation.
func Outside(p geom.Plane, b geom.AABB, slack float64) bool {
	n, lo, hi := exactVec(p.Normal), exactVec(b.Min), exactVec(b.Max)
	terms := []*big.Rat{exact(float64(p.D))}
	for axis := range n {
		terms = append(terms, slices.MaxFunc([]*big.Rat{mul(n[axis], lo[axis]), mul(n[axis], hi[axis])}, (*big.Rat).Cmp))
	}
	sum := exact(0)
	for _, term := range terms {
		sum = add(sum, add(term, mul(abs(term), exact(slack))))
	}
	return sum.Sign() < 0
}
