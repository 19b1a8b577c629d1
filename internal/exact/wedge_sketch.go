package exact

import "math"

// Sketch is a wedge to float32 precision. It is quicker to make and to test than
// a [Wedge], and decides all but the boxes that graze it.
//
// A footprint's reach in a direction is the greatest dot product of that with an
// offset from the apex. Its depth is its greatest reach along Normals if the
// wedge is concave, and otherwise its least along Normals and the four axes. The
// Wedge reaches the footprint when the depth is not negative, give or take
// [SketchError] times the greatest reach along an axis, or when it is within
// [Tiny] of the apex.
type Sketch struct {
	Normals [2][2]float32 // the u and v of each edge's inward normal
	// Floors raise the reach along -u, +u, -v and +v. Each is +Inf, which leaves
	// that axis out, unless the whole wedge lies that way. Then it is -Inf. An axis
	// that is a close call is all but a normal, so either choice will do.
	Floors  [2][2]float32
	Up      int32 // the vertical axis; u and v are the others, in order
	Concave int32 // -1 if it is, and otherwise 0
}

const (
	// SketchError allows 64 roundings, where working out a depth takes fewer than 8.
	SketchError = 0x1p-18
	// Tiny is the distance from the apex within which there is no direction.
	Tiny = tiny
)

// Set sketches what [New] would return, unless that is the whole circle, which it
// reports. The last bits of a sketch may differ between CPUs.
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

// floors returns the Floors of an axis on which the edges are middle ± spread.
func floors(middle, spread float64) (back, forth float32) {
	return float32(math.Copysign(math.Inf(1), spread+middle)), float32(math.Copysign(math.Inf(1), spread-middle))
}
