package chunkmap_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

// step is one frame of a scene, scheduled for 64 chunks.
type step struct {
	bodies         []hashgrid.Proxy
	grid, scenery  hashgrid.Grid
	moving, static []hashgrid.Pair
	size           float32
	chunks         chunkmap.Map
	schedule       chunkmap.Schedule
}

func newStep(b *testing.B, recipe scenes.Recipe) *step {
	b.Helper()
	scene := recipe.Build(1)
	static, bodies := scene.Split(scene.Last())
	s := &step{bodies: bodies, size: chunkmap.SuggestSize(bodies, 64)}
	if err := errors.Join(s.scenery.Rebuild(static), s.tick(), s.chunks.Rebuild(bodies, s.size)); err != nil {
		b.Fatal(err)
	}
	s.schedule.Rebuild(&s.chunks, s.moving, s.static)
	return s
}

func (s *step) tick() error {
	err := s.grid.Rebuild(s.bodies)
	s.moving, s.static = s.grid.AppendPairs(s.moving[:0]), s.grid.AppendPairsWith(s.static[:0], &s.scenery)
	return err
}

// BenchmarkRebuild times both rebuilds after the tick that feeds them. Their cost
// in ticks should be at most 1.
func BenchmarkRebuild(b *testing.B) {
	for _, recipe := range scenes.Standard() {
		b.Run(recipe.Name, func(b *testing.B) {
			s := newStep(b, recipe)
			var tick, partition, schedule time.Duration
			for b.Loop() {
				start := time.Now()
				tickErr := s.tick()
				ticked := time.Now()
				if err := errors.Join(tickErr, s.chunks.Rebuild(s.bodies, s.size)); err != nil {
					b.Fatal(err)
				}
				partitioned := time.Now()
				s.schedule.Rebuild(&s.chunks, s.moving, s.static)
				schedule += time.Since(partitioned)
				tick, partition = tick+ticked.Sub(start), partition+partitioned.Sub(ticked)
			}
			proxies := float64(b.N) * float64(len(s.bodies))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(partition)/proxies, "map-ns/proxy")
			b.ReportMetric(float64(schedule)/proxies, "schedule-ns/proxy")
			b.ReportMetric(float64(partition+schedule)/float64(tick), "ticks")
			b.ReportMetric(float64(s.chunks.Len()), "chunks")
			b.ReportMetric(parallelism(&s.schedule), "parallelism")
			b.ReportMetric(float64(len(s.schedule.Waves())), "waves")
		})
	}
}

// BenchmarkRun times a solver that does nothing, which leaves the cost of Run
// itself, and one that does about the least that a real one could.
func BenchmarkRun(b *testing.B) {
	pile, _ := scenes.Named("pile-100k")
	s := newStep(b, pile)
	speeds := make([]float32, 16*len(s.bodies)) // a cache line for each body
	for _, solver := range []struct {
		name  string
		solve func(int, chunkmap.Batch)
	}{
		{"idle", func(int, chunkmap.Batch) {}},
		{"light", func(_ int, batch chunkmap.Batch) {
			for _, i := range batch.Moving {
				u, v := &speeds[16*s.moving[i].A], &speeds[16*s.moving[i].B]
				impulse := (*u - *v + 1) / 3
				*u, *v = *u-impulse, *v+impulse
			}
		}},
	} {
		for _, workers := range []int{1, 2, 16} {
			b.Run(fmt.Sprintf("%s/workers=%d", solver.name, workers), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					s.schedule.Run(workers, solver.solve)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(len(s.schedule.Waves())), "ns/wave")
			})
		}
	}
}

func BenchmarkSuggestSize(b *testing.B) {
	bodies := scenes.Uniform(100_000).Build(1).Last()
	for b.Loop() {
		chunkmap.SuggestSize(bodies, 64)
	}
}
