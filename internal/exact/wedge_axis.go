package exact

import "math"

// axis names the vertical axis.
type axis uint8

const (
	axisX axis = iota
	axisY
	axisZ
)

// largest returns the axis of v's largest component: Y, then Z, on a tie.
func largest(v Vec) axis {
	x, y, z := math.Abs(float64(v.X)), math.Abs(float64(v.Y)), math.Abs(float64(v.Z))
	switch {
	case y >= x && y >= z:
		return axisY
	case z >= x:
		return axisZ
	}
	return axisX
}

// flatten returns the horizontal components of p.
func (up axis) flatten(p Vec) (u, v float64) {
	switch up {
	case axisY:
		return float64(p.X), float64(p.Z)
	case axisZ:
		return float64(p.X), float64(p.Y)
	default:
		return float64(p.Y), float64(p.Z)
	}
}

// replace returns p with u and v as its horizontal components.
func (up axis) replace(p Vec, u, v float64) Vec {
	switch up {
	case axisY:
		return Vec{float32(u), p.Y, float32(v)}
	case axisZ:
		return Vec{float32(u), float32(v), p.Z}
	default:
		return Vec{p.X, float32(u), float32(v)}
	}
}
