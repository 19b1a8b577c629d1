package hashgrid_test

import (
	"math"
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
)

var everyTenth = layers.Of(1)

// nearestScene returns a scene's boxes, or their centers, with a tenth on everyTenth.
func nearestScene(s *scenes.Scene, centers bool) []hashgrid.Proxy {
	proxies := s.Last()
	for i := range proxies {
		p := &proxies[i]
		if centers {
			p.Bounds = geom.Point(p.Bounds.Center())
		}
		if i/7%10 == 0 {
			p.Layers = p.Layers.Union(everyTenth)
		}
	}
	return proxies
}

// These scenes are large enough to need rings, full batches and deep trees. From the
// farthest points, most distances round to the same float.
func TestNearestMatchesAScanInEveryLayout(t *testing.T) {
	size, queries := 3000, 8
	if testing.Short() {
		size, queries = 1500, 2
	}
	for seed, recipe := range slices.Concat(scenes.Standard(), scenes.Awkward()) {
		t.Run(recipe.Name, func(t *testing.T) {
			r, s := gen.Seeded(uint64(seed)), recipe.WithSize(size).Build(1)
			for _, centers := range []bool{true, false} {
				proxies := nearestScene(s, centers)
				natural := hashgrid.SuggestCellSize(proxies)
				f := newFixture(t, &gen.Scene{Proxies: proxies}, 0, min(natural*gen.Pick[float32](r, 0.1, 0.4, 8), math.MaxFloat32))
				for _, q := range s.Queries[:queries] {
					p := q.Ray.Origin.Add(q.Ray.Dir.Scale(natural * gen.Pick[float32](r, 0, 0, 0, 3, 30, 1e5, 1e7, 1e12)))
					f.checkNearest(t, p, gen.Pick(r, 1, 8, 8, 16, 17, 70, 1100), gen.Pick(r, natural, gen.Inf, gen.Inf), gen.Pick(r, layerZero, everyTenth))
				}
			}
		})
	}
}

// BenchmarkNearest times one search among the centers of a scene's boxes.
func BenchmarkNearest(b *testing.B) {
	for _, recipe := range slices.Concat(scenes.Standard(), scenes.Awkward()) {
		b.Run(recipe.Name, func(b *testing.B) {
			s := recipe.Build(1)
			centers, boxes := buildGrid(b, hashgrid.Options{}, nearestScene(s, true)), buildGrid(b, hashgrid.Options{}, nearestScene(s, false))
			for _, c := range []struct {
				name string
				grid *hashgrid.Grid
				k    int
				mask layers.Mask
				away float32
			}{
				{"1", centers, 1, layerZero, 0},
				{"8", centers, 8, layerZero, 0},
				{"100", centers, 100, layerZero, 0},
				{"1000", centers, 1000, layerZero, 0},
				{"8-boxes", boxes, 8, layerZero, 0},
				{"8-masked", centers, 8, everyTenth, 0},
				{"8-far", centers, 8, layerZero, 1e4},
			} {
				b.Run(c.name, func(b *testing.B) {
					var near []hashgrid.Neighbor
					for i := 0; b.Loop(); i++ {
						r := &s.Queries[i%scenes.QueryCount].Ray
						near = c.grid.AppendNearest(near[:0], r.Origin.Add(r.Dir.Scale(c.away)), c.k, gen.Inf, c.mask)
					}
				})
			}
		})
	}
}
