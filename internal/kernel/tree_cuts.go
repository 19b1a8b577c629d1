package kernel

import (
	"math"

	"github.com/spatial/spatial/geom"
)

// TreeBox is an item on its way into a tree. Its maximum corner is negated, so that the union of
// two boxes is one minimum of two vectors.
type TreeBox struct {
	Min    [3]float32
	_      uint32
	NegMax [3]float32
	Slot   int32
}

// Set makes t stand for a valid box. It clamps the coordinates, which only the choice of cuts sees.
func (t *TreeBox) Set(b *geom.AABB, slot int32) {
	t.Min[0], t.Min[1], t.Min[2] = tame(b.Min.X), tame(b.Min.Y), tame(b.Min.Z)
	t.NegMax[0], t.NegMax[1], t.NegMax[2], t.Slot = tame(-b.Max.X), tame(-b.Max.Y), tame(-b.Max.Z), slot
}

func tame(x float32) float32 {
	if x > maxTreeCoordinate {
		return maxTreeCoordinate
	}
	if x < -maxTreeCoordinate {
		return -maxTreeCoordinate
	}
	return x
}

const (
	// maxTreeCoordinate keeps the distance between two centers finite.
	maxTreeCoordinate = 0x1p125
	// MaxBins is the most slices into which WeighCuts divides an axis.
	MaxBins = 16
	// BinShortfall keeps the last center inside the last bin, in spite of rounding.
	BinShortfall = 0.01
	// MaxBinScale caps the scale, which would be infinite if the centers were all the same.
	MaxBinScale = 0x1p120
	// MaxSide is the longest side that counts, in bins. It keeps a cost finite.
	MaxSide = 0x1p40
	// Girth gives an area to boxes that lie in a line, so that shorter runs of them cost less.
	// It is small enough to change nothing for boxes that have an area.
	Girth = 1e-3
)

// Cuts is the ways to cut a set of boxes in two, by their centers.
type Cuts struct {
	Origin, Scale [4]float32 // the last of each means nothing
	// Costs[a][i] is for the cut after bin i on axis a: the sum over both sides of the number of
	// boxes times the surface around them. That is the surface area heuristic.
	Costs [3][MaxBins]float32
}

// Bin returns where the center of b lies on an axis, in bins.
func (c *Cuts) Bin(b *TreeBox, axis int) float32 {
	return (b.Min[axis] - b.NegMax[axis] - c.Origin[axis]) * c.Scale[axis]
}

// WeighCuts divides each axis into 2 to MaxBins bins, and weighs the cuts between them. It looks
// only at boxes[0], boxes[step], boxes[2*step] and so on.
func (Portable) WeighCuts(out *Cuts, boxes []TreeBox, step, bins int) {
	for a := range 3 {
		lowest, highest := float32(math.Inf(1)), float32(math.Inf(-1))
		for i := 0; i < len(boxes); i += step {
			center := boxes[i].Min[a] - boxes[i].NegMax[a] // doubled, which changes no cut
			stretch(&lowest, &highest, center, center)
		}
		out.Origin[a] = lowest
		out.Scale[a] = min((float32(bins)-BinShortfall)/(highest-lowest), MaxBinScale)
	}
	unit := min(out.Scale[0], out.Scale[1], out.Scale[2])
	for a := range out.Costs {
		var table [MaxBins]pile
		for i := range bins {
			table[i] = emptyPile
		}
		for i := 0; i < len(boxes); i += step {
			table[int(out.Bin(&boxes[i], a))].add(&boxes[i], 1)
		}
		below, above := emptyPile, emptyPile
		for i := range bins {
			below.add(&table[i].TreeBox, table[i].count)
			out.Costs[a][i] = below.cost(unit)
		}
		for i := bins - 1; i > 0; i-- {
			above.add(&table[i].TreeBox, table[i].count)
			out.Costs[a][i-1] += above.cost(unit)
		}
	}
}

// pile is the union of some boxes, and their number.
type pile struct {
	TreeBox
	count int
}

var emptyPile = func() (p pile) {
	inf := float32(math.Inf(1))
	p.Min, p.NegMax = [3]float32{inf, inf, inf}, [3]float32{inf, inf, inf}
	return p
}()

func (p *pile) add(b *TreeBox, count int) {
	p.Min[0], p.Min[1], p.Min[2] = min(p.Min[0], b.Min[0]), min(p.Min[1], b.Min[1]), min(p.Min[2], b.Min[2])
	p.NegMax[0], p.NegMax[1], p.NegMax[2] = min(p.NegMax[0], b.NegMax[0]), min(p.NegMax[1], b.NegMax[1]), min(p.NegMax[2], b.NegMax[2])
	p.count += count
}

func (p *pile) cost(unit float32) float32 {
	if p.count == 0 {
		return 0
	}
	side := func(a int) float32 { return min((0-(p.Min[a]+p.NegMax[a]))*unit, MaxSide) }
	face := func(side, next float32) float32 { return float32(side * (next + float32(side*Girth))) }
	x, y, z := side(0), side(1), side(2)
	return float32((face(x, y) + face(y, z) + face(z, x)) * float32(p.count))
}
