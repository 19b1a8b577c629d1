package hashgrid_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
)

// drawCrowd returns a few heaps of boxes, whose masks are of one kind, of a few, or of more
// than a bucket has groups for. Most of the masks ignore most layers.
func drawCrowd(r gen.Rand) []hashgrid.Proxy {
	kinds := make([]hashgrid.Proxy, gen.Pick(r, 1, 2, 3, 8, 40, 300))
	for i := range kinds {
		used := gen.Pick(r, 2, 5, 32)
		kinds[i].Layers = layers.Of(r.Below(used), r.Below(used))
		kinds[i].Ignores = gen.Pick(r, layers.Mask{}, kinds[i].Layers, layers.All(), layers.All().Without(layers.Of(r.Below(used), r.Below(used))))
	}
	proxies, heaps, spread := make([]hashgrid.Proxy, r.Below(600)), 1+r.Below(4), gen.Pick[float32](r, 0, 0.5, 3)
	for i := range proxies {
		at := gen.Vec(r.Signed).Scale(spread).Add(geom.V(float32(5*r.Below(heaps)), 0, 0))
		proxies[i] = gen.Pick(r, kinds...)
		proxies[i].ID, proxies[i].Bounds = uint64(i), geom.Point(at).Grow(gen.Pick[float32](r, 0, 0.5, 0.5, 0.5, 4))
	}
	return proxies
}

func TestCrowdsWithAnyMasksMatchAScan(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		a, b := drawCrowd(r), drawCrowd(r)
		g := buildGrid(t, hashgrid.Options{CellSize: gen.Pick[float32](r, 0, 0, 1, 20)}, a)
		other := buildGrid(t, hashgrid.Options{}, b)
		if m := mismatch(oracle.Sorted(g.AppendPairs(nil)), oracle.Scan(a).Pairs()); m != "" {
			t.Fatalf("within: %s", m)
		}
		if m := mismatch(oracle.Sorted(g.AppendPairsWith(nil, other)), oracle.Scan(a).PairsWith(b)); m != "" {
			t.Fatalf("between: %s", m)
		}
		// A loop that stops early must leave nothing behind for the next search.
		takeFirst(g.PairsWith(other), 1+r.Below(50))
		box, mask := geom.Point(gen.Vec(r.Signed)).Grow(0.5), r.Mask()
		if m := mismatch(slices.Sorted(g.Overlapping(box, mask)), oracle.Scan(a).Overlapping(box, mask)); m != "" {
			t.Fatalf("in a box: %s", m)
		}
	})
}

func TestMixturesMatchAScan(t *testing.T) {
	for seed, tried := uint64(0), 0; tried < 40; seed++ {
		if m := scenes.NewMixture(seed); m.Size <= 1000 {
			tried++
			proxies := m.AppendProxies(nil)
			got := buildGrid(t, hashgrid.Options{}, proxies).AppendPairs(nil)
			hashgrid.SortPairs(got)
			if difference := mismatch(got, oracle.Scan(proxies).Pairs()); difference != "" {
				t.Errorf("mixture %d: %s", seed, difference)
			}
		}
	}
}

func TestWorkersDoNotChangeTheOrderInCrowds(t *testing.T) {
	defer parallel.PretendCores(3)()
	knot, _ := scenes.Named("knot")
	for _, recipe := range append(scenes.Masked(), knot) {
		proxies, other := recipe.WithSize(25_000).Build(1).Frame(0), recipe.WithSize(25_000).Build(2).Frame(0)
		var orders [2][]hashgrid.Pair
		for i, workers := range []int{1, 3} {
			g := buildGrid(t, hashgrid.Options{Workers: workers}, proxies)
			orders[i] = g.AppendPairsWith(g.AppendPairs(nil), buildGrid(t, hashgrid.Options{Workers: workers}, other))
		}
		if m := mismatch(orders[1], orders[0]); m != "" {
			t.Errorf("%s: %s", recipe.Name, m)
		}
	}
}
