package hashgrid_test

import (
	"fmt"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

func orderedScenes() []scenes.Recipe { return append(scenes.Standard(), scenes.Uniform(100)) }

// each returns a job that asks the first n queries.
func (s *stage) each(n int, ask func(i int, q *scenes.Query)) func() {
	return func() {
		for i := range s.queries[:n] {
			ask(i, &s.queries[i])
		}
	}
}

// BenchmarkIteratorThatStops reports the time of a loop that breaks after k results over
// that of the call that asks for k. For a ray, that call ends at the kth hit.
func BenchmarkIteratorThatStops(b *testing.B) {
	forEachStage(b, orderedScenes(), func(b *testing.B, s *stage) {
		for _, k := range []int{1, 8, 100, 3000} {
			n, all := min(20_000/k, 2000), layers.All()
			var near []hashgrid.Neighbor
			var hits []hashgrid.Hit
			ends := make([]float32, n)
			for i := range ends {
				ends[i] = gen.Inf
				if hits = s.grid.AppendRaycast(hits[:0], s.queries[i].Ray, gen.Inf, all); len(hits) >= k {
					ends[i] = hits[k-1].T
				}
			}
			b.Run(fmt.Sprint("k=", k), func(b *testing.B) {
				t := quickest(b,
					s.each(n, func(_ int, q *scenes.Query) { near = s.grid.AppendNearest(near[:0], q.Ray.Origin, k, gen.Inf, all) }),
					s.each(n, func(_ int, q *scenes.Query) {
						near = near[:0]
						for neighbor := range s.grid.Neighbors(q.Ray.Origin, gen.Inf, all) {
							if near = append(near, neighbor); len(near) == k {
								break
							}
						}
					}),
					s.each(n, func(i int, q *scenes.Query) { hits = s.grid.AppendRaycast(hits[:0], q.Ray, ends[i], all) }),
					s.each(n, func(_ int, q *scenes.Query) {
						hits = hits[:0]
						for hit := range s.grid.RayHits(q.Ray, gen.Inf, all) {
							if hits = append(hits, hit); len(hits) == k {
								break
							}
						}
					}))
				b.ReportMetric(t[0]/float64(n), "ns/op")
				b.ReportMetric(t[1]/t[0], "Neighbors/call")
				b.ReportMetric(t[3]/t[2], "RayHits/call")
			})
		}
	})
}

// BenchmarkVisitingEverything reports the time of a search that offers every proxy, and
// whose callback takes none, over that of a plain loop with the same predicate.
func BenchmarkVisitingEverything(b *testing.B) {
	forEachStage(b, orderedScenes(), func(b *testing.B, s *stage) {
		n, visited := max(20_000/len(s.proxies), 1), 0
		bounds := s.proxies[0].Bounds
		for _, p := range s.proxies {
			bounds = bounds.Union(p.Bounds)
		}
		across := bounds.Max.Sub(bounds.Min).Scale(1.01)
		sweep := shapecast.Sweep{Box: bounds.Translate(geom.V(-across.X, 0, 0)), Motion: geom.V(across.X, 0, 0)}
		b.ResetTimer()
		t := quickest(b,
			s.each(n, func(_ int, q *scenes.Query) {
				least := gen.Inf
				for i := range s.proxies {
					if d := s.proxies[i].Bounds.Distance(q.Ray.Origin); d < least {
						least, visited = d, i
					}
				}
			}),
			s.each(n, func(_ int, q *scenes.Query) {
				s.grid.NearestFunc(q.Ray.Origin, gen.Inf, layers.All(), func(hashgrid.Neighbor) bool { return false })
			}),
			s.each(n, func(_ int, q *scenes.Query) {
				for neighbor := range s.grid.Neighbors(q.Ray.Origin, gen.Inf, layers.All()) {
					visited += int(neighbor.ID)
				}
			}),
			s.each(n, func(int, *scenes.Query) {
				for i := range s.proxies {
					if _, _, ok := sweep.Intersect(s.proxies[i].Bounds); ok {
						visited++
					}
				}
			}),
			s.each(n, func(int, *scenes.Query) {
				for hit := range s.grid.SweepHits(sweep, layers.All()) {
					visited += int(hit.ID)
				}
			}))
		b.ReportMetric(t[0]/float64(n*len(s.proxies)), "ns/op")
		b.ReportMetric(t[1]/t[0], "NearestFunc/loop")
		b.ReportMetric(t[2]/t[0], "Neighbors/loop")
		b.ReportMetric(t[4]/t[3], "SweepHits/loop")
	})
}

func reportSlides(b *testing.B, g *hashgrid.Grid, sweeps []shapecast.Sweep) {
	var stops []hashgrid.Hit
	t := quickest(b, func() {
		for _, s := range sweeps {
			stops, _ = g.AppendSlide(stops[:0], s, layers.All())
		}
	}, func() {
		for _, s := range sweeps {
			g.Shapecast(s, layers.All())
		}
	})
	b.ReportMetric(t[0]/float64(len(sweeps)), "ns/op")
	b.ReportMetric(t[0]/t[1], "slide/Shapecast")
}

// BenchmarkSlide reports the time of AppendSlide over that of Shapecast, for moves of
// some length in box sizes: among a scene's boxes, and over a floor of tiles with gravity.
func BenchmarkSlide(b *testing.B) {
	const queries = 2000
	lengths := []float32{0.2, 2, 30}
	forEachStage(b, orderedScenes(), func(b *testing.B, s *stage) {
		for _, length := range lengths {
			var sweeps []shapecast.Sweep
			for _, q := range s.queries[:queries] {
				sweeps = append(sweeps, shapecast.Sweep{Box: geom.Point(q.Ray.Origin).Grow(0.5), Motion: q.Ray.Dir.Scale(length)})
			}
			b.Run(fmt.Sprint("length=", length), func(b *testing.B) { reportSlides(b, s.grid, sweeps) })
		}
	})
	for name, depth := range map[string]float32{"tiles-2D": 0, "tiles-3D": 1} {
		const side, story = 200, 6
		r, tile := gen.Seeded(1), geom.AABB{Max: geom.V(1, 1, depth)}
		place := func(x, row, height float32) geom.Vec3 { return geom.V(x, row*story*(1-depth)+height, row*depth) }
		var tiles []geom.AABB
		for i := range side * side {
			tiles = append(tiles, tile.Translate(place(float32(i%side), float32(i/side), -1)))
			if r.OneIn(20) {
				tiles = append(tiles, tile.Translate(place(float32(i%side), float32(i/side), 0)))
			}
		}
		g := buildGrid(b, hashgrid.Options{}, proxiesOf(tiles...))
		for _, length := range lengths {
			var sweeps []shapecast.Sweep
			for range queries {
				at := place(side*r.Fraction(), float32(r.Below(side))+depth*r.Fraction(), 0)
				box := geom.AABB{Max: geom.V(0.75, 1.75, 0.75*depth)}.Translate(at)
				sweeps = append(sweeps, shapecast.Sweep{Box: box, Motion: geom.V(r.Signed(), -0.1, depth*r.Signed()).Scale(length)})
			}
			b.Run(fmt.Sprint(name, "/length=", length), func(b *testing.B) { reportSlides(b, g, sweeps) })
		}
	}
}
