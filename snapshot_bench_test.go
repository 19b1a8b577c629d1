package spatial_test

import (
	"math/rand/v2"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

// The keys are uint64, or strings where the name says so.
// The baseline is the same query on a plain grid of the moving bodies, and then
// on one of the scenery if there is any. An op is one query.
func BenchmarkSnapshot(b *testing.B) {
	tiny := scenes.Uniform(10)
	tiny.Name = "uniform-10"
	for _, recipe := range []scenes.Recipe{tiny, named(b, "uniform-1k"), named(b, "uniform-100k"), named(b, "level-100k")} {
		b.Run(recipe.Name, func(b *testing.B) {
			scene := recipe.Build(1)
			static, moving := scene.Split(scene.Last())
			f := film{static, [][]hashgrid.Proxy{moving}}
			w, keys := worldOf(b, f, rand.Uint64)
			var grids []*hashgrid.Grid
			for _, proxies := range [][]hashgrid.Proxy{moving, static} {
				if len(proxies) > 0 {
					grids = append(grids, new(hashgrid.Grid))
					must(b, grids[len(grids)-1].Rebuild(proxies))
				}
			}
			queries := scene.Queries[:5000]
			benchQueries(b, w.Snapshot(), grids, queries)
			b.Run("strings", func(b *testing.B) {
				w, _ := worldOf(b, f, stringKey)
				benchQueries(b, w.Snapshot(), grids, queries)
			})
			benchWholeWorld(b, w, grids, keys)
		})
	}
}

var sink int

func benchQueries[K comparable](b *testing.B, s spatial.Snapshot[K], grids []*hashgrid.Grid, queries []scenes.Query) {
	type (
		query = *scenes.Query
		grid  = *hashgrid.Grid
	)
	run := func(name string, ours func(query), baseline func(grid, query)) {
		b.Run(name, func(b *testing.B) {
			versus(b, len(queries), func() {
				for i := range queries {
					ours(&queries[i])
				}
			}, func() {
				for i := range queries {
					for _, g := range grids {
						baseline(g, &queries[i])
					}
				}
			})
		})
	}
	var (
		all           = layers.All()
		keys          []K
		ids           []uint64
		hits          []spatial.Hit[K]
		gridHits      []hashgrid.Hit
		neighbors     []spatial.Neighbor[K]
		gridNeighbors []hashgrid.Neighbor
		trigger       spatial.Trigger[K]
	)
	sweep := func(q query) shapecast.Sweep { return shapecast.Sweep{Box: q.Box, Motion: q.Ray.Dir.Scale(q.MaxT)} }
	refine := func(h spatial.Hit[K]) (spatial.Hit[K], bool) { return h, true }
	gridRefine := func(h hashgrid.Hit) (hashgrid.Hit, bool) { return h, true }
	appendOverlapping := func(g grid, q query) { ids = g.AppendOverlapping(ids[:0], &q.Box, all) }

	run("AppendOverlapping", func(q query) { keys = s.AppendOverlapping(keys[:0], &q.Box, all) }, appendOverlapping)
	run("Overlapping", func(q query) {
		for range s.Overlapping(&q.Box, all) {
			sink++
		}
	}, func(g grid, q query) {
		for range g.Overlapping(&q.Box, all) {
			sink++
		}
	})
	run("CountOverlapping", func(q query) { s.CountOverlapping(&q.Box, all) },
		func(g grid, q query) { g.CountOverlapping(&q.Box, all) })
	run("Raycast", func(q query) { s.Raycast(q.Ray, q.MaxT, all) },
		func(g grid, q query) { g.Raycast(q.Ray, q.MaxT, all) })
	run("RaycastAny", func(q query) { s.RaycastAny(q.Ray, q.MaxT, all) },
		func(g grid, q query) { g.RaycastAny(q.Ray, q.MaxT, all) })
	run("AppendRaycast", func(q query) { hits = s.AppendRaycast(hits[:0], q.Ray, q.MaxT, all) },
		func(g grid, q query) { gridHits = g.AppendRaycast(gridHits[:0], q.Ray, q.MaxT, all) })
	run("RaycastFunc", func(q query) { s.RaycastFunc(q.Ray, q.MaxT, all, refine) },
		func(g grid, q query) { g.RaycastFunc(q.Ray, q.MaxT, all, gridRefine) })
	run("Shapecast", func(q query) { s.Shapecast(sweep(q), all) },
		func(g grid, q query) { g.Shapecast(sweep(q), all) })
	run("AppendShapecast", func(q query) { hits = s.AppendShapecast(hits[:0], sweep(q), all) },
		func(g grid, q query) { gridHits = g.AppendShapecast(gridHits[:0], sweep(q), all) })
	run("ShapecastFunc", func(q query) { s.ShapecastFunc(sweep(q), all, refine) },
		func(g grid, q query) { g.ShapecastFunc(sweep(q), all, gridRefine) })
	run("Nearest", func(q query) { s.Nearest(q.Ray.Origin, q.MaxT, all) },
		func(g grid, q query) { g.Nearest(q.Ray.Origin, q.MaxT, all) })
	run("NearestFunc", func(q query) {
		s.NearestFunc(q.Ray.Origin, q.MaxT, all, func(n spatial.Neighbor[K]) bool { return n.Distance > 0 })
	}, func(g grid, q query) {
		g.NearestFunc(q.Ray.Origin, q.MaxT, all, func(n hashgrid.Neighbor) bool { return n.Distance > 0 })
	})
	run("AppendNearest", func(q query) { neighbors = s.AppendNearest(neighbors[:0], q.Ray.Origin, 8, q.MaxT, all) },
		func(g grid, q query) {
			gridNeighbors = g.AppendNearest(gridNeighbors[:0], q.Ray.Origin, 8, q.MaxT, all)
		})
	run("Trigger-all-new", func(q query) { trigger.Update(s, &q.Box, all) }, appendOverlapping)
}

// benchWholeWorld times the calls that take no query. An op is one moving body.
func benchWholeWorld(b *testing.B, w *spatial.World[uint64], grids []*hashgrid.Grid, keys []uint64) {
	run := func(name string, ours, baseline func()) {
		repeats := 1 + 10_000/len(keys)
		repeated := func(job func()) func() {
			return func() {
				for range repeats {
					job()
				}
			}
		}
		b.Run(name, func(b *testing.B) { versus(b, repeats*len(keys), repeated(ours), repeated(baseline)) })
	}
	var keyPairs []spatial.Pair[uint64]
	var pairs []hashgrid.Pair
	s, moving := w.Snapshot(), grids[0]
	withScenery := func() {
		for _, static := range grids[1:] {
			pairs = moving.AppendPairsWith(pairs, static)
		}
	}
	eachProxy := func(grids ...*hashgrid.Grid) {
		for _, g := range grids {
			for i := range g.Len() {
				sink += int(g.Proxy(i).Layers.Bits())
			}
		}
	}
	run("AppendPairs", func() { keyPairs = s.AppendPairs(keyPairs[:0]) },
		func() { pairs = moving.AppendPairs(pairs[:0]); withScenery() })
	run("Pairs", func() {
		for p := range s.Pairs() {
			sink += int(p.A ^ p.B)
		}
	}, func() {
		for p := range moving.Pairs() {
			sink += int(p.A ^ p.B)
		}
		pairs = pairs[:0]
		withScenery()
	})
	run("All", func() {
		for _, body := range s.All() {
			sink += int(body.Layers.Bits())
		}
	}, func() { eachProxy(grids...) })

	// A grid has no keys, so the baseline finds the index in a Go map.
	indices := map[uint64]int{}
	for i, key := range keys {
		indices[key] = i
	}
	run("Get", func() {
		for _, key := range keys {
			body, _ := s.Get(key)
			sink += int(body.Layers.Bits())
		}
	}, func() {
		for _, key := range keys {
			sink += int(moving.Proxy(indices[key]).Layers.Bits())
		}
	})
}

func BenchmarkSnapshotAndRelease(b *testing.B) {
	w := rowWorld(b, 10)
	for b.Loop() {
		w.Snapshot().Release()
	}
}
