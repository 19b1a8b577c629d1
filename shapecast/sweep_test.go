package shapecast_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/shapecast"
)

func TestIntersectIsExactOnRoundNumbers(t *testing.T) {
	gen.CheckMany(t, 40, func(t *rapid.T, r gen.Rand) {
		n := gen.Pick(r, 2, 3, 21, 1<<20)
		s, b := shapecast.Sweep{Box: r.WholeBox(2).Translate(r.WholeVec(n))}, r.WholeBox(n)
		s.Motion = gen.Pick(r, r.WholeVec(2*n), r.Corner(b).Sub(r.Corner(s.Box)).Scale(gen.Pick[float32](r, 1, 3)))
		want := oracle.ContactOf(oracle.Cast(s.Box, s.Motion, 1, b, 0))
		if got := oracle.ContactOf(s.Intersect(b)); !got.Is(want) {
			t.Fatalf("%+v against %v: got %+v, want %+v", s, b, got, want)
		}
	})
}

func TestIntersectIsRightUpToRoundingOnAnyFloats(t *testing.T) {
	gen.CheckMany(t, 20, func(t *rapid.T, r gen.Rand) {
		scene, b := r.Lone()
		s := r.Sweep(scene)
		if err := oracle.ContactOf(s.Intersect(b)).CheckCast(s.Box, s.Motion, 1, b); err != nil {
			t.Fatal(err)
		}
	})
}

func TestASweepAtRestIsABoxQuery(t *testing.T) {
	gen.CheckMany(t, 100, func(t *rapid.T, r gen.Rand) {
		scene, b := r.Lone()
		s := shapecast.Sweep{Box: r.QueryBox(scene)}
		if got, want := oracle.ContactOf(s.Intersect(b)), (oracle.Contact{OK: s.Box.Overlaps(b)}); !got.Is(want) {
			t.Fatalf("%+v against %v: got %+v, want %+v", s, b, got, want)
		}
	})
}
