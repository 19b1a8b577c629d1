package index

import (
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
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
	blurCost   = 0.25 // of a neighbor too close for words to tell apart: half a test on the real boxes
	bucketCost = 6.0
	passOnCost = 10.0 // sorting a proxy again, its own level, and joining that with this one
)

// maxMeanCells is the mean number of cells past which the largest proxies are
// better off in a coarser level. It is half of the budget, so that a sample
// seldom misjudges it.
const maxMeanCells = 4

// fewBlurred is how many neighbors within a quantum a proxy has for free. Parting so
// few takes more levels, and every query pays for each. At 8, the strays scene gains one.
const fewBlurred = 16

// estimate is what a tick would cost at one cell size.
type estimate struct {
	size  float32
	taken float64 // the share of the proxies that fit
	cost  float64 // for each of those
	tests float64 // the part of that cost that only grows with the size
}

// total is the cost for each proxy, with those that go on to another level.
func (e estimate) total() float64 {
	// Tests count double, because a crowd that the sample missed can only make more.
	return 2*e.tests + float64(e.taken*(e.cost-e.tests)) + float64((1-e.taken)*passOnCost)
}

// estimates yields an estimate for each size that could be worth trying, from the smallest.
func (s *sample) estimates(yield func(estimate) bool) {
	whole := len(s.tallies) - 1
	// With fewer close pairs than this the estimate is noise, and cells are too empty.
	enough := max(4*s.tallies[whole].pairs/s.population, 1)
	// The reported pairs that do not touch.
	withGap := len(s.nearest)*kernel.Shares - int(s.tallies[whole].near[rungs])
	var near [8]int // the pairs within half a cell, in each tally
	blurred := 0    // and within a quantum, in the whole
	for gap := int(slices.Min(s.nearest)); gap+perOctave+1 < rungs; gap++ {
		for i := range s.tallies {
			near[i] += int(s.tallies[i].near[gap])
		}
		if quantum := gap - (cell.Bits-1)*perOctave; quantum >= 0 {
			blurred += int(s.tallies[whole].near[quantum])
		}
		if float64(near[whole]) < enough {
			continue
		}
		size, share := sizeAt(gap+perOctave+1), s.tallies[whole].share(near[whole])
		for i := whole - 1; i >= 0 && near[i] >= kernel.Group; i-- {
			// A smaller tally is noisier, so it counts only where it plainly differs: a count
			// of 8 is off by a third or so.
			if part := s.tallies[i].share(near[i]); part > 1.5*share {
				share = part
			}
		}
		f := s.fit(size)
		if f.share == 0 {
			continue
		}
		neighbors := float64(s.population * share)
		tests := float64(testCost * float64(neighbors*math.Sqrt(f.cells)))
		tests += float64(blurCost * max(float64(s.population*s.tallies[whole].share(blurred))-fewBlurred, 0))
		// Once a cell spans nearly every gap, a larger one only blurs its words.
		spansAll := float64(near[whole]) > 0.95*float64(withGap)
		if !yield(estimate{size, f.share, f.cells + tests + bucketCost/(1+neighbors), tests}) || spansAll && f.cells <= maxMeanCells {
			return
		}
	}
}

// cheapestSize returns the first size at which the cost has a minimum, unless a larger
// one costs less in total. A scene of several scales has a minimum for each.
func (s *sample) cheapestSize() (size float32, cost float64) {
	// Without this margin, a cost that only levels off would draw the size up for ever.
	const progress = 0.995
	best, worse := estimate{cost: math.Inf(1)}, 0
	for e := range s.estimates {
		switch settled := worse >= perOctave-1; {
		case !settled && e.cost < progress*best.cost:
			best, worse = e, 0
		case e.total() < progress*best.total():
			best = e
		case settled && 1+2*e.tests > best.total(): // no larger size can total less
			return best.size, best.cost
		default:
			worse++
		}
	}
	if best.size == 0 {
		return s.fallbackSize(), 0
	}
	return best.size, best.cost
}

// naturalSize returns the cheapest size for the kind of box that the level is to
// take, and narrows the sample to that kind. A level can leave an axis undivided,
// which suits boxes that are all infinite on it, or nearly so.
func (s *sample) naturalSize(proxies []kernel.Proxy) float32 {
	// Ordinary scenes cost 2 to 5.
	const dear = 10
	s.endless, _ = s.narrow(proxies, endlessAxes)
	s.measure()
	size, cost := s.cheapestSize()
	if cost <= dear || s.endless != 0 {
		return size
	}
	if _, mixed := s.narrow(proxies, longAxes); !mixed {
		return size
	}
	s.measure()
	if finer, _ := s.cheapestSize(); finer < size {
		return finer
	}
	// Larger cells would take the other kinds too, however crowded those are.
	s.draw(proxies, float64(len(proxies)), nil)
	s.narrow(proxies, endlessAxes)
	s.measure()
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

// fitting is how the sample fits cells of one size.
type fitting struct {
	reach oversized.Reach // the longest that keeps to maxMeanCells
	share float64         // of the boxes that are within it
	cells float64         // that each of those covers
}

func (s *sample) fit(size float32) (f fitting) {
	inverse := 1 / size
	for f.reach = oversized.Longest; ; f.reach = f.reach.Shorter() {
		limit, total, count := longestSide(size, f.reach), float32(0), 0
		for _, side := range s.sides {
			if fits(side, limit) {
				side = side.Scale(inverse)
				total += float32((1 + side.X) * (1 + side.Y) * (1 + side.Z))
				count++
			}
		}
		f.share, f.cells = float64(count)/float64(len(s.sides)), float64(total)/float64(max(count, 1))
		if f.cells <= maxMeanCells || f.reach == oversized.Shortest {
			return f
		}
	}
}

// longestSide is short of the reach by enough that rounding cannot matter.
func longestSide(size float32, reach oversized.Reach) float32 { return 0.98 * float32(reach) * size }

func fits(side geom.Vec3, limit float32) bool {
	return side.X <= limit && side.Y <= limit && side.Z <= limit
}
