package main

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/spatial/spatial/benchmarks/internal/gopeers"
	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/benchmarks/internal/report"
	"github.com/spatial/spatial/benchmarks/internal/timing"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// onOwnScenes returns the jobs that look for cliffs at the ends of the range.
func (c *comparison) onOwnScenes() []task {
	return []task{{"small", c.small}, {"gap", c.gap}, {"ten-million", c.tenMillion}, {"p99", c.spikes}}
}

func (c *comparison) onAwkward() []task {
	gas := sync.OnceValue(func() unitCosts { return c.unitCosts(scenes.Uniform(100_000)) })
	var tasks []task
	for _, recipe := range scenes.Awkward() {
		if c.scenes.has(recipe.Name) {
			tasks = append(tasks, task{"awkward", func() { c.awkward(recipe, gas()) }})
		}
	}
	return tasks
}

// unitCosts is the time of a tick for each box and pair, and of each kind of small query.
type unitCosts struct{ tick, box, ray, nearest float64 }

func (c *comparison) unitCosts(recipe scenes.Recipe) unitCosts {
	w := jobs.LoadTail(recipe.Build(c.seed), fewFrames)
	tick, g := jobs.Tick(w, hashgrid.Options{}), jobs.Index(w.Final())
	queries := w.Queries[:2000] // few enough to finish even if each is a scan
	return unitCosts{
		tick.Nanoseconds / float64(w.Len()+tick.Count),
		jobs.Box(g, queries).Nanoseconds, jobs.Ray(g, queries).Nanoseconds, jobs.Nearest(g, queries).Nanoseconds,
	}
}

func (c *comparison) awkward(recipe scenes.Recipe, gas unitCosts) {
	// A scan of everything costs hundreds of small queries.
	tick, noScan := report.AtMost(4), report.AtMost(20)
	if recipe.Name == "plates" {
		tick, noScan = report.Target{}, report.Target{} // a stated limit of grids
	}
	costs := c.unitCosts(recipe)
	c.addCost("awkward tick, for each box and pair", recipe.Name, costs.tick, "gas", gas.tick, tick)
	c.addCost("awkward box", recipe.Name, costs.box, "gas", gas.box, noScan)
	c.addCost("awkward ray", recipe.Name, costs.ray, "gas", gas.ray, noScan)
	c.addCost("awkward nearest8", recipe.Name, costs.nearest, "gas", gas.nearest, noScan)
}

func (c *comparison) small() {
	for _, n := range []int{10, 100} {
		w, scene := jobs.Load(scenes.Uniform(n).Build(c.seed)), fmt.Sprint("uniform-", n)
		var pairs []hashgrid.Pair
		loop := timing.Ticks(len(w.Played), func(frame int) { pairs = gopeers.AppendPairs(pairs[:0], w.Played[frame]) })
		ours := jobs.Tick(w, hashgrid.Options{})
		target := report.AtLeast(1)
		if n == 10 {
			target = report.Target{}
			c.addMicroseconds("smallest tick", scene, ours, 1)
		}
		c.addSpeedup("small tick", scene, ours, "double loop", jobs.Result{Nanoseconds: loop, Count: len(pairs)}, target)
	}
}

func (c *comparison) addMicroseconds(job, scene string, r jobs.Result, most float64) {
	c.add(report.Row{Job: job, Scene: scene, Figure: r.Nanoseconds / 1000, Unit: "microseconds", Target: report.AtMost(most)})
}

// gap searches from just outside one of two far clusters into the other, and
// for the nearest proxies from points all along the way.
func (c *comparison) gap() {
	recipe, _ := scenes.Named("gap")
	proxies := recipe.Build(c.seed).Last()
	g := jobs.Index(proxies)
	rays, points := make([]ray.Ray, 500), make([]geom.Vec3, 500)
	for i := range rays {
		from, to := proxies[2*i].Bounds.Center().Add(geom.V(100, 100, 100)), proxies[2*i+1].Bounds.Center()
		rays[i] = ray.Ray{Origin: from, Dir: to.Sub(from)}
		points[i] = rays[i].At(float32(i) / float32(len(rays)))
	}
	const job, most = "across a million empty cells", 10
	c.addMicroseconds(job, "ray", jobs.Each(rays, func(r *ray.Ray) int {
		return jobs.Found(g.Raycast(*r, jobs.Unlimited, layers.All()))
	}), most)
	c.addMicroseconds(job, "sweep", jobs.Each(rays, func(r *ray.Ray) int {
		return jobs.Found(g.Shapecast(shapecast.Sweep{Box: geom.Point(r.Origin).Grow(0.5), Motion: r.Dir}, layers.All()))
	}), most)
	c.addMicroseconds(job, "nearest", jobs.Each(points, func(p *geom.Vec3) int {
		return jobs.Found(g.Nearest(*p, jobs.Unlimited, layers.All()))
	}), most)
}

func (c *comparison) tenMillion() {
	perProxy := func(n int) (nanoseconds, bytes float64) {
		w := jobs.LoadTail(scenes.Uniform(n).Build(c.seed), 2)
		return jobs.Tick(w, hashgrid.Options{}).Nanoseconds / float64(n), bytesPerProxy(w)
	}
	baseTime, baseBytes := perProxy(1_000_000)
	time, bytes := perProxy(10_000_000)
	c.addCost("tick for each proxy", "uniform-10M", time, "a million", baseTime, report.AtMost(1.5))
	c.add(report.Row{
		Job: "memory for each proxy", Scene: "uniform-10M", Figure: bytes / baseBytes, Unit: "times as much", Target: report.AtMost(1.5),
		Detail: fmt.Sprintf("%.0f bytes; a million %.0f bytes", bytes, baseBytes),
	})
}

// spikes ticks a gas whose scale swings by a factor of 16 and whose population
// swings by a factor of 2, so that the cell size and the table size both change.
// Each time is divided by the population, which leaves only the spikes. It is the
// least of three plays on new grids: a spike of the grid's comes at the same tick in
// each, and one of the machine's does not.
func (c *comparison) spikes() {
	const most = 16_000
	scene := scenes.Uniform(most).Build(c.seed)
	var proxies []hashgrid.Proxy
	samples := slices.Repeat([]float64{math.Inf(1)}, 10_000)
	for range 3 {
		var g hashgrid.Grid
		var pairs []hashgrid.Pair
		for tick := range samples {
			swing := func(period float64) float64 { return math.Sin(2 * math.Pi * float64(tick) / period) }
			scale := float32(math.Pow(4, swing(700)))
			proxies = scene.AppendFrame(proxies[:0], int(100*swing(1300)))[:int(most*(0.75+0.25*swing(1100)))]
			for i := range proxies {
				b := &proxies[i].Bounds
				b.Min, b.Max = b.Min.Scale(scale), b.Max.Scale(scale)
			}
			samples[tick] = min(samples[tick], timing.Once(func() {
				jobs.Must(g.Rebuild(proxies))
				pairs = g.AppendPairs(pairs[:0])
			})/float64(len(proxies)))
		}
	}
	c.addCost("99th-percentile tick, for each proxy", "changing gas", timing.Quantile(samples, 0.99), "median", timing.Quantile(samples, 0.5), report.AtMost(1.5))
}
