//go:build !race

package jobs

import (
	"testing"

	"github.com/spatial/spatial/internal/testkit/scenes"
)

// An allocation of the harness's would be timed as the library's.
func TestLoopsDoNotAllocate(t *testing.T) {
	s := NewSubject(scenes.Uniform(1000).Build(1))
	ask := s.questions32()
	for name, loop := range map[string]loops32{"Grid": loopsOfGrid(s.grid()), "Snapshot": loopsOfSnapshot(s.played().Snapshot())} {
		allocations := testing.AllocsPerRun(10, func() {
			loop.overlapping(ask.boxes[0])
			loop.rayHits(ask.rays[0].ray, ask.rays[0].maxT, 8)
			loop.sweepHits(ask.sweeps[0], 8)
			loop.neighbors(ask.points[0], 8)
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	}
}
