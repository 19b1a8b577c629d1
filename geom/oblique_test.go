package geom_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
)

// grazing returns two boxes that are as close as can be, on the two sides of v's surface,
// if moving b toward a point of v crosses it.
func grazing(v geom.Volume, b geom.AABB, inside geom.Vec3) []geom.AABB {
	in, out := inside.Sub(b.Closest(inside)), geom.Vec3{}
	for range 26 {
		if middle := in.Add(out).Scale(0.5); v.Overlaps(b.Translate(middle)) {
			in = middle
		} else {
			out = middle
		}
	}
	return []geom.AABB{b.Translate(in), b.Translate(out)}
}

func TestCapsuleIsExactOnRoundNumbers(t *testing.T) {
	gen.CheckMany(t, 30, func(t *rapid.T, r gen.Rand) {
		c := geom.Capsule{A: r.WholeVec(5), B: r.WholeVec(5), Radius: float32(r.Below(4))}
		b := gen.Pick(r, geom.Point(r.WholeVec(3)), r.WholeBox(1).Translate(r.WholeVec(3)), r.WholeBox(4))
		if r.OneIn(3) {
			c.A.Z, c.B.Z, b.Min.Z, b.Max.Z = 0, 0, 0, 0
		} else if r.OneIn(8) {
			*r.Component(&b.Min), *r.Component(&b.Max) = -gen.Inf, gen.Inf
		}
		if want := oracle.InCapsule(c, b, 0); c.Overlaps(b) != want {
			t.Fatalf("%+v against %v: want %v", c, b, want)
		}
	})
}

func TestCapsuleIsRightUpToRoundingOnAnyFloats(t *testing.T) {
	gen.CheckMany(t, 6, func(t *rapid.T, r gen.Rand) {
		s, lone := r.Lone()
		c := r.Capsule(s)
		for _, b := range append(grazing(c, lone, c.A.Scale(0.5).Add(c.B.Scale(0.5))), lone) {
			may, must := false, false
			if c.Bounds().Valid() && b.Valid() {
				atEnd := geom.Sphere{Center: c.A, Radius: c.Radius}.Overlaps(b) || geom.Sphere{Center: c.B, Radius: c.Radius}.Overlaps(b)
				may, must = atEnd || oracle.InCapsule(c, b, 0x1p-40), atEnd || oracle.InCapsule(c, b, -0x1p-40)
			}
			if got := c.Overlaps(b); got && !may || !got && must {
				t.Fatalf("%+v against %v: got %v", c, b, got)
			}
		}
	})
}

func TestACapsuleOfNoLengthIsASphere(t *testing.T) {
	gen.CheckMany(t, 100, func(t *rapid.T, r gen.Rand) {
		scene, b := r.Lone()
		s := r.Sphere(scene)
		if c := (geom.Capsule{A: s.Center, B: s.Center, Radius: s.Radius}); c.Overlaps(b) != s.Overlaps(b) {
			t.Fatalf("%+v and %+v disagree about %v", c, s, b)
		}
	})
}

// Whole axes are neither unit length nor square, but the test needs neither, and all of
// its arithmetic is then exact.
func TestOrientedBoxIsExactOnRoundNumbers(t *testing.T) {
	gen.CheckMany(t, 8, func(t *rapid.T, r gen.Rand) {
		o := geom.OrientedBox{Center: r.WholeVec(2), Half: gen.Vec(func() float32 { return float32(r.Below(3)) })}
		for o.Axes[0].Cross(o.Axes[1]).Dot(o.Axes[2]) == 0 {
			o.Axes = [3]geom.Vec3{r.WholeVec(2), r.WholeVec(2), r.WholeVec(1)}
		}
		b := gen.Pick(r, geom.Point(r.WholeVec(3)), r.WholeBox(1).Translate(r.WholeVec(4)), r.WholeBox(5))
		if r.OneIn(8) {
			*r.Component(&b.Min), *r.Component(&b.Max) = -gen.Inf, gen.Inf
		} else if r.OneIn(8) {
			*r.Component(&o.Half) = gen.Inf
		}
		if want := oracle.InOrientedBox(o, b, 0, 0); o.Overlaps(b) != want {
			t.Fatalf("%+v against %v: want %v", o, b, want)
		}
	})
}

func TestOrientedBoxIsRightUpToRoundingOnAnyFloats(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		s, lone := r.Lone()
		o := r.OrientedBox(s)
		if !o.Bounds().Valid() || !lone.Valid() || !o.Half.Finite() || o.Axes[2] == (geom.Vec3{}) {
			return
		}
		length := float64(o.Half.X) + float64(o.Half.Y) + float64(o.Half.Z)
		length += 0x1p-10 * math.Abs(float64(o.Center.Scale(0.5).Length()))
		for _, b := range append(grazing(o, lone, o.Center), lone) {
			slack := -0x1p-40
			got := o.Overlaps(b)
			if got {
				slack = -slack
			}
			if b.Valid() && oracle.InOrientedBox(o, b, slack, length) != got {
				t.Fatalf("%+v against %v: got %v", o, b, got)
			}
		}
	})
}

func TestOrientedBoxesInTwoDimensionsAndWithoutAxes(t *testing.T) {
	const s = math.Sqrt2 / 2
	diamond := geom.OrientedBox{Half: geom.V(1, 1, 0), Axes: [3]geom.Vec3{{X: s, Y: s}, {X: -s, Y: s}}}
	withZ := diamond
	withZ.Axes[2].Z = 1
	for b, want := range map[geom.AABB]bool{
		geom.Rect(0.7, 0.7, 2, 2): true, geom.Rect(0.71, 0.71, 2, 2): false,
		geom.Rect(1.41, -9, 2, 9): true, geom.Rect(1.42, -9, 2, 9): false,
		box(0, 0, -1, 1, 1, 0): true, box(0, 0, 1e-9, 1, 1, 1): false,
	} {
		if diamond.Overlaps(b) != want || withZ.Overlaps(b) != want {
			t.Errorf("%v: want %v", b, want)
		}
	}
	gen.CheckMany(t, 20, func(t *rapid.T, r gen.Rand) {
		o, b := geom.OrientedBox{Center: r.WholeVec(3), Half: geom.V(0, 1, 2.5)}, r.Box(1)
		if same := geom.Box(o.Center, o.Half); o.Bounds() != same || o.Overlaps(b) != same.Overlaps(b) {
			t.Fatalf("%+v differs from %v against %v", o, same, b)
		}
	})
}
