package particles_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/particles"
)

// tester is a test, a benchmark or a case of a property.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func rebuild(t tester, c *particles.Cloud, points []geom.Vec3, radius float32) {
	if err := c.Rebuild(points, radius); err != nil {
		t.Helper()
		t.Fatalf("%v", err)
	}
}

// checkAgainstScan holds the pairs and lists of a cloud to a scan with Near.
func checkAgainstScan(t tester, c *particles.Cloud, lists *particles.Lists, points []geom.Vec3) {
	t.Helper()
	var wantPairs []hashgrid.Pair
	wantLists := make([][]int32, len(points))
	for a := range int32(len(points)) {
		for b := a + 1; int(b) < len(points); b++ {
			if c.Near(points[a], points[b]) {
				wantPairs = append(wantPairs, hashgrid.Pair{A: a, B: b})
				wantLists[a], wantLists[b] = append(wantLists[a], b), append(wantLists[b], a)
			}
		}
	}

	c.Fill(lists)
	for i, want := range wantLists {
		if slices.Sort(lists.Of(i)); !slices.Equal(lists.Of(i), want) {
			t.Fatalf("point %d, at %v, has the neighbors %v, want %v", i, points[i], lists.Of(i), want)
		}
	}
	pairs := c.AppendPairs(nil)
	if hashgrid.SortPairs(pairs); !slices.Equal(pairs, wantPairs) {
		t.Fatalf("got %d pairs, which are not the %d of a scan", len(pairs), len(wantPairs))
	}
}

// drawSpace returns a unit of length, a radius of about that or 0, and any mix of open and
// periodic axes that allows the radius.
func drawSpace(r gen.Rand) (unit, radius float32, period geom.Vec3) {
	unit = gen.Pick[float32](r, 1, 1, 0.1, 37, 1e-3, 0x1p-50, 0x1p50, 1e-25, 1e25, 1e-43, 1e37)
	radius = gen.Pick(r, unit, unit, r.Nudge(unit), unit*(0.2+r.Fraction()), 0)
	if r.OneIn(3) {
		return unit, radius, geom.Vec3{}
	}
	return unit, radius, gen.Vec(func() float32 {
		radii := gen.Pick(r, 0, 2, 2.002, 3, 3.002, 4, 2+10*r.Fraction(), 1000, 1<<20, 1<<24, 1<<26, 1e12)
		return min(radii*max(radius, unit), math.MaxFloat32)
	})
}

// drawPoints returns points that favor seams, the borders of cells, ties and great distances.
func drawPoints(r gen.Rand, n int, unit, radius float32, period geom.Vec3) []geom.Vec3 {
	spread := gen.Pick[float32](r, 3, 1, 10, 1000)
	origin := gen.Vec(func() float32 { return unit * gen.Pick[float32](r, 0, 0, 0, 1e4, -1<<23, 1<<24, 1<<26) })
	tame, flatAxis := !r.OneIn(3), r.Below(8)
	points := make([]geom.Vec3, n)
	for i := range points {
		p := &points[i]
		switch kind := r.Below(8); {
		case kind < 2 && i > 0:
			*p = points[r.Below(i)]
			x := r.Component(p)
			*x = r.Nudge(*x + r.Whole(1)*radius)
		case kind == 2:
			*p = origin.Add(r.WholeVec(3).Scale(unit))
		case kind == 3 && !tame:
			*p = r.Point(unit)
		case kind == 4 && !tame && r.OneIn(4):
			*r.Component(p) = gen.Pick(r, gen.NaN, gen.Inf, -gen.Inf)
		default:
			*p = origin.Add(gen.Vec(r.Signed).Scale(spread).Scale(unit))
		}
		if axis := r.Below(3); r.OneIn(4) {
			*gen.Axis(p, axis) += r.Whole(3) * *gen.Axis(&period, axis)
		}
		if flatAxis < 3 {
			*gen.Axis(p, flatAxis) = *gen.Axis(&origin, flatAxis)
		}
	}
	return points
}

func TestPairsAndListsMatchAScan(t *testing.T) {
	gen.CheckMany(t, 10, func(t *rapid.T, r gen.Rand) {
		unit, radius, period := drawSpace(r)
		c := particles.New(particles.Options{Period: period})
		var lists particles.Lists
		for range 2 { // the second time, with the memory of the first
			points := drawPoints(r, r.Below(gen.Pick(r, 10, 60, 200)), unit, radius, period)
			allFinite := !slices.ContainsFunc(points, func(p geom.Vec3) bool { return !p.Finite() })
			if err := c.Rebuild(points, radius); allFinite != (err == nil) || !allFinite && !errors.Is(err, particles.ErrInvalidPoint) {
				t.Fatalf("all finite: %t, but the error is %v", allFinite, err)
			}
			checkAgainstScan(t, c, &lists, points)
			radius *= gen.Pick[float32](r, 1, 0.5)
		}
	})
}

func TestEveryShapeMatchesAScan(t *testing.T) {
	var lists particles.Lists
	for _, s := range scenes(1500) {
		t.Run(s.name, func(t *testing.T) {
			c := particles.New(particles.Options{Period: s.period})
			rebuild(t, c, s.points, 1)
			checkAgainstScan(t, c, &lists, s.points)
		})
	}
}

func TestAnInfiniteRadiusPairsEverything(t *testing.T) {
	const n = 700 // enough for the pairs to be written in several calls
	points := append(scatter(gen.Seeded(1), n-2, cube(1e30)), cube(math.MaxFloat32), cube(-math.MaxFloat32))
	var c particles.Cloud
	rebuild(t, &c, points, gen.Inf)
	checkAgainstScan(t, &c, new(particles.Lists), points)
	if got := len(c.AppendPairs(nil)); got != n*(n-1)/2 {
		t.Errorf("got %d pairs, want %d", got, n*(n-1)/2)
	}
}
