package index_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/oversized"
)

// gas returns boxes of one shape, scattered over a room that is centered on a point.
func gas(n int, half, room, center geom.Vec3) []kernel.Proxy {
	r, proxies := gen.Seeded(1), make([]kernel.Proxy, n)
	for i := range proxies {
		at := geom.V(float32(r.Signed()*room.X), float32(r.Signed()*room.Y), float32(r.Signed()*room.Z))
		proxies[i] = kernel.Proxy{Bounds: geom.Box(at.Add(center), half), Layers: layers.All()}
	}
	return proxies
}

func cube(side float32) geom.Vec3 { return geom.V(side, side, side) }

func choose(proxies []kernel.Proxy) index.Plan {
	return index.ChoosePlan(proxies, 0, 0, math.MaxFloat32)
}

// cellsEach returns the mean number of cells that the proxies cover, and how many do not fit.
func cellsEach(l index.Plan, proxies []kernel.Proxy) (cells float64, unfit int) {
	sieve, found := l.Classifier(), make([]kernel.Block, len(proxies))
	kernel.Portable{}.Classify(found, proxies, &sieve)
	for i, block := range found {
		var q cell.Box
		if sieve.Cover(&q, &proxies[i].Bounds); block == kernel.Unfit {
			unfit++
		} else {
			cells += q.Cells()
		}
	}
	return cells / float64(len(proxies)-unfit), unfit
}

func TestAnyInputGetsASoundPlanThatDependsOnNothingElse(t *testing.T) {
	other := gas(3000, cube(1), cube(50), geom.Vec3{})
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		scene := r.Scene(r.Below(400))
		var proxies []kernel.Proxy
		for _, p := range scene.Proxies {
			proxies = append(proxies, kernel.Proxy(p))
		}
		least := gen.Pick(r, 0, r.CellSize(scene))
		most := gen.Pick(r, math.MaxFloat32, max(least, r.CellSize(scene)))
		l := index.ChoosePlan(proxies, 0, least, most)
		if !(l.CellSize >= max(least, cell.MinSize) && l.CellSize <= max(most, cell.MinSize)) ||
			l.Reach < oversized.Shortest || l.Reach > oversized.Longest ||
			l.BlockShift < kernel.MinBlockShift || l.BlockShift > 30 || !geom.FromArray(l.Frame.Origin).Finite() {
			t.Fatalf("between %v and %v, got %+v", least, most, l)
		}
		if choose(other); index.ChoosePlan(proxies, 0, least, most) != l {
			t.Fatalf("%+v changed after another scene", l)
		}
	})
}

func TestOrdinaryScenesFitWithFewEntries(t *testing.T) {
	for name, proxies := range map[string][]kernel.Proxy{
		"gas":      gas(5000, cube(0.5), cube(15), geom.Vec3{}),
		"tiny":     gas(5000, cube(0.5e-20), cube(15e-20), geom.Vec3{}),
		"huge":     gas(5000, cube(0.5e20), cube(15e20), geom.Vec3{}),
		"far away": gas(5000, geom.V(1e3, 0.5, 0.5), geom.V(1e3, 40, 40), geom.V(1e9, 0, 0)),
		"points":   gas(5000, cube(0), cube(15), geom.Vec3{}),
		"flat":     gas(5000, geom.V(0.5, 0.5, 0), geom.V(70, 70, 0), geom.Vec3{}),
		"endless":  gas(5000, geom.V(0.5, 0.5, gen.Inf), geom.V(70, 70, 0), geom.Vec3{}),
	} {
		l := choose(proxies)
		if cells, unfit := cellsEach(l, proxies); unfit != 0 || cells > 4 {
			t.Errorf("%s: with %+v, %d do not fit and the rest cover %.1f cells each", name, l, unfit, cells)
		}
	}
}

func TestCellsGrowWithTheRoomBetweenBoxes(t *testing.T) {
	dense, sparse := choose(gas(5000, cube(0.5), cube(15), geom.Vec3{})), choose(gas(5000, cube(0.5), cube(1500), geom.Vec3{}))
	if dense.CellSize < 2 || dense.CellSize > 12 || sparse.CellSize < 20*dense.CellSize || sparse.CellSize > 1500 {
		t.Errorf("unit boxes get cells of %v in a room of 30, and %v in one of 3000", dense.CellSize, sparse.CellSize)
	}
}

func TestTheFinestLevelIsForTheSmallBoxes(t *testing.T) {
	grains, buildings := gas(5000, cube(0.005), cube(0.15), geom.Vec3{}), gas(500, cube(50), cube(1000), geom.Vec3{})
	l := choose(append(buildings[:len(buildings):len(buildings)], grains...))
	_, unfitGrains := cellsEach(l, grains)
	if _, unfit := cellsEach(l, buildings); unfitGrains != 0 || unfit != len(buildings) || l.CellSize > 0.15 {
		t.Errorf("cells of %v leave out %d grains and %d buildings", l.CellSize, unfitGrains, unfit)
	}
}

