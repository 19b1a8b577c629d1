package exact

import "math"

// Sketch is a wedge in float32, for the vector pass of a cone. It is quicker to make and to
// test than a [Wedge], and decides every box but those that graze it.
//
// The pass works out how deep a box's footprint is in the wedge. The footprint's reach in a
// direction is how far its farthest corner lies that way from the apex.
//
//   - In a concave wedge, the depth is the greater of the reaches along the two Normals.
//   - In a convex one, it is the least of those two and of the reaches along each way of u
//     and v in which the whole wedge lies.
//
// The Wedge reaches the footprint if the depth is not negative, or if the footprint is within
// [Tiny] of the apex. The error of a depth is at most [SketchError] times the footprint's
// greatest reach along an axis.
type Sketch struct {
	Normals [2][2]float32 // the u and v of each edge's inward normal
	// Floors are lower limits on the reaches along -u, +u, -v and +v, which select among them
	// without a branch. A floor is -Inf if the whole wedge lies that way, so that the reach
	// counts, and otherwise +Inf. Where rounding could decide either way, that direction
	// is almost one of the Normals, so the choice does not matter.
	Floors  [2][2]float32
	Up      int32 // the vertical axis; u and v are the others, in order
	Concave int32 // -1 if it is, and otherwise 0
}

// SketchError allows 64 roundings of a float32. Working out a depth takes fewer than 8.
const SketchError = 0x1p-18

// Set sketches the wedge that [NewWedge] would return. If that is the whole circle, it only
// reports so. The last bits of a sketch may differ between CPUs, which changes no answer.
func (s *Sketch) Set(facing, up Vec, fovDegrees float32) (whole bool) {
	vertical := largest(up)
	u, v := vertical.flatten(facing)
	if fovDegrees >= 360 || isTiny(u, v) {
		return true
	}
	sin, cos := math.Sincos(float64(fovDegrees) * (math.Pi / 360))
	scale := 1 / (math.Abs(u) + math.Abs(v))
	u, v = u*scale, v*scale
	uc, us, vc, vs := u*cos, u*sin, v*cos, v*sin
	s.Normals[0][0], s.Normals[0][1] = float32(us+vc), float32(vs-uc)
	s.Normals[1][0], s.Normals[1][1] = float32(us-vc), float32(vs+uc)
	s.Floors[0][0], s.Floors[0][1] = floors(math.Copysign(uc, u), math.Abs(vs))
	s.Floors[1][0], s.Floors[1][1] = floors(math.Copysign(vc, v), math.Abs(us))
	s.Up, s.Concave = int32(vertical), 0
	if fovDegrees > 180 {
		s.Concave = -1
	}
	return false
}

// floors returns the two Floors of an axis on which the components of the edges are
// middle - spread and middle + spread.
func floors(middle, spread float64) (back, forth float32) {
	return float32(math.Copysign(math.Inf(1), spread+middle)), float32(math.Copysign(math.Inf(1), spread-middle))
}
