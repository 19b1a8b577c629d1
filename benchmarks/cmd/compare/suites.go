package main

import (
	"slices"
	"strings"

	"github.com/spatial/spatial/benchmarks/internal/meshes"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

// This file says what is measured, and holds every target.

const filesSuite = "files"

func allSuites(files []meshes.Mesh) []suite {
	var ofFiles []scenes.Recipe
	for _, m := range files {
		ofFiles = append(ofFiles, scenes.OfFaces(m.Name, m.Faces)...)
	}
	return []suite{
		{"standard", heats(scenes.Standard(), onStandard)},
		{"surfaces", heats(scenes.Surfaces(), onSurfaces)},
		{filesSuite, heats(ofFiles, onSurfaces)},
		{"asleep", asleep()},
		{"particles", particles()},
		{"awkward", heats(scenes.Awkward(), onAwkward)},
		{"extremes", extremes()},
		{"interfaces", interfaces()},
	}
}

func heats(recipes []scenes.Recipe, contests func(scene string) []contest) (all []heat) {
	for _, r := range recipes {
		all = append(all, heat{r, contests(r.Name)})
	}
	return all
}

func named(name string) scenes.Recipe {
	r, _ := scenes.Named(name)
	return r
}

// uniform returns a uniform scene that is not one of the standard ones.
func uniform(n int) scenes.Recipe {
	r := scenes.Uniform(n)
	r.Name = "boxes-" + scenes.Abbreviate(n)
	return r
}

// when returns contests if a condition holds, and otherwise none.
func when(condition bool, contests []contest) []contest {
	if !condition {
		return nil
	}
	return contests
}

// onlyIf returns a target if a condition holds, and otherwise none.
func onlyIf(condition bool, target float64) float64 {
	if !condition {
		return 0
	}
	return target
}

var (
	tick, box, ray, batch = job("tick"), job("box"), job("ray"), job("batch")
	// nanoflann knows only points, so both sides search the centers of the boxes.
	nearestCenters = job("nearest8@centers")
)

// The contests with the fastest peer for each job.

func againstRebuild(name string, ours side, target float64) contest {
	return faster(name, ours, "Embree's rebuild", tick.by("embree"), target)
}

func againstBoost(name string, ours side, target float64) contest {
	return faster(name, ours, "Boost's R-tree", box.by("boost"), target)
}

func againstRays(name string, ours side, target float64) contest {
	return faster(name, ours, "Embree's best tree", ray.by("embree"), target)
}

func againstBatches(name string, ours side, target float64) contest {
	return faster(name, ours, "Embree's fastest call", job("batch").by("embree"), target)
}

func againstNanoflann(name string, ours side, target float64) contest {
	return faster(name, ours, "nanoflann", job("nearest8").by("nanoflann"), target)
}

var againstRefit = faster("tick-refit", tick, "Embree's refit", job("refit").by("embree"), 0)

// otherPeers are slower than those, except for Bullet on the pile.
func otherPeers(scene string) []contest {
	bullet := faster("tick-bullet", tick, "Bullet", tick.by("bullet"), 0)
	bullet.isExtra = scene != "pile-100k"
	return table("other peers",
		bullet,
		faster("tick-cgal", tick, "CGAL", tick.by("cgal"), 0).extra(),
		faster("box-bullet", box, "Bullet", box.by("bullet"), 0).extra(),
		faster("ray-bullet", ray, "Bullet", ray.by("bullet"), 0).extra(),
		faster("nearest8-boost", nearestCenters, "Boost's R-tree", job("nearest8").by("boost"), 0).extra(),
	)
}

// standardTargets is how many times as fast as Embree the tick must be, and as Boost
// the box query. The portable kernels must reach a third of each.
var standardTargets = map[string]struct{ tick, box float64 }{
	"uniform-1k":   {20, 3.5},
	"uniform-10k":  {12, 5},
	"uniform-100k": {10, 5},
	"uniform-1M":   {8, 2.5},
	"pile-100k":    {9, 4.5},
	"crowd-100k":   {12, 3},
	"level-100k":   {5, 3},
	"mixed-100k":   {11, 5},
	"stadium-100k": {12, 5},
	"galaxy-100k":  {9, 4},
	"rods-100k":    {22, 12},
	"space-100k":   {11, 5},
}

func onStandard(scene string) []contest {
	target := standardTargets[scene]
	isLargeUniform := scene == "uniform-100k" || scene == "uniform-1M"
	return slices.Concat(
		table("ticks and boxes",
			againstRebuild("tick", tick, target.tick),
			againstRefit,
			againstBoost("box", box, target.box),
		),
		table("rays and nearest",
			againstRays("ray", ray, 1).withMean(1.5),
			againstBatches("batch", batch, 1).withMean(2),
			againstNanoflann("nearest8", nearestCenters, 1).withMean(2.5),
		),
		table("after Optimize",
			againstRays("ray-optimized", job("ray@optimized"), 0),
			againstBatches("batch-optimized", job("batch@optimized"), 0),
			againstNanoflann("nearest8-optimized", job("nearest8@optimized-centers"), 0),
		),
		optimizing(true),
		batches(),
		table("portable kernels",
			againstRebuild("tick-portable", tick.by("portable"), target.tick/3),
			againstBoost("box-portable", box.by("portable"), target.box/3),
			againstRays("ray-portable", ray.by("portable"), 0),
		),
		table("plain Go",
			faster("tick-map", tick, "a grid in a Go map", job("tick@map"), 0),
			faster("box-map", box, "a grid in a Go map", job("box@map"), 0),
			faster("frustum-tenth", job("frustum-tenth"), "a loop", job("frustum-tenth@loop"), 8),
			faster("frustum-half", job("frustum-half"), "a loop", job("frustum-half@loop"), 1),
			faster("frustum-all", job("frustum-all"), "a loop", job("frustum-all@loop"), 1),
		),
		when(slices.Contains([]string{"uniform-1k", "uniform-10k", "uniform-100k", "crowd-100k", "level-100k"}, scene), inWasm()),
		otherShapes(),
		turnedShapes(),
		table("ticks",
			plain("memory", job("memory"), "bytes a proxy", 1, onlyIf(isLargeUniform, 128)),
			dearer("cell-size", tick, "the best cell size by hand", job("tick@best-cells"), 1.15).agreeing(),
			dearer("world", job("tick@world"), "a grid's tick", tick, 2).agreeing(),
		),
		when(scene == "uniform-100k" || scene == "pile-100k", table("ticks", dearer("sort", job("sort"), "a tick", tick, 1))),
		when(isLargeUniform, table("workers", faster("workers", job("tick@workers"), "one worker", tick, 1.6))),
		when(scene == "uniform-100k", table("workers",
			dearer("workers-busy", job("tick@busy-workers"), "one worker, in a busy program", job("tick@busy"), 1.2).agreeing(),
			dearer("workers-too-many", job("tick@many-workers"), "one worker", tick, 1.2).agreeing(),
		)),
		otherPeers(scene),
	)
}

// noSlower is the target of a job that must take no longer than another. Two timings
// of the same work differ by up to a tenth.
const noSlower = 1.1

// optimizing is what Optimize does to each query, and if asked, what it costs.
func optimizing(withCost bool) []contest {
	change := func(query, after string, before side) contest {
		return dearer("optimize-"+query, job(query+"@"+after), "the same before Optimize", before, noSlower).agreeing()
	}
	return slices.Concat(
		when(withCost, table("the cost of Optimize",
			dearer("optimize", job("optimize"), "building the tree that Embree casts on", job("build").by("embree"), 0.5),
			dearer("optimize-memory", job("optimized-memory"), "the grid before, in memory", job("grid-memory"), 2),
		)),
		table("queries before and after Optimize",
			change("box", "optimized", box),
			change("ray", "optimized", ray),
			change("batch", "optimized", batch),
			change("sweep", "optimized", job("sweep")),
			change("nearest8", "optimized-centers", nearestCenters),
			change("nearest-rare", "optimized-layered", job("nearest-rare@layered")),
		),
	)
}

func batches() []contest {
	return table("batches",
		dearer("batch-singly", batch, "the same rays one by one", ray, noSlower).agreeing(),
		faster("batch-workers", job("batch@workers"), "one worker", batch, 0),
		faster("batch-optimized-workers", job("batch@optimized-workers"), "one worker", job("batch@optimized"), 0),
	)
}

func inWasm() []contest {
	const mapGrid, portable = "a grid in a Go map, in wasm", "the portable kernels, natively"
	return table("wasm",
		faster("tick-wasm-map", tick.by("wasm"), mapGrid, job("tick@map").by("wasm"), 0),
		faster("box-wasm-map", box.by("wasm"), mapGrid, job("box@map").by("wasm"), 0),
		dearer("tick-wasm", tick.by("wasm"), portable, tick.by("portable"), 1.5).agreeing(),
		dearer("box-wasm", box.by("wasm"), portable, box.by("portable"), 1.5).agreeing(),
		dearer("ray-wasm", ray.by("wasm"), portable, ray.by("portable"), 1.5).agreeing(),
	)
}

// turnedShapes are capsules and oriented boxes. A long one fills little of the box around it.
func turnedShapes() []contest {
	againstBounds := func(name string, target float64) contest {
		return dearer(name, job(name), "the box around it", job(name+"-bounds"), target)
	}
	return table("turned shapes",
		againstBounds("capsule", 2),
		againstBounds("oriented", 2),
		againstBounds("long-capsule", 1),
		againstBounds("long-oriented", 1),
	)
}

func otherShapes() []contest {
	return table("other queries",
		dearer("sphere", job("sphere"), "its box", box, 1.5),
		dearer("cone", job("cone"), "its box", box, 1.5),
		dearer("sweep", job("sweep"), "its ray", ray, 3),
		dearer("slide", job("slide"), "one Shapecast", job("step"), 2),
		dearer("neighbors8", job("neighbors8"), "AppendNearest for eight", job("nearest8"), 2).agreeing(),
		dearer("nearest-rare", job("nearest-rare@layered"), "the search with no mask", job("nearest@layered"), 10),
	)
}

// onSurfaces serves both the generated surfaces and real files.
func onSurfaces(scene string) []contest {
	// The far scene has the same boxes, and most of its box queries find nothing.
	isNear := strings.HasSuffix(scene, "-near")
	return slices.Concat(
		when(isNear, table("ticks and boxes",
			againstRebuild("tick", tick, 6).withMean(9),
			againstRefit,
			againstBoost("box", box, 1.5).withMean(3),
			plain("memory", job("memory"), "bytes a proxy", 1, 0),
		)),
		when(!isNear, table("ticks and boxes", againstBoost("box-far", box, 0))),
		table("rays and nearest",
			againstRays("ray", ray, 0.35).withMean(0.7),
			againstBatches("batch", batch, 0),
			againstNanoflann("nearest8", nearestCenters, 0.6).withMean(1.3),
		),
		table("after Optimize",
			againstRays("ray-optimized", job("ray@optimized"), 0.8).withMean(1),
			againstBatches("batch-optimized", job("batch@optimized"), 1.2).withMean(2),
			againstNanoflann("nearest8-optimized", job("nearest8@optimized-centers"), 1.3).withMean(2),
		),
		optimizing(isNear),
		batches(),
		otherShapes(),
		otherPeers(scene),
	)
}

func asleep() (all []heat) {
	for _, name := range []string{"uniform-100k", "crowd-100k", "pile-100k"} {
		all = append(all, asleepHeat(named(name), 1, false))
		for _, waking := range []bool{false, true} {
			for _, awake := range []float64{0.1, 0.01, 0.001} {
				all = append(all, asleepHeat(named(name), awake, waking))
			}
		}
	}
	return all
}

func asleepHeat(scene scenes.Recipe, awake float64, waking bool) heat {
	script, isPile := job("script"), scene.Name == "pile-100k"

	// A unit is what one body costs in a grid's tick of the whole scene.
	units, spareNanoseconds, queryTarget := 5.0, 1000.0, 2.0
	switch {
	case awake == 1 && isPile:
		units = 3
	case awake == 1:
		units = 2
	case isPile:
		units = 8
	}
	if waking {
		units, spareNanoseconds, queryTarget = 2*units, 2*spareNanoseconds, 2.5
	}
	inUnits := dearer("world-units", script, "a body in a grid's tick, for each awake body", tick.on(scene), units)
	inUnits.figure = func(ours, whole float64) float64 { return (ours - spareNanoseconds) / (awake * whole) }

	query := func(name string) contest {
		return dearer("world-"+name, job(name+"@snapshot"), "a fresh grid's", job(name), queryTarget).agreeing()
	}
	return heat{scene.Asleep(awake, waking), slices.Concat(
		when(awake < 1, table("peers",
			faster("world-bullet", script, "Bullet", script.by("bullet"), 0),
			faster("world-jolt", script, "Jolt", script.by("jolt"), 0),
		)),
		when(isPile, table("peers", faster("world-enclose", job("script@enclose"), "Bullet", script.by("bullet"), 2))),
		table("ticks", inUnits),
		when(awake < 1, table("ticks",
			dearer("world-slowest", script.reading(slowest), "a tick with everything awake", script.on(scene.Asleep(1, false)), 1.5),
		)),
		when(awake < 1, table("queries", query("box"), query("ray"), query("nearest8"))),
	)}
}

func particles() (all []heat) {
	for _, dimensions := range []int{3, 2} {
		// The targets are set on 100,000 points with this many neighbors.
		usual := map[int]int{3: 30, 2: 20}[dimensions]
		for _, n := range []int{1_000, 100_000, 1_000_000} {
			for _, neighbors := range []int{5, 20, 30, 200} {
				hasTargets := n == 100_000 && neighbors == usual
				if neighbors != 20 || hasTargets {
					all = append(all, heat{scenes.Particles(n, neighbors, dimensions), onParticles(hasTargets)})
				}
			}
		}
	}
	return all
}

func onParticles(hasTargets bool) []contest {
	pairs, lists, textbook, radius := job("pairs"), job("lists"), job("pairs@textbook"), job("radius").by("nanoflann")
	return slices.Concat(
		table("peers",
			faster("pairs", pairs, "nanoflann", radius, onlyIf(hasTargets, 30)),
			faster("lists", lists, "nanoflann", radius, onlyIf(hasTargets, 22)),
			faster("pairs-cell-list", pairs, "a tuned cell list in Go", job("pairs@cell-list"), 0),
			faster("pairs-textbook", pairs, "a textbook cell list in Go", textbook, 0),
		),
		when(hasTargets, table("other builds",
			faster("pairs-portable", pairs.by("portable"), "a textbook cell list in Go", textbook, 1.5),
			faster("pairs-wasm", pairs.by("wasm"), "a textbook cell list, in wasm", textbook.by("wasm"), 1.5),
			faster("pairs-workers", job("pairs@workers"), "one worker", pairs, 1.6),
			faster("lists-workers", job("lists@workers"), "one worker", lists, 1.6),
		)),
	)
}

func onAwkward(string) []contest {
	// A query that fell back to testing every box would cost hundreds of times as much.
	const tickTarget, queryTarget = 4, 20
	against := func(name string, s side, unit string, target float64) contest {
		return dearer(name, s, "the same on uniform-100k"+unit, s.on(named("uniform-100k")), target)
	}
	return table("costs",
		against("tick", tick.reading(eachResult), ", for each box and pair", tickTarget),
		against("box", box, "", queryTarget),
		against("ray", ray, "", queryTarget),
		against("nearest8", job("nearest8"), "", queryTarget),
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
			dearer("tick-p99", job("tick@swinging").reading(slowest), "the median tick, at the 99th percentile", job("tick@swinging"), 1.5),
		)},
		{uniform(10_000), table("single edits", plain("spawn", job("spawn"), "milliseconds", millisecond, 15))},
		{million, table("single edits",
			dearer("static-edit", job("static-edit"), "one among 10,000", job("static-edit").on(uniform(10_000)), 4),
			dearer("static-edit-rebuild", job("static-edit"), "a rebuild", job("build"), 0.001),
			dearer("held-snapshots", job("20-snapshots"), "one snapshot, in memory", job("one-snapshot"), 1.2),
		)},
		{uniform(10_000_000), table("large scenes",
			dearer("tick", tick.reading(eachProxy), "a proxy among a million", tick.on(million).reading(eachProxy), 1.5),
			dearer("memory", job("memory"), "a proxy among a million", job("memory").on(million), 1.5),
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
			t := dearer(name, job(name), "a Grid's", base, target)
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
				dearer("box-range", job("box-range"), "AppendOverlapping", box, 0).agreeing(),
				dearer("ray-range", job("ray-range"), "AppendRaycast", job("ray-all"), 0).agreeing(),
				dearer("sweep-range", job("sweep-range"), "AppendShapecast", job("sweep-all"), 0).agreeing(),
				dearer("neighbors-all", job("neighbors-all"), "a plain loop", job("distances@loop"), 10).agreeing(),
				dearer("refuse-all", job("refuse-all"), "a plain loop", job("distances@loop"), 10).agreeing(),
			),
		)})
		all = append(all, heat{scenes.Particles(n, 10, 3), table("particles",
			faster("pairs-cell-list", job("pairs"), "a tuned cell list in Go", job("pairs@cell-list"), 1),
			dearer("lists", job("lists"), "the pairs", job("pairs"), 0).agreeing(),
		)})
	}
	return all
}
