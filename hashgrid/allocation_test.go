//go:build !race

// Under the race detector, pools drop what they hold.

package hashgrid_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

// forEachSteadyGrid runs check on grids that are scanned, that have one level
// and that have several.
func forEachSteadyGrid(t *testing.T, check func(*testing.T, gen.Rand, *gen.Scene, *hashgrid.Grid)) {
	for seed, proxies := range []int{10, 100, 300, 1000, 2000, 3000} {
		r := gen.Seeded(uint64(seed))
		s := r.Scene(proxies)
		s.Proxies = slices.DeleteFunc(s.Proxies, func(p hashgrid.Proxy) bool { return p.Check() != nil })
		for _, size := range []float32{0, r.CellSize(s)} {
			t.Run(fmt.Sprintf("proxies=%d,cell=%v", proxies, size), func(t *testing.T) {
				check(t, r, s, buildGrid(t, hashgrid.Options{CellSize: size}, s.Proxies))
			})
		}
	}
}

func requireNoAllocations(t *testing.T, calls map[string]func()) {
	t.Helper()
	for name, call := range calls {
		if n := testing.AllocsPerRun(3, call); n != 0 {
			t.Fatalf("%s makes %v allocations", name, n)
		}
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	forEachSteadyGrid(t, func(t *testing.T, r gen.Rand, s *gen.Scene, g *hashgrid.Grid) {
		scenery := buildGrid(t, hashgrid.Options{}, r.Beside(s, 500).Proxies)
		prev := g.AppendPairs(nil)
		hashgrid.SortPairs(prev)
		var pairs []hashgrid.Pair
		var matches []int32
		requireNoAllocations(t, map[string]func(){
			"Rebuild":         func() { rebuildGrid(t, g, s.Proxies) },
			"AppendPairs":     func() { pairs = g.AppendPairs(pairs[:0]) },
			"AppendPairsWith": func() { pairs = scenery.AppendPairsWith(g.AppendPairsWith(pairs[:0], scenery), g) },
			"SortPairs":       func() { pairs = g.AppendPairs(pairs[:0]); hashgrid.SortPairs(pairs) },
			"AppendMatches":   func() { matches = hashgrid.AppendMatches(matches[:0], prev, prev) },
			"Pairs": func() {
				pairs = pairs[:0]
				for p := range g.Pairs() {
					pairs = append(pairs, p)
				}
			},
		})
	})
}

// AllocsPerRun allows only one thread, on which no worker would start.
func TestWorkersAllocateOnlyAFewSmallObjects(t *testing.T) {
	defer parallel.PretendCores(2)()
	const ticks, mostObjects, mostBytes = 10, 60, 4096
	proxies := proxiesOf(scattered(gen.Seeded(1), 50_000, 1, 100)...)
	g := hashgrid.New(hashgrid.Options{Workers: 2})
	var pairs []hashgrid.Pair
	objects, bytes := uint64(math.MaxUint64), uint64(math.MaxUint64)
	for range ticks {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		rebuildGrid(t, g, proxies)
		pairs = g.AppendPairs(pairs[:0])
		runtime.ReadMemStats(&after)
		objects, bytes = min(objects, after.Mallocs-before.Mallocs), min(bytes, after.TotalAlloc-before.TotalAlloc)
	}
	if objects > mostObjects || bytes > mostBytes {
		t.Errorf("a steady tick allocates %d objects of %d bytes in all", objects, bytes)
	}
}

func TestVolumeQueriesAllocateNothing(t *testing.T) {
	forEachSteadyGrid(t, func(t *testing.T, r gen.Rand, s *gen.Scene, g *hashgrid.Grid) {
		var ids []uint64
		for range 10 {
			box, sphere, cone, frustum, mask := r.QueryBox(s), r.Sphere(s), r.Cone(s), r.Frustum(s), r.Mask()
			capsule, oriented := r.Capsule(s), r.OrientedBox(s)
			requireNoAllocations(t, map[string]func(){
				"a box":        func() { ids = g.AppendOverlapping(ids[:0], box, mask) },
				"a sphere":     func() { ids = g.AppendOverlapping(ids[:0], sphere, mask) },
				"a cone":       func() { ids = g.AppendOverlapping(ids[:0], cone, mask) },
				"a frustum":    func() { ids = g.AppendOverlapping(ids[:0], frustum, mask) },
				"a capsule":    func() { ids = g.AppendOverlapping(ids[:0], capsule, mask) },
				"a turned box": func() { ids = g.AppendOverlapping(ids[:0], oriented, mask) },
				"a pointer":    func() { local := frustum; ids = g.AppendOverlapping(ids[:0], &local, mask) },
				"CountOverlapping": func() {
					g.CountOverlapping(box, mask)
					g.CountOverlapping(frustum, mask)
				},
				"Overlapping": func() {
					ids = ids[:0]
					for id := range g.Overlapping(sphere, mask) {
						ids = append(ids, id)
					}
				},
			})
		}
	})
}

func TestCastsAllocateNothing(t *testing.T) {
	forEachSteadyGrid(t, func(t *testing.T, r gen.Rand, s *gen.Scene, g *hashgrid.Grid) {
		var hits []hashgrid.Hit
		for range 10 {
			cast, maxT := r.Ray(s)
			sweep, mask, shooter := r.Sweep(s), r.Mask(), r.Below(g.Len())
			requireNoAllocations(t, map[string]func(){
				"Raycast":         func() { g.Raycast(cast, maxT, mask) },
				"RaycastAny":      func() { g.RaycastAny(cast, maxT, mask) },
				"AppendRaycast":   func() { hits = g.AppendRaycast(hits[:0], cast, maxT, mask) },
				"Shapecast":       func() { g.Shapecast(sweep, mask) },
				"AppendShapecast": func() { hits = g.AppendShapecast(hits[:0], sweep, mask) },
				"AppendSlide":     func() { hits, _ = g.AppendSlide(hits[:0], sweep, mask) },
				"RayHits and SweepHits": func() {
					hits = hits[:0]
					for h := range g.RayHits(cast, maxT, mask) {
						hits = append(hits, h)
					}
					for h := range g.SweepHits(sweep, mask) {
						hits = append(hits, h)
					}
				},
				"RaycastFunc": func() {
					g.RaycastFunc(cast, maxT, mask, func(h hashgrid.Hit) (hashgrid.Hit, bool) { return h, h.Index != shooter })
				},
				"ShapecastFunc": func() {
					g.ShapecastFunc(sweep, mask, func(h hashgrid.Hit) (hashgrid.Hit, bool) { return h, h.Index != shooter })
				},
			})
		}
	})
}

func TestNearestQueriesAllocateNothing(t *testing.T) {
	forEachSteadyGrid(t, func(t *testing.T, r gen.Rand, s *gen.Scene, g *hashgrid.Grid) {
		var near []hashgrid.Neighbor
		for _, k := range []int{1, 8, 8, 100, math.MaxInt} {
			p, mask := r.Position(s), r.Mask()
			requireNoAllocations(t, map[string]func(){
				"Nearest":       func() { g.Nearest(p, gen.Inf, mask) },
				"AppendNearest": func() { near = g.AppendNearest(near[:0], p, k, gen.Inf, mask) },
				"NearestFunc":   func() { g.NearestFunc(p, gen.Inf, mask, func(n hashgrid.Neighbor) bool { return n.Index > k }) },
				"Neighbors": func() {
					for n := range g.Neighbors(p, gen.Inf, mask) {
						if n.Index > k {
							break
						}
					}
				},
			})
		}
	})
}

func TestSmallCallsLeaveABigOneItsScratch(t *testing.T) {
	row := make([]geom.AABB, 3000)
	for i := range row {
		row[i] = unitBox.Translate(geom.V(float32(i)/4, 0, 0))
	}
	g := buildGrid(t, hashgrid.Options{}, proxiesOf(row...))
	along, pairs := ray.Ray{Origin: unitBox.Center(), Dir: geom.V(1, 0, 0)}, g.AppendPairs(nil)
	var hits []hashgrid.Hit
	var near []hashgrid.Neighbor
	mixed := func(call func(size int)) func() {
		return func() {
			call(len(row))
			for range 100 {
				call(60)
			}
		}
	}
	requireNoAllocations(t, map[string]func(){
		"AppendRaycast": mixed(func(n int) { hits = g.AppendRaycast(hits[:0], along, float32(n)/4, layers.All()) }),
		"AppendNearest": mixed(func(n int) { near = g.AppendNearest(near[:0], along.Origin, n, gen.Inf, layers.All()) }),
		"SortPairs":     mixed(func(n int) { hashgrid.SortPairs(pairs[:n]) }),
	})
}

// liveBytes returns the size of the heap, once pools have been emptied.
func liveBytes() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// million is fewer in short runs, which may be emulated.
func million() int {
	if testing.Short() {
		return 50_000
	}
	return 1_000_000
}

func TestMemoryIsBoundedAtAnyCellSize(t *testing.T) {
	forEachFixture(t, 1, func(t rapid.TB, _ gen.Rand, f *fixture) {
		for _, g := range f.grids {
			if stats := g.Stats(); stats.Entries > 16*g.Len()+4096 || stats.Bytes > 600*g.Len()+1<<17 {
				t.Fatalf("%d proxies at cell size %v: %+v", g.Len(), g.cellSize, stats)
			}
		}
	})
}

func TestAFallingBoxLeavesNothingBehind(t *testing.T) {
	proxies := proxiesOf(unitBox, unitBox)
	g := buildGrid(t, hashgrid.Options{CellSize: 1}, proxies)
	fall := func(ticks int) int {
		for range ticks {
			proxies[1].Bounds = proxies[1].Bounds.Translate(minusY)
			rebuildGrid(t, g, proxies)
		}
		return g.Stats().Bytes
	}
	if early, late := fall(1000), fall(million()/5); late > 2*early {
		t.Errorf("the grid grew from %d to %d bytes", early, late)
	}
}

func TestBigBuffersAreLetGo(t *testing.T) {
	for _, o := range []hashgrid.Options{{}, {CellSize: 4, Workers: 2}} {
		before := liveBytes()
		g := hashgrid.New(o)
		boxes := make([]geom.AABB, million())
		for i := range boxes {
			boxes[i] = unitBox.Translate(geom.V(float32(i%100), float32(i/100%100), float32(i/10_000)).Scale(1.5))
		}
		rebuildGrid(t, g, proxiesOf(boxes...))
		g.AppendPairs(nil)
		few := proxiesOf(boxes[:10]...)
		for range 300 {
			rebuildGrid(t, g, few)
			g.AppendPairs(nil)
		}
		if held, counted := liveBytes()-before, g.Stats().Bytes; held > 1<<18 || counted > 1<<16 {
			t.Errorf("%+v: ten proxies hold %d bytes, and Stats counts %d", o, held, counted)
		}
		runtime.KeepAlive(g)
	}
}

// A grid that found every pair first would need terabytes here.
func TestAMillionPointsAtOneSpotGiveTheirFirstPairs(t *testing.T) {
	proxies := proxiesOf(slices.Repeat(listOf(geom.Point(geom.V(1, 1, 1))), million())...)
	for _, size := range []float32{0, 1} {
		g := buildGrid(t, hashgrid.Options{CellSize: size}, proxies)
		if first := takeFirst(g.Pairs(), 2); len(first) != 2 || first[0] == first[1] {
			t.Errorf("cell size %v: the first pairs are %v", size, first)
		}
		if n := g.CountOverlapping(unitBox, layers.All()); n != len(proxies) {
			t.Errorf("cell size %v: a query finds %d of %d points", size, n, len(proxies))
		}
	}
}
