package blocks_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/internal/blocks"
)

func TestLonelyBlocksAreLeftOnlyIfTheyAreManyAndOthersAreCrowded(t *testing.T) {
	for name, c := range map[string]struct{ crowded, lonely, want int }{
		"nothing":     {0, 0, 0},
		"all crowded": {3, 0, 3},
		"all lonely":  {0, 500, 500},
		"a thin halo": {3, 10, 13},
		"half lonely": {3, 300, 3},
	} {
		tallies := slices.Concat(slices.Repeat([]blocks.Tally{{Count: 100}}, c.crowded), slices.Repeat([]blocks.Tally{{Count: 1}}, c.lonely))
		if got := blocks.AppendCrowded(nil, tallies); !slices.Equal(got, tallies[:c.want]) {
			t.Errorf("%s: took %d blocks, want the first %d", name, len(got), c.want)
		}
	}
}
