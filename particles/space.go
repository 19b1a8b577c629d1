package particles

import (
	"cmp"
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
)

// Near reports whether a and b are at most the radius of the last rebuild apart, the
// short way round. It defines the results of every search, and is the same either way
// round and on every CPU. A point that is not finite is near nothing.
//
// It compares the squares of the radius and of [Cloud.Offset] in float32, scaled so that
// they neither overflow nor vanish. Rounding decides only within two parts in ten million
// of the radius.
func (c *Cloud) Near(a, b geom.Vec3) bool {
	metric := c.metric()
	return a.Finite() && b.Finite() && metric.Near(wrapPoint(a, c.options.Period), wrapPoint(b, c.options.Period))
}

// Offset returns the vector from a to b, the short way round. On a periodic axis it is at
// most half the period long. Swapping the points negates it.
func (c *Cloud) Offset(a, b geom.Vec3) geom.Vec3 {
	p := &c.options.Period
	return geom.V(offset(a.X, b.X, p.X), offset(a.Y, b.Y, p.Y), offset(a.Z, b.Z, p.Z))
}

func offset(a, b, period float32) float32 {
	if period == 0 {
		return b - a
	}
	a, b = wrap(a, period), wrap(b, period)
	// The period is taken from the greater coordinate, because that is exact.
	direct := b - a
	if around := b - period - a; -around < direct {
		return around
	}
	if around := b - (a - period); around < -direct {
		return around
	}
	return direct
}

// A radius between 1/plainRadius and plainRadius needs no scaling, because its square is
// far from both ends of float32. Multiplying or dividing by the square of plainRadius
// brings any other into that range.
const plainRadius = 0x1p50

func (c *Cloud) metric() kernel.ParticleMetric {
	scale := float32(1)
	if c.radius < 1/plainRadius {
		scale = plainRadius * plainRadius
	} else if c.radius > plainRadius {
		scale = 1 / (plainRadius * plainRadius)
	}
	p, open, radius := c.options.Period, float32(math.Inf(1)), c.radius*scale
	return kernel.ParticleMetric{
		Period: geom.V(cmp.Or(p.X, open), cmp.Or(p.Y, open), cmp.Or(p.Z, open)),
		Scale:  scale,
		Limit:  radius * radius,
	}
}

func wrapPoint(p, period geom.Vec3) geom.Vec3 {
	return geom.V(wrap(p.X, period.X), wrap(p.Y, period.Y), wrap(p.Z, period.Z))
}

// wrap moves x into [0, period), unless the period is 0. An infinite x becomes NaN.
func wrap(x, period float32) float32 {
	if period == 0 || x >= 0 && x < period {
		return x
	}
	return remainder(x, period)
}

// fewTurns is the most periods whose product with a float32 is exact in float64, with a
// bit to spare. Up to there, a division can stand in for the much slower math.Mod.
const fewTurns = 1 << (53 - 24 - 1)

func remainder(x, period float32) float32 {
	rest, length := float64(x), float64(period)
	if math.Abs(rest) > fewTurns*length {
		rest = math.Mod(rest, length)
	}
	x = float32(rest - float64(math.Floor(rest/length)*length))
	if x == period { // a tiny negative has rounded up
		return 0
	}
	return x
}
