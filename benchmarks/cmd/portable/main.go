// Portable times the tick or the box query of one scene, and prints it as a C++
// peer would. Built with -tags purego, it lets compare time the portable kernels
// in the same run as the native ones.
//
//	portable SCENE SEED tick|box
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

func main() {
	log.SetFlags(0)
	const usage = "usage: portable SCENE SEED tick|box"
	if len(os.Args) != 4 {
		log.Fatal(usage)
	}
	recipe, known := scenes.Named(os.Args[1])
	seed, err := strconv.ParseUint(os.Args[2], 10, 64)
	if !known || err != nil {
		log.Fatal(usage)
	}
	scene, job := recipe.Build(seed), os.Args[3]
	var result jobs.Result
	switch job {
	case "tick":
		result = jobs.Tick(jobs.Load(scene), hashgrid.Options{})
	case "box":
		result = jobs.Box(jobs.Index(scene.Last()), scene.Queries)
	default:
		log.Fatal(usage)
	}
	fmt.Println(result.Line("spatial/"+jobs.Index(nil).Stats().Kernel, scene.Name, job))
}
