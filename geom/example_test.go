package geom_test

import (
	"fmt"

	"github.com/spatial/spatial/geom"
)

func ExampleBox() {
	crate := geom.Box(geom.V(0, 1, 0), geom.V(1, 1, 1))
	floor := geom.AABB{Min: geom.V(-50, -1, -50), Max: geom.V(50, 0, 50)}
	fmt.Println(crate, crate.Overlaps(floor))
	// Output: {{-1 0 -1} {1 2 1}} true
}

func ExampleRect() {
	room := geom.Rect(0, 0, 8, 6)
	fmt.Println(room.Contains(geom.V(8, 3, 0)), room.Distance(geom.V(11, 10, 0)))
	// Output: true 5
}

func ExamplePoint() {
	spark := geom.Point(geom.V(1, 2, 3))
	fmt.Println(spark.Valid(), spark.Grow(1))
	// Output: true {{0 1 2} {2 3 4}}
}

func ExampleSphere() {
	blast := geom.Sphere{Center: geom.V(0, 0, 0), Radius: 5}
	fmt.Println(blast.Overlaps(geom.Rect(3, 4, 6, 6)), blast.Overlaps(geom.Rect(4, 4, 6, 6)))
	// Output: true false
}

func ExampleCone() {
	sight := geom.Cone{Facing: geom.V(1, 0, 0), Range: 10, FOVDegrees: 90}
	fmt.Println("on a balcony ahead:", sight.Overlaps(geom.Point(geom.V(2, 8, 0))))
	fmt.Println("off to the side:", sight.Overlaps(geom.Point(geom.V(2, 0, 8))))
	// Output:
	// on a balcony ahead: true
	// off to the side: false
}

func ExampleFrustumFromMatrix() {
	// A camera at the origin that looks down -Z through 90 degrees, from 1 to 9.
	viewProj := [16]float32{
		1, 0, 0, 0,
		0, 1, 0, 0,
		0, 0, -1.25, -1,
		0, 0, -2.25, 0,
	}
	view := geom.FrustumFromMatrix(viewProj, geom.DepthNegOneToOne)
	fmt.Println(view.Bounds())
	fmt.Println(view.Overlaps(geom.Point(geom.V(4, 0, -5))), view.Overlaps(geom.Point(geom.V(6, 0, -5))))
	// Output:
	// {{-9 -9 -9} {9 9 -1}}
	// true false
}

func ExampleNewFrustum() {
	underwater, err := geom.NewFrustum(geom.Plane{Normal: geom.V(0, -1, 0), D: 2})
	if err != nil {
		fmt.Println(err)
		return
	}
	swimmer := geom.Rect(0, 1, 1, 3)
	fmt.Println(underwater.Bounds())
	fmt.Println(underwater.Overlaps(swimmer), underwater.Encloses(swimmer))
	// Output:
	// {{-Inf -Inf -Inf} {+Inf 2 +Inf}}
	// true false
}
