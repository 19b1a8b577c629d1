package kernel_test

import (
	"math"
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

func drawRegion(r gen.Rand, s *gen.Scene) kernel.Region {
	for {
		if box := r.QueryBox(s); box.Valid() {
			return kernel.Region{Box: box, Mask: r.Mask()}
		}
	}
}

func TestCellsEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, n+1)
		l, buckets := drawLayout(r, s, items)
		starts, regions := drawStarts(r, 2*buckets, buckets), times(8, func() kernel.Region { return drawRegion(r, s) })
		skip := func() int32 { return gen.Pick[int32](r, 0, 0, 0, 2, 6) }
		skips := times(len(regions), func() [3]int32 { return gen.Pick(r, [3]int32{}, [3]int32{skip(), skip(), skip()}) })
		return func(k passes, m *memory) (all []uint32) {
			out, l, starts := &output[kernel.Runs](m, 1)[0], guardedOne(m, l), guarded(m, starts)
			for i := range regions {
				n, more := k.Cells(out, guardedOne(m, regions[i]), l, starts, guardedOne(m, skips[i]))
				all = slices.Concat(all, bitsOf(n), flag(more), bitsOf(out[:n]...))
			}
			return all
		}
	})
}

func TestMatchEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		e := drawEntries(r, n)
		runs := times(r.Below(12), func() (run kernel.Run) {
			run.Probe = gen.Pick(r, 0, drawWord(r, cell.Quanta).Probe())
			run.From, run.To = drawRange(r, n)
			return run
		})
		return func(k passes, m *memory) (all []uint32) {
			out, e, runs := &output[kernel.Slots](m, 1)[0], guardedEntries(m, e), guarded(m, runs)
			for more := true; more; more = len(runs) > 0 {
				n, done := k.Match(out, e, runs)
				all, runs = append(all, view(out[:n])...), runs[done:]
			}
			return all
		}
	})
}

func TestFilterEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, 1+r.Below(30))
		slots, region := drawSlots(r, n, items), drawRegion(r, s)
		return func(k passes, m *memory) []uint32 {
			slots := guarded(m, slots)
			return bitsOf(slots[:k.Filter(slots, guarded(m, items), guardedOne(m, region))]...)
		}
	})
}

func TestScanEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		from := gen.Pick(r, 0, 3)
		s, items := drawItems(r, from+n)
		region := drawRegion(r, s)
		return func(k passes, m *memory) []uint32 {
			out := output[int32](m, n)
			return bitsOf(out[:k.Scan(out, guarded(m, items), from, from+n, guardedOne(m, region))]...)
		}
	}, inParts)
}

func TestKeepPassesStayInBounds(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, 1+r.Below(30))
		sphere, cone, frustum, mask := r.Sphere(s), r.Cone(s), r.Frustum(s), r.Mask()
		slots := drawSlots(r, min(n, kernel.SlotBatch), items)
		everywhere := geom.AABB{Min: geom.V(-gen.Inf, -gen.Inf, -gen.Inf), Max: geom.V(gen.Inf, gen.Inf, gen.Inf)}
		return func(k passes, m *memory) (all []uint32) {
			items := guarded(m, items)
			keep := func(bounds geom.AABB, pass func(found *kernel.Slots, n int) int) {
				if found := &output[kernel.Slots](m, 1)[0]; bounds.Valid() {
					n := kernel.Portable{}.Filter(found[:copy(found[:], slots)], items, &kernel.Region{Box: bounds, Mask: mask})
					all = append(all, view(found[:pass(found, n)])...)
				}
			}
			keep(sphere.Bounds(), func(found *kernel.Slots, n int) int {
				return k.KeepInSphere(found, n, items, guardedOne(m, sphere), mask)
			})
			keep(cone.Bounds(), func(found *kernel.Slots, n int) int { return k.KeepInCone(found, n, items, guardedOne(m, cone), mask) })
			keep(frustum.Bounds(), func(found *kernel.Slots, n int) int {
				return k.KeepInFrustum(found, n, items, guardedOne(m, frustum), guardedOne(m, everywhere))
			})
			return all
		}
	})
}

func TestKeepInSphereEqualsItsTwin(t *testing.T) {
	checkKeep(t, gen.Rand.Sphere, func(k passes, s geom.Sphere, c *keepCase) int {
		return k.KeepInSphere(&c.found, c.n, c.items, &s, c.mask)
	})
}

func TestKeepInConeEqualsItsTwin(t *testing.T) {
	checkKeep(t, gen.Rand.Cone, func(k passes, cone geom.Cone, c *keepCase) int {
		return k.KeepInCone(&c.found, c.n, c.items, &cone, c.mask)
	})
}

