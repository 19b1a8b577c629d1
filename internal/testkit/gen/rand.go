// Package gen makes the awkward scenes and queries that tests run on.
//
// A [Rand] draws them, either from rapid ([Check]), which shrinks a failure, or
// from a seed ([Seeded]), which is quick enough for thousands of proxies. Start
// with [Rand.Scene]. A seed gives the same values on every CPU.
package gen

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

// The floats that Go has no constant for.
var (
	Inf     = float32(math.Inf(1))
	NaN     = float32(math.NaN())
	NegZero = float32(math.Copysign(0, -1))
)

// Rand is a source of test values. Its first choice is always the plainest,
// since that is what rapid shrinks toward.
type Rand struct {
	// Below returns a number in [0, n).
	Below func(n int) int
}

// Seeded returns the source that seed determines.
func Seeded(seed uint64) Rand {
	source := rand.NewPCG(seed, 0)
	return Rand{func(n int) int { return int(source.Uint64() % uint64(n)) }}
}

// Check has rapid test a property. The cases are the same in every run unless
// -rapid.seed picks others.
func Check(t *testing.T, property func(*rapid.T, Rand)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		// Drawn as one value, so that a failure does not log every choice.
		choices := rapid.SliceOfN(rapid.Uint32(), 64, 1024).Draw(t, "choices")
		rest := Seeded(uint64(choices[0]) + uint64(choices[1])<<32)
		property(t, Rand{func(n int) int {
			if len(choices) == 0 {
				return rest.Below(n)
			}
			choice := choices[0]
			choices = choices[1:]
			return int(choice % uint32(n))
		}})
	})
}

// CheckMany is [Check] for a property that is cheap enough to try many times
// in each case.
func CheckMany(t *testing.T, times int, property func(*rapid.T, Rand)) {
	t.Helper()
	Check(t, func(t *rapid.T, r Rand) {
		for range times {
			property(t, r)
		}
	})
}

// Pick returns one of choices.
func Pick[T any](r Rand, choices ...T) T { return choices[r.Below(len(choices))] }

// OneIn returns true one time in n.
func (r Rand) OneIn(n int) bool { return r.Below(n) == n-1 }

// Whole returns a whole number in [-n, n].
func (r Rand) Whole(n int) float32 {
	k := r.Below(2*n + 1)
	return float32((k + 1) / 2 * (k%2*2 - 1))
}

// Fraction returns a number in [0, 1).
func (r Rand) Fraction() float32 { return float32(float32(r.Below(1<<24)) / (1 << 24)) }

// Signed returns a number in (-1, 1).
func (r Rand) Signed() float32 { return float32(r.Fraction() * Pick[float32](r, 1, -1)) }

// Nudge returns x, or a finite float up to two steps from it.
func (r Rand) Nudge(x float32) float32 {
	toward := Pick[float32](r, math.MaxFloat32, -math.MaxFloat32)
	for range r.Below(3) {
		x = math.Nextafter32(x, toward)
	}
	return x
}

// Extreme returns a finite float at which arithmetic tends to go wrong.
func (r Rand) Extreme() float32 {
	x := Pick[float32](r, 0, math.SmallestNonzeroFloat32, 0x1p-126, 1e-30, 1e-8, 1<<23, 1<<24, 1e9, 1<<31, 1<<32,
		1<<63, 1e30, math.MaxFloat32/2, math.MaxFloat32)
	return r.Nudge(float32(x * Pick[float32](r, 1, -1)))
}

// Coord returns a finite coordinate, most often on or beside a multiple of unit.
func (r Rand) Coord(unit float32) float32 {
	switch r.Below(12) {
	case 0, 1, 2, 3:
		return finite(r.Whole(4) * unit)
	case 4, 5:
		return r.Nudge(finite(r.Whole(4) * unit))
	case 6, 7:
		return r.Nudge(finite(r.Whole(512) / 128 * unit))
	case 8, 9, 10:
		return finite(r.Signed() * 6 * unit)
	}
	return r.Extreme()
}

// Vec returns a vector of three values of component.
func Vec(component func() float32) geom.Vec3 { return geom.V(component(), component(), component()) }

// WholeVec returns a vector of whole numbers in [-n, n].
func (r Rand) WholeVec(n int) geom.Vec3 { return Vec(func() float32 { return r.Whole(n) }) }

// Point returns a point with the coordinates of [Rand.Coord].
func (r Rand) Point(unit float32) geom.Vec3 { return Vec(func() float32 { return r.Coord(unit) }) }

// Box returns a valid box, which may be flat, a point, or infinite.
func (r Rand) Box(unit float32) geom.AABB {
	b := geom.Point(r.Point(unit))
	if r.OneIn(6) {
		return b
	}
	b = b.Union(geom.Point(r.Point(unit)))
	if r.OneIn(6) {
		for range 1 + r.Below(6) {
			*r.Component(&b.Min), *r.Component(&b.Max) = -Inf, Inf
		}
	} else if r.OneIn(12) {
		*r.Component(&b.Max) = Inf
	}
	return b
}

// WholeBox returns a box with whole coordinates in [-n, n].
func (r Rand) WholeBox(n int) geom.AABB {
	return geom.Point(r.WholeVec(n)).Union(geom.Point(r.WholeVec(n)))
}

// InvalidBox returns a box that has a NaN, is inverted or lies at infinity.
func (r Rand) InvalidBox(unit float32) geom.AABB {
	b := r.Box(unit)
	axis := r.Below(3)
	fault := Pick(r, [2]float32{unit, 0}, [2]float32{NaN, unit}, [2]float32{0, NaN}, [2]float32{Inf, Inf},
		[2]float32{-Inf, -Inf}, [2]float32{Inf, -Inf}, [2]float32{math.SmallestNonzeroFloat32, 0})
	*Axis(&b.Min, axis), *Axis(&b.Max, axis) = fault[0], fault[1]
	return b
}

// Corner returns a finite corner of b. Where b has none, it takes 0.
func (r Rand) Corner(b geom.AABB) (p geom.Vec3) {
	for axis := range 3 {
		if x := *Axis(Pick(r, &b.Min, &b.Max), axis); x == finite(x) {
			*Axis(&p, axis) = x
		}
	}
	return p
}

// Mask returns a mask that is most often every layer, and seldom none.
func (r Rand) Mask() layers.Mask {
	if !r.OneIn(3) {
		return layers.All()
	}
	return r.Layers().Without(Pick(r, layers.Mask{}, layers.Of(0)))
}

// Layers returns one or two of a few layers, the highest among them.
func (r Rand) Layers() layers.Mask { return layers.Of(Pick(r, 0, 1, 31), Pick(r, 0, 1, 17, 31)) }

// Axis returns the address of v's X, Y or Z.
func Axis(v *geom.Vec3, axis int) *float32 { return [...]*float32{&v.X, &v.Y, &v.Z}[axis] }

// Component returns the address of any one component of v.
func (r Rand) Component(v *geom.Vec3) *float32 { return Axis(v, r.Below(3)) }

// finite clamps x, which also keeps a product from fusing with a later sum.
func finite(x float32) float32 { return max(-math.MaxFloat32, min(x, math.MaxFloat32)) }
