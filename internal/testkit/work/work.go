// Package work counts the steps of a tick, and compares them with those of a uniform gas.
// Counts are the same on any machine, however busy, so tests can hold a scene to them.
package work

import (
	"fmt"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

// MostPairs is how many pairs a box may have, on average, in a scene that is counted. With
// more, reporting them hides any other cost.
const MostPairs = 30

// Tick is the work of rebuilding a scene and finding its pairs.
type Tick struct {
	index.Work
	Boxes, Pairs      int
	Levels, Oversized int
}

// String gives the main counts, for each box.
func (t Tick) String() string {
	n := float64(t.Boxes)
	return fmt.Sprintf("%d boxes in %d levels; for each: %.1f pairs, %.1f sorts, %.1f entries, %.1f visits, %.0f word tests, %.1f box tests, %.0f scanned",
		t.Boxes, t.Levels, float64(t.Pairs)/n, float64(t.Sorted)/n, float64(t.Entries)/n, float64(t.Visits)/n,
		float64(t.WordTests)/n, float64(t.BoxTests)/n, float64(t.Scanned)/n)
}

func (t Tick) unitCost() float64 { return t.Cost() / float64(t.Boxes+t.Pairs) }

// Counter counts ticks, and reuses its memory. The zero Counter is ready.
type Counter struct {
	grids   [2]index.Grid
	proxies []kernel.Proxy
	gas     float64 // the cost of one, for each box and pair
}

// Count ticks some proxies, of which there is at least one. It returns false if they have
// more than MostPairs pairs each.
func (c *Counter) Count(proxies []hashgrid.Proxy) (t Tick, ok bool) {
	p := c.rebuild(0, proxies, &t)
	t.Pairs = p.CountPairs(&t.Work, MostPairs*t.Boxes)
	return t, t.Pairs <= MostPairs*t.Boxes
}

// CountBetween is Count for rebuilding two grids, and finding the pairs between them.
func (c *Counter) CountBetween(a, b []hashgrid.Proxy) (t Tick, ok bool) {
	p, q := c.rebuild(0, a, &t), c.rebuild(1, b, &t)
	t.Pairs = p.CountPairsWith(q, &t.Work, MostPairs*t.Boxes)
	return t, t.Pairs <= MostPairs*t.Boxes
}

func (c *Counter) rebuild(grid int, proxies []hashgrid.Proxy, t *Tick) index.Part {
	c.proxies = c.proxies[:0]
	for _, p := range proxies {
		c.proxies = append(c.proxies, kernel.Proxy(p))
	}
	g := &c.grids[grid]
	g.Rebuild(c.proxies, index.Options{})
	g.CountRebuild(&t.Work)
	stats := index.Describe[hashgrid.LevelStats](g.List())
	t.Boxes += len(proxies)
	t.Levels += len(stats.Levels)
	t.Oversized += stats.Oversized
	return index.Part{Grid: g}
}

// Ratio returns the cost of a tick for each box and pair, over that of a uniform gas.
func (c *Counter) Ratio(t Tick) float64 {
	if c.gas == 0 {
		const boxes = 10_000 // the work for each is much the same at any size
		gas, _ := c.Count(scenes.Uniform(boxes).Build(1).Frame(0))
		c.gas = gas.unitCost()
	}
	return t.unitCost() / c.gas
}
