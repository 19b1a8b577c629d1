package geom_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
)

// perspective looks down -Z through 90 degrees, with clip depth scale·z + shift.
func perspective(scale, shift float32) [16]float32 {
	return [16]float32{0: 1, 5: 1, 10: scale, 11: -1, 14: shift}
}

// clamped returns b with the largest floats in place of infinities.
func clamped(b geom.AABB) geom.AABB {
	for axis := range 3 {
		for _, x := range []*float32{gen.Axis(&b.Min, axis), gen.Axis(&b.Max, axis)} {
			*x = max(-math.MaxFloat32, min(*x, math.MaxFloat32))
		}
	}
	return b
}

var nearly = cmpopts.EquateApprox(1e-6, 0)

func TestEveryDepthConventionGivesTheSameFrustum(t *testing.T) {
	closed, open := box(-10, -10, -10, 10, 10, -1), box(-gen.Inf, -gen.Inf, -gen.Inf, gen.Inf, gen.Inf, -1)
	const diagonal = math.Sqrt2 / 2
	sides := []geom.Plane{
		{Normal: geom.V(diagonal, 0, -diagonal)}, {Normal: geom.V(-diagonal, 0, -diagonal)},
		{Normal: geom.V(0, diagonal, -diagonal)}, {Normal: geom.V(0, -diagonal, -diagonal)},
	}
	near, far := geom.Plane{Normal: geom.V(0, 0, -1), D: -1}, geom.Plane{Normal: geom.V(0, 0, 1), D: 10}
	for name, c := range map[string]struct {
		matrix [16]float32
		depth  geom.ClipDepth
		ends   []geom.Plane
		bounds geom.AABB
	}{
		"OpenGL":                {perspective(-11.0/9, -20.0/9), geom.DepthNegOneToOne, []geom.Plane{near, far}, closed},
		"Vulkan":                {perspective(-10.0/9, -10.0/9), geom.DepthZeroToOne, []geom.Plane{near, far}, closed},
		"reversed":              {perspective(1.0/9, 10.0/9), geom.DepthZeroToOne, []geom.Plane{far, near}, closed},
		"infinite":              {perspective(-1, -2), geom.DepthNegOneToOne, []geom.Plane{near}, open},
		"reversed and infinite": {perspective(0, 1), geom.DepthZeroToOne, []geom.Plane{near}, open},
	} {
		f := geom.FrustumFromMatrix(c.matrix, c.depth)
		if diff := cmp.Diff(slices.Concat(sides, c.ends), f.AppendPlanes(nil), nearly) + cmp.Diff(c.bounds, f.Bounds(), nearly); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		for b, want := range map[geom.AABB]bool{
			box(-0.1, -0.1, -0.8, 0.1, 0.1, -0.7): false,
			box(-0.1, -0.1, -1.5, 0.1, 0.1, -1.2): true,
			box(11, -1, -30, 30, 1, -9):           c.bounds == open, // no one plane rejects it
			box(-gen.Inf, 0, -5, gen.Inf, 0, -5):  true,
			box(-gen.Inf, 6, -5, gen.Inf, 6, -5):  false,
			geom.Point(geom.V(3e38, 3e38, -3e38)): c.bounds == open,
		} {
			if f.Overlaps(b) != want {
				t.Errorf("%s against %v: want %v", name, b, want)
			}
		}
	}
}

func TestAMatrixThatSeesNothingGivesTheEmptyFrustum(t *testing.T) {
	for _, m := range [][16]float32{{}, {0: 1, 5: 1, 14: 2, 15: 1}} {
		if f := geom.FrustumFromMatrix(m, geom.DepthZeroToOne); f.Overlaps(everywhere) || len(f.AppendPlanes(nil)) > 0 {
			t.Errorf("%v gave %+v", m, f)
		}
	}
}

func TestAnUnknownDepthPanicsAndIsNamed(t *testing.T) {
	for _, depth := range []geom.ClipDepth{0, 3, -1} {
		t.Run(fmt.Sprint(depth), func(t *testing.T) {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, fmt.Sprint("ClipDepth ", depth)) {
					t.Errorf("panicked with %q", message)
				}
			}()
			geom.FrustumFromMatrix([16]float32{gen.NaN}, depth)
		})
	}
}

func TestNewFrustumNamesWhatItRefuses(t *testing.T) {
	good := geom.Plane{Normal: geom.V(1, 0, 0)}
	for want, planes := range map[string][]geom.Plane{
		"not 0":                     nil,
		"not 9":                     slices.Repeat([]geom.Plane{good}, 9),
		"plane 0 is not finite":     {{Normal: geom.V(gen.NaN, 0, 0)}},
		"plane 1 is not finite":     {good, {Normal: good.Normal, D: gen.Inf}},
		"plane 2 has a zero normal": {good, good, {D: 1}},
	} {
		if f, err := geom.NewFrustum(planes...); err == nil || !strings.Contains(err.Error(), want) || f != (geom.Frustum{}) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}

// wholePlanes returns planes that are often parallel, opposed or meet in a line.
func wholePlanes(r gen.Rand) []geom.Plane {
	planes := make([]geom.Plane, 1+r.Below(geom.MaxPlanes))
	n := gen.Pick(r, 1, 1, 2, 9)
	for i := range planes {
		for planes[i].Normal == (geom.Vec3{}) {
			planes[i] = geom.Plane{Normal: r.WholeVec(n), D: 3 + r.Whole(6)}
		}
	}
	return planes
}

func TestFrustumBoundsAreExactOnRoundNumbers(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		planes := wholePlanes(r)
		f, err := geom.NewFrustum(planes...)
		if err != nil || !slices.Equal(f.AppendPlanes(nil), planes) {
			t.Fatalf("%v gave the planes %v and the error %v", planes, f.AppendPlanes(nil), err)
		}
		got := f.Bounds()
		if want, ok := oracle.Hull(planes, everywhere); got.Valid() != ok || ok && got != want {
			t.Fatalf("%v has the bounds %v, want %v, %v", planes, got, want, ok)
		}
	})
}

