package kernel_test

import (
	"math"
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

// keeper is the passes under test, of Portable or of Best.
type keeper interface {
	KeepInSphere(*kernel.Slots, int, []kernel.Item, *geom.Sphere, layers.Mask) int
	KeepInCone(*kernel.Slots, int, []kernel.Item, *geom.Cone, layers.Mask) int
	KeepInFrustum(*kernel.Slots, int, []kernel.Item, *geom.Frustum, *geom.AABB) int
}

func TestKeepInSphereEqualsItsTwin(t *testing.T) {
	checkKeep(t, gen.Rand.Sphere, func(k keeper, s geom.Sphere, c *keepCase) int {
		return k.KeepInSphere(&c.found, c.n, c.items, &s, c.mask)
	})
}

func TestKeepInConeEqualsItsTwin(t *testing.T) {
	checkKeep(t, gen.Rand.Cone, func(k keeper, cone geom.Cone, c *keepCase) int {
		return k.KeepInCone(&c.found, c.n, c.items, &cone, c.mask)
	})
}

func TestKeepInFrustumEqualsItsTwin(t *testing.T) {
	checkKeep(t, gen.Rand.Frustum, func(k keeper, f geom.Frustum, c *keepCase) int {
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

func checkKeep[V geom.Volume](t *testing.T, draw func(gen.Rand, *gen.Scene) V, pass func(keeper, V, *keepCase) int) {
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
