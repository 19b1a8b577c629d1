package plan

import (
	"math"

	"github.com/spatial/spatial/oversized"
)

// Cell sizes are tried on a ladder with four rungs to each doubling. A rung is
// the top bits of a float32, so no logarithm is needed, whose last bit could
// differ between CPUs.
const (
	rungShift = 21
	perOctave = 4
	rungs     = 255 * perOctave
)

func rungOf(size float32) int { return int(math.Float32bits(size) >> rungShift) }
func sizeAt(rung int) float32 { return math.Float32frombits(uint32(rung) << rungShift) }

// What a tick spends on each proxy, in entries made. BenchmarkCellSize in
// hashgrid prints the curves that these were fitted to.
var (
	TestCost   = 0.008
	BucketCost = 6.0
)

// maxCells is the mean number of cells past which the largest proxies are
// better off in a coarser level. It is half of the budget, so that a sample
// seldom misjudges it.
const maxCells = 4

// cheapestSize returns the smallest cell size at which the cost of a tick has a
// minimum. A scene of several scales has several, and the next level takes the
// proxies that this one leaves.
func (s *sample) cheapestSize() float32 {
	smallest := float32(math.MaxFloat32)
	for _, sides := range s.sides {
		smallest = min(smallest, max(sides[0], sides[1], sides[2]))
	}
	// With fewer close pairs than this the estimate is noise, and cells are too empty.
	enough := 4 * s.pairs / s.population
	best, bestCost, close := -1, math.Inf(1), 0
	for rung := perOctave + 1; rung < rungs && (best < 0 || rung <= best+perOctave-1); rung++ {
		close += int(s.gaps[rung-perOctave-1]) // those within half a cell
		if close == 0 || float64(close) < enough || rung <= rungOf(smallest) {
			continue
		}
		_, cells := s.fit(sizeAt(rung))
		neighbors := s.population * float64(close) / s.pairs
		tests := float64(neighbors * math.Sqrt(cells))
		if cost := cells + float64(TestCost*tests) + BucketCost/(1+neighbors); cost < bestCost {
			best, bestCost = rung, cost
		}
	}
	if best < 0 {
		return s.fallbackSize()
	}
	return sizeAt(best)
}

// fallbackSize is for boxes that nearly all overlap, which no size can part.
func (s *sample) fallbackSize() float32 {
	size := float32(0)
	for _, b := range s.boxes {
		for _, side := range [3]float32{b.Max.X - b.Min.X, b.Max.Y - b.Min.Y, b.Max.Z - b.Min.Z} {
			if side > size && side <= math.MaxFloat32 {
				size = side
			}
		}
	}
	if size == 0 {
		return 1
	}
	return min(2*size, math.MaxFloat32)
}

// fit returns the longest reach that suits cells of the given size, and the mean
// number of cells that the proxies within it cover: +Inf if there are none.
func (s *sample) fit(size float32) (reach oversized.Reach, cells float64) {
	inverse := 1 / size
	for reach = oversized.Longest; ; reach = reach.Shorter() {
		limit, total, count := float32(reach)*size, float32(0), 0
		for i := range s.sides {
			if x, y, z := s.sides[i][0], s.sides[i][1], s.sides[i][2]; x <= limit && y <= limit && z <= limit {
				total += float32((1 + float32(x*inverse)) * (1 + float32(y*inverse)) * (1 + float32(z*inverse)))
				count++
			}
		}
		if count == 0 {
			return reach, math.Inf(1)
		}
		if cells = float64(total) / float64(count); cells <= maxCells || reach == oversized.Shortest {
			return reach, cells
		}
	}
}
