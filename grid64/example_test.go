package grid64_test

import (
	"fmt"
	"log"
	"math"

	"github.com/spatial/spatial/grid64"
	"github.com/spatial/spatial/layers"
)

func Example() {
	const neptune = 4.5e12 // meters from the sun
	cube := func(x, half float64) grid64.AABB { return grid64.Point(grid64.V(x, 0, 0)).Grow(half) }
	var grid grid64.Grid
	if err := grid.Rebuild([]grid64.Proxy{
		{ID: 1, Bounds: cube(0, 7e8), Layers: layers.Of(0)},
		{ID: 2, Bounds: cube(neptune, 0.01), Layers: layers.Of(0)},
		{ID: 3, Bounds: cube(neptune+0.015, 0.01), Layers: layers.Of(0)},
		{ID: 4, Bounds: cube(neptune+0.05, 0.01), Layers: layers.Of(0)},
	}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(grid.AppendPairs(nil))
	// Output: [{1 2}]
}

// probes returns a grid of three 2 cm boxes, a meter apart and 1e12 from the origin.
func probes() *grid64.Grid {
	var proxies []grid64.Proxy
	for id := range uint64(3) {
		box := grid64.Point(grid64.V(1e12, float64(id), 0)).Grow(0.01)
		proxies = append(proxies, grid64.Proxy{ID: id, Bounds: box, Layers: layers.Of(0)})
	}
	grid := grid64.New(grid64.Options{})
	if err := grid.Rebuild(proxies); err != nil {
		log.Fatal(err)
	}
	return grid
}

func ExampleGrid_AppendOverlapping() {
	grid := probes()
	blast := grid64.Sphere{Center: grid64.V(1e12, 2.5, 0), Radius: 1}
	fmt.Println(grid.AppendOverlapping(nil, blast, layers.All()))
	// Output: [2]
}

func ExampleGrid_Raycast() {
	grid := probes()
	laser := grid64.Ray{Origin: grid64.V(0, 1, 0), Dir: grid64.V(1, 0, 0)}
	if hit, ok := grid.Raycast(laser, math.Inf(1), layers.All()); ok {
		fmt.Printf("%d at %.2f, facing %v\n", hit.ID, hit.T, hit.Normal)
	}
	// Output: 1 at 999999999999.99, facing {-1 0 0}
}

func ExampleGrid_Shapecast() {
	grid := probes()
	ship := grid64.Sweep{Box: grid64.Point(grid64.V(1e12, 10, 0)).Grow(1), Motion: grid64.V(0, -10, 0)}
	if hit, ok := grid.Shapecast(ship, layers.All()); ok {
		fmt.Printf("%d at %.3f\n", hit.ID, hit.T)
	}
	// Output: 2 at 0.699
}

func ExampleGrid_Nearest() {
	grid := probes()
	if n, ok := grid.Nearest(grid64.V(1e12, 0.75, 0), math.Inf(1), layers.All()); ok {
		fmt.Printf("%d is %.2f away\n", n.ID, n.Distance)
	}
	// Output: 1 is 0.24 away
}

func ExampleGrid_Neighbors() {
	grid := probes()
	for n := range grid.Neighbors(grid64.V(1e12, 0.75, 0), 1, layers.All()) {
		fmt.Printf("%d is %.2f away\n", n.ID, n.Distance)
	}
	// Output:
	// 1 is 0.24 away
	// 0 is 0.74 away
}
