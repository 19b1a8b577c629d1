package particles

import (
	"math"
	"testing"
)

// A cube or a square of cells that fills an eighth of a folded table has a bucket for each.
func TestFoldingKeepsNearbyCellsApart(t *testing.T) {
	for buckets := leastBuckets; buckets <= bucketsPerPoint*MaxPoints; buckets *= 2 {
		var folded table
		folded.number([3]int32{}, [3]float64{1e9, 1e9, 1e9}, buckets)
		// check fails if a row has a cell in the origin's bucket, less than side cells along it.
		check := func(y, z, side int32) {
			rest := folded.Key(0, y, z) & folded.Mask
			if x := int32(min(rest, folded.Buckets-rest)); x < side && (y != 0 || z != 0) {
				t.Fatalf("of %d buckets, cell ±%d, %d, %d shares one with the origin", buckets, x, y, z)
			}
		}
		cube, square := int32(math.Cbrt(float64(buckets)/8)), int32(math.Sqrt(float64(buckets)/8))
		for y := -cube + 1; y < cube; y++ {
			for z := range cube {
				check(y, z, cube)
			}
		}
		for i := range square {
			check(i, 0, square)
			check(0, i, square)
			for z := -square + 1; z < square; z++ {
				check(i, z, 1)
			}
		}
	}
}
