package particles_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/particles"
)

// slowOffset is one axis of Offset, by the standard library and in float64.
func slowOffset(a, b, period float32) float64 {
	if period == 0 {
		return float64(b) - float64(a)
	}
	p := float64(period)
	wrap := func(x float32) float64 {
		rest := math.Mod(float64(x), p)
		if rest < 0 {
			rest = float64(float32(rest + p))
		}
		return math.Mod(rest, p)
	}
	from, to := wrap(a), wrap(b)
	switch {
	case to-from > p/2:
		to -= p
	case from-to > p/2:
		from -= p
	}
	return to - from
}

func TestNearAndOffsetMatchFloat64(t *testing.T) {
	const tolerance = 2e-7 // as Near states it
	gen.CheckMany(t, 5, func(t *rapid.T, r gen.Rand) {
		unit, radius, period := drawSpace(r)
		c := particles.New(particles.Options{Period: period})
		rebuild(t, c, nil, radius)
		points := drawPoints(r, 20, unit, radius, period)
		for _, a := range points {
			for _, b := range points {
				near, offset := c.Near(a, b), c.Offset(a, b)
				if !a.Finite() || !b.Finite() {
					if near {
						t.Fatalf("%v is near %v", a, b)
					}
					continue
				}
				if near != c.Near(b, a) || offset != c.Offset(b, a).Scale(-1) {
					t.Fatalf("%v and %v differ the other way round", a, b)
				}
				distance := 0.0
				for axis := range 3 {
					got, length := *gen.Axis(&offset, axis), *gen.Axis(&period, axis)
					want := slowOffset(*gen.Axis(&a, axis), *gen.Axis(&b, axis), length)
					distance = math.Hypot(distance, want)
					// At half a period, either way round is right.
					if got != float32(want) && (got != -float32(want) || math.Abs(want) < float64(length)/2*(1-tolerance)) {
						t.Fatalf("from %v to %v in a period of %v is %v, want %v on axis %d", a, b, period, offset, want, axis)
					}
				}
				if near && distance > float64(radius)*(1+tolerance) || !near && distance <= float64(radius)*(1-tolerance) {
					t.Fatalf("%v and %v are %v apart, but within %v: %t", a, b, distance, radius, near)
				}
			}
		}
	})
}

func TestNearAtTheEdges(t *testing.T) {
	const tiny, huge = math.SmallestNonzeroFloat32, math.MaxFloat32
	for _, test := range []struct {
		name                 string
		a, b, radius, period float32
		want                 bool
	}{
		{"exactly the radius apart", 0, 0.1, 0.1, 0, true},
		{"one step farther", 0, math.Nextafter32(0.1, 1), 0.1, 0, false},
		{"exactly the radius, across the seam", 0.5, 9.5, 1, 10, true},
		{"half a period apart", 0, 1, 1, 2, true},
		{"whole periods apart", -27, 43, 0, 10, true},
		{"many periods apart", 0x1p100, 1, 0, 3, true},
		{"a tiny negative wraps to 0", -1e-20, 0, 0, 10, true},
		{"the two zeros", gen.NegZero, 0, 0, 0, true},
		{"a square that would vanish", 0, tiny, 0, 0, false},
		{"the same in a period", 0, tiny, 0, 10, false},
		{"a tiny radius", 0, 2 * tiny, tiny, 0, false},
		{"a square that would overflow", 0, 2e30, 1e30, 0, false},
		{"a difference that overflows", -huge, huge, huge, 0, false},
	} {
		for axis := range 3 {
			var period geom.Vec3
			points := make([]geom.Vec3, 2)
			*gen.Axis(&period, axis), *gen.Axis(&points[0], axis), *gen.Axis(&points[1], axis) = test.period, test.a, test.b
			c := particles.New(particles.Options{Period: period})
			rebuild(t, c, points, test.radius)
			if got := c.Near(points[0], points[1]); got != test.want {
				t.Errorf("%s, on axis %d: near is %t", test.name, axis, got)
			}
			checkAgainstScan(t, c, new(particles.Lists), points)
		}
	}
}
