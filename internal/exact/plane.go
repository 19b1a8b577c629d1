package exact

// Admits reports whether any of the box from lo to hi is in the half-space where
// normal·p + d >= 0. It tests the corner that lies farthest along the normal. With lo and hi
// exchanged it tests the opposite corner, and so reports whether all of the box is inside.
//
// In float64 the products are exact and nothing overflows, so only the sums round.
func Admits(normal Vec, d float32, lo, hi Vec) bool {
	return !(term(normal.X, lo.X, hi.X)+term(normal.Y, lo.Y, hi.Y)+term(normal.Z, lo.Z, hi.Z)+float64(d) < 0)
}

// term returns the greatest value of normal·x, for x from lo to hi.
func term(normal, lo, hi float32) float64 {
	switch {
	case normal > 0:
		return float64(float64(normal) * float64(hi))
	case normal < 0:
		return float64(float64(normal) * float64(lo))
	}
	return 0 // even for an infinite box
}
