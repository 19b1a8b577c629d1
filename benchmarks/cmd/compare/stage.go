package main

import (
	"sync"

	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

// stage is a scene, with what several jobs need of it. Each part is made on first use.
type stage struct {
	name                    string
	load                    func() jobs.Workload
	grid                    func() *hashgrid.Grid // of the last frame
	tick, box, ray, nearest func() jobs.Result
}

func newStage(recipe scenes.Recipe, seed uint64) *stage {
	s := &stage{name: recipe.Name}
	s.load = sync.OnceValue(func() jobs.Workload { return jobs.Load(recipe.Build(seed)) })
	s.grid = sync.OnceValue(func() *hashgrid.Grid { return jobs.Index(s.load().Final()) })
	s.tick = sync.OnceValue(func() jobs.Result { return jobs.Tick(s.load(), hashgrid.Options{}) })
	s.box = sync.OnceValue(func() jobs.Result { return jobs.Box(s.grid(), s.load().Queries) })
	s.ray = sync.OnceValue(func() jobs.Result { return jobs.Ray(s.grid(), s.load().Queries) })
	s.nearest = sync.OnceValue(func() jobs.Result {
		return jobs.Nearest(jobs.Index(jobs.Centers(s.load().Final())), s.load().Queries)
	})
	return s
}
