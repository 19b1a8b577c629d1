package tiers_test

import (
	"errors"
	"testing"
	"time"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/scenes"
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

// observe replaces the regions with those of observers who ride on some of the bodies.
func observe(b *testing.B, regions regionEditor, bodies []hashgrid.Proxy, size float32) {
	regions.Reset()
	for i := range observers {
		eye := geom.Point(bodies[i*(len(bodies)/observers-1)].Bounds.Center())
		if err := errors.Join(regions.AddBox(eye.Grow(size), 0), regions.AddBox(eye.Grow(3*size), 1)); err != nil {
			b.Fatal(err)
		}
	}
}

// compare runs a tick and the tiers in turn on each scene. The cost of the tiers
// in ticks should be below 1.
func compare(b *testing.B, prepare func(b *testing.B, bodies []hashgrid.Proxy, size float32) (tick, sort func() error)) {
	for _, c := range chunkSizes {
		b.Run(c.scene, func(b *testing.B) {
			recipe, _ := scenes.Named(c.scene)
			scene := recipe.Build(1)
			_, bodies := scene.Split(scene.Last())
			tick, sort := prepare(b, bodies, c.size)
			timed := func(f func() error) time.Duration {
				start := time.Now()
				if err := f(); err != nil {
					b.Fatal(err)
				}
				return time.Since(start)
			}
			for range 3 {
				timed(tick)
				timed(sort)
			}
			var ticking, sorting time.Duration
			for b.Loop() {
				ticking += timed(tick)
				sorting += timed(sort)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(sorting)/float64(b.N)/float64(len(bodies)), "ns/body")
			b.ReportMetric(float64(sorting)/float64(ticking), "ticks")
		})
	}
}

func BenchmarkMap(b *testing.B) {
	compare(b, func(b *testing.B, bodies []hashgrid.Proxy, size float32) (tick, sort func() error) {
		var (
			grid  hashgrid.Grid
			pairs []hashgrid.Pair
			due   []int32
			now   uint64
		)
		m := tiers.New(tiers.Options{ChunkSize: size})
		tick = func() error {
			err := grid.Rebuild(bodies)
			pairs = grid.AppendPairs(pairs[:0])
			now++
			return err
		}
		return tick, func() error {
			observe(b, m, bodies, size)
			err := m.Rebuild(bodies)
			due = m.AppendDue(due[:0], now)
			return err
		}
	})
}

func BenchmarkKeyed(b *testing.B) {
	compare(b, func(b *testing.B, bodies []hashgrid.Proxy, size float32) (tick, sort func() error) {
		var (
			world spatial.World[uint64]
			pairs []spatial.Pair[uint64]
			due   []uint64
			now   uint64
		)
		for _, p := range bodies {
			if err := world.Set(p.ID, spatial.Body{Bounds: p.Bounds, Layers: p.Layers}); err != nil {
				b.Fatal(err)
			}
		}
		k := tiers.NewKeyed[uint64](tiers.Options{ChunkSize: size})
		tick = func() error {
			for i := range bodies {
				if err := world.Move(bodies[i].ID, bodies[i].Bounds); err != nil {
					return err
				}
			}
			world.Tick()
			s := world.Snapshot()
			defer s.Release()
			pairs = s.AppendPairs(pairs[:0])
			now++
			return nil
		}
		return tick, func() error {
			observe(b, k, bodies, size)
			s := world.Snapshot()
			defer s.Release()
			err := k.Rebuild(s, tiers.IntID)
			due = k.AppendDue(due[:0], now)
			return err
		}
	})
}
