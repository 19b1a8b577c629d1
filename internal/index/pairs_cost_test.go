package index

import (
	"math/rand/v2"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// scattered returns the one level of n boxes in a cube around the origin, but for any strays.
func scattered(t *testing.T, n int, half geom.Vec3, reach, cellSize float32, strays ...geom.Vec3) side {
	t.Helper()
	r, proxies := rand.New(rand.NewPCG(uint64(n), 0)), make([]kernel.Proxy, n)
	for i := range proxies {
		at := geom.V(2*r.Float32()-1, 2*r.Float32()-1, 2*r.Float32()-1).Scale(reach)
		proxies[i] = kernel.Proxy{Bounds: geom.Box(at, half), Layers: layers.All()}
	}
	for i, at := range strays {
		proxies[i].Bounds = geom.Box(at, half)
	}
	g := new(Grid)
	g.Rebuild(proxies, Options{CellSize: cellSize})
	if len(g.levels) != 1 {
		t.Fatalf("%d boxes have %d levels", n, len(g.levels))
	}
	return side{Part{Grid: g}, &g.levels[0]}
}

func TestAJoinGoesTheCheapWay(t *testing.T) {
	grain := geom.V(0.1, 0.1, 0.1)
	for name, c := range map[string]struct{ probe, target side }{
		"the few look up the many": {scattered(t, 200, grain, 20, 4), scattered(t, 20_000, grain, 20, 4)},
		"long rods would search a hashed level by its tree": {
			scattered(t, 20_000, grain, 20, 4, geom.V(1e4, 0, 0)), scattered(t, 500, geom.V(0.1, 30, 0.1), 10, 32),
		},
		"every word of a blurred cell would pass": {scattered(t, 2000, grain, 20, 1e5), scattered(t, 30, grain, 10, 4)},
	} {
		for _, order := range [][2]side{{c.probe, c.target}, {c.target, c.probe}} {
			if j, ok := crossJoin(order[0], order[1]); !ok || j.probe != c.probe {
				t.Errorf("%s, but the %d probe", name, j.probe.root().Len())
			}
		}
	}
}
