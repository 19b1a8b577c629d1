package shapecast_test

import (
	"fmt"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/shapecast"
)

func ExampleSweep_Intersect() {
	floor := geom.Rect(-10, -1, 10, 0)
	fall := shapecast.Sweep{Box: geom.Rect(0, 1, 1, 3), Motion: geom.V(2, -4, 0)}

	if t, normal, ok := fall.Intersect(floor); ok {
		fmt.Println("t:", t, "normal:", normal)
		fmt.Println("lands as:", fall.Box.Translate(fall.Motion.Scale(t)))
	}
	// Output:
	// t: 0.25 normal: {0 1 0}
	// lands as: {{0.5 0 0} {1.5 2 0}}
}
