package main

import (
	"slices"
	"time"

	"github.com/spatial/spatial/hashgrid"
)

// Boxes at one spot make pairs as the square of their number, so these bound
// the time and the memory that a run can take.
const (
	mostCounted = 1_000_000_000
	mostStored  = 20_000_000
	mostTicks   = 1000
)

// measure ticks a scene for about timeFor, and queries it for no longer than
// that. It returns the report and the grid that the report describes.
func measure(in input, o hashgrid.Options, timeFor time.Duration) (report, *hashgrid.Grid, error) {
	grid, proxies := hashgrid.New(o), in.atTick(0)
	r := report{Scene: in.name, Boxes: len(proxies), Workers: max(o.Workers, 1), SuggestedCellSize: hashgrid.SuggestCellSize(proxies)}

	// The first tick only counts the pairs, in case they are too many to store.
	start := time.Now()
	if err := grid.Rebuild(proxies); err != nil {
		return r, nil, err
	}
	r.Pairs, r.PairsCapped = countPairs(grid, mostCounted)
	r.Ticks, r.Tick = 1, time.Since(start)
	if r.Pairs <= mostStored {
		if err := r.timeTicks(in, grid, timeFor); err != nil {
			return r, nil, err
		}
	}
	r.describe(grid.Stats())
	r.Advice = advise(r, in.collapsed, o.CellSize, grid)
	r.timeQueries(grid, timeFor/4)
	return r, grid, nil
}

// timeTicks ticks at least once, and leaves the grid at tick 0.
func (r *report) timeTicks(in input, grid *hashgrid.Grid, timeFor time.Duration) error {
	var times []time.Duration
	pairs := make([]hashgrid.Pair, 0, r.Pairs)
	begun := time.Now()
	for len(times) == 0 || len(times) < mostTicks && time.Since(begun) < timeFor {
		proxies := in.atTick(len(times))
		start := time.Now()
		if err := grid.Rebuild(proxies); err != nil {
			return err
		}
		pairs = grid.AppendPairs(pairs[:0])
		times = append(times, time.Since(start))
	}
	r.Ticks, r.Tick = len(times), median(times)
	return grid.Rebuild(in.atTick(0))
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// countPairs stops at most, and then reports that there are more.
func countPairs(g *hashgrid.Grid, most int) (count int, capped bool) {
	for range g.Pairs() {
		if count == most {
			return count, true
		}
		count++
	}
	return count, false
}
