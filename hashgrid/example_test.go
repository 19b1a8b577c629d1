package hashgrid_test

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

var wood, glass = layers.Of(0), layers.Of(1)

// crate returns a cube with sides of 2, on the X axis.
func crate(id uint64, x float32, on layers.Mask) hashgrid.Proxy {
	return hashgrid.Proxy{ID: id, Bounds: geom.Box(geom.V(x, 0, 0), geom.V(1, 1, 1)), Layers: on}
}

func gridWith(proxies ...hashgrid.Proxy) *hashgrid.Grid {
	g := hashgrid.New(hashgrid.Options{})
	if err := g.Rebuild(proxies); err != nil {
		panic(err)
	}
	return g
}

// row has crates at 5, 10 and 15, which are their IDs too. The first is glass.
func row() *hashgrid.Grid {
	return gridWith(crate(5, 5, glass), crate(10, 10, wood), crate(15, 15, wood))
}

// A tick moves the boxes, rebuilds the grid, and asks for the pairs.
func Example() {
	proxies := []hashgrid.Proxy{
		{Bounds: geom.Box(geom.V(0, 0, 0), geom.V(10, 1, 10)), Layers: layers.Of(0)}, // a floor
		{Layers: layers.Of(0)}, // a falling ball
	}
	var grid hashgrid.Grid
	var pairs []hashgrid.Pair
	for height := float32(4); height >= 2; height-- {
		proxies[1].Bounds = geom.Box(geom.V(0, height, 0), geom.V(1, 1, 1))
		if err := grid.Rebuild(proxies); err != nil {
			fmt.Println(err)
		}
		pairs = grid.AppendPairs(pairs[:0])
		fmt.Println(height, pairs)
	}
	// Output:
	// 4 []
	// 3 []
	// 2 [{0 1}]
}

// A bad proxy is reported, and costs the others nothing.
func ExampleGrid_Rebuild() {
	var grid hashgrid.Grid
	err := grid.Rebuild([]hashgrid.Proxy{crate(1, 0, wood), crate(2, float32(math.NaN()), wood), crate(3, 1, wood)})
	fmt.Println(errors.Is(err, hashgrid.ErrInvalidProxy), grid.AppendPairs(nil))
	// Output: true [{0 2}]
}

func ExampleGrid_AppendPairs() {
	ghost := crate(13, 2, wood)
	ghost.Ignores = glass
	grid := gridWith(crate(11, 0, wood), crate(12, 1, glass), ghost)

	pairs := grid.AppendPairs(nil)
	hashgrid.SortPairs(pairs)
	for _, p := range pairs {
		fmt.Println(grid.Proxy(int(p.A)).ID, "touches", grid.Proxy(int(p.B)).ID)
	}
	// Output:
	// 11 touches 12
	// 11 touches 13
}

func ExampleGrid_AppendPairsWith() {
	scenery, bodies := row(), gridWith(crate(1, 14, wood))
	for _, p := range bodies.AppendPairsWith(nil, scenery) {
		fmt.Println("body", p.A, "touches scenery", p.B)
	}
	// Output: body 0 touches scenery 2
}

func ExampleGrid_Pairs() {
	for p := range gridWith(crate(1, 0, wood), crate(2, 9, wood), crate(3, 2, wood)).Pairs() {
		fmt.Println(p.A, p.B)
	}
	// Output: 0 2
}

func ExampleSortPairs() {
	pairs := []hashgrid.Pair{{A: 2, B: 3}, {A: 0, B: 7}, {A: 0, B: 1}}
	hashgrid.SortPairs(pairs)
	fmt.Println(pairs)
	// Output: [{0 1} {0 7} {2 3}]
}

func ExampleAppendMatches() {
	before, impulses := []hashgrid.Pair{{A: 0, B: 1}, {A: 2, B: 3}}, []float32{0.5, 4}
	now := []hashgrid.Pair{{A: 0, B: 2}, {A: 2, B: 3}}
	for i, match := range hashgrid.AppendMatches(nil, before, now) {
		if match < 0 {
			fmt.Println(now[i], "is new")
		} else {
			fmt.Println(now[i], "starts from", impulses[match])
		}
	}
	// Output:
	// {0 2} is new
	// {2 3} starts from 4
}

