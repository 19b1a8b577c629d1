package benchmarks

import (
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
)

var masks = []struct {
	name string
	mask layers.Mask
}{{"all", layers.All()}, {"tenth", layers.Of(0)}, {"none", layers.Of(31)}}

// atEverySize runs a benchmark on uniform scenes whose proxies are spread over ten layers.
func atEverySize(b *testing.B, run func(*testing.B, []hashgrid.Proxy, []scenes.Query)) {
	for _, n := range []int{10, 100, 1_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			s := scenes.Uniform(n).Build(1)
			proxies := s.Last()
			for i := range proxies {
				proxies[i].Layers = layers.Of(i % 10)
			}
			run(b, proxies, s.Queries)
		})
	}
}

// bench times op, which gets a new number below scenes.QueryCount at each call.
func bench(b *testing.B, name string, op func(i int)) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		op(0) // grows the buffers
		for i := 0; b.Loop(); i++ {
			op(i % scenes.QueryCount)
		}
	})
}

func drain[T hashgrid.Pair | uint64](seq iter.Seq[T]) {
	for range seq {
	}
}

func BenchmarkBuild(b *testing.B) {
	atEverySize(b, func(b *testing.B, proxies []hashgrid.Proxy, _ []scenes.Query) {
		g, shared := jobs.Index(proxies), hashgrid.New(hashgrid.Options{Workers: 2})
		bench(b, "op=Rebuild", func(int) { jobs.Must(g.Rebuild(proxies)) })
		bench(b, "op=Rebuild/workers=2", func(int) { jobs.Must(shared.Rebuild(proxies)) })
		bench(b, "op=SuggestCellSize", func(int) { hashgrid.SuggestCellSize(proxies) })
		bench(b, "op=Stats", func(int) { g.Stats() })
		bench(b, "op=Proxy", func(i int) { g.Proxy(i % g.Len()) })
		bench(b, "op=LevelOf", func(i int) { g.LevelOf(i % g.Len()) })

		sorted := g.AppendPairs(nil)
		found, pairs := slices.Clone(sorted), slices.Clone(sorted)
		hashgrid.SortPairs(sorted)
		var matches []int32
		bench(b, "op=SortPairs", func(int) { copy(pairs, found); hashgrid.SortPairs(pairs) })
		bench(b, "op=AppendMatches", func(int) { matches = hashgrid.AppendMatches(matches[:0], sorted, sorted) })
	})
}

func BenchmarkPairs(b *testing.B) {
	atEverySize(b, func(b *testing.B, proxies []hashgrid.Proxy, _ []scenes.Query) {
		for _, m := range masks {
			for i := range proxies {
				proxies[i].Ignores = layers.All().Without(m.mask)
			}
			g, half, rest := jobs.Index(proxies), jobs.Index(proxies[:len(proxies)/2]), jobs.Index(proxies[len(proxies)/2:])
			var pairs []hashgrid.Pair
			name := "mask=" + m.name + "/op="
			bench(b, name+"AppendPairs", func(int) { pairs = g.AppendPairs(pairs[:0]) })
			bench(b, name+"AppendPairsWith", func(int) { pairs = half.AppendPairsWith(pairs[:0], rest) })
			bench(b, name+"Pairs", func(int) { drain(g.Pairs()) })
		}
	})
}

func BenchmarkQuery(b *testing.B) {
	atEverySize(b, func(b *testing.B, proxies []hashgrid.Proxy, q []scenes.Query) {
		g := jobs.Index(proxies)
		view, sweeps := jobs.View(g, 0.1), jobs.Sweeps(proxies, q)
		refine := func(h hashgrid.Hit) (hashgrid.Hit, bool) { return h, h.Index%3 != 0 }
		accept := func(n hashgrid.Neighbor) bool { return n.Index%3 != 0 }
		var ids []uint64
		var hits []hashgrid.Hit
		var near []hashgrid.Neighbor
		for _, m := range masks {
			name, mask := "mask="+m.name+"/op=", m.mask
			bench(b, name+"AppendOverlapping/volume=box", func(i int) { ids = g.AppendOverlapping(ids[:0], q[i].Box, mask) })
			bench(b, name+"AppendOverlapping/volume=sphere", func(i int) { ids = g.AppendOverlapping(ids[:0], jobs.Sphere(&q[i]), mask) })
			bench(b, name+"AppendOverlapping/volume=cone", func(i int) { ids = g.AppendOverlapping(ids[:0], jobs.Cone(&q[i]), mask) })
			bench(b, name+"AppendOverlapping/volume=frustum", func(int) { ids = g.AppendOverlapping(ids[:0], &view, mask) })
			bench(b, name+"Overlapping", func(i int) { drain(g.Overlapping(q[i].Box, mask)) })
			bench(b, name+"CountOverlapping", func(i int) { g.CountOverlapping(q[i].Box, mask) })
			bench(b, name+"Raycast", func(i int) { g.Raycast(q[i].Ray, q[i].MaxT, mask) })
			bench(b, name+"RaycastAny", func(i int) { g.RaycastAny(q[i].Ray, q[i].MaxT, mask) })
			bench(b, name+"AppendRaycast", func(i int) { hits = g.AppendRaycast(hits[:0], q[i].Ray, q[i].MaxT, mask) })
			bench(b, name+"RaycastFunc", func(i int) { g.RaycastFunc(q[i].Ray, q[i].MaxT, mask, refine) })
			bench(b, name+"Shapecast", func(i int) { g.Shapecast(sweeps[i], mask) })
			bench(b, name+"AppendShapecast", func(i int) { hits = g.AppendShapecast(hits[:0], sweeps[i], mask) })
			bench(b, name+"ShapecastFunc", func(i int) { g.ShapecastFunc(sweeps[i], mask, refine) })
			bench(b, name+"Nearest", func(i int) { g.Nearest(q[i].Ray.Origin, jobs.Unlimited, mask) })
			bench(b, name+"NearestFunc", func(i int) { g.NearestFunc(q[i].Ray.Origin, jobs.Unlimited, mask, accept) })
			bench(b, name+"AppendNearest", func(i int) { near = g.AppendNearest(near[:0], q[i].Ray.Origin, 8, jobs.Unlimited, mask) })
		}
	})
}

// tick times rebuilding and finding the pairs, and reports how many there are.
func tick(b *testing.B, proxies []hashgrid.Proxy) {
	g := jobs.Index(proxies)
	pairs := g.AppendPairs(nil)
	for b.Loop() {
		jobs.Must(g.Rebuild(proxies))
		pairs = g.AppendPairs(pairs[:0])
	}
	b.ReportMetric(float64(len(pairs)), "pairs")
}

func BenchmarkTick(b *testing.B) {
	for _, recipe := range slices.Concat(scenes.Standard(), scenes.Surfaces(), scenes.Awkward()) {
		b.Run("scene="+recipe.Name, func(b *testing.B) { tick(b, recipe.Build(1).Last()) })
	}
}

// BenchmarkTwoWorkers is for profiles. With -cpu 1, the serial share of a parallel tick
// is the part of it that is not under parallel.(*Team).Do.
func BenchmarkTwoWorkers(b *testing.B) {
	for _, name := range []string{"uniform-100k", "uniform-1M"} {
		b.Run("scene="+name, func(b *testing.B) {
			recipe, _ := scenes.Named(name)
			proxies, g := recipe.Build(1).Last(), hashgrid.New(hashgrid.Options{Workers: 2})
			var pairs []hashgrid.Pair
			for b.Loop() {
				jobs.Must(g.Rebuild(proxies))
				pairs = g.AppendPairs(pairs[:0])
			}
		})
	}
}
