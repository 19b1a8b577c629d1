package main

import (
	"slices"

	"github.com/spatial/spatial/internal/testkit/scenes"
)

// particles is finding all the points within a radius of each other, from scratch.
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
