//go:build !race

// The race detector makes pools drop their items, adds memory of its own, and counts slowly.

package particles_test

import (
	"runtime"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/particles"
)

func TestASteadyTickAllocatesNothing(t *testing.T) {
	r := gen.Seeded(1)
	for _, s := range scenes(2000) {
		c := particles.New(particles.Options{Period: s.period})
		var lists particles.Lists
		var pairs []hashgrid.Pair
		tick := func() {
			moved(s.points, func(_ int, p geom.Vec3) geom.Vec3 { return p.Add(geom.V(0.01*r.Signed(), 0, 0)) })
			rebuild(t, c, s.points, 1)
			c.Fill(&lists)
			pairs = c.AppendPairs(pairs[:0])
		}
		if got := testing.AllocsPerRun(10, tick); got > 0 {
			t.Errorf("%s: a tick allocates %v times", s.name, got)
		}
	}
}

func TestTooManyNeighborsAreRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it counts a billion pairs")
	}
	points := make([]geom.Vec3, 100_000)
	var c particles.Cloud
	wantError(t, c.Rebuild(points, 1), "limit of 2147483647 neighbors")
	var lists particles.Lists
	c.Fill(&lists)
	if len(lists.Of(0))+len(lists.Of(len(points)-1))+len(c.AppendPairs(nil)) > 0 {
		t.Error("the refused cloud has neighbors")
	}
	rebuild(t, &c, points[:3], 1)
	checkAgainstScan(t, &c, &lists, points[:3])
}

// liveBytes returns the size of the heap, once the pools have been emptied.
func liveBytes() int {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMemoryFollowsThePointsAndTheResults(t *testing.T) {
	const n, bytesPerPoint, bytesPerNeighbor, slack = 10_000, 60, 5, 1 << 18
	all := scenes(n)
	for _, s := range all {
		before := liveBytes()
		c := particles.New(particles.Options{Period: s.period})
		var lists particles.Lists
		rebuild(t, c, s.points, 1)
		c.Fill(&lists)
		most := n*bytesPerPoint + 2*len(c.AppendPairs(nil))*bytesPerNeighbor + slack
		if held := liveBytes() - before; held > most {
			t.Errorf("%s holds %d bytes, want at most %d", s.name, held, most)
		}

		for range 100 {
			rebuild(t, c, s.points[:10], 1)
			c.Fill(&lists)
		}
		if held := liveBytes() - before; held > slack/4 {
			t.Errorf("%s still holds %d bytes for ten points", s.name, held)
		}
		runtime.KeepAlive(c)
		runtime.KeepAlive(&lists)
	}
	runtime.KeepAlive(all)
}
