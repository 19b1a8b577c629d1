package exact_test

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/testkit/gen"
)

func TestDeterminantKeepsItsPrecisionWhenItsTermsCancel(t *testing.T) {
	gen.CheckMany(t, 50, func(t *rapid.T, r gen.Rand) {
		var u, v, w [3]float64
		for i := range 3 {
			a, b := r.Coord(0.1), r.Coord(0.3)
			u[i], v[i] = float64(a), float64(b)
			w[i] = float64(gen.Pick(r, r.Nudge(a/2+b/2), a/2+b/2, a, r.Coord(1)))
		}
		product := func(a, b, c float64) *big.Rat {
			p := new(big.Rat).SetFloat64(a * b)
			return p.Mul(p, new(big.Rat).SetFloat64(c))
		}
		sum := new(big.Rat)
		for i := range 3 {
			j, k := (i+1)%3, (i+2)%3
			sum.Add(sum, product(u[j], v[k], w[i]))
			sum.Sub(sum, product(u[k], v[j], w[i]))
		}
		want, _ := sum.Float64()
		if got := exact.Determinant(&u, &v, &w); math.Abs(got-want) > 0x1p-31*math.Abs(want) {
			t.Fatalf("%v, %v, %v: got %v, want %v", u, v, w, got, want)
		}
	})
}
