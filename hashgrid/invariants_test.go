package hashgrid_test

import (
	"math"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
)

// The scenes here are ones that random tests seldom draw.

// scattered returns n cubes with their corners anywhere in a room.
func scattered(r gen.Rand, n int, side, room float32) []geom.AABB {
	boxes := make([]geom.AABB, n)
	for i := range boxes {
		corner := gen.Vec(r.Fraction).Scale(room)
		boxes[i] = geom.AABB{Min: corner, Max: corner.Add(geom.V(side, side, side))}
	}
	return boxes
}

// A level is planned from a sample, which often misses a few large boxes. Each of
// them fits the level, but together they would make most of its entries.
func TestEntriesKeepToTheirBudgetWhenTheSampleMisleads(t *testing.T) {
	for seed := range uint64(12) {
		r := gen.Seeded(seed)
		boxes := scattered(r, 1000, 0.1, 10)
		for _, large := range scattered(r, 30, 6.8, 4) {
			boxes[r.Below(len(boxes))] = large
		}
		f := newFixture(t, &gen.Scene{Proxies: proxiesOf(boxes...), Unit: 1}, 1)
		for _, level := range f.grids[0].Stats().Levels {
			if level.Entries > 8*level.Proxies+64 {
				t.Fatalf("seed %d: %+v is over budget", seed, level)
			}
		}
		f.checkAnyQuery(t, r)
	}
}

// The buffers of a large scene outlive it, and must not make the next table larger.
func TestASmallSceneAfterALargeOneIsHeldAsIfFresh(t *testing.T) {
	r := gen.Seeded(1)
	large := proxiesOf(scattered(r, 10_000, 1, 100)...)
	for _, o := range []hashgrid.Options{{}, {CellSize: 1}, {CellSize: 4}} {
		g := buildGrid(t, o, large)
		for _, room := range []float32{8, 20, 60} {
			small := proxiesOf(scattered(r, 400, 2, room)...)
			rebuildGrid(t, g, small)
			fresh := buildGrid(t, o, small)
			checkSameOrders(t, g, fresh, fresh)
		}
	}
}

// Hashed cells that are far apart can share both bucket and tag, so a query that
// covers two of them must not go through the cells, or it finds a box twice.
func TestAWideQueryOfHashedCellsFindsEachBoxOnce(t *testing.T) {
	r := gen.Seeded(1)
	const room = 40
	f := newFixture(t, &gen.Scene{Proxies: proxiesOf(scattered(r, 100, 0.5, room)...), Unit: 1}, 1)
	for side := float32(1); side <= room; side += 3 {
		f.checkVolume(t, geom.Box(geom.V(room/2, room/2, room/2), geom.V(side, side, side).Scale(0.5)), layerZero)
	}
}

// No two of these sheets are within the horizon of one level.
func TestMoreFarClustersThanLevelsStillGetCells(t *testing.T) {
	r := gen.Seeded(1)
	boxes := scattered(r, 6000, 1, 8)
	for i := range boxes {
		x := float32(i%100) * 1e9
		boxes[i].Min.X, boxes[i].Max.X = x, x
	}
	f := newFixture(t, &gen.Scene{Proxies: proxiesOf(boxes...), Unit: 1}, 0, 2)
	for _, g := range f.grids {
		if stats := g.Stats(); stats.Oversized > 16 || stats.FullestCell > 120 {
			t.Errorf("cell size %v: %d are oversized, and one bucket has %d", g.cellSize, stats.Oversized, stats.FullestCell)
		}
		requireEqual(t, "AppendPairs", oracle.Sorted(g.AppendPairs(nil)), f.scan.Pairs())
	}
	for range 20 {
		f.checkAnyQuery(t, r)
	}
}

// These boxes are too far apart to subtract, so a level can fail to take any.
func TestTheLargestCellsEndARebuildOfTheLargestScene(t *testing.T) {
	for seed := range uint64(8) {
		r := gen.Seeded(seed)
		boxes := make([]geom.AABB, 300)
		for i := range boxes {
			boxes[i] = geom.Point(gen.Vec(r.Signed).Scale(3e38)).Grow(1e37)
		}
		f := newFixture(t, &gen.Scene{Proxies: proxiesOf(boxes...), Unit: 1e37}, math.MaxFloat32)
		requireEqual(t, "AppendPairs", oracle.Sorted(f.grids[0].AppendPairs(nil)), f.scan.Pairs())
		f.checkAnyQuery(t, r)
	}
}
