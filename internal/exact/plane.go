package exact

// Admits reports whether normal·p + d is not negative at the corner p that takes hi
// where normal is positive and lo where it is negative. So it tells whether any of
// the box from lo to hi is inside, and with the corners exchanged, whether all is.
// In float64 the products are exact and nothing overflows, so fusing changes no bit.
func Admits(normal Vec, d float32, lo, hi Vec) bool {
	return !(term(normal.X, lo.X, hi.X)+term(normal.Y, lo.Y, hi.Y)+term(normal.Z, lo.Z, hi.Z)+float64(d) < 0)
}

func term(normal, lo, hi float32) float64 {
	switch {
	case normal > 0:
		return float64(float64(normal) * float64(hi))
	case normal < 0:
		return float64(float64(normal) * float64(lo))
	}
	return 0 // even for an infinite box
}
