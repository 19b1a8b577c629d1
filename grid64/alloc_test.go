//go:build !race

// Under the race detector, pools drop what they hold.

package grid64

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/layers"
)

func TestASteadySceneAllocatesNothing(t *testing.T) {
	var g Grid
	var pairs []Pair
	count := 0
	proxies := append(clusters(3, 800, 1e12), Proxy{Bounds: Point(Vec3{}).Grow(1e13), Layers: layers.Of(0)})
	tick := func() {
		mustRebuild(t, &g, proxies)
		pairs = g.AppendPairsWith(g.AppendPairs(pairs[:0]), &g)
		for range g.Pairs() {
			count++
		}
		for range g.PairsWith(&g) {
			count++
		}
		ask(&g, proxies[700].Bounds.Min)
	}
	tick()
	if n := testing.AllocsPerRun(10, tick); n != 0 {
		t.Errorf("%v allocations a tick", n)
	}
}

func TestClustersThatChangePlacesAllocateNothing(t *testing.T) {
	var g Grid
	small, big := clusters(30, 40, 1e12), clusters(1, 3000, 0)
	for i := range big {
		big[i].Bounds = big[i].Bounds.Translate(V(-1e12, 0, 0))
	}
	proxies, before := slices.Concat(big, small), 0
	tick := func() {
		proxies = append(append(append(proxies[:0], small[:before]...), big...), small[before:]...)
		mustRebuild(t, &g, proxies)
		before += 40
	}
	if n := testing.AllocsPerRun(20, tick); n != 0 {
		t.Errorf("%v allocations a tick", n)
	}
}
