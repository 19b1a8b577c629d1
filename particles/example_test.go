package particles_test

import (
	"fmt"
	"log"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/particles"
)

func ExampleCloud_AppendPairs() {
	points := []geom.Vec3{geom.V(0, 0, 0), geom.V(1, 0, 0), geom.V(1, 0.5, 0), geom.V(9, 9, 9)}
	var cloud particles.Cloud
	if err := cloud.Rebuild(points, 1); err != nil {
		log.Fatal(err)
	}
	pairs := cloud.AppendPairs(nil)
	hashgrid.SortPairs(pairs)
	fmt.Println(pairs)
	// Output: [{0 1} {1 2}]
}

func ExampleCloud_Fill() {
	points := []geom.Vec3{geom.V(1, 50, 0), geom.V(99, 50, 0), geom.V(50, 50, 0)}
	cloud := particles.New(particles.Options{Period: geom.V(100, 100, 0)})
	if err := cloud.Rebuild(points, 5); err != nil {
		log.Fatal(err)
	}
	var lists particles.Lists
	cloud.Fill(&lists)
	for i, p := range points {
		for _, j := range lists.Of(i) {
			fmt.Println(i, "sees", j, "at", cloud.Offset(p, points[j]))
		}
	}
	// Output:
	// 0 sees 1 at {-2 0 0}
	// 1 sees 0 at {2 0 0}
}
