package exact

import "math"

// tangentSlack is the share by which the side of a capsule is widened, in its squared
// radius. It is far more than float64 rounding, so a box that is exactly tangent is found.
const tangentSlack = 0x1p-40

// CapsuleReaches reports whether the valid box from lo to hi comes within radius of the
// segment from a to b. The ends must be finite, and the radius must not be negative or NaN.
//
// At each end, it agrees exactly with the test of a sphere. Along the side, its error is
// under 2^-40 of the radius plus the length.
func CapsuleReaches(a, b Vec, radius float32, lo, hi Vec) bool {
	// Measured from a, with the axes mirrored so that none of d is negative, near and far
	// are the points of the box that are closest to a and to b. The closest point to the
	// whole segment is in the finite box between them, so the rest is left out.
	var d, near, far, pastB [3]float64
	for i := range 3 {
		from, to := float64(component(&a, i)), float64(component(&b, i))
		least, most := float64(component(&lo, i)), float64(component(&hi, i))
		if to < from {
			from, to, least, most = -from, -to, -most, -least
		}
		nearestToB := lesser(greater(to, least), most)
		d[i] = to - from
		near[i] = lesser(greater(from, least), most) - from
		far[i] = nearestToB - from
		pastB[i] = nearestToB - to
	}
	if float32(Length(near[0], near[1], near[2])) <= radius || float32(Length(pastB[0], pastB[1], pastB[2])) <= radius {
		return true
	}
	// If the distance to the box grows inward from an end, that end is the closest point.
	if dot(&near, &d) <= 0 || dot(&pastB, &d) >= 0 {
		return false
	}
	return lineReaches(&d, &near, &far, float64(radius)*float64(radius)*(1+tangentSlack))
}

// sideSlack widens the slabs of a capsule, as a share of its radius plus its length. It is
// more than the rounding of a distance to a float32, and so than any error of [CapsuleReaches].
const sideSlack = 0x1p-22

// CutAroundCapsule gives o the slabs that lie along a capsule's sides, as seen along X, Y and Z,
// and returns those that are oblique. Each box that the capsule overlaps reaches into them, and
// most of the others in its bounds do not, so they are a quick first test.
func (o *OrientedBox) CutAroundCapsule(a, b Vec, radius float32) (oblique SlabSet) {
	var d [3]float64
	setOffset(&d, &b, &a)
	widen(&o.Center, &a)
	reach := float64(radius) + float64((float64(radius)+Length(d[0], d[1], d[2]))*sideSlack) + math.SmallestNonzeroFloat32
	o.Slabs[0].set(0, d[2], -d[1], reach*Length(0, d[2], d[1]))
	o.Slabs[1].set(-d[2], 0, d[0], reach*Length(d[2], 0, d[0]))
	o.Slabs[2].set(d[1], -d[0], 0, reach*Length(d[1], d[0], 0))
	return obliqueEdges(&d)
}

// CapsuleEncloses reports whether each corner of the valid box from lo to hi, and so all of
// it, is within radius of the segment from a to b. Its error is that of [CapsuleReaches].
func CapsuleEncloses(a, b Vec, radius float32, lo, hi Vec) bool {
	var d, first, last [3]float64
	setOffset(&d, &b, &a)
	setOffset(&first, &lo, &a)
	setOffset(&last, &hi, &a)
	perLength := 1 / greater(dot(&d, &d), 1/endless)
	for corner := range 8 {
		p := first
		for i := range 3 {
			if corner>>i&1 != 0 {
				p[i] = last[i]
			}
		}
		t := lesser(greater(dot(&p, &d)*perLength, 0), 1)
		if !(Length(p[0]-float64(t*d[0]), p[1]-float64(t*d[1]), p[2]-float64(t*d[2])) <= float64(radius)) {
			return false
		}
	}
	return true
}

// lineReaches reports whether the squared distance from a box to the line through the
// origin along d is at most limit. No component of d is negative.
//
// Seen along the line, the box is a hexagon, with two edges that run along each axis.
// The line either passes between each such pair, and so through the box, or is closest
// to one of those six edges.
func lineReaches(d, lo, hi *[3]float64, limit float64) bool {
	through, length := true, dot(d, d)
	for k := range 3 {
		i, j := (k+1)%3, (k+2)%3
		// Looking along axis k, an edge is a point, and the squared length of d is across.
		across := float64(d[i]*d[i]) + float64(d[j]*d[j])
		if across == 0 {
			continue
		}
		for side, edge := range [2][2]float64{{lo[i], hi[j]}, {hi[i], lo[j]}} {
			aside := Minor(edge[0], edge[1], d[i], d[j])
			outside := side == 0 && aside > 0 || side == 1 && aside < 0
			through = through && !outside
			if float64(aside*aside) > limit*across {
				if outside {
					return false
				}
				continue
			}
			// The line passes close enough to the edge's own line, but maybe beyond its ends.
			t := (float64(edge[0]*d[i]) + float64(edge[1]*d[j])) / across
			beyond := Gap(lo[k], hi[k], float64(t*d[k]))
			if aside*aside/across+float64(beyond*beyond*(across/length)) <= limit {
				return true
			}
		}
	}
	return through
}

func dot(v, w *[3]float64) float64 {
	return float64(v[0]*w[0]) + float64(v[1]*w[1]) + float64(v[2]*w[2])
}
