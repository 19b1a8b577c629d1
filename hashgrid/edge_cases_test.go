package hashgrid_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// These cases are faults that other broad phases have had. Each spells out its
// answer, which a comparison with a scan does not.

var (
	testCellSizes = []float32{0, 1, 2, 0.25, 0.3, 7, 1e-30, 1e30}
	layerZero     = layers.Of(0)
)

// forEachGrid indexes proxies at many cell sizes, both alone and among enough
// bystanders that cells are worth walking. Those pair with nothing, and are not
// on layer 0.
func forEachGrid(t *testing.T, name string, proxies []hashgrid.Proxy, check func(*testing.T, *hashgrid.Grid)) {
	crowded := slices.Clone(proxies)
	for i := range 512 {
		at := geom.V(float32(i%8), float32(i/8%8), float32(i/64)).Sub(geom.V(4, 4, 4)).Scale(1.5)
		crowded = append(crowded, hashgrid.Proxy{Bounds: unitBox.Translate(at), Layers: layers.Of(9), Ignores: layers.All()})
	}
	for _, size := range testCellSizes {
		for _, scene := range [][]hashgrid.Proxy{proxies, crowded} {
			t.Run(fmt.Sprintf("%s/cell=%v,proxies=%d", name, size, len(scene)), func(t *testing.T) {
				check(t, buildGrid(t, hashgrid.Options{CellSize: size}, scene))
			})
		}
	}
}

func requireEqual[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if diff := mismatch(got, want); diff != "" {
		t.Fatalf("%s: %s", what, diff)
	}
}

func TestPairEdgeCases(t *testing.T) {
	first := []hashgrid.Pair{{A: 0, B: 1}}
	big, far := boxOf(0.5, 0.5, 0.5, 2.5, 2.5, 2.5), geom.Point(geom.V(0, -1e30, 0))
	plain := hashgrid.Proxy{Bounds: unitBox, Layers: layerZero}
	aloof := hashgrid.Proxy{Bounds: unitBox, Layers: layers.Of(1), Ignores: layerZero}
	both := hashgrid.Proxy{Bounds: unitBox, Layers: layers.Of(0, 2)}
	for name, c := range map[string]struct {
		proxies []hashgrid.Proxy
		want    []hashgrid.Pair
	}{
		"touching":                  {proxiesOf(unitBox, alongX(1, 2)), first},
		"one float apart":           {proxiesOf(unitBox, alongX(math.Nextafter32(1, 2), 2)), nil},
		"sharing many cells":        {proxiesOf(big, big.Translate(geom.V(0.25, 0.25, 0.25))), first},
		"huge":                      {proxiesOf(unitBox, geom.AABB{}.Grow(1e9)), first},
		"infinite":                  {proxiesOf(unitBox, everywhere), first},
		"far away":                  {proxiesOf(unitBox, far, far), []hashgrid.Pair{{A: 1, B: 2}}},
		"beside a NaN":              {proxiesOf(unitBox, unitBox, alongX(0, gen.NaN)), first},
		"ignored by the first":      {[]hashgrid.Proxy{aloof, plain}, nil},
		"ignored by the second":     {[]hashgrid.Proxy{plain, aloof}, nil},
		"ignored on only one layer": {[]hashgrid.Proxy{aloof, both}, first},
	} {
		forEachGrid(t, name, c.proxies, func(t *testing.T, g *hashgrid.Grid) {
			requireEqual(t, "pairs", g.AppendPairs(nil), c.want)
		})
	}
}

func TestAThousandPointsAtOneSpotAllPair(t *testing.T) {
	proxies := proxiesOf(slices.Repeat([]geom.AABB{geom.Point(geom.V(1, 1, 1))}, 1000)...)
	for _, size := range []float32{0, 1, 0.3} {
		pairs := buildGrid(t, hashgrid.Options{CellSize: size}, proxies).AppendPairs(nil)
		hashgrid.SortPairs(pairs)
		if n, distinct := len(pairs), len(slices.Compact(pairs)); n != 499_500 || distinct != n {
			t.Errorf("cell size %v: %d pairs, %d of them distinct", size, n, distinct)
		}
	}
}