func ExampleGrid_AppendOverlapping() {
	blast := geom.Sphere{Center: geom.V(7, 0, 0), Radius: 3}
	ids := row().AppendOverlapping(nil, blast, layers.All())
	slices.Sort(ids)
	fmt.Println(ids, row().AppendOverlapping(nil, blast, glass))
	// Output: [5 10] [5]
}

func ExampleGrid_Overlapping() {
	for id := range row().Overlapping(geom.Point(geom.V(11, 1, 1)), layers.All()) {
		fmt.Println(id)
	}
	// Output: 10
}

func ExampleGrid_CountOverlapping() {
	fmt.Println(row().CountOverlapping(geom.Box(geom.V(0, 0, 0), geom.V(20, 1, 1)), wood))
	// Output: 2
}

func ExampleGrid_Raycast() {
	if hit, ok := row().Raycast(ray.Ray{Dir: geom.V(1, 0, 0)}, 100, wood); ok {
		fmt.Println(hit.ID, "at", hit.T, "facing", hit.Normal)
	}
	// Output: 10 at 9 facing {-1 0 0}
}

// With the whole way to the target as its direction, a ray gets there at 1.
func ExampleGrid_RaycastAny() {
	eye, target := geom.V(0, 0, 0), geom.V(8, 0, 0)
	sight := ray.Ray{Origin: eye, Dir: target.Sub(eye)}
	fmt.Println("hidden:", row().RaycastAny(sight, 1, wood), "shielded:", row().RaycastAny(sight, 1, layers.All()))
	// Output: hidden: false shielded: true
}

func ExampleGrid_AppendRaycast() {
	for _, hit := range row().AppendRaycast(nil, ray.Ray{Dir: geom.V(1, 0, 0)}, 12, layers.All()) {
		fmt.Println(hit.ID, "at", hit.T)
	}
	// Output:
	// 5 at 4
	// 10 at 9
}

// The exact test of a game goes in refine. Here the first box is an open window,
// and the others hold a panel across their middle.
func ExampleGrid_RaycastFunc() {
	hit, ok := row().RaycastFunc(ray.Ray{Dir: geom.V(1, 0, 0)}, 100, layers.All(), func(h hashgrid.Hit) (hashgrid.Hit, bool) {
		h.T++
		return h, h.ID != 5
	})
	fmt.Println(hit.ID, hit.T, ok)
	// Output: 10 10 true
}

func ExampleGrid_Shapecast() {
	step := shapecast.Sweep{Box: geom.Box(geom.V(0, 0, 0), geom.V(1, 2, 1)), Motion: geom.V(4, 0, 0)}
	if hit, ok := row().Shapecast(step, layers.All()); ok {
		fmt.Println(hit.ID, "stops it after", step.Motion.Scale(hit.T))
	}
	// Output: 5 stops it after {3 0 0}
}

func ExampleGrid_Nearest() {
	if n, ok := row().Nearest(geom.V(12, 0, 0), 50, layers.All()); ok {
		fmt.Println(n.ID, "is", n.Distance, "away")
	}
	// Output: 10 is 1 away
}

// A search from an object's own position must pass over that object.
func ExampleGrid_NearestFunc() {
	const self = 15
	n, ok := row().NearestFunc(geom.V(15, 0, 0), 50, layers.All(), func(n hashgrid.Neighbor) bool { return n.ID != self })
	fmt.Println(n.ID, n.Distance, ok)
	// Output: 10 4 true
}

func ExampleGrid_AppendNearest() {
	for _, n := range row().AppendNearest(nil, geom.V(12, 0, 0), 2, float32(math.Inf(1)), layers.All()) {
		fmt.Println(n.ID, n.Distance)
	}
	// Output:
	// 10 1
	// 15 2
}

func ExampleGrid_Stats() {
	floor := geom.Box(geom.V(0, -2, 0), geom.V(1e6, 1, 1e6))
	proxies := []hashgrid.Proxy{{Bounds: floor, Layers: wood}}
	for i := range 1000 {
		proxies = append(proxies, crate(uint64(i), float32(3*i), wood))
	}
	stats := gridWith(proxies...).Stats()
	fmt.Println(stats.Proxies, "proxies,", len(stats.Levels), "level,", stats.Oversized, "oversized")
	// Output: 1001 proxies, 1 level, 1 oversized
}
