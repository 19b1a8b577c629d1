package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/benchmarks/internal/gopeers"
	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/benchmarks/internal/report"
	"github.com/spatial/spatial/benchmarks/internal/timing"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

// fewFrames is enough to time what keeps nothing from one tick to the next.
const fewFrames = 3

// onScene returns the jobs on a standard scene that need no C++.
func (c *comparison) onScene(s *stage) []task {
	tasks := []task{
		{"map", func() { c.mapGrid(s) }},
		{"memory", func() { c.memory(s) }},
		{"cell-size", func() { c.cellSize(s) }},
		{"sphere", func() { roundQuery(c, s, "sphere", jobs.Sphere) }},
		{"cone", func() { roundQuery(c, s, "cone", jobs.Cone) }},
		{"sweep", func() { c.sweep(s) }},
		{"frustum", func() { c.frustum(s) }},
		{"world", func() { c.world(s) }},
	}
	if s.name == "uniform-100k" || s.name == "pile-100k" {
		tasks = append(tasks, task{"sort", func() { c.sort(s) }})
	}
	if s.isLargeGas() {
		tasks = append(tasks, task{"workers", func() {
			c.addSpeedup("two workers", s.name, jobs.Tick(s.load(), hashgrid.Options{Workers: 2}), "one worker", s.tick(), report.AtLeast(1.6))
		}})
	}
	return tasks
}

func (s *stage) isLargeGas() bool { return s.name == "uniform-100k" || s.name == "uniform-1M" }

func (c *comparison) mapGrid(s *stage) {
	w := s.load().Tail(2)
	scenery, moving := w.Split(w.Final())
	grid, static := gopeers.NewMapGrid(moving), gopeers.NewMapGrid(w.Final())
	static.Rebuild(scenery)
	var pairs []hashgrid.Pair
	var found []int32
	tick := timing.Ticks(len(w.Played), func(frame int) {
		_, moving := w.Split(w.Played[frame])
		grid.Rebuild(moving)
		pairs, found = grid.AppendPairs(pairs[:0]), found[:0]
		for i := 0; i < len(moving) && len(scenery) > 0; i++ {
			found = static.AppendOverlapping(found, moving[i].Bounds)
		}
	})
	c.addSpeedup("tick, Go map", s.name, s.tick(), "map grid", jobs.Result{Nanoseconds: tick, Count: len(pairs) + len(found)}, report.Target{})

	static.Rebuild(w.Final())
	box := jobs.Each(w.Queries, func(q *scenes.Query) int {
		found = static.AppendOverlapping(found[:0], q.Box)
		return len(found)
	})
	c.addSpeedup("box, Go map", s.name, s.box(), "map grid", box, report.Target{})
}

func (c *comparison) memory(s *stage) {
	row := report.Row{Job: "memory", Scene: s.name, Figure: bytesPerProxy(s.load().Tail(fewFrames)), Unit: "bytes a proxy"}
	if s.isLargeGas() {
		row.Target = report.AtMost(128)
	}
	c.add(row)
}

// bytesPerProxy asks the heap, and not the grid, what ticking w holds on to. The
// pairs are the caller's, and are not counted.
func bytesPerProxy(w jobs.Workload) float64 {
	live := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc)
	}
	runtime.GC() // pools last for two collections
	before := live()
	t := jobs.NewTicker(w, hashgrid.Options{})
	for _, frame := range w.Played {
		t.Step(frame)
	}
	t.Pairs = nil
	held := live() - before
	runtime.KeepAlive(t)
	runtime.KeepAlive(w)
	return held / float64(w.Len())
}

func (c *comparison) cellSize(s *stage) {
	w := s.load().Tail(fewFrames)
	_, moving := w.Split(w.Final())
	suggested := hashgrid.SuggestCellSize(moving)
	best, least := suggested, math.Inf(1)
	for _, factor := range []float32{0.35, 0.5, 0.7, 1, 1.4, 2, 2.8} {
		if t := jobs.Tick(w, hashgrid.Options{CellSize: factor * suggested}); t.Nanoseconds < least {
			best, least = factor*suggested, t.Nanoseconds
		}
	}
	// The winner is timed again, since the least of several times is partly luck.
	automatic, byHand := jobs.Tick(w, hashgrid.Options{}), jobs.Tick(w, hashgrid.Options{CellSize: best})
	label := fmt.Sprintf("cell size %.3g for %.3g", best, suggested)
	c.agree("tick", s.name, automatic, label, byHand)
	c.addCost("automatic cell size", s.name, automatic.Nanoseconds, label, byHand.Nanoseconds, report.AtMost(1.15))
}

