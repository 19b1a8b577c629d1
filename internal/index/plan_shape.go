package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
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
	}
	for i := range s.views[0].boxes {
		if s.outlooks[i].price <= ordinaryCost {
			continue
		}
		b := &s.views[0].boxes[i]
		axes := s.longAxes(i)
		kind := &kinds[axes]
		kind.costly++
		kind.excess += s.outlooks[i].price - ordinaryCost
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
		v.surcharge = s.crossingCost(v, axes)
		s.lowerPrices(v)
	}
}

// crossingCost returns what each box of a kind would cost in the cells of v because of the
// boxes that lie across it. Rods along X and rods along Y are each cheap in cells of their own
// shape, but to join the two levels, each rod of one must visit many cells of the other.
func (s *sample) crossingCost(v *view, longAxes int) float32 {
	const (
		enough  = 16 // boxes of the kind to search around
		perCell = 20 // proxies
	)
	searches, alike, crossing := 0, 0, 0
	for i := 0; i < len(v.boxes) && searches < enough; i++ {
		gap := v.boxes[i].gaps[kernel.Subsets-1]
		if gap == noGap || s.outlooks[i].price <= ordinaryCost || s.longAxes(i) != longAxes {
			continue
		}
		searches++
		reach := geom.FromArray(v.stretch).Scale(max(gap, smallestRung).length())
		reach = geom.V(min(reach.X, math.MaxFloat32), min(reach.Y, math.MaxFloat32), min(reach.Z, math.MaxFloat32))
		b := &s.items[i].Bounds
		around := kernel.Region{Box: geom.AABB{Min: b.Min.Sub(reach), Max: b.Max.Add(reach)}, Mask: layers.All()}
		for _, j := range s.search(0, &around) {
			if s.longAxes(int(j))&longAxes != longAxes {
				crossing++
			} else if int(j) != i {
				alike++
			}
		}
	}
	// Each box that crosses a cell is one visit, shared by the rods in it. The number that
	// cross grows with the cell's width, and the number within with its square. That scales
	// the counts from the width that was searched to that of a cell with perCell proxies.
	each := s.population / float64(len(s.items))
	visits := float64(crossing) * math.Sqrt(each/float64(perCell*max(alike, 1)*max(searches, 1)))
	return float32(visitCost * visits)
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
