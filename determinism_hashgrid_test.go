package spatial_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
)

var _ = golden("hashgrid", func(t *testing.T, out io.Writer, workers int) {
	// The largest scene is for workers to start on.
	for seed, proxies := range []int{10, 50, 200, 300, 20_000, 400, 500, 700, 1000, 1500, 2000, 3000} {
		r := gen.Seeded(uint64(seed))
		s := r.Scene(proxies)
		scenery := r.Beside(s, min(proxies, 1000))
		for _, size := range []float32{0, r.CellSize(s)} {
			o := hashgrid.Options{CellSize: size, Workers: workers}
			printGridResults(t, out, r, s, goldenGrid(t, o, s), goldenGrid(t, o, scenery))
		}
	}
})

// goldenGrid indexes s. With workers, it does so in a grid that has held
// something else, so that history would change the hash too.
func goldenGrid(t *testing.T, o hashgrid.Options, s *gen.Scene) *hashgrid.Grid {
	g := hashgrid.New(o)
	history := []*gen.Scene{s}
	if o.Workers > 0 {
		history = []*gen.Scene{gen.Seeded(uint64(len(s.Proxies))).Scene(2500), s}
	}
	for _, scene := range history {
		if err := g.Rebuild(scene.Proxies); err != nil && !errors.Is(err, hashgrid.ErrInvalidProxy) {
			t.Fatal(err)
		}
	}
	return g
}

func printGridResults(t *testing.T, out io.Writer, r gen.Rand, s *gen.Scene, g, scenery *hashgrid.Grid) {
	show := func(results ...any) {
		if _, err := fmt.Fprintln(out, results...); err != nil {
			t.Fatal(err)
		}
	}
	show(hashgrid.SuggestCellSize(s.Proxies), g.Stats().Levels)
	show(foldPairs(g.AppendPairs(nil)), foldPairs(slices.Collect(g.Pairs())), foldPairs(g.AppendPairsWith(nil, scenery)))

	// The order in which a callback sees its candidates is a result too.
	refine := func(h hashgrid.Hit) (hashgrid.Hit, bool) {
		show(h.Index)
		h.T *= 1.25
		return h, h.Index%3 != 0
	}
	accept := func(n hashgrid.Neighbor) bool {
		show(n.Index)
		return n.Index%3 != 0
	}
	for range 20 {
		mask := r.Mask()
		volume := r.Volume(s)
		show(g.AppendOverlapping(nil, volume, mask), g.CountOverlapping(volume, mask))

		cast, maxT := r.Ray(s)
		show(g.AppendRaycast(nil, cast, maxT, mask), g.RaycastAny(cast, maxT, mask))
		show(g.Raycast(cast, maxT, mask))
		show(g.RaycastFunc(cast, maxT, mask, refine))

		sweep := r.Sweep(s)
		hits := g.AppendShapecast(nil, sweep, mask)
		show(len(hits), hits[:min(len(hits), 100)])
		show(g.Shapecast(sweep, mask))
		show(g.ShapecastFunc(sweep, mask, refine))

		around := r.Sphere(s)
		show(g.AppendNearest(nil, around.Center, 8, around.Radius, mask))
		show(g.Nearest(around.Center, gen.Inf, mask))
		show(g.NearestFunc(around.Center, gen.Inf, mask, accept))
	}
}

// foldPairs stands in for a list that is too long to print.
func foldPairs(pairs []hashgrid.Pair) (sum uint64) {
	for _, p := range pairs {
		sum = (sum ^ sum>>29 + uint64(p.A)<<32 + uint64(p.B) + 1) * 0x9e3779b97f4a7c15
	}
	return sum
}
