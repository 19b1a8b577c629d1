package index

import (
	"math"

	"github.com/spatial/spatial/geom"
)

// Cubic cells suit rods and plates badly. A cell either cuts each into many entries, or
// holds very many of them. This file offers the plan cells that have the shape of such boxes.

// A box is long on an axis if no other side is over longShare times that one. Boxes that are
// long on the same axes are of one kind: rods along X, say, or plates across Y.
const longShare = 8

// longAxes returns the kind of box i, as a bit for each axis. Every box is long on a shared axis.
func (s *sample) longAxes(i int) (axes int) {
	b := &s.views[0].boxes[i]
	for a, side := range coordinates(b.side) {
		if side >= b.longest/longShare || s.axes[a].shared {
			axes |= 1 << a
		}
	}
	return axes
}

// addStretchedViews adds a view for each kind of rod or plate that is costly in cubic cells.
// Its cells have about the shape of those boxes.
func (s *sample) addStretchedViews() {
	const cubes = 0b111
	var kinds [cubes + 1]struct {
		costly  int
		excess  float32 // of their prices over ordinaryCost
		stretch [3]rung // summed over those boxes
		bounds  geom.AABB
	}
	for i := range s.views[0].boxes {
		if s.prices[i] <= ordinaryCost {
			continue
		}
		b := &s.views[0].boxes[i]
		axes := s.longAxes(i)
		kind := &kinds[axes]
		if kind.costly == 0 {
			kind.bounds = s.items[i].Bounds
		}
		kind.costly++
		kind.excess += s.prices[i] - ordinaryCost
		kind.bounds = kind.bounds.Union(s.items[i].Bounds)
		for a, stretch := range b.proportions(axes) {
			kind.stretch[a] += stretch
		}
	}
	for axes, kind := range kinds[:cubes] {
		// Their own cells would take another level, so they must have that much to gain.
		if kind.excess <= levelCost*float32(len(s.items)) {
			continue
		}
		var stretch [3]float32
		for a, sum := range kind.stretch {
			stretch[a] = powerOfTwo(sum / rung(kind.costly) / octave)
		}
		v := s.addView(stretch)
		v.surcharge = s.crossingCost(v, axes, &kind.bounds)
		s.lowerPrices(v)
	}
}

// crossingCost returns what each box of a kind would cost in the cells of v because of the
// boxes that lie across it. Rods along X and rods along Y are each cheap in cells of their own
// shape, but to join the two levels, each rod of one must visit many cells of the other.
func (s *sample) crossingCost(v *view, longAxes int, bounds *geom.AABB) float32 {
	var members int
	var sizes rung // of the cells that they ask for
	for i := range v.boxes {
		if b := &v.boxes[i]; s.longAxes(i) == longAxes && b.gaps[0] != noGap {
			members++
			sizes += max(b.ownSize(), b.gaps[0]+octave)
		}
	}
	if members == 0 {
		return 0
	}
	size := min(max(sizes/rung(members), smallestRung), topRung).length()
	var visits float32
	for i := range v.boxes {
		b, across := &s.items[i].Bounds, s.longAxes(i)
		if across&longAxes == longAxes || !b.Overlaps(*bounds) {
			continue
		}
		// Only its part within the bounds counts, and only on the axes where cells are short.
		lo, hi, from, to := coordinates(b.Min), coordinates(b.Max), coordinates(bounds.Min), coordinates(bounds.Max)
		cells := float32(1)
		for a := range lo {
			if (across&^longAxes)>>a&1 != 0 {
				cells = float32(cells * (1 + (min(hi[a], to[a])-max(lo[a], from[a]))/size))
			}
		}
		visits += cells - 1
	}
	return wideVisitCost * visits / float32(members)
}

// proportions returns by how many rungs to stretch a cell on each of the long axes of b, to
// give it the shape of b. A box with no thickness would ask for endless cells, so it is taken
// to be at least an eighth as thick as the gap to its nearest neighbor.
func (b *sampled) proportions(longAxes int) (stretch [3]rung) {
	sides, thickness := coordinates(b.side), rung(0)
	if b.gaps[0] != noGap {
		thickness = b.gaps[0] - 3*octave
	}
	for a, side := range sides {
		if longAxes>>a&1 == 0 {
			thickness = max(thickness, rungOf(side))
		}
	}
	for a, side := range sides {
		if longAxes>>a&1 != 0 {
			stretch[a] = max(rungOf(side)-thickness, 0)
		}
		if side > math.MaxFloat32 {
			stretch[a] = noGap
		}
	}
	return stretch
}

// powerOfTwo returns 2^octaves. Past the precision of any coordinate, it returns infinity.
func powerOfTwo(octaves rung) float32 {
	const most = 40
	if octaves > most {
		return infinity
	}
	return float32(uint64(1) << octaves)
}
