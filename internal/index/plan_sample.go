package index

import (
	"math"
	"math/bits"
	"sync"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// sample is a fixed pseudo-random draw of a level's boxes.
type sample struct {
	boxes      []geom.AABB
	population float64 // the proxies that they stand for
	endless    uint    // bit a is set if they are infinite on axis a

	groups []kernel.Boxes // the boxes again, with the last repeated to fill a group
	axes   [3]axis
	// The sides of the first boxes, which are read on every rung and need not be as many.
	sides []geom.Vec3

	// A box reports only its few nearest neighbors, so in a crowd the whole sample
	// tells too low a density. Its first boxes alone have fewer to report. There is a
	// tally of its first groups, of four times as many, and so on, and then of all.
	tallies []tally
	nearest []uint32 // the lowest rung on which each box has a neighbor
}

// tally counts pairs of boxes by the gap between them.
type tally struct {
	near  [rungs + 1]uint16 // on each rung of the ladder; the last is for those with no gap
	pairs float64           // that were compared
	room  float64           // the most that could be reported
}

// share estimates what part of all pairs are close, given how many were reported.
// The fuller the room, the more were not.
func (t *tally) share(reported int) float64 {
	n := float64(reported)
	return n / (n + float64(t.pairs*(1-n/t.room)))
}

// firstGroups is how many groups are in the first tally.
const firstGroups = 8

// axis describes the sample along one axis.
type axis struct {
	min, max float32
	shared   bool // dividing the axis would part no two boxes
}

var samples = sync.Pool{New: func() any { return new(sample) }}

// draw picks about 2√n of the n proxies that are wanted. Comparing all of those
// costs the same small share of a rebuild at any n, and finds about two pairs in one
// cell for each proxy that a cell holds. It draws with replacement because an even
// spacing would find no close pairs in sorted input.
func (s *sample) draw(proxies []kernel.Proxy, n float64, wanted func(*geom.AABB) bool) {
	// A small input can hide no costly crowd, and the rest of its plan is a tenth of its tick.
	const smallSaving = 64
	size := max(2*int(math.Sqrt(n))-smallSaving, 4*kernel.Group) &^ (kernel.Group - 1)
	s.boxes = s.boxes[:0]
	// An eighth of those that are wanted is enough, and a random read costs several
	// in order. The limit ignores n, so a second draw meets all that the first did.
	state, draws, maxDraws := uint64(0), 0, len(proxies)/8+512
	for ; len(s.boxes) < size && draws < maxDraws && len(proxies) > 0; draws++ {
		state = state*6364136223846793005 + 1442695040888963407
		at, _ := bits.Mul64(state, uint64(len(proxies)))
		if p := &proxies[at]; p.Indexable() && (wanted == nil || wanted(&p.Bounds)) {
			s.boxes = append(s.boxes, p.Bounds)
		}
	}
	s.population = float64(len(proxies)) * float64(len(s.boxes)) / float64(max(draws, 1))
}

// narrow makes the sample one of a single kind of box, and returns that kind and whether
// there was any other. A kind is the set of axes along which a box is long. The one with
// the fewest goes first, because a level that leaves an axis undivided would take it too,
// and crowd it.
func (s *sample) narrow(proxies []kernel.Proxy, kindOf func(*geom.AABB) uint) (kind uint, mixed bool) {
	var counts [8]int
	for i := range s.boxes {
		counts[kindOf(&s.boxes[i])]++
	}
	for _, kind = range [8]uint{0, 1, 2, 4, 3, 5, 6, 7} {
		if counts[kind] > 0 {
			break
		}
	}
	if mixed = counts[kind] < len(s.boxes); mixed {
		n := s.population * float64(counts[kind]) / float64(len(s.boxes))
		s.draw(proxies, n, func(b *geom.AABB) bool { return kindOf(b) == kind })
	}
	return kind, mixed
}

func axesOver(side geom.Vec3, limit float32) (axes uint) {
	if side.X > limit {
		axes |= 1
	}
	if side.Y > limit {
		axes |= 2
	}
	if side.Z > limit {
		axes |= 4
	}
	return axes
}

func endlessAxes(b *geom.AABB) uint { return axesOver(b.Max.Sub(b.Min), math.MaxFloat32) }

// longAxes tells the directions of beams and plates apart. Other boxes have none.
func longAxes(b *geom.AABB) uint {
	if endlessAxes(b) != 0 {
		return 7
	}
	side := b.Max.Sub(b.Min)
	return axesOver(side, max(side.X, side.Y, side.Z)/16) % 7
}

// measure fills in all that follows from the boxes, of which there are some.
func (s *sample) measure() {
	s.groups = reuse.Resize(s.groups, (len(s.boxes)+kernel.Group-1)/kernel.Group)
	for i := range len(s.groups) * kernel.Group {
		s.groups[i/kernel.Group].Set(i%kernel.Group, &s.boxes[min(i, len(s.boxes)-1)])
	}
	for a := range s.axes {
		s.measureAxis(a)
	}
	// A mean of 16 is within a rung of the truth, and the budget catches what they miss.
	s.sides = reuse.Resize(s.sides, min(len(s.boxes), 12+len(s.boxes)/8))
	for i := range s.sides {
		s.sides[i] = s.dividedSides(i)
	}

	var all tally
	s.tallies, s.nearest = s.tallies[:0], s.nearest[:0]
	var gaps [kernel.Shares][kernel.Group]uint32
	for i := range s.groups {
		kernel.Best.Gaps(&gaps, &s.groups[i], s.groups[:i])
		all.pairs, all.room = all.pairs+float64(i*kernel.Group*kernel.Group), float64(i*kernel.Group*kernel.Shares)
		for j := range kernel.Group {
			nearest := uint32(rungs)
			for share := range gaps {
				rung := min(gaps[share][j]>>rungShift, rungs)
				all.near[rung]++
				nearest = min(nearest, rung)
			}
			s.nearest = append(s.nearest, nearest)
		}
		if i+1 == firstGroups<<(2*len(s.tallies)) || i+1 == len(s.groups) {
			s.tallies = append(s.tallies, all)
		}
	}
}

func (s *sample) measureAxis(a int) {
	first := &s.groups[0]
	lowest, highest, lastStart, firstEnd := first.Min[a][0], first.Max[a][0], first.Min[a][0], first.Max[a][0]
	for i := range s.groups {
		for j, lo := range &s.groups[i].Min[a] {
			hi := s.groups[i].Max[a][j]
			if lo < lowest {
				lowest = lo
			}
			if lo > lastStart {
				lastStart = lo
			}
			if hi > highest {
				highest = hi
			}
			if hi < firstEnd {
				firstEnd = hi
			}
		}
	}
	s.axes[a] = axis{lowest, highest, lastStart <= firstEnd || s.endless>>a&1 != 0}
}

// dividedSides returns the size of box i on the axes that are divided, and 0 on the others.
func (s *sample) dividedSides(i int) geom.Vec3 {
	side := s.boxes[i].Max.Sub(s.boxes[i].Min)
	if s.axes[0].shared {
		side.X = 0
	}
	if s.axes[1].shared {
		side.Y = 0
	}
	if s.axes[2].shared {
		side.Z = 0
	}
	return side
}

// anchor returns a corner of a box that cells of the given size suit: one that fits,
// and if possible has a neighbor. A level reaches only so far from its origin, so
// that must lie among the proxies that it was planned for.
func (s *sample) anchor(size, reach float32) geom.Vec3 {
	corner := geom.Vec3{}
	for i := len(s.boxes) - 1; i >= 0; i-- {
		if fits(s.dividedSides(i), reach) {
			if corner = s.boxes[i].Min; int(s.nearest[i]) < rungOf(size) {
				break
			}
		}
	}
	return corner
}
