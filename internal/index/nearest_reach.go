package index

import (
	"math"

	"github.com/spatial/spatial/internal/cell"
)

// This file guesses how far a nearest search must look. A wrong guess only costs time.

// A well-planned cell has about usualEntries. A radius that assumes so is cut down to mostUsualReach quanta,
// which is three or four cells on each axis.
const usualEntries, mostUsualReach = 25, 144

// likelyRadius returns the quanta within which a point is likely to have the wanted number of items, if
// each cell has so many entries. It errs on the long side, because a second look costs as much as the first.
func likelyRadius(wanted float32, entries uint32) float32 {
	const unitBall = 4 * math.Pi / 3 / (cell.Quanta * cell.Quanta * cell.Quanta) // as a share of a cell
	// A random count has a standard deviation of its square root. For 1 to 30 wanted, this adds about two.
	expected := float32(1.5*wanted) + 3
	return roughCubeRoot(expected / float32(unitBall*float32(entries)))
}

// roughCubeRoot is within 6%. It divides the float's exponent by three, and the fraction with it.
func roughCubeRoot(x float32) float32 {
	return math.Float32frombits(math.Float32bits(x)/3 + math.Float32bits(1)/3*2)
}

// entriesNear returns the size of the bucket for the cell of l that is nearest to a position in quanta.
func (l *level) entriesNear(at *[3]int32) uint32 {
	nearest := func(a int) int32 { return min(max(at[a], l.Bounds.Min[a]), l.Bounds.Max[a]) >> cell.Bits }
	bucket := l.Bucket(l.Key(nearest(0), nearest(1), nearest(2)))
	return l.starts[bucket+1] - l.starts[bucket]
}
