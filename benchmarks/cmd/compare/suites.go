package main

import (
	"github.com/spatial/spatial/benchmarks/internal/meshes"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

// The files named suite*.go say what is measured, and hold every target.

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
		{"awkward", awkward()},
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
