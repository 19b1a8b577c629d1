package exact

import "math"

// trustedShare is the smallest share of its terms' total size at which a rounded
// determinant is kept. Its error is at most 4·2^-53 of that total, and so at most
// 2^-31 of itself.
const trustedShare = 0x1p-20

// Minor returns a·d - b·c. For values that a float32 can hold, the products are exact in
// float64, so the result is rounded only once and its sign is exact.
func Minor(a, b, c, d float64) float64 { return float64(a*d) - float64(b*c) }

// Determinant returns the determinant of the matrix with the columns u, v and w,
// whose values a float32 can hold. Its sign is exact, and its relative error is at
// most 2^-31, however much its terms cancel.
func Determinant(u, v, w *[3]float64) float64 {
	var sum, size float64
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		term := float64(Minor(u[j], v[j], u[k], v[k]) * w[i])
		sum += term
		size += math.Abs(term)
	}
	if math.Abs(sum) >= trustedShare*size {
		return sum
	}
	var total expansion
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		total.addProduct(u[j], v[k], w[i])
		total.addProduct(-u[k], v[j], w[i])
	}
	return total.rounded()
}

// expansion is a sum that is held without rounding, as parts of rising magnitude
// whose bits do not overlap. It has room for the six products of a determinant.
type expansion struct {
	parts [12]float64
	count int
}

// addProduct adds a·b·c, for values that a float32 can hold. The product of two
// has 48 bits. It is split in half, so that each half times the third is exact.
func (e *expansion) addProduct(a, b, c float64) {
	const lowBits = 1<<29 - 1 // those that a float64 has and a float32 lacks
	ab := float64(a * b)
	high := math.Float64frombits(math.Float64bits(ab) &^ lowBits)
	e.add(float64(high * c))
	e.add(float64((ab - high) * c))
}

// add carries x up through the parts, and leaves in each what that sum rounded off.
func (e *expansion) add(x float64) {
	for i, part := range e.parts[:e.count] {
		sum := x + part
		taken := sum - x
		e.parts[i] = (x - (sum - taken)) + (part - taken)
		x = sum
	}
	e.parts[e.count] = x
	e.count++
}

func (e *expansion) rounded() (sum float64) {
	for _, part := range e.parts[:e.count] {
		sum += part
	}
	return sum
}
