package oversized_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/blocks"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/oversized"
)

// worst returns the placing of a box with the longest sides that covers the most cells.
func worst(r oversized.Reach) *cell.Box {
	const lo = cell.Quanta - 1
	hi := lo + int32(r)*cell.Quanta
	return &cell.Box{Min: [3]int32{lo, lo, lo}, Max: [3]int32{hi, hi, hi}}
}

func TestEveryReachFitsTheCellsAndLeadsToTheShortest(t *testing.T) {
	for r := oversized.Shortest; r <= oversized.Longest; r++ {
		if worst(r).Widest() > cell.MaxSpan {
			t.Errorf("reach %d covers %d cells on an axis", r, worst(r).Widest())
		}
		if next := r.Shorter(); next >= r || (next < oversized.Shortest) != (r == oversized.Shortest) {
			t.Errorf("after reach %d comes %d", r, next)
		}
	}
}

func TestTheShortestReachKeepsToABudgetThatIsLinear(t *testing.T) {
	for _, proxies := range []int{1, 100, 1 << 26} {
		budget := oversized.Budget(proxies)
		if worst := int(worst(oversized.Shortest).Cells()) * proxies; budget < worst || budget > worst+100 {
			t.Errorf("%d proxies may make %d entries, and have a budget of %d", proxies, worst, budget)
		}
	}
}

func TestListIsOneLeafAroundItsItemsAlone(t *testing.T) {
	item := func(b geom.AABB, layer int) kernel.Item {
		return kernel.Item{Proxy: kernel.Proxy{Bounds: b, Layers: layers.Of(layer)}}
	}
	floor := geom.AABB{Min: geom.V(-gen.Inf, -1, 0), Max: geom.V(gen.Inf, 0, 9)}
	outside := item(geom.Point(geom.V(0, 99, -99)), 0)
	items := []kernel.Item{outside, item(floor, 1), item(geom.Point(geom.V(1, 2, 3)), 5), outside}

	old := make(blocks.Tree, 3)
	got := oversized.List(old, items, 1, 3)
	want := blocks.Tree{{Bounds: geom.AABB{Min: floor.Min, Max: geom.V(gen.Inf, 2, 9)}, Layers: layers.Of(1, 5), From: 1, To: 3, Size: 1}}
	if !slices.Equal(got, want) || &got[0] != &old[0] {
		t.Errorf("got %+v, want %+v in the same array", got, want)
	}
}
