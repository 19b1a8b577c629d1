package index

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// withUnseenCrowd returns a thin gas of unit boxes. A crowd of smaller ones takes the place
// of some that the plan's sample does not draw.
func withUnseenCrowd(n, crowd int, room, half float32) []kernel.Proxy {
	r, proxies := rand.New(rand.NewPCG(1, 2)), make([]kernel.Proxy, n)
	within := func(room float32) geom.Vec3 { return geom.V(r.Float32(), r.Float32(), r.Float32()).Scale(room) }
	for i := range proxies {
		proxies[i] = kernel.Proxy{Bounds: geom.Point(within(1000)).Grow(0.5), Layers: layers.All()}
	}
	drawn, d := make([]bool, n), dice(0)
	for range sampleSize(n) {
		drawn[d.below(n)] = true
	}
	for i := 0; crowd > 0; i++ {
		if !drawn[i] {
			proxies[i].Bounds = geom.Point(geom.V(500, 500, 500).Add(within(room))).Grow(half)
			crowd--
		}
	}
	return proxies
}

func countTick(proxies []kernel.Proxy) (w Work, pairs, levels int) {
	var g Grid
	g.Rebuild(proxies, Options{})
	g.CountRebuild(&w)
	pairs = Part{Grid: &g}.CountPairs(&w, math.MaxInt)
	return w, pairs, len(g.levels)
}

func TestCountsFindACrowdThatTheSampleMissed(t *testing.T) {
	const n = 20_000
	// Words can tell the boxes of the wider crowd apart, but not those of the tighter one.
	for _, c := range []struct {
		count int
		room  float32
	}{{1500, 0.2}, {10_000, 20}} {
		w, pairs, levels := countTick(withUnseenCrowd(n, c.count, c.room, c.room/200))
		if w.BoxTests > int64(pairs+n) || w.WordTests > 100*n || levels != 2 {
			t.Errorf("a crowd of %d gets %d levels, and costs %+v for %d pairs", c.count, levels, w, pairs)
		}
	}
}

func TestAHeapThatReallyOverlapsIsNotPlannedAgain(t *testing.T) {
	const n, heap = 20_000, 1000
	w, pairs, _ := countTick(withUnseenCrowd(n, heap, 0.01, 0.1))
	if w.Sorted != n || pairs < heap*(heap-1)/2 {
		t.Errorf("%d boxes were sorted %d times, and have %d pairs", n, w.Sorted, pairs)
	}
}
