package jobs

import (
	"github.com/spatial/spatial/benchmarks/internal/timing"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/particles"
)

func (s *Subject) points() []geom.Vec3 {
	points := make([]geom.Vec3, s.Len())
	for i, p := range s.last() {
		points[i] = p.Bounds.Min
	}
	return points
}

// pairsOfPoints times search, which indexes the points and appends their pairs. The
// jobs of a scene share the slice, and the first of them grows it untimed.
func (s *Subject) pairsOfPoints(search func(dst []hashgrid.Pair, points []geom.Vec3, radius float32) []hashgrid.Pair) Result {
	points := s.points()
	if s.pairs == nil {
		s.pairs = search(nil, points, scenes.ParticleRadius)
	}
	spent := timing.Median(func() { s.pairs = search(s.pairs[:0], points, scenes.ParticleRadius) })
	return Result{Nanoseconds: spent, Count: len(s.pairs)}
}

func (s *Subject) cloudPairs(o particles.Options) Result {
	cloud := particles.New(o)
	return s.pairsOfPoints(func(dst []hashgrid.Pair, points []geom.Vec3, radius float32) []hashgrid.Pair {
		Must(cloud.Rebuild(points, radius))
		return cloud.AppendPairs(dst)
	})
}

// cloudLists times indexing the points and listing the neighbors of each. It counts pairs.
func (s *Subject) cloudLists(o particles.Options) Result {
	cloud, points := particles.New(o), s.points()
	var lists particles.Lists
	search := func() {
		Must(cloud.Rebuild(points, scenes.ParticleRadius))
		cloud.Fill(&lists)
	}
	search() // grows the lists
	spent, neighbors := timing.Median(search), 0
	for i := range points {
		neighbors += len(lists.Of(i))
	}
	return Result{Nanoseconds: spent, Count: neighbors / 2}
}
