package index_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// drawBlocks returns the blocks of some proxies, in a cube that may be far from the corner.
func drawBlocks(r gen.Rand) []kernel.Block {
	side := gen.Pick(r, 1, 2, 5, 12, 1<<kernel.BlockBits)
	corner := r.Below(1<<kernel.BlockBits - side + 1)
	list := make([]kernel.Block, 1+r.Below(1000))
	for i := range list {
		for range 3 {
			list[i] = list[i]<<kernel.BlockBits | kernel.Block(corner+r.Below(side))
		}
	}
	return list
}

func count(c *index.Census, list []kernel.Block) (ids []int32) {
	ids = make([]int32, len(list))
	c.Reset()
	c.Add(ids, list)
	return ids
}

func TestCensusNumbersBlocksAsTheyAppearWhateverItHeld(t *testing.T) {
	var c index.Census
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		list := append(drawBlocks(r), kernel.Invalid, kernel.Unfit, kernel.Invalid)
		ids := count(&c, list)
		idOf := map[kernel.Block]int32{kernel.Unfit: index.UnfitID, kernel.Invalid: index.InvalidID}
		want := []kernel.Tally{{Block: kernel.Unfit, ID: index.UnfitID}, {Block: kernel.Invalid, ID: index.InvalidID}}
		for i, block := range list {
			if idOf[block] == 0 {
				idOf[block] = int32(index.UnfitID + len(want))
				want = append(want, kernel.Tally{Block: block, ID: idOf[block]})
			}
			if want[idOf[block]-index.UnfitID].Count++; ids[i] != idOf[block] {
				t.Fatalf("proxy %d has ID %d, want %d", i, ids[i], idOf[block])
			}
		}
		if got := c.Tallies[index.UnfitID:]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestMergingConsecutiveRangesGivesTheCensusOfTheWhole(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		list := append(drawBlocks(r), kernel.Unfit, kernel.Invalid)
		var whole, part, merged index.Census
		count(&whole, list)
		merged.Reset()
		for some := range slices.Chunk(list, 1+r.Below(len(list))) {
			count(&part, some)
			merged.Merge(&part)
		}
		if !slices.Equal(merged.Tallies, whole.Tallies) {
			t.Fatalf("got %v, want %v", merged.Tallies, whole.Tallies)
		}
	})
}

func TestLonelyBlocksAreLeftOnlyIfTheyAreManyAndOthersAreCrowded(t *testing.T) {
	for name, c := range map[string]struct{ crowded, lonely, want int }{
		"nothing":     {0, 0, 0},
		"all crowded": {3, 0, 3},
		"all lonely":  {0, 500, 500},
		"a thin halo": {3, 10, 13},
		"half lonely": {3, 300, 3},
	} {
		tallies := slices.Concat(slices.Repeat([]kernel.Tally{{Count: 100}}, c.crowded), slices.Repeat([]kernel.Tally{{Count: 1}}, c.lonely))
		if got := index.AppendCrowded(nil, tallies); !slices.Equal(got, tallies[:c.want]) {
			t.Errorf("%s: took %d blocks, want the first %d", name, len(got), c.want)
		}
	}
}
