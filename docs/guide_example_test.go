// These Examples hold the code that the guide quotes.
package docs_test

import (
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

// Two bullets overlap each other and a player, and pair only with the player.
func Example_layers() {
	players, bullets := layers.Of(0), layers.Of(1)
	spot := geom.Box(geom.V(0, 0, 0), geom.V(1, 1, 1))
	var grid hashgrid.Grid
	if err := grid.Rebuild([]hashgrid.Proxy{
		{ID: 70, Bounds: spot, Layers: players},
		{ID: 71, Bounds: spot, Layers: bullets, Ignores: bullets},
		{ID: 72, Bounds: spot, Layers: bullets, Ignores: bullets},
	}); err != nil {
		log.Fatal(err)
	}
	pairs := grid.AppendPairs(nil)
	hashgrid.SortPairs(pairs)
	fmt.Println(pairs, grid.AppendOverlapping(nil, spot, players))
	// Output: [{0 1} {0 2}] [70]
}

// yard returns a flat scene, where 1 is at (0, 0), 2 at (4, 0) and 3 at (0, 9).
func yard() *hashgrid.Grid {
	var proxies []hashgrid.Proxy
	for i, center := range []geom.Vec3{{}, {X: 4}, {Y: 9}} {
		proxies = append(proxies, hashgrid.Proxy{ID: uint64(i + 1), Bounds: geom.Rect(-1, -1, 1, 1).Translate(center), Layers: layers.Of(0)})
	}
	return gridOf(proxies...)
}

func gridOf(proxies ...hashgrid.Proxy) *hashgrid.Grid {
	grid := new(hashgrid.Grid)
	if err := grid.Rebuild(proxies); err != nil {
		log.Fatal(err)
	}
	return grid
}

// A shot that starts inside the shooter would hit the shooter at once.
func Example_shot() {
	grid := yard()
	const shooter = 1
	shot := ray.Ray{Origin: geom.V(0, 0, 0), Dir: geom.V(1, 0, 0)}
	hit, ok := grid.RaycastFunc(shot, 100, layers.All(), func(h hashgrid.Hit) (hashgrid.Hit, bool) {
		return h, h.ID != shooter
	})
	fmt.Println(ok, hit.ID, shot.At(hit.T), hit.Normal)
	// Output: true 2 {3 0 0} {-1 0 0}
}

func Example_nearest() {
	grid := yard()
	const self = 1
	here, anywhere := geom.V(0, 0, 0), float32(math.Inf(1))
	other, ok := grid.NearestFunc(here, anywhere, layers.All(), func(n hashgrid.Neighbor) bool { return n.ID != self })
	fmt.Println(ok, other.ID, other.Distance)
	// Output: true 2 3
}

// In 2D, a field of view turns around Z.
func Example_sightIn2D() {
	grid := yard()
	sight := geom.Cone{Apex: geom.V(0, 3, 0), Facing: geom.V(0, 1, 0), Range: 10, FOVDegrees: 90, Up: geom.V(0, 0, 1)}
	fmt.Println(grid.AppendOverlapping(nil, sight, layers.All()))
	// Output: [3]
}

// One bad box costs the others nothing, so a game may log the error and go on.
func Example_invalidProxy() {
	var grid hashgrid.Grid
	err := grid.Rebuild([]hashgrid.Proxy{
		{ID: 7, Bounds: geom.Rect(0, 0, 1, 1), Layers: layers.Of(0)},
		{ID: 8, Bounds: geom.Rect(0, 0, 1, 1)},
	})
	if errors.Is(err, hashgrid.ErrInvalidProxy) {
		fmt.Println(err)
	}
	// Output: hashgrid: left out 1 of 2 proxies; the first is index 1 (ID 8): invalid proxy: it is on no layer
}

// Box2D's mask names what a body meets, where Ignores names what it does not.
func Example_box2DFilter() {
	const player, wall, ghost = 1, 2, 4
	proxyOf := func(categoryBits, maskBits uint32) hashgrid.Proxy {
		return hashgrid.Proxy{
			Bounds:  geom.Rect(0, 0, 1, 1),
			Layers:  layers.FromBits(categoryBits),
			Ignores: layers.All().Without(layers.FromBits(maskBits)),
		}
	}
	grid := gridOf(proxyOf(player, wall|ghost), proxyOf(wall, player|ghost), proxyOf(ghost, player))
	pairs := grid.AppendPairs(nil)
	hashgrid.SortPairs(pairs)
	fmt.Println(pairs)
	// Output: [{0 1} {0 2}]
}

// A camera looks straight at a square of side 2 around (100, 0, 0).
func Example_matrixOrder() {
	right := [16]float32{
		1, 0, 0, 0,
		0, 1, 0, 0,
		0, 0, 1, 0,
		-100, 0, 0, 1, // the translation is in elements 12 to 14
	}
	var transposed [16]float32
	for i, element := range right {
		transposed[i%4*4+i/4] = element
	}
	for _, m := range [][16]float32{right, transposed} {
		fmt.Println(geom.FrustumFromMatrix(m, geom.DepthNegOneToOne).Overlaps(geom.Point(geom.V(100, 0, 0))))
	}
	// Output:
	// true
	// false
}

type triangle struct{ a, b, c geom.Vec3 }

func (t triangle) bounds(padding float32) geom.AABB {
	return geom.Point(t.a).Union(geom.Point(t.b)).Union(geom.Point(t.c)).Grow(padding)
}

// raycast is the usual test of a triangle, by Möller and Trumbore.
func (t triangle) raycast(r ray.Ray) (at float32, ok bool) {
	ab, ac, offset := t.b.Sub(t.a), t.c.Sub(t.a), r.Origin.Sub(t.a)
	p, q := r.Dir.Cross(ac), offset.Cross(ab)
	area := ab.Dot(p)
	u, v := offset.Dot(p)/area, r.Dir.Dot(q)/area
	at = ac.Dot(q) / area
	return at, u >= 0 && v >= 0 && u+v <= 1 && at >= 0
}

// Rays are aimed at the edge of a triangle. Its own test takes some for hits that in
// truth pass just outside it, and so outside a box that has no padding.
func Example_paddedTriangle() {
	face := triangle{geom.V(0.3, 0.1, 0.7), geom.V(1.7, 0.1, 0.7), geom.V(0.3, 1.9, 0.7)}
	for _, padding := range []float32{0, 1e-4} {
		grid, lost := gridOf(hashgrid.Proxy{Bounds: face.bounds(padding), Layers: layers.Of(0)}), 0
		for i := range 100 {
			eye := geom.V(float32(i)/7, 3, 10)
			shot := ray.Ray{Origin: eye, Dir: geom.V(0.3, 1, 0.7).Sub(eye)}
			if _, hit := face.raycast(shot); hit && !grid.RaycastAny(shot, 2, layers.All()) {
				lost++
			}
		}
		fmt.Println("padding", padding, "loses hits:", lost > 0)
	}
	// Output:
	// padding 0 loses hits: true
	// padding 0.0001 loses hits: false
}
