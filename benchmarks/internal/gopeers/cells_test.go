package gopeers

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

func TestCellListsMatchADoubleLoop(t *testing.T) {
	const radius = scenes.ParticleRadius
	var linked LinkedCells
	var sorted SortedCells
	for _, dimensions := range []int{3, 2} {
		var points []geom.Vec3
		var want []hashgrid.Pair
		for _, p := range scenes.Particles(500, 30, dimensions).Build(1).Last() {
			for a, earlier := range points {
				if distanceSquared(earlier, p.Bounds.Min) <= radius*radius {
					want = append(want, hashgrid.Pair{A: int32(a), B: int32(len(points))})
				}
			}
			points = append(points, p.Bounds.Min)
		}
		hashgrid.SortPairs(want)
		for _, got := range [][]hashgrid.Pair{linked.AppendPairs(nil, points, radius), sorted.AppendPairs(nil, points, radius)} {
			for i, p := range got {
				got[i] = hashgrid.Pair{A: min(p.A, p.B), B: max(p.A, p.B)}
			}
			hashgrid.SortPairs(got)
			if !slices.Equal(got, want) {
				t.Errorf("%dD: %d pairs differ from the loop's %d", dimensions, len(got), len(want))
			}
		}
	}
}
