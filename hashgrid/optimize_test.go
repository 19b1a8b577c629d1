package hashgrid_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

// The other property tests cover an optimized grid too, since each fixture has one.

func TestABatchOfRaysIsTheFirstHitOfEach(t *testing.T) {
	forEachFixture(t, 2, func(t rapid.TB, r gen.Rand, f *fixture) {
		rays, want := make([]ray.Ray, r.Below(50)), []hashgrid.Hit(nil)
		_, maxT := r.Ray(f.Scene)
		maxT, mask := gen.Pick(r, maxT, gen.Inf), r.Mask()
		for i := range rays {
			rays[i], _ = r.Ray(f.Scene)
			want = append(want, append(f.scan.Raycast(rays[i], maxT, mask), hashgrid.Hit{Index: -1, T: gen.Inf})[0])
		}
		for _, g := range f.grids {
			got := appended(t, hashgrid.Hit{ID: 7}, func(dst []hashgrid.Hit) []hashgrid.Hit { return g.AppendClosestHits(dst, rays, maxT, mask) })
			if diff := mismatch(got, want); diff != "" {
				t.Fatalf("cell size %v: %s", g.cellSize, diff)
			}
		}
	})
}

func raysThrough(r gen.Rand, n int, room float32) []ray.Ray {
	rays := make([]ray.Ray, n)
	for i := range rays {
		rays[i] = ray.Ray{Origin: gen.Vec(r.Fraction).Scale(room), Dir: gen.Vec(r.Signed)}
	}
	return rays
}

func TestWorkersDoNotChangeABatchOfRays(t *testing.T) {
	defer parallel.PretendCores(8)()
	r := gen.Seeded(1)
	proxies, rays := proxiesOf(scattered(r, 3000, 1, 40)...), raysThrough(r, 5001, 40)
	want := buildGrid(t, hashgrid.Options{}, proxies).AppendClosestHits(nil, rays, 30, layers.All())
	for _, workers := range []int{2, 7} {
		g := buildGrid(t, hashgrid.Options{Workers: workers}, proxies)
		requireEqual(t, "hits", g.AppendClosestHits(nil, rays, 30, layers.All()), want)
		g.Optimize()
		requireEqual(t, "optimized hits", g.AppendClosestHits(nil, rays, 30, layers.All()), want)
	}
}

func TestOptimizeKeepsOrdersAtMostDoublesMemoryAndEndsWithARebuild(t *testing.T) {
	r := gen.Seeded(1)
	for _, n := range []int{0, 1, 9, 64, 65, 5000} {
		proxies, rays := proxiesOf(scattered(r, n, 1, 30)...), raysThrough(r, 100, 30)
		g, plain := buildGrid(t, hashgrid.Options{}, proxies), buildGrid(t, hashgrid.Options{}, proxies)
		g.Optimize()
		g.Optimize()
		checkSameOrders(t, g, plain, plain)
		if after, before := g.Stats().Bytes, plain.Stats().Bytes; after > 2*before {
			t.Errorf("%d proxies took %d bytes, and now take %d", n, before, after)
		}
		others := proxiesOf(scattered(r, n/2, 2, 30)...)
		rebuildGrid(t, g, others)
		rebuildGrid(t, plain, others)
		requireEqual(t, "hits", g.AppendClosestHits(nil, rays, 99, layers.All()), plain.AppendClosestHits(nil, rays, 99, layers.All()))
	}
}

// Each box is twice as far out as the last, so a cut by area parts only a few from the rest. Every
// box reaches the origin, so a search from there fills its stack.
func TestAnOptimizedGridSearchesTheDeepestTrees(t *testing.T) {
	var boxes []geom.AABB
	for exponent := -140; exponent < 126; exponent++ {
		for corner := range 12 {
			far := geom.V(1, 1, 1).Scale(0x1p-145)
			*gen.Axis(&far, corner%3) = float32(math.Ldexp(1+float64(corner)/16, exponent))
			boxes = append(boxes, geom.AABB{Max: far})
		}
	}
	r := gen.Seeded(1)
	f := newFixture(t, &gen.Scene{Proxies: proxiesOf(boxes...), Unit: 1}, 0)
	shot := ray.Ray{Origin: geom.V(-1, 0, 0), Dir: geom.V(1, 0, 0)}
	for _, g := range f.grids {
		want := f.scan.Raycast(shot, 9, layers.All())
		requireEqual(t, "hits", g.AppendRaycast(nil, shot, 9, layers.All()), want)
		requireEqual(t, "a batch", g.AppendClosestHits(nil, []ray.Ray{shot}, 9, layers.All()), want[:1])
		requireEqual(t, "neighbors", g.AppendNearest(nil, shot.Origin, 8, 9, layers.All()), f.scan.Nearest(shot.Origin, 9, layers.All())[:8])
	}
	for range 50 {
		f.checkAnyQuery(t, r)
	}
}
