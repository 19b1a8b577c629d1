package oversized_test

import (
	"testing"

	"github.com/spatial/spatial/internal/cell"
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
