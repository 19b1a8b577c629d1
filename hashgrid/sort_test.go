package hashgrid_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spatial/spatial/hashgrid"
)

func TestAppendMatchesRefusesPairsThatAreOutOfOrderAnywhere(t *testing.T) {
	sorted := []hashgrid.Pair{{A: -1, B: 7}, {A: 0, B: -2}, {A: 0, B: 1}, {A: 2, B: 3}}
	refuses := func(name string, prev, cur []hashgrid.Pair) {
		t.Helper()
		defer func() {
			if got := fmt.Sprint(recover()); !strings.Contains(got, "SortPairs") || !strings.Contains(got, name) {
				t.Errorf("matching %v with %v panicked with %s, want a mention of %s and SortPairs", prev, cur, got, name)
			}
		}()
		hashgrid.AppendMatches(nil, prev, cur)
	}
	for i := 1; i < len(sorted); i++ {
		unsorted := slices.Clone(sorted)
		unsorted[i-1], unsorted[i] = unsorted[i], unsorted[i-1]
		for n := range len(sorted) + 1 {
			refuses(fmt.Sprintf("prev[%d]", i), unsorted, sorted[:n])
			refuses(fmt.Sprintf("cur[%d]", i), sorted[:n], unsorted)
		}
	}
	repeated := []hashgrid.Pair{sorted[2], sorted[2]}
	if got := hashgrid.AppendMatches(nil, sorted, repeated); !slices.Equal(got, []int32{2, 2}) {
		t.Errorf("a repeated pair matched %v", got)
	}
}