func TestABoxWithANaNIsNamedAndNeverReported(t *testing.T) {
	proxies := proxiesOf(unitBox, unitBox, alongX(0, gen.NaN))
	if err := new(hashgrid.Grid).Rebuild(proxies); !errors.Is(err, hashgrid.ErrInvalidProxy) || !strings.Contains(err.Error(), "index 2") {
		t.Errorf("the error is %v", err)
	}
	forEachGrid(t, "NaN", proxies, func(t *testing.T, g *hashgrid.Grid) {
		for query, ids := range idsByEveryQuery(t, g) {
			if slices.Contains(ids, 2) || !slices.Contains(ids, 0) {
				t.Errorf("%s found %v", query, ids)
			}
		}
	})
}

func TestEveryQueryFindsAnOversizedFloor(t *testing.T) {
	for _, reach := range []float32{1e4, 1e30, gen.Inf} {
		floor := proxiesOf(boxOf(-reach, -1, -reach, reach, 0, reach))
		forEachGrid(t, fmt.Sprint(reach), floor, func(t *testing.T, g *hashgrid.Grid) {
			for query, ids := range idsByEveryQuery(t, g) {
				requireEqual(t, query, ids, []uint64{0})
			}
			crate := buildGrid(t, hashgrid.Options{CellSize: 1}, proxiesOf(unitBox))
			requireEqual(t, "pairs with the floor", crate.AppendPairsWith(nil, g), []hashgrid.Pair{{}})
			requireEqual(t, "pairs of the floor", g.AppendPairsWith(nil, crate), []hashgrid.Pair{{}})
		})
	}
}

func TestSphereEdgeCases(t *testing.T) {
	distant, point := geom.Sphere{Center: geom.V(-1e8, 0, 0), Radius: 1e8}, geom.Point(geom.V(1, 0, 0))
	for name, c := range map[string]struct {
		sphere geom.Sphere
		box    geom.AABB
	}{
		"a distance that rounds to the radius": {distant, point},
		"radius 0 on a face":                   {geom.Sphere{Center: geom.V(1, 0.5, 0.5)}, unitBox},
		"a point on the surface":               {geom.Sphere{Radius: 5}, geom.Point(geom.V(3, 4, 0))},
	} {
		forEachGrid(t, name, proxiesOf(c.box), func(t *testing.T, g *hashgrid.Grid) {
			requireEqual(t, "IDs", g.AppendOverlapping(nil, c.sphere, layerZero), []uint64{0})
		})
	}
}

func TestSightEdgeCases(t *testing.T) {
	boxes := proxiesOf(boxOf(-0.1, -0.1, -0.8, 0.1, 0.1, -0.7), boxOf(-0.1, -0.1, -1.5, 0.1, 0.1, -1.2), boxOf(11, -1, -30, 30, 1, -9))
	forEachGrid(t, "frustum", boxes, func(t *testing.T, g *hashgrid.Grid) {
		for _, f := range []geom.Frustum{
			geom.FrustumFromMatrix([16]float32{0: 1, 5: 1, 10: -11.0 / 9, 11: -1, 14: -20.0 / 9}, geom.DepthNegOneToOne),
			geom.FrustumFromMatrix([16]float32{0: 1, 5: 1, 10: -10.0 / 9, 11: -1, 14: -10.0 / 9}, geom.DepthZeroToOne),
		} {
			requireEqual(t, "IDs", g.AppendOverlapping(nil, f, layerZero), []uint64{1})
		}
	})

	// The beam is in range only behind the apex, and in the angle only far ahead.
	above, behind, beam := geom.Point(geom.V(0, 3, 0)), geom.Point(geom.V(-1, 3, 0)), boxOf(-9, 0, 2, 900, 0, 2)
	forEachGrid(t, "cone", proxiesOf(above, behind, beam), func(t *testing.T, g *hashgrid.Grid) {
		ids := g.AppendOverlapping(nil, geom.Cone{Facing: geom.V(1, 0, 0), Range: 4, FOVDegrees: 1}, layerZero)
		slices.Sort(ids)
		requireEqual(t, "IDs", ids, []uint64{0, 2})
	})
}

