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

// measure ticks a scene for a while, and returns its report and the grid that
// the report describes.
func measure(in input, o hashgrid.Options, tickFor time.Duration) (report, *hashgrid.Grid, error) {
	grid, proxies := hashgrid.New(o), in.atTick(0)
	r := report{Scene: in.name, Boxes: len(proxies), Workers: max(o.Workers, 1), SuggestedCellSize: hashgrid.SuggestCellSize(proxies)}
	start := time.Now()
	if err := grid.Rebuild(proxies); err != nil {
		return r, nil, err
	}
	r.Pairs, r.PairsCapped = countPairs(grid, mostCounted)
	times := []time.Duration{time.Since(start)}

	if r.Pairs <= mostStored {
		times = times[:0]
		pairs := make([]hashgrid.Pair, 0, r.Pairs)
		for begun := time.Now(); len(times) == 0 || len(times) < mostTicks && time.Since(begun) < tickFor; {
			proxies, start := in.atTick(len(times)), time.Now()
			if err := grid.Rebuild(proxies); err != nil {
				return r, nil, err
			}
			pairs = grid.AppendPairs(pairs[:0])
			times = append(times, time.Since(start))
		}
		if err := grid.Rebuild(in.atTick(0)); err != nil {
			return r, nil, err
		}
	}
	slices.Sort(times)
	r.Ticks, r.Tick = len(times), times[len(times)/2]
	r.describe(grid.Stats())
	r.Advice = advise(r, in.collapsed, o.CellSize, grid)
	return r, grid, nil
}

func countPairs(g *hashgrid.Grid, most int) (count int, capped bool) {
	for range g.Pairs() {
		if count == most {
			return count, true
		}
		count++
	}
	return count, false
}
