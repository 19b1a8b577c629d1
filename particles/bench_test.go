package particles_test

import (
	"fmt"
	"testing"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/particles"
)

// benchmarkScene times a rebuild alone, with lists and with pairs. An item is a point or a pair.
func benchmarkScene(b *testing.B, s scene, workers int) {
	c := particles.New(particles.Options{Period: s.period, Workers: workers})
	var lists particles.Lists
	var pairs []hashgrid.Pair
	run := func(name string, search func()) {
		b.Run(name, func(b *testing.B) {
			rebuild(b, c, s.points, 1)
			c.Fill(&lists)
			pairs = c.AppendPairs(pairs[:0])
			for b.Loop() {
				rebuild(b, c, s.points, 1)
				search()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(len(s.points)+len(pairs)), "ns/item")
		})
	}
	run("rebuild", func() {})
	run("lists", func() { c.Fill(&lists) })
	run("pairs", func() { pairs = c.AppendPairs(pairs[:0]) })
}

func BenchmarkShapes(b *testing.B) {
	for _, s := range scenes(100_000) {
		b.Run(s.name, func(b *testing.B) { benchmarkScene(b, s, 1) })
	}
}

func BenchmarkWorkers(b *testing.B) {
	for _, s := range scenes(100_000)[:2] {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprint(s.name, "/", workers), func(b *testing.B) { benchmarkScene(b, s, workers) })
		}
	}
}

func BenchmarkSizes(b *testing.B) {
	for _, n := range []int{1000, 100_000, 1_000_000} {
		for _, neighbors := range []float64{5, 30, 200} {
			b.Run(fmt.Sprint(n, "/", neighbors), func(b *testing.B) {
				benchmarkScene(b, scene{points: scatter(gen.Seeded(1), n, cube(cubeSide(n, neighbors)))}, 1)
			})
		}
	}
}
