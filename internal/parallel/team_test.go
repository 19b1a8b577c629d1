package parallel_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/spatial/spatial/internal/parallel"
)

func TestATeamDoesEachPartOnceBeforeTheNextStep(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		for _, workers := range []int{1, 2, 9} {
			team := parallel.Start(workers)
			for step := range 100 {
				calls := make([]int, step%12)
				team.Do(len(calls), func(part int) {
					runtime.Gosched()
					calls[part]++
				})
				if !slices.Equal(calls, slices.Repeat([]int{1}, len(calls))) {
					t.Errorf("%d workers on %d cores did the parts %v times", workers, cores, calls)
				}
			}
			team.Stop()
		}
	}
}
