package oracle

import (
	"math"
	"math/big"

	"github.com/spatial/spatial/geom"
)

type vector [3]*big.Rat

// exact returns x. For an infinity it returns a number beyond the reach of any
// product or quotient of a few float32s.
func exact(x float64) *big.Rat {
	return new(big.Rat).SetFloat64(max(-0x1p1000, min(x, 0x1p1000)))
}

func exactVec(v geom.Vec3) vector {
	return vector{exact(float64(v.X)), exact(float64(v.Y)), exact(float64(v.Z))}
}

func add(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }
func sub(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }
func mul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func quo(a, b *big.Rat) *big.Rat { return new(big.Rat).Quo(a, b) }
func abs(a *big.Rat) *big.Rat    { return new(big.Rat).Abs(a) }

func (v vector) plus(w vector) vector {
	return vector{add(v[0], w[0]), add(v[1], w[1]), add(v[2], w[2])}
}

func (v vector) minus(w vector) vector { return v.plus(w.times(exact(-1))) }

func (v vector) times(k *big.Rat) vector { return vector{mul(v[0], k), mul(v[1], k), mul(v[2], k)} }

func (v vector) dot(w vector) *big.Rat {
	return add(add(mul(v[0], w[0]), mul(v[1], w[1])), mul(v[2], w[2]))
}

func (v vector) cross(w vector) (c vector) {
	for i := range c {
		j, k := (i+1)%3, (i+2)%3
		c[i] = sub(mul(v[j], w[k]), mul(v[k], w[j]))
	}
	return c
}

// bracket returns the float32s on either side of x, which are one if x is.
func bracket(x *big.Rat) (below, above float32) {
	below, _ = x.Float32()
	above = below
	side := x.Cmp(exact(float64(below)))
	if math.IsInf(float64(below), 0) {
		side = -x.Sign()
	}
	if side < 0 {
		below = math.Nextafter32(below, float32(math.Inf(-1)))
	} else if side > 0 {
		above = math.Nextafter32(above, float32(math.Inf(1)))
	}
	return below, above
}
