package hashgrid_test

import (
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/oracle"
)

// A box that covers many cells of the other grid is looked up by a box query of its own.
func TestRodsAcrossManyCellsOfAnotherGridFindEveryPair(t *testing.T) {
	const side, length = 64, 30
	var tiles, rods []geom.AABB
	for i := range side * side {
		x, y := float32(i%side), float32(i/side)
		tiles = append(tiles, geom.Rect(x+0.25, y+0.25, x+0.75, y+0.75))
	}
	var want []hashgrid.Pair
	for i := range int32(5) {
		x, y := float32(7*i), float32(9*i)
		rods = append(rods, geom.Rect(x, y+0.4, x+length, y+0.6))
		for step := range int32(length) {
			want = append(want, hashgrid.Pair{A: i, B: 9*i*side + 7*i + step})
		}
	}
	a := buildGrid(t, hashgrid.Options{}, proxiesOf(rods...))
	b := buildGrid(t, hashgrid.Options{CellSize: 3}, proxiesOf(tiles...))
	if diff := mismatch(oracle.Sorted(a.AppendPairsWith(nil, b)), want); diff != "" {
		t.Error(diff)
	}
}