// checkBounds compares f's bounds with the box around its exact corners. Each face
// must be the exact one rounded outward, or a float32 next to that.
func checkBounds(t rapid.TB, f geom.Frustum) {
	planes := f.AppendPlanes(nil)
	want, ok := oracle.Hull(planes, everywhere)
	if !ok || len(planes) == 0 || !want.Valid() {
		return
	}
	got := f.Bounds()
	within := cmp.Comparer(func(a, b float32) bool { return math.Nextafter32(a, b) == b })
	if diff := cmp.Diff(want, got, within); diff != "" || !got.Valid() {
		t.Fatalf("%v has the bounds %v (-want +got):\n%s", planes, got, diff)
	}
}

func TestFrustumBoundsHugItsCornersOnAnyFloats(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) { checkBounds(t, r.Frustum(r.Scene(1))) })
}

func TestFrustumBoundsHoldWherePlanesAreAlmostParallel(t *testing.T) {
	f, err := geom.NewFrustum(
		geom.Plane{Normal: geom.V(0, -1, 0), D: 1},
		geom.Plane{Normal: geom.V(1e-20, 1, 0), D: -1},
		geom.Plane{Normal: geom.V(-1, -1, -1), D: 10})
	if err != nil || !f.Overlaps(geom.Point(geom.V(1, 1, 1)).Grow(0.1)) {
		t.Errorf("the bounds %v miss (1, 1, 1), and the error is %v", f.Bounds(), err)
	}
	checkBounds(t, f)

	gen.CheckMany(t, 3, func(t *rapid.T, r gen.Rand) {
		planes := wholePlanes(r)
		planes = planes[:min(len(planes), 5)]
		for i := range planes {
			tilt := gen.Pick[float32](r, 0, 1e-7, 1e-15, 1e-20, 1e-30)
			planes[i].Normal = planes[i].Normal.Add(r.WholeVec(1).Scale(tilt))
			planes[i].D = gen.Pick(r, r.Whole(1), r.Nudge(1), tilt, planes[i].D)
		}
		f, _ := geom.NewFrustum(planes...)
		checkBounds(t, f)
	})
}

func TestFrustumRejectsOnlyWhatIsOutsideAPlaneOrItsBounds(t *testing.T) {
	gen.CheckMany(t, 20, func(t *rapid.T, r gen.Rand) {
		s, b := r.Lone()
		f, slack := r.Frustum(s), 0x1p-50
		if r.OneIn(2) {
			f, _ = geom.NewFrustum(wholePlanes(r)...)
			b, slack = r.WholeBox(1).Translate(r.WholeVec(3)), 0
		}
		may := f.Bounds().Overlaps(b)
		must := may
		for _, p := range f.AppendPlanes(nil) {
			may, must = may && !oracle.Outside(p, b, slack), must && !oracle.Outside(p, b, -slack)
		}
		if got := f.Overlaps(b); got && !may || !got && must {
			t.Fatalf("%+v against %v: got %v", f, b, got)
		}
	})
}

func TestFrustumOverlapsEveryBoxInOneThatItEncloses(t *testing.T) {
	gen.CheckMany(t, 200, func(t *rapid.T, r gen.Rand) {
		s, b := r.Lone()
		f := r.Frustum(s)
		corners, finite := b.Valid(), clamped(b) == b
		ends := []geom.Vec3{clamped(b).Min, clamped(b).Max}
		for i := range 8 {
			p := geom.V(ends[i&1].X, ends[i>>1&1].Y, ends[i>>2].Z)
			corners = corners && f.Overlaps(geom.Point(p))
		}
		if got := f.Encloses(b); got && !corners || !got && corners && finite {
			t.Fatalf("%+v and %v: Encloses is %v, but that it overlaps every corner is %v", f, b, got, corners)
		}
	})
}

func TestMakingAFrustumAllocatesNothing(t *testing.T) {
	var planes [geom.MaxPlanes]geom.Plane
	allocations := testing.AllocsPerRun(10, func() {
		f := geom.FrustumFromMatrix(perspective(-1.25, -2), geom.DepthNegOneToOne)
		if again, err := geom.NewFrustum(f.AppendPlanes(planes[:0])...); err != nil || again != f {
			t.Fatal("a frustum's planes do not give it back")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
