package jobs

import (
	"github.com/spatial/spatial/benchmarks/internal/gopeers"
	"github.com/spatial/spatial/benchmarks/internal/timing"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

func (s *Subject) points() []geom.Vec3 {
	points := make([]geom.Vec3, s.Len())
	for i, p := range s.last() {
		points[i] = p.Bounds.Min
	}
	return points
}

// pairsOfPoints times search, which indexes the points and appends their pairs.
func (s *Subject) pairsOfPoints(search func(dst []hashgrid.Pair, points []geom.Vec3, radius float32) []hashgrid.Pair) Result {
	points := s.points()
	if s.pairs == nil {
		s.pairs = search(nil, points, scenes.ParticleRadius) // so that no sample pays to grow the slice
	}
	spent := timing.Median(func() { s.pairs = search(s.pairs[:0], points, scenes.ParticleRadius) })
	return Result{Nanoseconds: spent, Count: len(s.pairs)}
}

func (s *Subject) textbookPairs() Result {
	return s.pairsOfPoints(new(gopeers.LinkedCells).AppendPairs)
}

func (s *Subject) cellListPairs() Result {
	return s.pairsOfPoints(new(gopeers.SortedCells).AppendPairs)
}
