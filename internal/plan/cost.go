package plan

import (
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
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

// What a tick spends on each proxy, in entries made. They were fitted to ticks of the
// standard scenes at hand-set sizes, which "make compare JOBS=cell-size" repeats.
const (
	testCost   = 0.008
	bucketCost = 6.0
)

// maxCells is the mean number of cells past which the largest proxies are
// better off in a coarser level. It is half of the budget, so that a sample
// seldom misjudges it.
const maxCells = 4

// cheapestSize returns the smallest cell size at which the cost of a tick has a
// minimum. A scene of several scales has several, and the next level takes the
// proxies that this one leaves.
func (s *sample) cheapestSize() (size float32, cost float64) {
	// With fewer close pairs than this the estimate is noise, and cells are too empty.
	enough := max(4*s.all.pairs/s.population, 1)
	best, bestCost := -1, math.Inf(1)
	var all, first int // the pairs within half a cell
	for rung := int(slices.Min(s.nearest)) + perOctave + 1; rung < rungs && (best < 0 || rung < best+perOctave); rung++ {
		all, first = all+int(s.all.close[rung-perOctave-1]), first+int(s.first.close[rung-perOctave-1])
		if float64(all) < enough {
			continue
		}
		share := s.all.share(all)
		if first >= kernel.Group {
			share = max(share, s.first.share(first))
		}
		_, cells := s.fit(sizeAt(rung))
		neighbors := float64(s.population * share)
		tests := float64(neighbors * math.Sqrt(cells))
		if cost := cells + float64(testCost*tests) + bucketCost/(1+neighbors); cost < 0.995*bestCost {
			best, bestCost = rung, cost
		}
		if share > 0.9 && cells <= maxCells {
			break // one cell holds nearly everything, and a larger one only blurs its words
		}
	}
	if best < 0 {
		return s.fallbackSize(), 0
	}
	return sizeAt(best), bestCost
}

// naturalSize returns the cheapest size for the kind of box that the level is to
// take, and narrows the sample to that kind. A level can leave an axis undivided,
// which suits boxes that are all infinite on it, or nearly so.
func (s *sample) naturalSize(proxies []kernel.Proxy) float32 {
	// Ordinary scenes cost 2 to 5.
	const dear = 10
	s.endless = s.narrow(proxies, endlessAxes)
	s.measure()
	size, cost := s.cheapestSize()
	if cost > dear && s.endless == 0 {
		s.narrow(proxies, longAxes)
		s.measure()
		size, _ = s.cheapestSize()
	}
	return size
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
		limit, total, count := longestSide(size, reach), float32(0), 0
		for _, side := range s.sides {
			if fits(side, limit) {
				side = side.Scale(inverse)
				total += float32((1 + side.X) * (1 + side.Y) * (1 + side.Z))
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

// longestSide is short of the reach by enough that rounding cannot matter.
func longestSide(size float32, reach oversized.Reach) float32 { return 0.98 * float32(reach) * size }

func fits(side geom.Vec3, limit float32) bool { return side.X <= limit && side.Y <= limit && side.Z <= limit }
