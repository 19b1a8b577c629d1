package exact

import "math"

// direction returns the cosine and sine of 0 to 180 degrees, both scaled so that the larger
// has magnitude 1. That makes them exact at every multiple of 45 degrees.
func direction(degrees float64) (cos, sin float64) {
	cos, sin = sine(90-degrees), sine(min(degrees, 180-degrees))
	scale := max(math.Abs(cos), sin)
	return cos / scale, sin / scale
}

// taylor is the Taylor series of sin(x)/x in x², highest power first. The first term
// left out is below 1e-13 at a right angle.
var taylor = [...]float64{
	1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800,
	1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1,
}

// sine returns the sine of -90 to 90 degrees. Unlike math.Sin, it has the same
// bits on every CPU.
func sine(degrees float64) float64 {
	x := degrees * (math.Pi / 180)
	square, sum := x*x, 0.0
	for _, term := range &taylor {
		sum = float64(sum*square) + term
	}
	return x * sum
}