func TestKeepInFrustumEqualsItsTwin(t *testing.T) {
	checkKeep(t, gen.Rand.Frustum, func(k passes, f geom.Frustum, c *keepCase) int {
		n := kernel.Portable{}.Filter(c.found[:c.n], c.items, &kernel.Region{Box: f.Bounds(), Mask: c.mask})
		within := c.items[max(c.found[0], 0)].Bounds
		for _, slot := range c.found[:n] {
			within = within.Union(c.items[slot].Bounds)
		}
		return k.KeepInFrustum(&c.found, n, c.items, &f, &within)
	})
}

func TestKeepInFrustumIgnoresAnInfiniteSideAlongAPlane(t *testing.T) {
	spans := [][2]float32{{-gen.Inf, gen.Inf}, {-gen.Inf, -2}, {2, gen.Inf}, {-3, 0}}
	var items []kernel.Item
	within := geom.AABB{}
	for i := range 4 * 4 * 4 {
		x, y, z := spans[i%4], spans[i/4%4], spans[i/16]
		box := geom.AABB{Min: geom.V(x[0], y[0], z[0]), Max: geom.V(x[1], y[1], z[1])}
		items, within = append(items, kernel.Item{Proxy: kernel.Proxy{Bounds: box}}), within.Union(box)
	}
	values := []float32{0, float32(math.Copysign(0, -1)), 1, -1}
	for i := range 4 * 4 * 4 * 4 {
		plane := geom.Plane{Normal: geom.V(values[i%4], values[i/4%4], values[i/16%4]), D: values[i/64]}
		f, err := geom.NewFrustum(plane)
		if err != nil {
			continue // the normal is zero
		}
		var found kernel.Slots
		var want []int32
		n := 0
		for slot := range items {
			if box := items[slot].Bounds; f.Bounds().Overlaps(box) {
				found[n] = int32(slot)
				if n++; f.Overlaps(box) {
					want = append(want, int32(slot))
				}
			}
		}
		if got := found[:kernel.Best.KeepInFrustum(&found, n, items, &f, &within)]; !slices.Equal(got, want) {
			t.Fatalf("%+v kept\n%v, want\n%v", plane, got, want)
		}
	}
}

// keepCase is the input of a pass. The slots past n are no item's.
type keepCase struct {
	found kernel.Slots
	n     int
	items []kernel.Item
	mask  layers.Mask
}

func checkKeep[V geom.Volume](t *testing.T, draw func(gen.Rand, *gen.Scene) V, pass func(passes, V, *keepCase) int) {
	seeds, kept := 400, 0
	if testing.Short() {
		seeds /= 10
	}
	for seed := range seeds {
		r := gen.Seeded(uint64(seed))
		scene := r.Scene(40)
		v := draw(r, scene)
		if !v.Bounds().Valid() {
			continue
		}
		c := keepCase{n: r.Below(gen.Pick(r, 10, kernel.SlotBatch+1)), items: itemsAround(r, scene, v), mask: r.Mask()}
		for i := range c.found {
			if c.found[i] = math.MinInt32 / 3; i < c.n {
				c.found[i] = int32(r.Below(len(c.items)))
			}
		}
		twin := c
		got, want := c.found[:pass(kernel.Best, v, &c)], twin.found[:pass(kernel.Portable{}, v, &twin)]
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: %+v kept\n%v, want\n%v", seed, v, got, want)
		}
		kept += len(want)
	}
	if kept < seeds {
		t.Errorf("only %d items were kept in %d cases", kept, seeds)
	}
}

// itemsAround returns the scene's items, and pairs that lie as close as can be on
// the two sides of v's surface.
func itemsAround(r gen.Rand, scene *gen.Scene, v geom.Volume) (items []kernel.Item) {
	add := func(b geom.AABB) {
		if p := (kernel.Proxy{Bounds: b, Layers: r.Layers()}); p.Indexable() {
			items = append(items, kernel.Item{Proxy: p})
		}
	}
	items = append(items, kernel.Item{Proxy: kernel.Proxy{Layers: layers.All()}})
	for _, p := range scene.Proxies {
		add(p.Bounds)
	}
	bounds := v.Bounds()
	for range 100 {
		half := gen.Pick(r, geom.Vec3{}, gen.Vec(r.Fraction).Scale(scene.Unit))
		nearby := func() geom.Vec3 {
			spread := gen.Pick(r, bounds.Max.X-bounds.Min.X, scene.Unit, 0.002)
			return gen.Pick(r, r.Position(scene), bounds.Center().Add(gen.Vec(r.Signed).Scale(spread/2)))
		}
		in, out := nearby(), nearby()
		if !v.Overlaps(geom.Box(in, half)) || v.Overlaps(geom.Box(out, half)) {
			continue
		}
		for range gen.Pick(r, 17, 20, 23, 40) {
			if middle := in.Add(out).Scale(0.5); v.Overlaps(geom.Box(middle, half)) {
				in = middle
			} else {
				out = middle
			}
		}
		add(geom.Box(in, half))
		add(geom.Box(out, half))
	}
	return items
}
