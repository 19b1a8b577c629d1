package main

import (
	"slices"

	"github.com/spatial/spatial/internal/testkit/scenes"
)

// awkward holds the layouts that are meant to hurt a grid against an even one. Those
// with masks are about pairs, so only their tick is timed.
func awkward() []heat {
	against := func(name string, s side, unit string, target float64) contest {
		return costlier(name, s, "the same on uniform-100k"+unit, s.on(named("uniform-100k")), target)
	}
	// A query that fell back to testing every box would cost hundreds of times as much.
	const queryTarget = 20
	contests := table("costs",
		against("tick", job("tick@few-frames").reading(eachResult), ", for each box and pair", 4),
		against("box", box, "", queryTarget),
		against("ray", ray, "", queryTarget),
		against("nearest8", job("nearest8"), "", queryTarget),
	)
	return slices.Concat(
		heats(scenes.Awkward(), func(string) []contest { return contests }),
		heats(scenes.Masked(), func(string) []contest { return contests[:1] }),
	)
}

// extremes are the ends of the range: tiny scenes, huge ones, and single edits.
func extremes() []heat {
	const microsecond, millisecond = 1e3, 1e6
	loop, million := job("tick@loop"), uniform(1_000_000)
	across := func(query string) contest {
		return plain(query+"-across", job(query+"@across"), "microseconds across a million empty cells", microsecond, 10)
	}
	return []heat{
		{uniform(10), table("small scenes",
			faster("tick-loop", tick, "a double loop", loop, 0),
			plain("tick", tick, "microseconds", microsecond, 1),
		)},
		{uniform(100), table("small scenes", faster("tick-loop", tick, "a double loop", loop, 1))},
		{named("gap"), table("empty space", across("ray"), across("sweep"), across("nearest"))},
		{uniform(16_000), table("changing scenes",
			costlier("tick-p99", job("tick@swinging").reading(slowest), "the median tick, at the 99th percentile", job("tick@swinging"), 1.5),
		)},
		{uniform(10_000), table("single edits", plain("spawn", job("spawn"), "milliseconds", millisecond, 15))},
		{million, table("single edits",
			costlier("static-edit", job("static-edit"), "one among 10,000", job("static-edit").on(uniform(10_000)), 4),
			costlier("static-edit-rebuild", job("static-edit"), "a rebuild", job("build"), 0.001),
			costlier("held-snapshots", job("20-snapshots"), "one snapshot, in memory", job("one-snapshot"), 1.2),
		)},
		{uniform(10_000_000), table("large scenes",
			costlier("tick", tick.reading(eachProxy), "a proxy among a million", tick.on(million).reading(eachProxy), 1.5),
			costlier("memory", job("memory"), "a proxy among a million", job("memory").on(million), 1.5),
		)},
	}
}

// interfaces times each feature through each type that has it, against a Grid.
func interfaces() (all []heat) {
	common := []string{
		"box", "sphere", "box-count", "box-range", "ray", "ray-any", "ray-func", "ray-all", "ray8", "ray-range",
		"sweep", "sweep-all", "sweep-range", "nearest", "nearest8", "neighbors8", "neighbors-all", "refuse-all",
	}
	few := []string{"box", "ray", "batch", "sweep", "nearest8"}
	through := func(index string, target float64, features ...string) (contests []contest) {
		for _, f := range features {
			name, base := f+"@"+index, job(f)
			if index == "optimized-snapshot" {
				base = job(f + "@optimized")
			}
			t := costlier(name, job(name), "a Grid's", base, target)
			t.sameCount = index != "grid64" // in float64, a grazing cast may be judged differently
			contests = append(contests, t)
		}
		return table(index, contests...)
	}
	for _, n := range []int{100, 10_000, 1_000_000} {
		all = append(all, heat{uniform(n), slices.Concat(
			otherShapes(),
			turnedShapes(),
			through("world", 2, "tick"),
			through("realm", 2, "tick"),
			through("snapshot", 1.3, slices.Concat(common, []string{"cone", "capsule", "oriented", "frustum-tenth", "slide", "batch"})...),
			through("realm", 1.3, few...),
			through("optimized", noSlower, slices.Concat(common, []string{"slide", "batch"})...),
			through("optimized-snapshot", 1.3, few...),
			through("grid64", 3, slices.Concat([]string{"tick"}, common)...),
			table("iterators and callbacks",
				costlier("box-range", job("box-range"), "AppendOverlapping", box, 0).agreeing(),
				costlier("ray-range", job("ray-range"), "AppendRaycast", job("ray-all"), 0).agreeing(),
				costlier("sweep-range", job("sweep-range"), "AppendShapecast", job("sweep-all"), 0).agreeing(),
				costlier("neighbors-all", job("neighbors-all"), "a plain loop", job("distances@loop"), 10).agreeing(),
				costlier("refuse-all", job("refuse-all"), "a plain loop", job("distances@loop"), 10).agreeing(),
			),
		)})
		all = append(all, heat{scenes.Particles(n, 10, 3), table("particles",
			faster("pairs-cell-list", job("pairs"), "a tuned cell list in Go", job("pairs@cell-list"), 1),
			costlier("lists", job("lists"), "the pairs", job("pairs"), 0).agreeing(),
		)})
	}
	return all
}
