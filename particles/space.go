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
// they neither overflow nor vanish. That rounding decides only within two parts in ten
// million of the radius. A negative coordinate on a periodic axis is also rounded when it
// is wrapped, as Offset says.
func (c *Cloud) Near(a, b geom.Vec3) bool {
	metric := c.metric()
	return a.Finite() && b.Finite() && metric.Near(wrapPoint(a, c.options.Period), wrapPoint(b, c.options.Period))
}

// Offset returns the vector from a to b, the short way round. On a periodic axis it is at
// most half the period long. Swapping the points negates it.
//
// Each point is first wrapped into the period. That is exact, except that a negative
// coordinate keeps only the precision of the positive one that it becomes.
func (c *Cloud) Offset(a, b geom.Vec3) geom.Vec3 {
	// This runs for every neighbor, so the usual case makes no call.
	p := c.options.Period
	if outside(a.X, b.X, p.X) || outside(a.Y, b.Y, p.Y) || outside(a.Z, b.Z, p.Z) {
		a, b = wrapPoint(a, p), wrapPoint(b, p)
	}
	return geom.V(offset(a.X, b.X, p.X), offset(a.Y, b.Y, p.Y), offset(a.Z, b.Z, p.Z))
}

// outside reports whether either coordinate has to be wrapped.
func outside(a, b, period float32) bool {
	return period > 0 && (a < 0 || a >= period || b < 0 || b >= period)
}

func offset(a, b, period float32) float32 {
	if period == 0 {
		return b - a
	}
	return kernel.ShortWay(a, b, period)
}

// A radius between 1/plainRadius and plainRadius needs no scaling, because its square is
// far from both ends of float32. Multiplying or dividing by the square of plainRadius
// brings any other into that range.
const plainRadius = 0x1p50

var infinity = float32(math.Inf(1))

func (c *Cloud) metric() kernel.ParticleMetric {
	scale := float32(1)
	if c.radius < 1/plainRadius {
		scale = plainRadius * plainRadius
	} else if c.radius > plainRadius {
		scale = 1 / (plainRadius * plainRadius)
	}
	p, radius := c.options.Period, c.radius*scale
	return kernel.ParticleMetric{
		Period: geom.V(cmp.Or(p.X, infinity), cmp.Or(p.Y, infinity), cmp.Or(p.Z, infinity)),
		Scale:  scale,
		Limit:  radius * radius,
	}
}

func wrapPoint(p, period geom.Vec3) geom.Vec3 {
	return geom.V(wrap(p.X, period.X), wrap(p.Y, period.Y), wrap(p.Z, period.Z))
}

// wrap moves x into [0, period), unless the period is 0. An infinite x becomes NaN.
func wrap(x, period float32) float32 {
	if period == 0 {
		return x
	}
	// Space is often centered on the origin, where a branch on the sign would be a coin toss.
	ifNegative := uint32(int32(math.Float32bits(x)) >> 31)
	if moved := x + math.Float32frombits(math.Float32bits(period)&ifNegative); moved >= 0 && moved < period {
		return moved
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
