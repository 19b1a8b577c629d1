package geom

import "math"

// inequality q holds where q[0]·x + q[1]·y + q[2]·z + q[3] >= 0.
type inequality [4]float64

// boundsInside returns the box around the points that are inside every plane.
// It projects the region onto each axis by Fourier-Motzkin elimination, which
// needs no corners and so serves open regions as well as closed ones.
func boundsInside(planes []Plane) AABB {
	// Eliminating a variable from n inequalities leaves at most n²/4.
	const maxOnce = MaxPlanes * MaxPlanes / 4
	var (
		given  [MaxPlanes]inequality
		once   [maxOnce]inequality
		twice  [maxOnce * maxOnce / 4]inequality
		lo, hi [3]float32
	)
	for i, p := range planes {
		given[i] = inequality{float64(p.Normal.X), float64(p.Normal.Y), float64(p.Normal.Z), float64(p.D)}
	}
	for axis := range 3 {
		flat := eliminate(once[:0], given[:len(planes)], (axis+1)%3)
		least, most := solve(eliminate(twice[:0], flat, (axis+2)%3), axis)
		lo[axis], hi[axis] = 0-roundUp(-least), roundUp(most)
	}
	if b := (AABB{FromArray(lo), FromArray(hi)}); b.Valid() {
		return b
	}
	return nowhere()
}

// eliminate appends to dst what system says about the axes other than axis.
func eliminate(dst, system []inequality, axis int) []inequality {
	for _, p := range system {
		if p[axis] == 0 {
			dst = append(dst, p)
		}
		for _, q := range system {
			if p[axis] > 0 && q[axis] < 0 {
				var sum inequality
				for i := range sum {
					sum[i] = difference(float64(q[i]*p[axis]), float64(p[i]*q[axis]))
				}
				dst = append(dst, sum)
			}
		}
	}
	return dst
}

// difference returns a - b, or 0 if that is no more than the error in a and b,
// which have each been rounded three times at most. Noise taken for a
// coefficient would cut the region at an arbitrary place.
func difference(a, b float64) float64 {
	if math.Abs(a-b) < 0x1p-50*math.Abs(a) {
		return 0
	}
	return a - b
}

// solve returns the range that a system in one variable allows it.
func solve(system []inequality, axis int) (least, most float64) {
	least, most = math.Inf(-1), math.Inf(1)
	for _, q := range system {
		switch {
		case q[axis] > 0:
			least = max(least, 0-q[3]/q[axis])
		case q[axis] < 0:
			most = min(most, 0-q[3]/q[axis])
		case q[3] < 0:
			return math.Inf(1), math.Inf(-1)
		}
	}
	return least, most
}

// roundUp returns the least float32 that is not below x.
func roundUp(x float64) float32 {
	r := float32(x)
	if float64(r) < x {
		return math.Nextafter32(r, float32(math.Inf(1)))
	}
	return r
}
