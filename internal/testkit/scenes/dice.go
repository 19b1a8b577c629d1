package scenes

import (
	"math"
	"math/rand/v2"

	"github.com/spatial/spatial/geom"
)

// dice draws the parts of a scene. The order of the draws is part of every scene.
type dice struct{ *rand.Rand }

func (d dice) between(lo, hi float64) float64 { return lo + float64((hi-lo)*d.Float64()) }

func (d dice) cube(lo, hi float64) vec {
	return vec{d.between(lo, hi), d.between(lo, hi), d.between(lo, hi)}
}

func (d dice) ground(reach float64) vec {
	return vec{d.between(-reach, reach), 0, d.between(-reach, reach)}
}

func (d dice) heading(length float64) vec {
	return vec{d.NormFloat64(), d.NormFloat64(), d.NormFloat64()}.withLength(length)
}

func (d dice) pareto(least, shape, most float64) float64 {
	return min(least*math.Pow(1-d.Float64(), -1/shape), most)
}

// crate is a drifting box about one unit wide.
func (d dice) crate(at vec) body { return body{at, d.cube(0.25, 0.75), d.heading(0.05)} }

// gas is one of n crates that are spread evenly around the origin, like the molecules
// of a gas, and make about one pair each.
func (d dice) gas(n int) body {
	side := math.Cbrt(4 * float64(n))
	return d.crate(d.cube(-side/2, side/2))
}

// walker is a person who stands on the ground at a point.
func (d dice) walker(at vec) body {
	step := vec{d.NormFloat64(), 0, d.NormFloat64()}.withLength(0.05)
	return body{at.add(vec{0, 0.9, 0}), vec{0.4, 0.9, 0.4}, step}
}

func (b body) moved(by vec) body { return body{b.center.add(by), b.half, b.velocity} }

func (b body) scaled(k float64) body {
	return body{b.center.scale(k), b.half.scale(k), b.velocity.scale(k)}
}

type vec [3]float64

func splat(x float64) vec { return vec{x, x, x} }

func (v vec) add(w vec) vec { return vec{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }

func (v vec) sub(w vec) vec { return vec{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }

func widened(v geom.Vec3) vec { return vec{float64(v.X), float64(v.Y), float64(v.Z)} }

func (v vec) scale(k float64) vec {
	return vec{float64(v[0] * k), float64(v[1] * k), float64(v[2] * k)}
}

func (v vec) withLength(length float64) vec {
	return v.scale(length / math.Sqrt(float64(v[0]*v[0])+float64(v[1]*v[1])+float64(v[2]*v[2])))
}

func (v vec) rounded() geom.Vec3 { return geom.V(float32(v[0]), float32(v[1]), float32(v[2])) }

func box(center, half vec) geom.AABB {
	return geom.AABB{Min: center.add(half.scale(-1)).rounded(), Max: center.add(half).rounded()}
}
