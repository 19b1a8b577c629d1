package exact

import (
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
)

func TestRaycastFindsTheFirstPointOfASphere(t *testing.T) {
	for name, c := range map[string]struct {
		origin, dir geom.Vec3
		t           float32
		normal      geom.Vec3
		ok          bool
	}{
		"head on":       {geom.V(-9, 0, 0), geom.V(2, 0, 0), 2, geom.V(-1, 0, 0), true},
		"off center":    {geom.V(-9, 3, 0), geom.V(1, 0, 0), 5, geom.V(-0.8, 0.6, 0), true},
		"grazing":       {geom.V(-9, 5, 0), geom.V(1, 0, 0), 9, geom.V(0, 1, 0), true},
		"from far away": {geom.V(-1e6, 3, 0), geom.V(1, 0, 0), 1e6 - 4, geom.V(-0.8, 0.6, 0), true},
		"from inside":   {origin: geom.V(1, 1, 1), dir: geom.V(1, 0, 0), ok: true},
		"box corner":    {origin: geom.V(-9, 4, 4), dir: geom.V(1, 0, 0)},
		"leaving":       {origin: geom.V(9, 0, 0), dir: geom.V(1, 0, 0)},
		"still":         {origin: geom.V(9, 0, 0)},
	} {
		at, normal, ok := Raycast(ray.Ray{Origin: c.origin, Dir: c.dir}, geom.Sphere{Radius: 5})
		if at != c.t || normal != c.normal || ok != c.ok {
			t.Errorf("%s: got %v %v %v, want %v %v %v", name, at, normal, ok, c.t, c.normal, c.ok)
		}
	}
}
