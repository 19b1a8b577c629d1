package plan

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/buffer"
	"github.com/spatial/spatial/internal/kernel"
)

// sample is a fixed pseudo-random draw of a level's boxes.
type sample struct {
	boxes      []geom.AABB
	population float64 // the valid proxies that they stand for
	axes       [3]axis
	sides      [][3]float32 // of the first boxes; 0 on a shared axis

	groups []kernel.Boxes
	gaps   [rungs + 1]int32 // the close pairs on each rung of the ladder
	pairs  float64          // how many were compared to find them
}

// axis describes the sample along one axis.
type axis struct {
	min, max float32
	middle   float32 // a typical finite coordinate
	shared   bool    // some coordinate is in every box, so dividing the axis parts none
}

var samples = sync.Pool{New: func() any { return new(sample) }}

// draw picks about 2√n of n proxies. Comparing all of those costs the same
// small share of a rebuild at any n, and finds about two pairs in one cell for
// each proxy that a cell holds. It draws with replacement because an even
// spacing would find no close pairs in sorted input.
func (s *sample) draw(proxies []kernel.Proxy) {
	n := len(proxies)
	want := max(2*int(math.Sqrt(float64(n))), 4*kernel.Group) &^ (kernel.Group - 1)
	s.boxes = s.boxes[:0]
	state, draws := uint64(0), 0
	for ; len(s.boxes) < want && draws < 4*max(n, want) && n > 0; draws++ {
		state = state*6364136223846793005 + 1442695040888963407
		at, _ := bits.Mul64(state, uint64(n))
		if p := &proxies[at]; p.Indexable() {
			s.boxes = append(s.boxes, p.Bounds)
		}
	}
	s.population = float64(n) * float64(len(s.boxes)) / float64(max(draws, 1))
}

// measure fills in all that follows from the boxes, of which there are some.
func (s *sample) measure() {
	s.groups = buffer.Resize(s.groups, (len(s.boxes)+kernel.Group-1)/kernel.Group)
	for i := range len(s.groups) * kernel.Group {
		s.groups[i/kernel.Group].Set(i%kernel.Group, &s.boxes[min(i, len(s.boxes)-1)])
	}
	// Sizes are read once for each rung that is tried, and need fewer boxes.
	s.sides = buffer.Resize(s.sides, min(len(s.boxes), 16+len(s.boxes)/4))
	for a := range s.axes {
		s.measureAxis(a)
	}

	clear(s.gaps[:])
	s.pairs = 0
	var nearest [kernel.Shares][kernel.Group]uint32
	for i := 1; i < len(s.groups); i++ {
		kernel.Best.Gaps(&nearest, &s.groups[i], s.groups[:i])
		s.pairs += float64(i * kernel.Group * kernel.Group)
		for share := range nearest {
			for _, gap := range nearest[share] {
				s.gaps[min(gap>>rungShift, rungs)]++
			}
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
	starts := first.Min[a]
	slices.Sort(starts[:])
	middle := starts[kernel.Group/2]
	if middle < -math.MaxFloat32 {
		middle = 0
	}
	s.axes[a] = axis{lowest, highest, middle, lastStart <= firstEnd}
	for i := range s.sides {
		g := &s.groups[i/kernel.Group]
		s.sides[i][a] = g.Max[a][i%kernel.Group] - g.Min[a][i%kernel.Group]
		if s.axes[a].shared {
			s.sides[i][a] = 0
		}
	}
}
