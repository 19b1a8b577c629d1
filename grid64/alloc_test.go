//go:build !race

// Under the race detector, pools drop what they hold.

package grid64

import (
	"testing"

	"github.com/spatial/spatial/layers"
)

func TestASteadySceneAllocatesNothing(t *testing.T) {
	var g Grid
	var pairs []Pair
	proxies := append(clusters(3, 500, 1e12), Proxy{Bounds: Point(Vec3{}).Grow(1e13), Layers: layers.Of(0)})
	tick := func() {
		mustRebuild(t, &g, proxies)
		pairs = g.AppendPairsWith(g.AppendPairs(pairs[:0]), &g)
		ask(&g, proxies[700].Bounds.Min)
	}
	tick()
	if n := testing.AllocsPerRun(10, tick); n != 0 {
		t.Errorf("%v allocations a tick", n)
	}
}
