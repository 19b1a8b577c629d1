package ray_test

import (
	"fmt"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
)

func ExampleRay_Intersect() {
	crate := geom.Box(geom.V(10, 0, 0), geom.V(1, 1, 1))
	shot := ray.Ray{Origin: geom.V(0, 0.5, 0), Dir: geom.V(3, 0, 0)}

	if t, normal, ok := shot.Intersect(crate, 100); ok {
		fmt.Println("t:", t, "at:", shot.At(t), "normal:", normal)
	}
	// Output: t: 3 at: {9 0.5 0} normal: {-1 0 0}
}
