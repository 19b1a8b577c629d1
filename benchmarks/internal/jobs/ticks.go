package jobs

import (
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/spatial/spatial/benchmarks/internal/gopeers"
	"github.com/spatial/spatial/benchmarks/internal/timing"
	"github.com/spatial/spatial/grid64"
	"github.com/spatial/spatial/hashgrid"
)

// fewFrames is enough to time what keeps nothing from one tick to the next.
const fewFrames = 3

// tooManyWorkers is more than there are cores.
var tooManyWorkers = 8 * runtime.GOMAXPROCS(0)

func (s *Subject) build() Result {
	g, proxies := Index(s.last()), s.last()
	return Result{Nanoseconds: timing.Median(func() { Must(g.Rebuild(proxies)) }), Count: g.Len()}
}

func (s *Subject) optimize() Result {
	g, proxies := optimized(Index(s.last())), s.last()
	return Result{Nanoseconds: timing.MedianAfter(func() { Must(g.Rebuild(proxies)) }, g.Optimize), Count: g.Len()}
}

// busyTick ticks while other goroutines want every core.
func (s *Subject) busyTick(o hashgrid.Options) Result {
	const ticks = 300 // enough to span many of the scheduler's turns, which last 10 ms
	w := s.load()
	t := NewTicker(w, o)
	t.Step(w.Final())
	var done atomic.Bool
	defer done.Store(true)
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for !done.Load() {
			}
		}()
	}
	total := timing.Once(func() {
		for range ticks {
			t.Step(w.Final())
		}
	})
	return Result{Nanoseconds: total / ticks, Count: len(t.Pairs)}
}

// bestCellsTick tries cell sizes around the suggested one, and times the best.
func (s *Subject) bestCellsTick() Result {
	w := s.load()
	_, moving := w.Split(w.Final())
	suggested := hashgrid.SuggestCellSize(moving)
	best, least := suggested, math.Inf(1)
	for _, factor := range []float32{0.35, 0.5, 0.7, 1, 1.4, 2, 2.8} {
		t := NewTicker(w, hashgrid.Options{CellSize: factor * suggested})
		if spent := timing.Median(func() { t.Step(w.Final()) }); spent < least {
			best, least = factor*suggested, spent
		}
	}
	// The winner is timed again, since the least of several times is partly luck.
	return Tick(w, hashgrid.Options{CellSize: best})
}

// swingingTick makes the scene's scale swing by a factor of 16 and its population by
// a factor of 2, so that the cell size and the table size both change. It returns the
// median tick, and the 99th percentile as the slowest, both for each proxy.
func (s *Subject) swingingTick() Result {
	const ticks = 2600 // two of the slowest swing
	samples := leastOfPlays(3, func(record func(nanoseconds float64)) {
		var g hashgrid.Grid
		var proxies []hashgrid.Proxy
		var pairs []hashgrid.Pair
		for tick := range ticks {
			swing := func(period float64) float64 { return math.Sin(2 * math.Pi * float64(tick) / period) }
			scale := float32(math.Pow(4, swing(700)))
			population := float64(s.Len()) * (0.75 + 0.25*swing(1100))
			proxies = s.AppendFrame(proxies[:0], int(100*swing(1300)))[:int(population)]
			for i := range proxies {
				b := &proxies[i].Bounds
				b.Min, b.Max = b.Min.Scale(scale), b.Max.Scale(scale)
			}
			record(timing.Once(func() {
				Must(g.Rebuild(proxies))
				pairs = g.AppendPairs(pairs[:0])
			}) / float64(len(proxies)))
		}
	})
	return Result{Nanoseconds: timing.Quantile(samples, 0.5), Slowest: timing.Quantile(samples, 0.99)}
}

