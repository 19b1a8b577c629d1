package grid64

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

// ignoredScene is clusters of small boxes, and large boxes that reach into them all but pair
// with nothing. The small boxes do not pair with each other either.
type ignoredScene struct{ small, large []Proxy }

// ignoredScenes returns a scene for each way in which masks can keep the two apart.
func ignoredScenes(count, each, large int) map[string]ignoredScene {
	r, all := gen.Seeded(6), layers.All()
	everywhere := Point(Vec3{}).Grow(1e15)
	// The large boxes are on layer 0 and see layer 1. The blind are on 1, and the unseen see 0.
	seeker := func(int) Proxy {
		return Proxy{Bounds: everywhere, Layers: layers.Of(0), Ignores: all.Without(layers.Of(1))}
	}
	blind := func(p *Proxy) { p.Layers, p.Ignores = layers.Of(1), layers.Of(0, 1, 2) }
	unseen := func(p *Proxy) { p.Layers, p.Ignores = layers.Of(2), layers.Of(1, 2, 3) }
	both := func(p *Proxy) { gen.Pick(r, blind, unseen)(p) }
	scene := func(small func(*Proxy), big func(int) Proxy) (s ignoredScene) {
		s.small = clusters(count, each, 1e12)
		for i := range s.small {
			small(&s.small[i])
		}
		for i := range large {
			s.large = append(s.large, big(i))
		}
		return s
	}
	return map[string]ignoredScene{
		"blind":  scene(blind, seeker),
		"unseen": scene(unseen, seeker),
		"both":   scene(both, seeker),
		"countless kinds": scene(func(p *Proxy) {
			both(p)
			p.Ignores = p.Ignores.Union(layers.FromBits(uint32(r.Below(1<<16)) << 3))
		}, seeker),
		"infinite": scene(both, func(i int) Proxy {
			p := seeker(i)
			p.Bounds = p.Bounds.Grow(inf)
			return p
		}),
		"two kinds of large box": scene(both, func(i int) Proxy {
			p := seeker(i)
			if i%2 == 0 {
				p.Layers, p.Ignores = layers.Of(3), all.Without(layers.Of(2))
			}
			return p
		}),
		// The large boxes would pair with the bottom of each cluster, but only reach its top.
		"out of reach": scene(func(p *Proxy) {
			blind(p)
			row := math.Floor(p.Bounds.Max.Y / 1e12) // lay the rows of clusters side by side
			p.Bounds = p.Bounds.Translate(V(3e12, -1e12, 0).Scale(row))
			if p.ID%2 == 0 {
				p.Bounds, p.Ignores = p.Bounds.Translate(V(0, -1e8, 0)), layers.Of(1)
			}
		}, func(i int) Proxy {
			p := seeker(i)
			p.Bounds.Min.Y = -5e7
			return p
		}),
	}
}

// The work is the candidates of the float32 grids, and the probes that go down into a region.
func TestIgnoredOverlapsCostNothing(t *testing.T) {
	const count, each, many = 60, 40, 1000
	for name, s := range ignoredScenes(count, each, many) {
		var whole, small, large Grid
		mustRebuild(t, &whole, slices.Concat(s.small, s.large))
		mustRebuild(t, &small, s.small)
		mustRebuild(t, &large, s.large)
		if len(small.regions.S) < count {
			t.Fatalf("%s: only %d regions", name, len(small.regions.S))
		}
		var pairs []Pair
		within := join{probes: &whole, targets: &whole}
		within.all(1, appendTo(&pairs))
		down, up := join{probes: &large, targets: &small}, join{probes: &small, targets: &large}
		down.regions(large.region(root), small.region(root), appendTo(&pairs))
		up.regions(small.region(root), large.region(root), appendTo(&pairs))
		same(t, name, pairs, nil)
		if work := []int{candidates(&whole), within.lookups, down.lookups, up.lookups}; slices.Max(work) > whole.Len() {
			t.Errorf("%s: the work is %v for %d boxes", name, work, whole.Len())
		}
	}
}

// A large box pairs with several stand-ins of each region, and so do the regions of a cluster
// that lies on the corner of eight bins.
func TestRegionsOfManyKindsMatchAScan(t *testing.T) {
	r := gen.Seeded(7)
	for _, kinds := range []int{2, fewKinds, 3 * fewKinds, 1000} {
		proxies := layouts(600)["straddling"]
		for i := 2; i < 30; i++ {
			proxies[i].Bounds = proxies[i].Bounds.Grow(0.1)
		}
		for i := range proxies {
			kind := gen.Seeded(uint64(r.Below(kinds)))
			proxies[i].Layers = layers.FromBits(1<<kind.Below(6) | 1<<kind.Below(32))
			proxies[i].Ignores = layers.FromBits(uint32(kind.Below(1<<16)) * 0x10001)
		}
		var g Grid
		got := samePairs(t, kinds, &g, proxies)
		if len(g.regions.S) < 3 || len(got) == 0 {
			t.Errorf("%d kinds: %d pairs in %d regions", kinds, len(got), len(g.regions.S))
		}
	}
}

func BenchmarkIgnored(b *testing.B) {
	scenes := ignoredScenes(283, 40, 10_000)
	for _, name := range slices.Sorted(maps.Keys(scenes)) {
		s := scenes[name]
		var whole, small, large, more Grid
		proxies := slices.Concat(s.small, s.large)
		mustRebuild(b, &small, s.small)
		mustRebuild(b, &large, s.large)
		mustRebuild(b, &more, slices.Concat(s.large, s.large))
		run := func(how string, pairs func() []Pair) {
			b.Run(name+"/"+how, func(b *testing.B) {
				for b.Loop() {
					same(b, name, pairs(), nil)
				}
			})
		}
		run("tick", func() []Pair {
			mustRebuild(b, &whole, proxies)
			return whole.AppendPairs(nil)
		})
		run("large probes", func() []Pair { return large.AppendPairsWith(nil, &small) })
		run("small probes", func() []Pair { return small.AppendPairsWith(nil, &more) })
	}
}
