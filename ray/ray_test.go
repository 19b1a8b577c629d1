package ray_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/ray"
)

func TestIntersectIsExactOnRoundNumbers(t *testing.T) {
	gen.CheckMany(t, 40, func(t *rapid.T, r gen.Rand) {
		n := gen.Pick(r, 2, 3, 21, 1<<20)
		b, cast := r.WholeBox(n), ray.Ray{Origin: r.WholeVec(n), Dir: r.WholeVec(7)}
		if r.OneIn(2) {
			cast.Dir = r.Corner(b).Sub(cast.Origin)
		}
		maxT := gen.Pick(r, gen.Inf, 1, 3, 0)
		want := oracle.ContactOf(oracle.Cast(geom.Point(cast.Origin), cast.Dir, maxT, b, 0))
		if got := oracle.ContactOf(cast.Intersect(b, maxT)); !got.Is(want) {
			t.Fatalf("%+v up to %v against %v: got %+v, want %+v", cast, maxT, b, got, want)
		}
	})
}

func TestIntersectIsRightUpToRoundingOnAnyFloats(t *testing.T) {
	gen.CheckMany(t, 20, func(t *rapid.T, r gen.Rand) {
		s, b := r.Lone()
		cast, maxT := r.Ray(s)
		if err := oracle.ContactOf(cast.Intersect(b, maxT)).CheckCast(geom.Point(cast.Origin), cast.Dir, maxT, b); err != nil {
			t.Fatal(err)
		}
	})
}

func TestIntersectAtTheLimitsOfT(t *testing.T) {
	wall := geom.AABB{Min: geom.V(21, -1, -1), Max: geom.V(gen.Inf, 1, 1)}
	hit := func(t float32) oracle.Contact { return oracle.ContactOf(t, geom.V(-1, 0, 0), true) }
	for _, c := range []struct {
		name        string
		speed, maxT float32
		want        oracle.Contact
	}{
		{"a quotient that a reciprocal gets wrong", 7, 3, hit(3)},
		{"just short", 7, math.Nextafter32(3, 0), oracle.Contact{}},
		{"a t that rounds down to maxT", 9, 21.0 / 9, hit(21.0 / 9)},
		{"a t too large for a float32", 0x1p-126, gen.Inf, oracle.Contact{}},
		{"an infinite direction", gen.Inf, 1, oracle.Contact{}},
		{"a NaN limit", 7, gen.NaN, oracle.Contact{}},
	} {
		if got := oracle.ContactOf(ray.Ray{Dir: geom.V(c.speed, 0, 0)}.Intersect(wall, c.maxT)); !got.Is(c.want) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
