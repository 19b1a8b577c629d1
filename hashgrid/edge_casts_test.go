package hashgrid_test

import (
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

var (
	plusX, plusY, plusZ = geom.V(1, 0, 0), geom.V(0, 1, 0), geom.V(0, 0, 1)
	minusX, minusY      = geom.V(-1, 0, 0), geom.V(0, -1, 0)
	noNormal            = geom.Vec3{}
	endlessFloor        = boxOf(-gen.Inf, -1, -gen.Inf, gen.Inf, 0, gen.Inf)
)

func hitAt(index int, t float32, normal geom.Vec3) hashgrid.Hit {
	return hashgrid.Hit{ID: uint64(index), Index: index, T: t, Normal: normal}
}

func listOf[T any](values ...T) []T { return values }

func TestRayEdgeCases(t *testing.T) {
	unit, center, before := listOf(unitBox), geom.V(0.5, 0.5, 0.5), geom.V(-2, 0.5, 0.5)
	atTwo, atOnce := listOf(hitAt(0, 2, minusX)), listOf(hitAt(0, 0, noNormal))
	for name, c := range map[string]struct {
		boxes       []geom.AABB
		origin, dir geom.Vec3
		maxT        float32
		want        []hashgrid.Hit
	}{
		"in the lower face's plane": {unit, geom.V(-2, 0, 0.5), plusX, 9, atTwo},
		"in the upper face's plane": {unit, geom.V(-2, 1, 0.5), plusX, 9, atTwo},
		"with a -0":                 {unit, geom.V(0.5, 0.5, -2), geom.V(0, gen.NegZero, 1), 9, listOf(hitAt(0, 2, geom.V(0, 0, -1)))},
		"leaving a face":            {unit, geom.V(0.5, 0.5, 1), plusZ, 9, atOnce},
		"from inside":               {unit, center, plusX, 9, atOnce},
		"at rest inside":            {unit, center, geom.Vec3{}, 9, atOnce},
		"at rest outside":           {unit, before, geom.Vec3{}, gen.Inf, nil},
		"ending on a face":          {unit, before, plusX, 2, atTwo},
		"ending short":              {unit, before, plusX, 1.999, nil},
		"endless":                   {unit, before, plusX, gen.Inf, atTwo},
		"endless and leaving":       {unit, geom.V(2, 0.5, 0.5), plusX, gen.Inf, nil},
		"in negative cells":         {listOf(alongX(-2, -1.5)), geom.V(-0.5, 0.5, 0.5), minusX, 9, listOf(hitAt(0, 1, plusX))},
		"touching only a corner":    {unit, geom.V(-2, 2, -2), geom.V(1, -1, 1), 9, atTwo},
		"a tie": {
			listOf(alongX(0, 5), unitBox), before, plusX, 9, listOf(hitAt(0, 2, minusX), hitAt(1, 2, minusX)),
		},
		"a box before a floor": {
			listOf(endlessFloor, unitBox.Translate(plusY)), geom.V(0.5, 4, 0.5), minusY, 9, listOf(hitAt(1, 2, plusY), hitAt(0, 4, plusY)),
		},
		"a box behind a floor": {
			listOf(unitBox.Translate(geom.V(0, -3, 0)), endlessFloor), geom.V(0.5, 4, 0.5), minusY, 9, listOf(hitAt(1, 4, plusY), hitAt(0, 6, plusY)),
		},
	} {
		forEachGrid(t, name, proxiesOf(c.boxes...), func(t *testing.T, g *hashgrid.Grid) {
			r := ray.Ray{Origin: c.origin, Dir: c.dir}
			requireEqual(t, "AppendRaycast", g.AppendRaycast(nil, r, c.maxT, layerZero), c.want)
			requireEqual(t, "Raycast", found(g.Raycast(r, c.maxT, layerZero)), firstFew(c.want, 1))
			requireEqual(t, "RaycastAny", listOf(g.RaycastAny(r, c.maxT, layerZero)), listOf(c.want != nil))
		})
	}
}

func TestSweepEdgeCases(t *testing.T) {
	tiles, walker := listOf(unitBox, alongX(1, 2)), boxOf(0, 1, 0, 0.5, 2, 1)
	atOnce := hitAt(0, 0, noNormal)
	for name, c := range map[string]struct {
		boxes  []geom.AABB
		box    geom.AABB
		motion geom.Vec3
		want   []hashgrid.Hit
	}{
		"at rest":                     {tiles, walker, geom.Vec3{}, listOf(atOnce)},
		"past a corner of its bounds": {listOf(alongX(4, 5)), unitBox, geom.V(4, 4, 0), nil},
		"along an infinite floor":     {listOf(endlessFloor), unitBox, geom.V(3, 0, 1), listOf(atOnce)},
		"over a seam":                 {tiles, walker, geom.V(2, 0, 0), listOf(atOnce, hitAt(1, 0.25, minusX))},
		"into the tile it rests on":   {tiles, walker, minusY, listOf(hitAt(0, 0, plusY))},
		"off the tile it rests on":    {tiles, walker, plusY, listOf(atOnce)},
		"backward through a row": {
			listOf(alongX(-4, -3), alongX(-2, -1), unitBox), alongX(3, 4), geom.V(-8, 0, 0),
			listOf(hitAt(2, 0.25, plusX), hitAt(1, 0.5, plusX), hitAt(0, 0.75, plusX)),
		},
	} {
		forEachGrid(t, name, proxiesOf(c.boxes...), func(t *testing.T, g *hashgrid.Grid) {
			s := shapecast.Sweep{Box: c.box, Motion: c.motion}
			requireEqual(t, "AppendShapecast", g.AppendShapecast(nil, s, layerZero), c.want)
			requireEqual(t, "Shapecast", found(g.Shapecast(s, layerZero)), firstFew(c.want, 1))
		})
	}
}

func TestASearchStopsOnceNothingCloserCanCome(t *testing.T) {
	// The farthest comes first, so that the order of a scan is the worst.
	row := make([]geom.AABB, 5000)
	for i := range row {
		row[i] = unitBox.Translate(plusX.Scale(float32(2 * (len(row) - i))))
	}
	for _, size := range []float32{0, 1, 4} {
		g, calls := buildGrid(t, hashgrid.Options{CellSize: size}, proxiesOf(row...)), map[string]int{}
		counting := func(query string) func(hashgrid.Hit) (hashgrid.Hit, bool) {
			return func(h hashgrid.Hit) (hashgrid.Hit, bool) { calls[query]++; return h, true }
		}
		g.RaycastFunc(ray.Ray{Origin: unitBox.Center(), Dir: plusX}, gen.Inf, layerZero, counting("RaycastFunc"))
		g.ShapecastFunc(shapecast.Sweep{Box: unitBox, Motion: plusX.Scale(2e4)}, layerZero, counting("ShapecastFunc"))
		g.NearestFunc(geom.Vec3{}, gen.Inf, layerZero, func(hashgrid.Neighbor) bool { calls["NearestFunc"]++; return true })
		for _, query := range []string{"RaycastFunc", "ShapecastFunc", "NearestFunc"} {
			if n := calls[query]; n == 0 || n > len(row)/10 {
				t.Errorf("cell size %v: %s called back %d times", size, query, n)
			}
		}
	}
}

func TestRefineIsSparedTheTiesThatCannotWin(t *testing.T) {
	boxes := []geom.AABB{alongX(0, 9)}
	for range 1000 {
		boxes = append(boxes, alongX(2, 3))
	}
	forEachGrid(t, "a heap in a long box", proxiesOf(boxes...), func(t *testing.T, g *hashgrid.Grid) {
		// The heap is at T = 3, so it ties with the long box's true hit there.
		for longT, want := range map[float32][]int{3: {0}, 4: {0, 1}} {
			var seen []int
			hit, _ := g.RaycastFunc(ray.Ray{Origin: minusX, Dir: plusX}, 9, layerZero, func(h hashgrid.Hit) (hashgrid.Hit, bool) {
				if seen = append(seen, h.Index); h.Index == 0 {
					h.T = longT
				}
				return h, true
			})
			requireEqual(t, "refined", seen, want)
			requireEqual(t, "the hit", []int{hit.Index}, want[len(want)-1:])
		}
	})
}
