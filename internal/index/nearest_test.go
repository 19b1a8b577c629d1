package index_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/layers"
)

// volumeOf returns n unit cubes on layer 0, spread evenly through a cube around the origin.
func volumeOf(r gen.Rand, n int, reach float32) []kernel.Proxy {
	proxies := make([]kernel.Proxy, n)
	for i := range proxies {
		proxies[i] = kernel.Proxy{Bounds: geom.Box(gen.Vec(r.Signed).Scale(reach), geom.V(0.5, 0.5, 0.5)), Layers: layers.Of(0)}
	}
	return proxies
}

func gridOf(proxies []kernel.Proxy) *index.Grid {
	g := new(index.Grid)
	g.Rebuild(proxies, index.Options{})
	return g
}

// checkNearestWork requires searches from some points to find what a scan does, with at most so
// many times the work of a search in an ordinary scene, both before and after Optimize.
func checkNearestWork(t *testing.T, proxies []kernel.Proxy, points []geom.Vec3, mask layers.Mask, times int64) {
	t.Helper()
	var scan oracle.Scan
	for _, p := range proxies {
		scan = append(scan, hashgrid.Proxy(p))
	}
	ordinary, g := gridOf(volumeOf(gen.Seeded(2), 20_000, 30)), gridOf(proxies)
	for _, route := range []string{"levels", "tree"} {
		var usual, spent int64
		for i, p := range points {
			usual, spent = usual+ordinary.NearestWork(p, layers.All()), spent+g.NearestWork(p, mask)
			if i >= 3 {
				continue
			}
			var r index.Ranking
			g.List().RankNearest(&r, p, 8, gen.Inf, mask)
			for rank, want := range scan.Nearest(p, gen.Inf, mask)[:8] {
				if got := g.List().Neighbor(r.Results()[rank]); got != index.Neighbor(want) {
					t.Fatalf("by the %s, neighbor %d of %v is %v, want %v", route, rank, p, got, want)
				}
			}
		}
		if spent > times*usual {
			t.Errorf("by the %s, the work is %d, and usually %d", route, spent, usual)
		}
		g.Optimize()
		g.TakeTree(true)
	}
}

func TestANearestSearchForARareLayerReadsFewItems(t *testing.T) {
	r := gen.Seeded(1)
	proxies, points := volumeOf(r, 50_000, 30), make([]geom.Vec3, 20)
	for range 60 {
		proxies[r.Below(len(proxies))].Layers = layers.Of(5)
	}
	for i := range points {
		points[i] = gen.Vec(r.Signed).Scale(30)
	}
	checkNearestWork(t, proxies, points, layers.Of(5), 5)
}

func TestANearestSearchAtAHeapStopsAtTheFirstThatTie(t *testing.T) {
	for _, others := range []int{0, 20_000} {
		r, spot := gen.Seeded(1), geom.V(1, 2, 3)
		proxies := append(volumeOf(r, others, 30), slices.Repeat([]kernel.Proxy{{Bounds: geom.Point(spot), Layers: layers.Of(0)}}, 30_000)...)
		checkNearestWork(t, proxies, []geom.Vec3{spot}, layers.All(), 30)
	}
}

func TestOptimizeSendsCastsThroughEmptySpaceDownItsTreeAndLeavesLongBoxesToTheCells(t *testing.T) {
	r := gen.Seeded(1)
	shell, rods := volumeOf(r, 20_000, 1), volumeOf(r, 20_000, 60)
	for i := range shell {
		shell[i].Bounds = geom.Point(shell[i].Bounds.Center().Normalize().Scale(100)).Grow(0.5)
		*gen.Axis(&rods[i].Bounds.Max, i%3) += 12
	}
	hollow, tangled := gridOf(shell), gridOf(rods)
	hollow.Optimize()
	tangled.Optimize()
	if center := (geom.Vec3{}); !hollow.TakesTree(center) || tangled.TakesTree(center) {
		t.Errorf("the tree is taken in a hollow shell: %t, and among rods: %t", hollow.TakesTree(center), tangled.TakesTree(center))
	}
}
