package parallel_test

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

// BenchmarkBusyProgram reports how many times as long a tick and a pass of a solver take
// with workers as without, while other goroutines spin or there are more threads than
// cores. The target is at most 1.2.
func BenchmarkBusyProgram(b *testing.B) {
	proxies := scenes.Uniform(100_000).Build(1).Last()
	var pairs []hashgrid.Pair
	tick := func(workers int) func() {
		g := hashgrid.New(hashgrid.Options{Workers: workers})
		return func() {
			if err := g.Rebuild(proxies); err != nil {
				b.Fatal(err)
			}
			pairs = g.AppendPairs(pairs[:0])
		}
	}
	tick(1)()

	var chunks chunkmap.Map
	if err := chunks.Rebuild(proxies, chunkmap.SuggestSize(proxies, 64)); err != nil {
		b.Fatal(err)
	}
	var schedule chunkmap.Schedule
	schedule.Rebuild(&chunks, pairs, nil)
	speeds := make([]float32, 16*len(proxies)) // a cache line for each body
	solve := func(_ int, batch chunkmap.Batch) {
		for _, i := range batch.Moving {
			u, v := &speeds[16*pairs[i].A], &speeds[16*pairs[i].B]
			impulse := (*u - *v + 1) / 3
			*u, *v = *u-impulse, *v+impulse
		}
	}
	pass := func(workers int) func() { return func() { schedule.Run(workers, solve) } }

	cores := runtime.NumCPU()
	for _, threads := range []int{cores, 8 * cores} {
		for _, busy := range []int{0, cores / 2, cores, 4 * cores} {
			for _, workers := range []int{cores, 8 * cores} {
				name := fmt.Sprintf("threads=%d/busy=%d/workers=%d", threads, busy, workers)
				b.Run("tick/"+name, func(b *testing.B) { compare(b, threads, busy, tick(workers), tick(1)) })
				b.Run("solve/"+name, func(b *testing.B) { compare(b, threads, busy, pass(workers), pass(1)) })
			}
		}
	}
}

// compare lets two jobs take turns, each of several of the scheduler's time slices.
func compare(b *testing.B, threads, busy int, with, without func()) {
	const turn = 50 * time.Millisecond
	with()
	without()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	var stop atomic.Bool
	defer stop.Store(true)
	for range busy {
		go func() {
			for !stop.Load() {
			}
		}()
	}
	var spent, calls [2]float64
	for b.Loop() {
		for i, job := range []func(){with, without} {
			start := time.Now()
			for ; time.Since(start) < turn; calls[i]++ {
				job()
			}
			spent[i] += float64(time.Since(start))
		}
	}
	b.ReportMetric(spent[0]/calls[0], "ns/op")
	b.ReportMetric(spent[0]/calls[0]/(spent[1]/calls[1]), "x-alone")
}
