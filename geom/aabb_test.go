package geom_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
)

func box(x0, y0, z0, x1, y1, z1 float32) geom.AABB {
	return geom.AABB{Min: geom.V(x0, y0, z0), Max: geom.V(x1, y1, z1)}
}

var everywhere = geom.AABB{}.Grow(gen.Inf)

func TestValidTellsBoxesFromNonsense(t *testing.T) {
	gen.CheckMany(t, 50, func(t *rapid.T, r gen.Rand) {
		if good, bad := r.Box(1), r.InvalidBox(1); !good.Valid() || bad.Valid() {
			t.Fatalf("Valid is %v for %v, and %v for %v", good.Valid(), good, bad.Valid(), bad)
		}
	})
}

func TestBoxesOverlapWhenTheyShareAPoint(t *testing.T) {
	gen.CheckMany(t, 20, func(t *rapid.T, r gen.Rand) {
		b, c := r.Box(1), r.Box(1)
		_, _, want := oracle.Cast(b, geom.Vec3{}, 0, c, 0)
		if b.Overlaps(c) != want || c.Overlaps(b) != want {
			t.Fatalf("%v and %v: want %v", b, c, want)
		}
	})
}

func TestDistanceIsWithinAnUlpAndExactWhenItCanBe(t *testing.T) {
	gen.CheckMany(t, 20, func(t *rapid.T, r gen.Rand) {
		s := r.Scene(0)
		b, p := r.Box(s.Unit), r.Point(s.Unit)
		below, above := oracle.Distance(b, p)
		got := b.Distance(p)
		if got != below && got != above || oracle.HasNegZero(got) || b.Contains(p) != (above == 0) {
			t.Fatalf("%v to %v: distance %v, want %v or %v; Contains is %v", b, p, got, below, above, b.Contains(p))
		}
	})
}

func TestDistanceToNonsenseIsNaN(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		p := r.Point(1)
		toInvalid := r.InvalidBox(1).Distance(p)
		*r.Component(&p) = gen.Pick(r, gen.NaN, gen.Inf, -gen.Inf)
		if !math.IsNaN(float64(toInvalid)) || !math.IsNaN(float64(everywhere.Distance(p))) || everywhere.Contains(p) {
			t.Fatalf("to an invalid box: %v; from %v: %v", toInvalid, p, everywhere.Distance(p))
		}
	})
}

