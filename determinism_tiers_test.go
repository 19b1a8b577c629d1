package spatial_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/tiers"
)

var _ = golden("tiers", func(t *testing.T, out io.Writer, workers int) {
	for seed, bodies := range []int{10, 300, 1000} {
		r := gen.Seeded(uint64(seed))
		s := r.Scene(bodies)
		o := tiers.Options{ChunkSize: 4 * s.Unit, Periods: []int{1, 3, tiers.Never, 8}}
		byIndex, byKey := tiers.New(o), spatial.NewTiers[string](o)
		for range 30 {
			box, tier := r.QueryBox(s), tiers.Tier(r.Below(3))
			if box.Valid() && box.Min.Sub(box.Max).Finite() {
				must(t, byIndex.AddBox(box, tier))
				must(t, byKey.AddBox(box, tier))
			}
		}
		w := spatial.NewWorld[string](hashgrid.Options{Workers: workers})
		for _, p := range s.Proxies {
			if p.Check() == nil {
				must(t, w.Set(fmt.Sprint("body ", p.ID), spatial.Body{Bounds: p.Bounds, Layers: p.Layers}))
			}
		}
		must(t, byIndex.Rebuild(s.Proxies))
		byKey.Rebuild(ticked(w), tiers.StringID)
		for tier := range tiers.Tier(4) {
			listed, err := byIndex.AppendBodies(nil, tier)
			must(t, err)
			tick := 1<<40 + uint64(tier)
			_, err = fmt.Fprintln(out, listed, byIndex.AppendDue(nil, tick), byKey.AppendDue(nil, tick), byKey.At(r.Position(s)))
			must(t, err)
		}
	}
})
