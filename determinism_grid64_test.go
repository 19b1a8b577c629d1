package spatial_test

import (
	"fmt"
	"io"
	"math"
	"testing"

	"github.com/spatial/spatial/grid64"
	"github.com/spatial/spatial/internal/testkit/gen"
)

var _ = golden("grid64", func(t *testing.T, out io.Writer, workers int) {
	r, g := gen.Seeded(64), grid64.New(grid64.Options{Workers: workers})
	vec := func(scale float64) grid64.Vec3 {
		return grid64.V(float64(r.Signed()), float64(r.Signed()), float64(r.Signed())).Scale(scale)
	}
	for _, unit := range []float64{0.01, 1e-200, 1e250} {
		centers := []grid64.Vec3{{}, vec(1e6 * unit), vec(1e14 * unit), vec(1e14 * unit)}
		point := func() grid64.Vec3 { return gen.Pick(r, centers...).Add(vec(8 * unit)) }
		proxies := make([]grid64.Proxy, 1000)
		for i := range proxies {
			proxies[i] = grid64.Proxy{ID: uint64(i), Bounds: grid64.Point(point()).Grow(unit), Layers: r.Layers()}
		}
		proxies[0].Bounds = proxies[0].Bounds.Grow(1e14 * unit)
		proxies[1].Bounds.Max.Y = math.Inf(1)
		must(t, g.Rebuild(proxies))
		_, err := fmt.Fprintln(out, g.AppendPairs(nil), g.AppendPairsWith(nil, g))
		must(t, err)
		for range 30 {
			p, q, mask := point(), point(), r.Mask()
			_, err := fmt.Fprintln(out,
				g.AppendOverlapping(nil, grid64.Sphere{Center: p, Radius: 3 * unit}, mask),
				g.AppendRaycast(nil, grid64.Ray{Origin: p, Dir: q.Sub(p)}, math.Inf(1), mask),
				g.AppendShapecast(nil, grid64.Sweep{Box: grid64.Point(p).Grow(unit), Motion: q.Sub(p)}, mask),
				g.AppendNearest(nil, p, 5, math.Inf(1), mask))
			must(t, err)
		}
	}
})