func TestEmptySlotsHardlyChangeTheCellSize(t *testing.T) {
	for _, live := range []int{100, 1000} {
		boxes, pool := gas(live, cube(50), cube(1000), geom.Vec3{}), make([]kernel.Proxy, 100_000)
		copy(pool[len(pool)/2:], boxes)
		if got, want := choose(pool).CellSize, choose(boxes).CellSize; got < want/2 || got > 2*want {
			t.Errorf("%d boxes get cells of %v, but of %v among empty slots", live, want, got)
		}
	}
}

func TestSmallClumpsGetCellsThatSpanTheRoomBetweenThem(t *testing.T) {
	var proxies []kernel.Proxy
	for _, clump := range gas(2000, geom.Vec3{}, cube(1000), geom.Vec3{}) {
		proxies = append(proxies, gas(8, cube(0.1), cube(1), clump.Bounds.Min)...)
	}
	if size := choose(proxies).CellSize; size < 100 {
		t.Fatalf("the cell size is %v, but clumps of 8 are about 160 apart", size)
	}
}

func TestBoxesThatMostlyOverlapGetCellsNearTheirOwnSize(t *testing.T) {
	for _, n := range []int{100, 2000, 20_000} {
		for _, room := range []float32{0.6, 0.7, 1, 2} {
			if size := choose(gas(n, cube(0.5), cube(room), geom.Vec3{})).CellSize; size > 16 {
				t.Errorf("%d unit boxes in a room of %v get cells of %v", n, 2*room, size)
			}
		}
	}
}

func TestACrowdAmongLargeBoxesIsNotBlurred(t *testing.T) {
	for name, c := range map[string]struct {
		crowd, others []kernel.Proxy
		most          float32
	}{
		"grains": {gas(300, cube(0.1), cube(1.5), geom.Vec3{}), gas(700, geom.V(15, 1, 1), cube(1500), geom.Vec3{}), 100},
		"needles": {
			slices.Concat(gas(10_000, geom.V(1.2, 0.06, 0.06), cube(3), geom.Vec3{}), gas(10_000, geom.V(0.06, 1.2, 0.06), cube(3), geom.Vec3{})),
			gas(25_000, cube(3), geom.V(3000, 3000, 0), geom.Vec3{}),
			16,
		},
	} {
		l := choose(slices.Concat(c.crowd, c.others))
		if l.CellSize > c.most {
			t.Errorf("%s get cells of %v", name, l.CellSize)
		}
	}
}

func TestParallelRodsGetLongCellsDespiteStrays(t *testing.T) {
	for _, halfHeight := range []float32{1000, 1e6, gen.Inf} {
		rods := gas(10_000, geom.V(0.5, halfHeight, 0.5), geom.V(500, 300, 500), geom.Vec3{})
		l := choose(slices.Concat(rods, gas(1000, cube(0.5), cube(1e7), geom.Vec3{})))
		if cells, unfit := cellsEach(l, rods); l.CellSize > 100 || cells > 4 || unfit != 0 {
			t.Errorf("rods %v high get cells of %v, cover %.1f each, and %d do not fit", 2*halfHeight, l.CellSize, cells, unfit)
		}
	}
}

func TestASheetOfBoxesDoesNotLieOnTheFacesOfItsCells(t *testing.T) {
	room := geom.V(100, 0, 100)
	sheet := slices.Concat(gas(2500, cube(0.2), room, geom.Vec3{}), gas(2500, cube(0.5), room, geom.V(0.1, 0, 300)))
	for _, height := range []float32{8, 1000} {
		l := choose(slices.Concat(sheet, gas(500, cube(0.5), geom.V(100, height, 100), geom.Vec3{})))
		if cells, _ := cellsEach(l, sheet); cells > 1.5 {
			t.Errorf("under boxes up to %v high, each covers %.1f cells", height, cells)
		}
	}
}

func TestAHollowSceneWithManyPairsGetsLargerCells(t *testing.T) {
	shell := gas(60_000, geom.Vec3{}, cube(1), geom.Vec3{})
	for i := range shell {
		shell[i].Bounds = geom.Point(shell[i].Bounds.Min.Normalize().Scale(30)).Grow(0.5)
	}
	if l := choose(shell); l.CellSize < 5 || l.CellSize > 10 {
		t.Errorf("unit boxes get cells of %v, though 3 would tick little faster", l.CellSize)
	}
}
