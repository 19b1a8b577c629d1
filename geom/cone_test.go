package geom_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
)

func TestConeIsExactAtRightAngles(t *testing.T) {
	gen.CheckMany(t, 40, func(t *rapid.T, r gen.Rand) {
		c := geom.Cone{Apex: r.WholeVec(2), Facing: r.WholeVec(3), Range: gen.Inf, FOVDegrees: float32(90 * r.Below(5))}
		b := gen.Pick(r, geom.Point(r.WholeVec(4)), r.WholeBox(1).Translate(r.WholeVec(4)), r.WholeBox(4))
		if r.OneIn(8) {
			*r.Component(&b.Min), *r.Component(&b.Max) = -gen.Inf, gen.Inf
		}
		if want := oracle.InAngle(c.Apex, c.Facing, float64(c.FOVDegrees)/2, b); c.Overlaps(b) != want {
			t.Fatalf("%+v against %v: want %v", c, b, want)
		}
	})
}

func TestConeIsRightUpToRoundingOnAnyFloats(t *testing.T) {
	const slack = 1e-10 // degrees
	gen.CheckMany(t, 20, func(t *rapid.T, r gen.Rand) {
		s, b := r.Lone()
		c := r.Cone(s)
		c.Up = geom.Vec3{}
		may, must := false, false
		if half := float64(c.FOVDegrees) / 2; c.Bounds().Valid() && b.Distance(c.Apex) <= c.Range {
			may = oracle.InAngle(c.Apex, c.Facing, half+slack, b)
			must = half > slack && oracle.InAngle(c.Apex, c.Facing, half-slack, b)
		}
		if got := c.Overlaps(b); got && !may || !got && must {
			t.Fatalf("%+v against %v: got %v", c, b, got)
		}
	})
}

func TestConeEdgesAreAtHalfTheFieldOfView(t *testing.T) {
	for fov := 1.0; fov < 360; fov++ {
		c := geom.Cone{Facing: geom.V(5, 9, 0), Range: 2, FOVDegrees: float32(fov)}
		for _, degrees := range []float64{fov/2 - 1e-4, fov/2 + 1e-4, 1e-4 - fov/2, -1e-4 - fov/2} {
			sin, cos := math.Sincos(degrees * math.Pi / 180)
			if want := math.Abs(degrees) < fov/2; c.Overlaps(geom.Point(geom.V(float32(cos), 1, float32(sin)))) != want {
				t.Errorf("field of view %v, point at %v degrees: want %v", fov, degrees, want)
			}
		}
	}
}

func TestConeTakesTinyVectorsToHaveNoDirection(t *testing.T) {
	over := math.Nextafter32(0.001, 1)
	for _, c := range []struct {
		facing, point geom.Vec3
		want          bool
	}{
		{geom.V(1, 0, 0), geom.V(0, 5, 0), true},
		{geom.V(1, 0, 0), geom.V(0, 5.5, 0), false},
		{geom.V(1, 0, 0), geom.V(-0.001, 1, 0), true},
		{geom.V(1, 0, 0), geom.V(-over, 1, 0), false},
		{geom.V(1, 0, 0), geom.V(-0.0008, 1, 0.0008), false},
		{geom.V(0.001, 7, 0), geom.V(-1, 0, 0), true},
		{geom.V(over, 7, 0), geom.V(-1, 0, 0), false},
	} {
		if got := (geom.Cone{Facing: c.facing, Range: 5, FOVDegrees: 60}).Overlaps(geom.Point(c.point)); got != c.want {
			t.Errorf("facing %v, point %v: got %v", c.facing, c.point, got)
		}
	}
}

func TestConeIgnoresTheAxisThatUpPicks(t *testing.T) {
	const x, y, z = 0, 1, 2
	for up, axis := range map[geom.Vec3]int{
		{}: y, {Y: -2, Z: 1}: y, {X: 1, Y: 1, Z: 1}: y, {X: 1, Y: -1}: y,
		{Z: 1}: z, {X: 1, Z: -1}: z, {X: -3, Y: 2, Z: 2}: x,
	} {
		swap := func(v geom.Vec3) geom.Vec3 {
			v.Y, *gen.Axis(&v, axis) = *gen.Axis(&v, axis), v.Y
			return v
		}
		gen.CheckMany(t, 5, func(t *rapid.T, r gen.Rand) {
			c := geom.Cone{Apex: r.WholeVec(2), Facing: r.WholeVec(3), Range: 6, FOVDegrees: 360 * r.Fraction()}
			b := r.WholeBox(1).Translate(r.WholeVec(4))
			turned := geom.Cone{Apex: swap(c.Apex), Facing: swap(c.Facing), Range: c.Range, FOVDegrees: c.FOVDegrees, Up: up}
			if turned.Overlaps(geom.AABB{Min: swap(b.Min), Max: swap(b.Max)}) != c.Overlaps(b) {
				t.Fatalf("%+v against %v changes when both are turned so that %v is up", c, b, up)
			}
		})
	}
}
