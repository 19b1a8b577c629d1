package exact

import "math"

// RoundDown returns the greatest float32 that is not above x, and never -0.
func RoundDown(x float64) float32 {
	nearest := float32(x)
	bits := math.Float32bits(nearest)
	// The next float32 down has bits one less if it is positive, and one more if negative.
	step := bits>>31<<1 - 1
	return math.Float32frombits(bits+step*uint32(bit(float64(nearest) > x))) + 0
}

// RoundUp returns the least float32 that is not below x, and never -0.
func RoundUp(x float64) float32 { return 0 - RoundDown(-x) }

// bit turns a condition into 0 or 1 without a branch.
func bit(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// lesser and greater are min and max for numbers that are not NaN. They branch, so
// they are quicker than the built-in functions where the same side nearly always wins.

func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}
