package chunkmap_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// cloud returns n cubes scattered within half of center.
func cloud(n int, center, half geom.Vec3) []hashgrid.Proxy {
	r := gen.Seeded(uint64(n))
	centers := make([]geom.Vec3, n)
	for i := range centers {
		centers[i] = center.Add(geom.V(float32(half.X*r.Signed()), float32(half.Y*r.Signed()), float32(half.Z*r.Signed())))
	}
	return cubes(centers...)
}

func TestSuggestSizeDividesTheBulkOfAnyShape(t *testing.T) {
	const n = 10_000
	var origin geom.Vec3
	gas := cloud(n, origin, geom.V(20, 20, 20))
	for _, c := range []struct {
		name         string
		bulk, strays []hashgrid.Proxy
	}{
		{"gas", gas, nil},
		{"tray", cloud(n, geom.V(0, 0.5, 0), geom.V(300, 0, 300)), nil},
		{"tower", cloud(n, geom.V(1, 2000, 1), geom.V(1, 2000, 1)), nil},
		{"lattice", lattice(50, 4, 50), nil},
		{"far off", cloud(n, geom.V(1e6, -3e5, 7e5), geom.V(50, 50, 50)), nil},
		{"core and halo", gas, cloud(n/20, origin, geom.V(5000, 5000, 5000))},
		{"runaway", gas, cubes(geom.V(0, -1e30, 0))},
		{"infinite", gas, cubes(geom.V(gen.Inf, 0, 0), geom.V(gen.NaN, 0, 0))},
		{"empty slots", gas, make([]hashgrid.Proxy, 10*n)},
		{"heap at one spot", gas, cloud(n/10, origin, origin)},
	} {
		for _, chunks := range []int{16, 64, 500} {
			if testing.Short() && chunks != 64 {
				continue
			}
			m := mustMap(t, c.bulk, chunkmap.SuggestSize(slices.Concat(c.strays, c.bulk), chunks))
			fullest := 0
			for chunk := range m.Len() {
				fullest = max(fullest, len(m.Members(chunk)))
			}
			if m.Len() < chunks/2 || m.Len() > 2*chunks+32 || fullest > 3*n/chunks {
				t.Errorf("%s: asked for %d chunks, and got %d of up to %d bodies", c.name, chunks, m.Len(), fullest)
			}
		}
	}
}

func TestSuggestSizeIsAlwaysPositiveAndFinite(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		proxies := r.Scene(r.Below(100)).Proxies
		if r.OneIn(3) {
			proxies = proxies[:min(len(proxies), 3)]
			for i := range proxies {
				proxies[i].Bounds = geom.Point(geom.V(r.Extreme(), 0, 0))
			}
		}
		size := chunkmap.SuggestSize(proxies, gen.Pick(r, 64, 2, 1, 0, math.MinInt, math.MaxInt))
		if !(size > 0 && size <= math.MaxFloat32) {
			t.Fatalf("got %v", size)
		}
	})
}