func TestBoxArithmetic(t *testing.T) {
	const huge = math.MaxFloat32
	b := box(1, 2, 3, 3, 6, 9)
	for name, c := range map[string]struct{ got, want geom.AABB }{
		"Box":             {geom.Box(geom.V(2, 4, 6), geom.FromArray([3]float32{1, 2, 3})), b},
		"Rect":            {geom.Rect(1, 2, 3, 4), box(1, 2, 0, 3, 4, 0)},
		"Translate":       {b.Translate(geom.V(-1, 0, 1)), box(0, 2, 4, 2, 6, 10)},
		"Grow":            {b.Grow(-1), box(2, 3, 4, 2, 5, 8)},
		"Union":           {b.Union(box(0, 3, 4, 2, 7, 5)), box(0, 2, 3, 3, 7, 9)},
		"Center":          {geom.Point(b.Center()), box(2, 4, 6, 2, 4, 6)},
		"Center far away": {geom.Point(box(huge, -gen.Inf, 0, huge, gen.Inf, gen.Inf).Center()), geom.Point(geom.V(huge, 0, gen.Inf))},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestShrinkingLeavesAFlatAxisAlone(t *testing.T) {
	for _, c := range []struct {
		box    geom.AABB
		margin float32
		want   geom.AABB
	}{
		{geom.Rect(1, 0, 2, 1), -0.25, geom.Rect(1.25, 0.25, 1.75, 0.75)},
		{geom.Rect(1, 0, 2, 1), -1, geom.Rect(2, 1, 1, 0)},
		{geom.Rect(1, 0, 2, 1), 1, box(0, -1, -1, 3, 2, 1)},
		{box(5, 0, 0, 5, 4, 4), -1, box(5, 1, 1, 5, 3, 3)},
		{box(0, 5, 0, 4, 5, 4), -1, box(1, 5, 1, 3, 5, 3)},
		{box(1, 2, 3, 1, 2, 3), -gen.Inf, box(1, 2, 3, 1, 2, 3)},
	} {
		if got := c.box.Grow(c.margin); got != c.want {
			t.Errorf("%v grown by %v: got %v, want %v", c.box, c.margin, got, c.want)
		}
	}
}

func TestPenetrationOfSomeBoxes(t *testing.T) {
	unit := box(0, 0, 0, 1, 1, 1)
	for name, c := range map[string]struct {
		b, c geom.AABB
		want geom.Vec3
		ok   bool
	}{
		"sunk in a floor":      {unit, box(-9, -1, -9, 9, 0.25, 9), geom.V(0, 0.25, 0), true},
		"in an infinite wall":  {unit, box(0.5, -gen.Inf, -gen.Inf, gen.Inf, gen.Inf, gen.Inf), geom.V(-0.5, 0, 0), true},
		"in 2D":                {geom.Rect(0, 0, 1, 1), geom.Rect(0.75, 0.5, 3, 3), geom.V(-0.25, 0, 0), true},
		"across a flat wall":   {unit, box(-9, -9, 0.25, 9, 9, 0.25), geom.V(0, 0, 0.25), true},
		"a tie":                {unit, unit, geom.V(1, 0, 0), true},
		"touching":             {unit, box(1, 0, 0, 2, 1, 1), geom.Vec3{}, true},
		"apart":                {unit, box(2, 0, 0, 3, 1, 1), geom.Vec3{}, false},
		"a point":              {geom.Point(unit.Center()), unit, geom.Vec3{}, false},
		"with no way out":      {unit, everywhere, geom.Vec3{}, false},
		"with an invalid box":  {unit, box(gen.NaN, 0, 0, 1, 1, 1), geom.Vec3{}, false},
		"apart on a flat axis": {geom.Rect(0, 0, 1, 1), box(0, 0, 1, 1, 1, 2), geom.Vec3{}, false},
	} {
		if got, ok := c.b.Penetration(c.c); got != c.want || ok != c.ok || oracle.HasNegZero(got.X, got.Y, got.Z) {
			t.Errorf("%s: got %v, %v, want %v, %v", name, got, ok, c.want, c.ok)
		}
	}
}

func TestPenetrationIsTheShortestMoveThatEndsOutside(t *testing.T) {
	gen.CheckMany(t, 200, func(t *rapid.T, r gen.Rand) {
		b, c := r.Box(0.3), r.Box(0.3)
		push, ok := b.Penetration(c)
		moved, outside, shortest := b.Translate(push), false, gen.Inf
		for axis := range 3 {
			at := func(v geom.Vec3) float32 { return *gen.Axis(&v, axis) }
			if at(b.Min) < at(b.Max) {
				shortest = min(shortest, at(c.Max)-at(b.Min), at(b.Max)-at(c.Min))
				outside = outside || at(moved.Min) >= at(c.Max) || at(moved.Max) <= at(c.Min)
			}
		}
		if shortest == math.MaxFloat32 {
			return // the way out may or may not round up to infinity
		}
		if ok != (b.Overlaps(c) && shortest < gen.Inf) || ok && (!outside || math.Nextafter32(shortest, push.Length()) != push.Length()) {
			t.Fatalf("%v in %v: got %v, %v, and the shortest way out is %v", b, c, push, ok, shortest)
		}
	})
}

func TestVectorProductsAreNeverFused(t *testing.T) {
	// The square of x is 1 + 2^-11 + 2^-24, and only a fused sum keeps the last term.
	for _, x := range []float32{1 + 0x1p-12, -1 - 0x1p-12} {
		v := geom.V(x, x, x)
		if dot, sum := v.Dot(geom.V(x, -x, 0)), v.Scale(x).Add(v.Scale(-x)); dot != 0 || sum != (geom.Vec3{}) {
			t.Errorf("terms that cancel left %v and %v", dot, sum)
		}
	}
}

func TestClosestIsThePointThatDistanceMeasuresTo(t *testing.T) {
	gen.CheckMany(t, 20, func(t *rapid.T, r gen.Rand) {
		b, p := r.Box(1), r.Box(1).Center()
		if !p.Finite() {
			return
		}
		if c := b.Closest(p); !b.Contains(c) || geom.Point(c).Distance(p) != b.Distance(p) {
			t.Fatalf("the point of %v closest to %v is given as %v", b, p, c)
		}
	})
}