// sort times matching a tick's pairs with those of the tick before. The time
// includes a copy, which gives each sample unsorted pairs.
func (c *comparison) sort(s *stage) {
	w := s.load().Tail(2)
	_, before := w.Split(w.Played[0])
	_, after := w.Split(w.Played[1])
	prev, found := jobs.Index(before).AppendPairs(nil), jobs.Index(after).AppendPairs(nil)
	hashgrid.SortPairs(prev)
	cur := slices.Clone(found)
	var matches []int32
	spent := timing.Median(func() {
		copy(cur, found)
		hashgrid.SortPairs(cur)
		matches = hashgrid.AppendMatches(matches[:0], prev, cur)
	})
	c.addCost("sort and match", s.name, spent, "tick", s.tick().Nanoseconds, report.AtMost(1))
}

func roundQuery[V geom.Volume](c *comparison, s *stage, job string, within func(*scenes.Query) V) {
	var volumes []V
	for _, q := range s.load().Queries {
		volumes = append(volumes, within(&q))
	}
	g := s.grid()
	var ids []uint64
	round := jobs.Each(volumes, func(v *V) int {
		ids = g.AppendOverlapping(ids[:0], *v, layers.All())
		return len(ids)
	})
	c.addCost(job, s.name, round.Nanoseconds, "box", s.box().Nanoseconds, report.AtMost(1.5))
}

func (c *comparison) sweep(s *stage) {
	w, g := s.load(), s.grid()
	swept := jobs.Each(jobs.Sweeps(w.Final(), w.Queries), func(sweep *shapecast.Sweep) int {
		return jobs.Found(g.Shapecast(*sweep, layers.All()))
	})
	c.addCost("sweep", s.name, swept.Nanoseconds, "ray", s.ray().Nanoseconds, report.AtMost(3))
}

func (c *comparison) frustum(s *stage) {
	g, proxies := s.grid(), s.load().Final()
	var ids []uint64
	for _, view := range []struct {
		job              string
		fraction, target float64
	}{{"frustum, a tenth", 0.1, 8}, {"frustum, half", 0.5, 1}, {"frustum, all", 1, 1}} {
		views := []geom.Frustum{jobs.View(g, view.fraction)}
		ours := jobs.Each(views, func(f *geom.Frustum) int {
			ids = g.AppendOverlapping(ids[:0], f, layers.All())
			return len(ids)
		})
		loop := jobs.Each(views, func(f *geom.Frustum) int {
			ids = ids[:0]
			for i := range proxies {
				if f.Overlaps(proxies[i].Bounds) {
					ids = append(ids, proxies[i].ID)
				}
			}
			return len(ids)
		})
		c.addSpeedup(view.job, s.name, ours, "loop", loop, report.AtLeast(view.target))
	}
}

func (c *comparison) world(s *stage) {
	w := s.load()
	var world spatial.World[uint64]
	for i, p := range w.Played[0] {
		jobs.Must(world.Set(p.ID, spatial.Body{Bounds: p.Bounds, Layers: p.Layers, Static: i < w.Static}))
	}
	var pairs []spatial.Pair[uint64]
	tick := timing.Ticks(len(w.Played), func(frame int) {
		_, moving := w.Split(w.Played[frame])
		for i := range moving {
			jobs.Must(world.Move(moving[i].ID, moving[i].Bounds))
		}
		world.Tick()
		snapshot := world.Snapshot()
		pairs = snapshot.AppendPairs(pairs[:0])
		snapshot.Release()
	})
	c.agree("tick", s.name, s.tick(), "World", jobs.Result{Count: len(pairs)})
	c.addCost("World tick", s.name, tick, "grid", s.tick().Nanoseconds, report.AtMost(2))
}