func TestNearestEdgeCases(t *testing.T) {
	var points []geom.AABB
	var want []hashgrid.Neighbor
	for i, p := range []geom.Vec3{{Z: 1}, {X: -1}, {Y: 1}, {Z: -1}, {X: 1}, {Y: -1}} {
		points, want = append(points, geom.Point(p)), append(want, hashgrid.Neighbor{ID: uint64(i), Index: i, Distance: 1})
	}
	forEachGrid(t, "ties", proxiesOf(points...), func(t *testing.T, g *hashgrid.Grid) {
		for _, k := range []int{math.MinInt, -1, 0, 2, 3, 7, math.MaxInt} {
			requireEqual(t, fmt.Sprint("k = ", k), g.AppendNearest(nil, geom.Vec3{}, k, 1, layerZero), firstFew(want, k))
		}
	})

	far := proxiesOf(geom.Point(geom.V(0, 1e30, 0)))
	forEachGrid(t, "far", far, func(t *testing.T, g *hashgrid.Grid) {
		requireEqual(t, "nearest", found(g.Nearest(geom.Vec3{}, gen.Inf, layerZero)), []hashgrid.Neighbor{{Distance: 1e30}})
		requireEqual(t, "nearest on an empty layer", found(g.Nearest(geom.Vec3{}, gen.Inf, layers.Of(5))), nil)
	})
}

func TestQueriesCrossTheGapBetweenFarClusters(t *testing.T) {
	r := gen.Seeded(1)
	boxes := make([]geom.AABB, 4000)
	for i := range boxes {
		boxes[i] = unitBox.Translate(r.WholeVec(12).Add(geom.V(1, 1, 1).Scale(float32(i%2) * 4e6)))
	}
	f := newFixture(t, &gen.Scene{Proxies: proxiesOf(boxes...), Unit: 1}, 0, 4, 1)
	for range 5 {
		from, to := boxes[2*r.Below(2000)], boxes[2*r.Below(2000)+1]
		across := to.Min.Sub(from.Min)
		f.checkRay(t, ray.Ray{Origin: from.Min, Dir: across}, gen.Inf, layerZero)
		f.checkSweep(t, shapecast.Sweep{Box: to, Motion: across.Scale(-1)}, layerZero)
		f.checkVolume(t, from.Union(to), layerZero)
		f.checkNearest(t, geom.V(2e6, 2e6, 2e6).Add(r.WholeVec(9)), 8, gen.Inf, layerZero)
	}
	requireEqual(t, "pairs", oracle.Sorted(f.grids[0].AppendPairs(nil)), f.scan.Pairs())
}

// idsByEveryQuery looks down on the origin from above the unit box, with each
// query in turn, and returns what each finds on layer 0.
func idsByEveryQuery(t *testing.T, g *hashgrid.Grid) map[string][]uint64 {
	eye, down := geom.V(0.5, 2, 0.5), geom.V(0, -3, 0)
	r, s := ray.Ray{Origin: eye, Dir: down}, shapecast.Sweep{Box: geom.Point(eye).Grow(0.25), Motion: down}
	below, err := geom.NewFrustum(geom.Plane{Normal: geom.V(1, -1, 0), D: 1}, geom.Plane{Normal: geom.V(-1, -1, 0), D: 2})
	if err != nil || !g.RaycastAny(r, 1, layerZero) {
		t.Fatalf("RaycastAny found nothing, or NewFrustum failed: %v", err)
	}
	ids := map[string][]uint64{}
	for _, v := range []geom.Volume{unitBox, geom.Sphere{Center: eye, Radius: 2}, geom.Cone{Apex: eye, Facing: plusX, Range: 2}, below} {
		ids[fmt.Sprintf("%T", v)] = g.AppendOverlapping(nil, v, layerZero)
	}
	keep := func(h hashgrid.Hit) (hashgrid.Hit, bool) { return h, true }
	for query, hits := range map[string][]hashgrid.Hit{
		"Raycast":         found(g.Raycast(r, 1, layerZero)),
		"RaycastFunc":     found(g.RaycastFunc(r, 1, layerZero, keep)),
		"AppendRaycast":   g.AppendRaycast(nil, r, 1, layerZero),
		"Shapecast":       found(g.Shapecast(s, layerZero)),
		"ShapecastFunc":   found(g.ShapecastFunc(s, layerZero, keep)),
		"AppendShapecast": g.AppendShapecast(nil, s, layerZero),
	} {
		ids[query] = nil
		for _, h := range hits {
			ids[query] = append(ids[query], h.ID)
		}
	}
	for query, neighbors := range map[string][]hashgrid.Neighbor{
		"Nearest":       found(g.Nearest(eye, 2, layerZero)),
		"NearestFunc":   found(g.NearestFunc(eye, 2, layerZero, func(hashgrid.Neighbor) bool { return true })),
		"AppendNearest": g.AppendNearest(nil, eye, 8, 2, layerZero),
	} {
		ids[query] = nil
		for _, n := range neighbors {
			ids[query] = append(ids[query], n.ID)
		}
	}
	return ids
}
