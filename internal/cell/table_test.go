package cell_test

import (
	"testing"

	"github.com/spatial/spatial/internal/cell"
)

func TestCellsThatShareBucketAndTagAreFarApart(t *testing.T) {
	const reach = 2*cell.MaxSpan - 1
	huge := cell.Box{Max: [3]int32{cell.Horizon, cell.Horizon, cell.Horizon}}
	for _, budget := range []int{0, 64, 1000, 1 << 25} {
		table, buckets := cell.NewTable(&huge, budget)
		if !table.Hashed() || buckets > max(budget, 64) || int(table.Bucket(1<<32-1)) != buckets-1 {
			t.Fatalf("a budget of %d gave %+v with %d buckets", budget, table, buckets)
		}
		// Keys are linear, so it is enough to step from the two ends of a tag's range.
		last := uint32(1<<table.Shift-1) >> 8
		if table.Tag(last) != 0 || table.Shift >= 8 && table.Tag(last+1) != 1 {
			t.Fatalf("%+v: tag 0 does not end at key %#x", table, last)
		}
		for x := int32(-reach); x <= reach; x++ {
			for y := int32(-reach); y <= reach; y++ {
				for z := int32(-reach); z <= reach; z++ {
					if step := table.Key(x, y, z) - table.Key(0, 0, 0); min(step, -step) <= last && x|y|z != 0 {
						t.Fatalf("%d buckets: cells (%d, %d, %d) apart can share both", buckets, x, y, z)
					}
				}
			}
		}
	}
}

func TestFewCellsGetABucketEachRowByRow(t *testing.T) {
	bounds := cell.Box{Min: [3]int32{-300, 5, 1 << 28}, Max: [3]int32{500, 600, 1<<28 + 400}}
	cells := int(bounds.Cells())
	table, buckets := cell.NewTable(&bounds, cells)
	if table.Hashed() || buckets != cells {
		t.Fatalf("%d cells got %+v with %d buckets", cells, table, buckets)
	}
	var want uint32
	for z := bounds.Min[2] >> cell.Bits; z <= bounds.Max[2]>>cell.Bits; z++ {
		for y := bounds.Min[1] >> cell.Bits; y <= bounds.Max[1]>>cell.Bits; y++ {
			for x := bounds.Min[0] >> cell.Bits; x <= bounds.Max[0]>>cell.Bits; x++ {
				if key := table.Key(x, y, z); table.Bucket(key) != want || table.Tag(key) != 0 {
					t.Fatalf("(%d, %d, %d) has bucket %d and tag %d, want %d and 0", x, y, z, table.Bucket(key), table.Tag(key), want)
				}
				want++
			}
		}
	}
	if table, _ := cell.NewTable(&bounds, cells-1); !table.Hashed() {
		t.Error("one cell over the budget is not hashed")
	}
}
