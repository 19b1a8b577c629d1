package grid64

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

func mustRebuild(t rapid.TB, g *Grid, proxies []Proxy) {
	if err := g.Rebuild(proxies); err != nil {
		t.Fatal(err)
	}
}

// clusters returns cubes of centimeter boxes, with about one pair to a box.
func clusters(count, each int, apart float64) (proxies []Proxy) {
	r, side := gen.Seeded(1), 0.01*math.Cbrt(4*float64(each))
	for i := range count * each {
		c := i / each
		center := V(float64(c%3), float64(c/3%3), float64(c/9)).Scale(apart)
		p := center.Add(vec(func() float64 { return float64(r.Fraction()) * side }))
		proxies = append(proxies, Proxy{ID: uint64(i), Bounds: Point(p).Grow(0.005), Layers: layers.Of(0)})
	}
	return proxies
}

// columns returns two clusters, 1e12 apart, of boxes that are far longer than either is wide.
func columns(n int) (proxies []Proxy) {
	r, side := gen.Seeded(4), 10*math.Sqrt(float64(n))
	for i := range n {
		center := V(float64(i%2)*1e12+float64(r.Fraction())*side, 0, float64(r.Fraction())*side)
		proxies = append(proxies, Proxy{Bounds: Box(center, V(0.5, 1e10, 0.5)), Layers: layers.Of(0)})
	}
	return proxies
}

// layouts returns scenes of about n boxes that strain the regions in different ways.
func layouts(n int) map[string][]Proxy {
	r := gen.Seeded(2)
	shuffled, scattered, spanned := clusters(10, n/10, 1e12), clusters(1, n, 0), clusters(10, n/10, 1e12)
	for i := range shuffled {
		k := r.Below(i + 1)
		shuffled[i], shuffled[k] = shuffled[k], shuffled[i]
		scattered[i].Bounds = Point(vec(func() float64 { return float64(r.Signed()) * 1e13 })).Grow(0.005)
	}
	spanned[0].Bounds, spanned[1].Bounds = Point(Vec3{}).Grow(1e300), Point(Vec3{}).Grow(inf)
	// Two outliers make the bins 8 m wide, and the cluster lies on their corner.
	straddling := clusters(1, n, 0)
	for i := range straddling {
		straddling[i].Bounds = straddling[i].Bounds.Translate(V(3.9, 3.9, 3.9))
	}
	straddling[0].Bounds, straddling[1].Bounds = Point(V(-8000, -8000, -8000)), Point(V(8000, 8000, 8000))
	return map[string][]Proxy{
		"ten": clusters(10, n/10, 1e12), "many": clusters(n/100, 100, 1e10), "near": clusters(10, n/10, 2),
		"shuffled": shuffled, "scattered": scattered, "spanned": spanned, "straddling": straddling, "columns": columns(n),
	}
}

func narrowed(proxies []Proxy) []hashgrid.Proxy {
	result := make([]hashgrid.Proxy, len(proxies))
	for i, p := range proxies {
		result[i] = hashgrid.Proxy{ID: p.ID, Layers: p.Layers}
		result[i].Bounds.Min, result[i].Bounds.Max = narrow(p.Bounds.Min, inf), narrow(p.Bounds.Max, inf)
	}
	return result
}

// BenchmarkTick reports each layout's cost as a multiple of that of ten clusters
// near the origin in float32. The two take turns, so they share any noise.
func BenchmarkTick(b *testing.B) {
	const n = 100_000
	near, scenes := narrowed(clusters(10, n/10, 2)), layouts(n)
	for _, name := range slices.Sorted(maps.Keys(scenes)) {
		b.Run(name, func(b *testing.B) {
			var g Grid
			var base hashgrid.Grid
			var pairs []Pair
			var wide, plain []time.Duration
			tick := func() {
				start := time.Now()
				mustRebuild(b, &g, scenes[name])
				pairs = g.AppendPairs(pairs[:0])
				wide, start = append(wide, time.Since(start)), time.Now()
				if err := base.Rebuild(near); err != nil {
					b.Fatal(err)
				}
				pairs = base.AppendPairs(pairs[:0])
				plain = append(plain, time.Since(start))
			}
			tick() // to size the buffers
			for b.Loop() {
				tick()
			}
			median := func(d []time.Duration) float64 { return float64(slices.Sorted(slices.Values(d))[len(d)/2]) }
			b.ReportMetric(median(wide), "ns/op")
			b.ReportMetric(median(wide)/n, "ns/proxy")
			b.ReportMetric(median(wide)/median(plain), "x-float32")
		})
	}
}

