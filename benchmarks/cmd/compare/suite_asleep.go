package main

import (
	"slices"

	"github.com/spatial/spatial/internal/testkit/scenes"
)

// asleep is worlds in which only a share of the bodies move. Their tick is an edit of each
// awake body, Tick and Contacts.Update.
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

	// A unit is what one body costs in a grid's tick of the whole scene. The target is so
	// many units for each awake body, and a fixed time to spare.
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
	inUnits := costlier("world-units", script, "a body in a grid's tick, for each awake body", tick.on(scene), units)
	inUnits.figure = func(ours, whole float64) float64 { return (ours - spareNanoseconds) / (awake * whole) }

	query := func(name string) contest {
		return costlier("world-"+name, job(name+"@snapshot"), "a fresh grid's", job(name), queryTarget).agreeing()
	}
	return heat{scene.Asleep(awake, waking), slices.Concat(
		when(awake < 1, table("peers",
			faster("world-bullet", script, "Bullet", script.by("bullet"), 0),
			faster("world-jolt", script, "Jolt", script.by("jolt"), 0),
		)),
		when(isPile, table("peers", faster("world-enclose", job("script@enclose"), "Bullet", script.by("bullet"), 2))),
		table("ticks", inUnits),
		when(awake < 1, table("ticks",
			costlier("world-slowest", script.reading(slowest), "a tick with everything awake", script.on(scene.Asleep(1, false)), 1.5),
		)),
		when(awake < 1, table("queries", query("box"), query("ray"), query("nearest8"))),
	)}
}