// leastOfPlays plays the same ticks several times from the start, and returns the least
// time of each. A slow tick of the library's comes at the same place in every play, and a
// pause of the machine's does not.
func leastOfPlays(plays int, play func(record func(nanoseconds float64))) (least []float64) {
	play(func(nanoseconds float64) { least = append(least, nanoseconds) })
	for range plays - 1 {
		tick := 0
		play(func(nanoseconds float64) {
			least[tick] = min(least[tick], nanoseconds)
			tick++
		})
	}
	return least
}

func (s *Subject) grid64Tick() Result {
	w := s.load()
	var frames [][]grid64.Proxy
	for _, frame := range w.Played {
		frames = append(frames, widenAll(frame))
	}
	var static, moving grid64.Grid
	Must(static.Rebuild(frames[0][:s.Static]))
	var pairs []grid64.Pair
	mean := timing.Ticks(len(frames), func(frame int) {
		Must(moving.Rebuild(frames[frame][s.Static:]))
		pairs = moving.AppendPairsWith(moving.AppendPairs(pairs[:0]), &static)
	})
	return Result{Nanoseconds: mean, Count: len(pairs)}
}

func (s *Subject) mapTick() Result {
	w := LoadTail(s.Scene, 2)
	scenery, moving := w.Split(w.Final())
	grid, static := gopeers.NewMapGrid(moving), gopeers.NewMapGrid(w.Final())
	static.Rebuild(scenery)
	var pairs []hashgrid.Pair
	var found []int32
	mean := timing.Ticks(len(w.Played), func(frame int) {
		_, moving := w.Split(w.Played[frame])
		grid.Rebuild(moving)
		pairs, found = grid.AppendPairs(pairs[:0]), found[:0]
		for i := 0; i < len(moving) && len(scenery) > 0; i++ {
			found = static.AppendOverlapping(found, moving[i].Bounds)
		}
	})
	return Result{Nanoseconds: mean, Count: len(pairs) + len(found)}
}

func (s *Subject) loopTick() Result {
	w := s.load()
	var pairs []hashgrid.Pair
	mean := timing.Ticks(len(w.Played), func(frame int) { pairs = gopeers.AppendPairs(pairs[:0], w.Played[frame]) })
	return Result{Nanoseconds: mean, Count: len(pairs)}
}

// sortAndMatch times matching a tick's pairs with those of the tick before. The time
// includes a copy, which gives each sample unsorted pairs.
func (s *Subject) sortAndMatch() Result {
	w := LoadTail(s.Scene, 2)
	_, before := w.Split(w.Played[0])
	_, after := w.Split(w.Played[1])
	previous, found := Index(before).AppendPairs(nil), Index(after).AppendPairs(nil)
	hashgrid.SortPairs(previous)
	current := slices.Clone(found)
	var matches []int32
	return Result{Nanoseconds: timing.Median(func() {
		copy(current, found)
		hashgrid.SortPairs(current)
		matches = hashgrid.AppendMatches(matches[:0], previous, current)
	})}
}

// tickMemory measures what ticking holds on to, with the scratch in its pools. The
// pairs are the caller's, and are not counted.
func (s *Subject) tickMemory() Result {
	w := LoadTail(s.Scene, fewFrames)
	defer runtime.KeepAlive(w)
	return held(s, func() *Ticker {
		t := NewTicker(w, hashgrid.Options{})
		for _, frame := range w.Played {
			t.Step(frame)
		}
		t.Pairs = nil
		return t
	})
}

// gridMemory measures a grid after a rebuild and then prepare, without what is in pools.
func (s *Subject) gridMemory(prepare func(*hashgrid.Grid)) Result {
	proxies := s.last()
	return held(s, func() *hashgrid.Grid {
		g := Index(proxies)
		prepare(g)
		runtime.GC()
		return g
	})
}

// held asks the heap, and not the library, how much the value from build holds on to.
// What build puts in pools counts too, unless it runs a collection afterward.
func held[T any](s *Subject, build func() T) Result {
	live := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc)
	}
	runtime.GC() // pools last for two collections
	before := live()
	value := build()
	bytes := live() - before
	runtime.KeepAlive(value)
	return Result{Bytes: bytes / float64(s.Len())}
}