// BenchmarkPairsWith splits the ten clusters between two grids, far apart in float64
// and near the origin in float32. The receiver gets so many in a hundred.
func BenchmarkPairsWith(b *testing.B) {
	for _, share := range []int{1, 50, 99} {
		var wide [2]Grid
		var plain [2]hashgrid.Grid
		for side := range 2 {
			part := func(apart float64) []Proxy {
				return slices.DeleteFunc(clusters(10, 10_000, apart), func(p Proxy) bool { return (int(p.ID%100) < share) == (side == 1) })
			}
			if err := errors.Join(wide[side].Rebuild(part(1e12)), plain[side].Rebuild(narrowed(part(2)))); err != nil {
				b.Fatal(err)
			}
		}
		var pairs []Pair
		b.Run(fmt.Sprint(share, "/float64"), func(b *testing.B) {
			for b.Loop() {
				pairs = wide[0].AppendPairsWith(pairs[:0], &wide[1])
			}
		})
		b.Run(fmt.Sprint(share, "/float32"), func(b *testing.B) {
			for b.Loop() {
				pairs = plain[0].AppendPairsWith(pairs[:0], &plain[1])
			}
		})
	}
}

func BenchmarkQuery(b *testing.B) {
	all, away := layers.All(), V(-3e11, -1e11, -2e11)
	var hits []Hit
	var neighbors []Neighbor
	for _, layout := range []string{"ten", "many", "scattered"} {
		var g Grid
		proxies := layouts(100_000)[layout]
		mustRebuild(b, &g, proxies)
		run := func(name string, query func(p Vec3)) {
			b.Run(layout+"/"+name, func(b *testing.B) {
				for i := 0; b.Loop(); i = (i + 7919) % len(proxies) {
					query(proxies[i].Bounds.Min.Add(V(0.004, 0.012, 0.004)))
				}
			})
		}
		run("sphere", func(p Vec3) { g.CountOverlapping(Sphere{p, 0.02}, all) })
		run("ray", func(p Vec3) { g.Raycast(Ray{p, V(1, 2, 3)}, inf, all) })
		run("ray-across", func(p Vec3) { g.Raycast(Ray{away, p.Sub(away)}, inf, all) })
		run("nearest", func(p Vec3) { g.Nearest(p, inf, all) })
		run("ray-any", func(p Vec3) { g.RaycastAny(Ray{p, V(1, 2, 3)}, inf, all) })
		run("ray-all", func(p Vec3) { hits = g.AppendRaycast(hits[:0], Ray{p, V(1, 2, 3)}, inf, all) })
		run("eight", func(p Vec3) { neighbors = g.AppendNearest(neighbors[:0], p, 8, inf, all) })
		run("nearest-far", func(p Vec3) { g.Nearest(p.Add(away), inf, all) })
	}
}

// BenchmarkIterators has each iterator beside its base. Stopping after eight should take at
// most twice as long as asking for eight, and visiting everything ten times a plain loop.
func BenchmarkIterators(b *testing.B) {
	var g Grid
	proxies, all := clusters(10, 10_000, 1e12), layers.All()
	mustRebuild(b, &g, proxies)
	var hits []Hit
	var neighbors []Neighbor
	var sum float64
	run := func(name string, query func(p Vec3)) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 7919) % len(proxies) {
				query(proxies[i].Bounds.Min)
			}
		})
	}
	ray := func(p Vec3) Ray { return Ray{p.Sub(V(1, 2, 3)), V(1, 2, 3)} }
	wide := func(p Vec3) Sweep { return Sweep{AABB{V(-1, -1, -1), V(-1, 3e12, 3e12)}, V(3e12, 0, 0)} }
	run("eight/AppendNearest", func(p Vec3) { neighbors = g.AppendNearest(neighbors[:0], p, 8, inf, all) })
	run("eight/Neighbors", func(p Vec3) { take(g.Neighbors(p, inf, all), 8) })
	run("eight/AppendRaycast", func(p Vec3) { hits = g.AppendRaycast(hits[:0], ray(p), inf, all) })
	run("eight/RayHits", func(p Vec3) { take(g.RayHits(ray(p), inf, all), 8) })
	run("all/Neighbors", func(p Vec3) { take(g.Neighbors(p, inf, all), len(proxies)) })
	run("all/Distance", func(p Vec3) {
		for i := range proxies {
			sum += proxies[i].Bounds.Distance(p)
		}
	})
	run("all/SweepHits", func(p Vec3) { take(g.SweepHits(wide(p), all), len(proxies)) })
	run("all/Intersect", func(p Vec3) {
		for i := range proxies {
			t, _, _ := wide(p).Intersect(proxies[i].Bounds)
			sum += t
		}
	})
}

func take[T any](results iter.Seq[T], n int) {
	for range results {
		if n--; n == 0 {
			break
		}
	}
}
