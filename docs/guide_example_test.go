// These Examples hold the code that the guide quotes.
package docs_test

import (
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/spatial/spatial"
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
	must(grid.Rebuild(proxies))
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

// The blade passes through 2 and 3. It misses 1, which is in the box around it.
func Example_turnedVolumes() {
	grid := yard()
	along := geom.V(3, -4, 0).Normalize()
	across := geom.V(0, 0, 1).Cross(along)
	blade := geom.OrientedBox{Center: geom.V(2, 4, 0), Half: geom.V(5, 0.1, 0), Axes: [3]geom.Vec3{along, across, {Z: 1}}}
	beam := geom.Capsule{A: geom.V(6, 9, 0), B: geom.V(0, 0, 0), Radius: 0.5}
	fmt.Println(grid.CountOverlapping(blade, layers.All()), grid.CountOverlapping(blade.Bounds(), layers.All()))
	fmt.Println(grid.AppendOverlapping(nil, beam, layers.All()))
	// Output:
	// 2 3
	// [1]
}

// A door closes on a crate, which is pushed out by the shortest way.
func Example_pushOut() {
	crate, door := geom.Rect(0, 0, 1, 1), geom.Rect(0.75, 0, 1.25, 3)
	if push, ok := crate.Penetration(door); ok {
		crate = crate.Translate(push)
	}
	fmt.Println(crate)
	// Output: {{-0.25 0 0} {0.75 1 0}}
}

// A pillar is a circle. The proxies of a hall are in the same order as its pillars.
type pillar struct {
	center geom.Vec3
	radius float32
}

// blocks reports whether the pillar meets r between 0 and 1.
func (p pillar) blocks(r ray.Ray) bool {
	t := min(max(p.center.Sub(r.Origin).Dot(r.Dir)/r.Dir.Dot(r.Dir), 0), 1)
	return r.At(t).Sub(p.center).Length() <= p.radius
}

func (p pillar) bounds() geom.AABB { return geom.Box(p.center, geom.V(p.radius, p.radius, 0)) }

// The second line of sight crosses a corner of the pillar's box, but not the pillar.
func Example_lineOfSight() {
	pillars := []pillar{{geom.V(5, 0, 0), 1}}
	grid := gridOf(hashgrid.Proxy{Bounds: pillars[0].bounds(), Layers: layers.Of(0)})
	canSee := func(eye, target geom.Vec3) bool {
		sight := ray.Ray{Origin: eye, Dir: target.Sub(eye)}
		for hit := range grid.RayHits(sight, 1, layers.All()) {
			if pillars[hit.Index].blocks(sight) {
				return false
			}
		}
		return true
	}
	fmt.Println(canSee(geom.V(0, 0, 0), geom.V(9, 0, 0)), canSee(geom.V(3, -0.2, 0), geom.V(6, 2.8, 0)))
	// Output: false true
}

// row returns twenty squares along X, whose IDs are their positions: 1, 2, 3 and so on.
func row() *hashgrid.Grid {
	proxies := make([]hashgrid.Proxy, 20)
	for i := range proxies {
		x := float32(i + 1)
		proxies[i] = hashgrid.Proxy{ID: uint64(x), Bounds: geom.Rect(x-0.25, -0.25, x+0.25, 0.25), Layers: layers.Of(0)}
	}
	return gridOf(proxies...)
}

func Example_piercingBullet() {
	grid := row()
	shot := ray.Ray{Origin: geom.V(4.5, 0, 0), Dir: geom.V(1, 0, 0)}
	pierced := 0
	for hit := range grid.RayHits(shot, 100, layers.All()) {
		fmt.Println("wounds", hit.ID, "at", shot.At(hit.T))
		pierced++
		if pierced == 3 {
			break
		}
	}
	// Output:
	// wounds 5 at {4.75 0 0}
	// wounds 6 at {5.75 0 0}
	// wounds 7 at {6.75 0 0}
}

func Example_fiveNearestThatPass() {
	grid, healer := row(), geom.V(10, 0, 0)
	isHurt := func(id uint64) bool { return id%3 == 0 }
	var patients []uint64
	for n := range grid.Neighbors(healer, 50, layers.All()) {
		if isHurt(n.ID) {
			patients = append(patients, n.ID)
		}
		if len(patients) == 5 {
			break
		}
	}
	fmt.Println(patients)
	// Output: [9 12 6 15 3]
}

// The box of the large pillar is the nearer, but the small pillar itself is.
func Example_nearestShape() {
	pillars, here := []pillar{{geom.V(4, 4, 0), 3}, {geom.V(-3, 0, 0), 1}}, geom.V(0, 0, 0)
	grid := gridOf(
		hashgrid.Proxy{Bounds: pillars[0].bounds(), Layers: layers.Of(0)},
		hashgrid.Proxy{Bounds: pillars[1].bounds(), Layers: layers.Of(0)})
	nearest, least := -1, float32(math.Inf(1))
	for n := range grid.Neighbors(here, least, layers.All()) {
		if n.Distance >= least {
			break // no shape is nearer than its box
		}
		p := pillars[n.Index]
		if d := p.center.Sub(here).Length() - p.radius; d < least {
			nearest, least = n.Index, d
		}
	}
	fmt.Println(nearest, least)
	// Output: 1 2
}

// A thief crosses a guard's field of view, and passes behind a crate on the way.
func Example_guard() {
	people, walls := layers.Of(0), layers.Of(1)
	var world spatial.World[string]
	must(world.Set("crate", spatial.Body{Bounds: geom.Rect(3, -0.5, 4, 0.5), Layers: walls, Static: true}))
	sight := geom.Cone{Facing: geom.V(1, 0, 0), Range: 20, FOVDegrees: 90, Up: geom.V(0, 0, 1)}

	var watch spatial.Trigger[string]
	var seen []string
	for _, y := range []float32{-12, -4, 0, 4} {
		must(world.Set("thief", spatial.Body{Bounds: geom.Rect(7.5, y-0.5, 8.5, y+0.5), Layers: people}))
		world.Tick()
		view := world.Snapshot()

		seen = seen[:0]
		for name := range view.Overlapping(sight, people) {
			body, _ := view.Get(name)
			look := ray.Ray{Origin: sight.Apex, Dir: body.Bounds.Center().Sub(sight.Apex)}
			if !view.RaycastAny(look, 1, walls) {
				seen = append(seen, name)
			}
		}
		spotted, lost := watch.UpdateKeys(seen)

		view.Release()
		fmt.Println(y, spotted, lost)
	}
	// Output:
	// -12 [] []
	// -4 [thief] []
	// 0 [] [thief]
	// 4 [thief] []
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example_manyRays() {
	level := row()
	rays := []ray.Ray{{Origin: geom.V(3, 2, 0), Dir: geom.V(0, -1, 0)}, {Origin: geom.V(3.5, 2, 0), Dir: geom.V(0, -1, 0)}}
	var hits []hashgrid.Hit
	level.Optimize()
	hits = level.AppendClosestHits(hits[:0], rays, 100, layers.All())
	for i, hit := range hits {
		fmt.Println("ray", i, "index", hit.Index, "t", hit.T)
	}
	// Output:
	// ray 0 index 2 t 1.75
	// ray 1 index -1 t +Inf
}

// The first two boxes touch in float64, at a coordinate that no float32 holds.
func Example_float64Engine() {
	type box64 struct{ min, max [3]float64 }
	narrow := func(p [3]float64) geom.Vec3 { return geom.V(float32(p[0]), float32(p[1]), float32(p[2])) }
	var proxies []hashgrid.Proxy
	for _, b := range []box64{
		{[3]float64{0, 0, 0}, [3]float64{0.1, 1, 1}},
		{[3]float64{0.1, 0, 0}, [3]float64{0.3, 1, 1}},
		{[3]float64{0.4, 0, 0}, [3]float64{0.5, 1, 1}},
	} {
		proxies = append(proxies, hashgrid.Proxy{Bounds: geom.AABB{Min: narrow(b.min), Max: narrow(b.max)}, Layers: layers.Of(0)})
	}
	fmt.Println(gridOf(proxies...).AppendPairs(nil))
	// Output: [{0 1}]
}
