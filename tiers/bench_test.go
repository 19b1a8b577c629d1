package tiers_test

import (
	"testing"
	"time"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/tiers"
)

const observers = 1000

// chunkSizes suits the scale of each scene of 100,000 moving bodies. An observer
// gives tier 0 to all within one chunk size, and tier 1 to all within three.
var chunkSizes = []struct {
	scene string
	size  float32
}{
	{"uniform-100k", 4}, {"pile-100k", 4}, {"crowd-100k", 64}, {"mixed-100k", 8},
	{"stadium-100k", 128}, {"galaxy-100k", 32}, {"rods-100k", 16}, {"space-100k", 256},
}

// BenchmarkTick times all that tiers cost in a tick: new regions, a rebuild and
// the list of what is due. Their cost in ticks of the grid should be below 1.
func BenchmarkTick(b *testing.B) {
	for _, c := range chunkSizes {
		b.Run(c.scene, func(b *testing.B) {
			recipe, _ := scenes.Named(c.scene)
			scene := recipe.Build(1)
			_, bodies := scene.Split(scene.Last())
			m := tiers.New(tiers.Options{ChunkSize: c.size})
			var (
				grid  hashgrid.Grid
				pairs []hashgrid.Pair
				due   []int32
				now   uint64
			)
			step := func() (tick, tiering time.Duration) {
				start := time.Now()
				must(b, grid.Rebuild(bodies))
				pairs = grid.AppendPairs(pairs[:0])
				tick = time.Since(start)

				m.Reset()
				for i := range observers {
					eye := geom.Point(bodies[i*(len(bodies)/observers-1)].Bounds.Center())
					must(b, m.AddBox(eye.Grow(c.size), 0), m.AddBox(eye.Grow(3*c.size), 1))
				}
				must(b, m.Rebuild(bodies))
				due, now = m.AppendDue(due[:0], now), now+1
				return tick, time.Since(start) - tick
			}
			step()
			var ticks, tierings time.Duration
			for b.Loop() {
				tick, tiering := step()
				ticks, tierings = ticks+tick, tierings+tiering
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(tierings)/float64(b.N)/float64(len(bodies)), "ns/body")
			b.ReportMetric(float64(tierings)/float64(ticks), "ticks")
		})
	}
}
