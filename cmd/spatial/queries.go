package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

const (
	// mostQueries are different enough that the CPU cannot learn their branches.
	mostQueries = 10_000
	// queriesInARun take far longer than reading the clock does.
	queriesInARun = 100
	neighborCount = 8
	// boundsSample is how many boxes are enough to find where a scene lies.
	boundsSample = 10_000
)

// queryTimes is the time of one query on the grid as it is built, and after Optimize.
type queryTimes struct {
	Built     time.Duration `json:"built_ns"`
	Optimized time.Duration `json:"optimized_ns"`
}

// timeQueries times rays and nearest searches for about timeFor, optimizes the
// grid, and times the same ones again.
func (r *report) timeQueries(g *hashgrid.Grid, timeFor time.Duration) {
	anyDistance := float32(math.Inf(1))
	var neighbors []hashgrid.Neighbor
	cast := func(q ray.Ray) { g.Raycast(q, anyDistance, layers.All()) }
	seek := func(q ray.Ray) {
		neighbors = g.AppendNearest(neighbors[:0], q.Origin, neighborCount, anyDistance, layers.All())
	}

	rays := cameraRays(g)
	casts, seeks := warmUp(rays, cast, timeFor/4), warmUp(rays, seek, timeFor/4)
	r.Ray.Built, r.Nearest.Built = timeEach(casts, cast), timeEach(seeks, seek)

	start := time.Now()
	g.Optimize()
	r.Optimize = time.Since(start)
	r.OptimizedBytes = g.Stats().Bytes

	warmUp(casts, cast, timeFor/4)
	warmUp(seeks, seek, timeFor/4)
	r.Ray.Optimized, r.Nearest.Optimized = timeEach(casts, cast), timeEach(seeks, seek)
}

// cameraRays start anywhere in the scene, as a camera or a player may, and each
// aims at some box. They are the same at every run.
func cameraRays(g *hashgrid.Grid) []ray.Ray {
	random := rand.New(rand.NewPCG(1, 0))
	bounds := bulk(g, 1+g.Len()/boundsSample)
	anywhereOn := func(axis int) float32 {
		return float32(bounds.lo[axis] + float64(random.Float64()*bounds.side(axis)))
	}
	rays := make([]ray.Ray, mostQueries)
	for i := range rays {
		origin := geom.V(anywhereOn(0), anywhereOn(1), anywhereOn(2))
		target := g.Proxy(random.IntN(g.Len())).Bounds.Center()
		// Halving both keeps their difference finite.
		rays[i] = ray.Ray{Origin: origin, Dir: target.Scale(0.5).Sub(origin.Scale(0.5)).Normalize()}
	}
	return rays
}

// warmUp asks the queries in order, to fill the CPU's caches. It returns those
// that there was time for, which are one run at least.
func warmUp(queries []ray.Ray, ask func(ray.Ray), timeFor time.Duration) []ray.Ray {
	begun := time.Now()
	for i, q := range queries {
		if i >= queriesInARun && time.Since(begun) >= timeFor {
			return queries[:i]
		}
		ask(q)
	}
	return queries
}

// timeEach asks the queries in runs, and returns the time of one in the median run.
func timeEach(queries []ray.Ray, ask func(ray.Ray)) time.Duration {
	var times []time.Duration
	for run := range slices.Chunk(queries, queriesInARun) {
		start := time.Now()
		for _, q := range run {
			ask(q)
		}
		times = append(times, time.Since(start)/time.Duration(len(run)))
	}
	return median(times)
}
