package geom_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/gen"
)

func TestWhatOverlapsAVolumeIsValidAndOverlapsItsBounds(t *testing.T) {
	gen.CheckMany(t, 500, func(t *rapid.T, r gen.Rand) {
		s, b := r.Lone()
		if v := r.Volume(s); v.Overlaps(b) && !v.Bounds().Overlaps(b) {
			t.Fatalf("%+v overlaps %v, but its bounds %v do not", v, b, v.Bounds())
		}
	})
}

func TestAVolumeOverlapsEveryBoxAroundOneThatItOverlaps(t *testing.T) {
	gen.CheckMany(t, 500, func(t *rapid.T, r gen.Rand) {
		s, b := r.Lone()
		v, corner := r.Volume(s), r.Corner(b)
		*r.Component(&corner) = r.Coord(s.Unit)
		around := b.Union(gen.Pick(r, r.Box(s.Unit), geom.Point(corner), everywhere))
		if v.Overlaps(b) && !v.Overlaps(around) {
			t.Fatalf("%+v overlaps %v, but not %v", v, b, around)
		}
	})
}

func TestAnInvalidVolumeOverlapsNothing(t *testing.T) {
	ahead := geom.V(1, 0, 0)
	volumes := []geom.Volume{geom.Frustum{}, box(1, 0, 0, 0, 0, 0)}
	for _, bad := range []float32{gen.NaN, -1, -gen.Inf} {
		volumes = append(volumes, geom.Sphere{Radius: bad}, geom.Capsule{B: ahead, Radius: bad}, geom.OrientedBox{Half: geom.V(1, bad, 1)},
			geom.Cone{Facing: ahead, Range: bad, FOVDegrees: 90}, geom.Cone{Facing: ahead, Range: 1, FOVDegrees: bad})
	}
	for _, bad := range []geom.Vec3{{X: gen.NaN}, {Y: gen.Inf}, {Z: -gen.Inf}} {
		volumes = append(volumes, geom.Point(bad), geom.Sphere{Center: bad, Radius: gen.Inf},
			geom.Capsule{A: bad, Radius: 1}, geom.Capsule{B: bad, Radius: gen.Inf},
			geom.OrientedBox{Center: bad, Half: everywhere.Max}, geom.OrientedBox{Axes: [3]geom.Vec3{ahead, bad}},
			geom.Cone{Apex: bad, Range: gen.Inf, FOVDegrees: 360},
			geom.Cone{Facing: bad, Range: 1, FOVDegrees: 360},
			geom.Cone{Up: bad, Range: 1, FOVDegrees: 360},
			geom.FrustumFromMatrix([16]float32{0: 1, 5: 1, 10: 1, 12: bad.X, 13: bad.Y, 14: bad.Z, 15: 1}, geom.DepthZeroToOne))
	}
	for _, v := range volumes {
		if v.Overlaps(everywhere) || v.Bounds().Valid() {
			t.Errorf("%+v overlaps something, or has the valid bounds %v", v, v.Bounds())
		}
	}
}

func TestASphereReachesAsFarAsDistanceSays(t *testing.T) {
	gen.CheckMany(t, 100, func(t *rapid.T, r gen.Rand) {
		b, center := r.Box(1), r.Point(1)
		distance := b.Distance(center)
		s := geom.Sphere{Center: center, Radius: r.Nudge(distance)}
		if want := s.Radius >= distance; s.Overlaps(b) != want || want && !s.Bounds().Overlaps(b) {
			t.Fatalf("%+v, with bounds %v, against %v at distance %v", s, s.Bounds(), b, distance)
		}
	})
}
