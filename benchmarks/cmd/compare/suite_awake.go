package main

import (
	"slices"
	"strings"
)

// These are the contests of the standard scenes, the surfaces and the real files. The first
// few are with the fastest peer for each job.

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
			costlier("cell-size", tick, "the best cell size by hand", job("tick@best-cells"), 1.15).agreeing(),
			costlier("world", job("tick@world"), "a grid's tick", tick, 2).agreeing(),
		),
		when(scene == "uniform-100k" || scene == "pile-100k", table("ticks", costlier("sort", job("sort"), "a tick", tick, 1))),
		when(isLargeUniform, table("workers", faster("workers", job("tick@workers"), "one worker", tick, 1.6))),
		when(scene == "uniform-100k", table("workers",
			costlier("workers-busy", job("tick@busy-workers"), "one worker, in a busy program", job("tick@busy"), 1.2).agreeing(),
			costlier("workers-too-many", job("tick@many-workers"), "one worker", tick, 1.2).agreeing(),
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
		return costlier("optimize-"+query, job(query+"@"+after), "the same before Optimize", before, noSlower).agreeing()
	}
	return slices.Concat(
		when(withCost, table("the cost of Optimize",
			costlier("optimize", job("optimize"), "building the tree that Embree casts on", job("build").by("embree"), 0.5),
			costlier("optimize-memory", job("optimized-memory"), "the grid before, in memory", job("grid-memory"), 2),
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
		costlier("batch-singly", batch, "the same rays one by one", ray, noSlower).agreeing(),
		faster("batch-workers", job("batch@workers"), "one worker", batch, 0),
		faster("batch-optimized-workers", job("batch@optimized-workers"), "one worker", job("batch@optimized"), 0),
	)
}

func inWasm() []contest {
	const mapGrid, portable = "a grid in a Go map, in wasm", "the portable kernels, natively"
	return table("wasm",
		faster("tick-wasm-map", tick.by("wasm"), mapGrid, job("tick@map").by("wasm"), 0),
		faster("box-wasm-map", box.by("wasm"), mapGrid, job("box@map").by("wasm"), 0),
		costlier("tick-wasm", tick.by("wasm"), portable, tick.by("portable"), 1.5).agreeing(),
		costlier("box-wasm", box.by("wasm"), portable, box.by("portable"), 1.5).agreeing(),
		costlier("ray-wasm", ray.by("wasm"), portable, ray.by("portable"), 1.5).agreeing(),
	)
}

// turnedShapes are capsules and oriented boxes. A long one fills little of the box around it.
func turnedShapes() []contest {
	againstBounds := func(name string, target float64) contest {
		return costlier(name, job(name), "the box around it", job(name+"-bounds"), target)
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
		costlier("sphere", job("sphere"), "its box", box, 1.5),
		costlier("cone", job("cone"), "its box", box, 1.5),
		costlier("sweep", job("sweep"), "its ray", ray, 3),
		costlier("slide", job("slide"), "one Shapecast", job("step"), 2),
		costlier("neighbors8", job("neighbors8"), "AppendNearest for eight", job("nearest8"), 2).agreeing(),
		costlier("nearest-rare", job("nearest-rare@layered"), "the search with no mask", job("nearest@layered"), 10),
	)
}

// onSurfaces serves both the generated surfaces and real files.
func onSurfaces(scene string) []contest {
	// The far scene has the same boxes, so what does not depend on the queries is timed once.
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
