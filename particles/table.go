package particles

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
)

const (
	// widening is the least width of a cell, in radii. The rounding of Near and of a cell's
	// number needs only 1+2^-21. The rest keeps a lattice with a round spacing from stepping
	// by a power of two in cells, which would leave most of a folded table unused.
	widening = 1.00218
	// leastWidth serves a radius of 0. It puts every coordinate but 0 beyond the horizon.
	leastWidth = 0x1p-200
	// mostWidth serves an infinite radius. It puts every coordinate in one cell.
	mostWidth = 0x1p200

	// bucketsPerPoint bounds the size of a table. A folded one has over half as many, so on
	// average a bucket holds less than one point of other cells. Twice as many is no faster.
	bucketsPerPoint = 2
	// leastBuckets is a table that costs next to nothing to clear.
	leastBuckets = 64
)

// foldSteps is how far a step on the second and third axes moves in a folded table, as shares
// of 2^32. They came from a search for the steps that keep the cells of one bucket far apart in
// a table of any size, in space and in the plane of any two axes.
var foldSteps = [2]uint32{0x6544cfb4, 0x93df7fed}

// table maps cells to a ring of buckets. If the box around the points has few enough
// cells, they are numbered row by row. Otherwise space is folded: the numbers wrap around
// the ring, and distant cells share a bucket.
//
// Either way, a step to the next cell on an axis is a fixed step around the ring, and on
// the first axis it is one bucket. So all the points of a bucket find their neighbors in
// the same few runs of buckets, whichever cells they are in.
type table struct {
	kernel.ParticleTable
	// cellsAround is the number of cells in the period on each axis where points may be near
	// across the seam, at which the period ends and begins. It is 0 on the others.
	cellsAround [3]uint32
	// reach is how far from a seam a point can have a neighbor across it.
	reach float64

	stencils [allSeams + 1][]arc
	drawnFor ring // stencils depend on nothing else, so they can outlast a rebuild
}

// ring is what determines the stencils of a table.
type ring struct {
	stride, cellsAround [3]uint32
	buckets             uint32
}

// seams is a set of the ends of the period that some points are close to. Bit 2a is the
// start of axis a, and bit 2a+1 its end.
type seams uint8

const allSeams = 1<<6 - 1

// arc is the buckets from one offset up to another, counted around the ring.
type arc struct{ from, to uint32 }

// mostArcs bounds a stencil. It has up to five rows on each of two axes, with up to three arcs
// in each, and one arc may be cut in two where the ring begins.
const mostArcs = 5*5*3 + 1

// layOut chooses the cells and buckets for so many points within bounds.
func (t *table) layOut(bounds geom.AABB, points int, radius float32, period geom.Vec3) {
	t.reach = min(max(float64(radius)*widening, leastWidth), mostWidth)
	var first [3]int32
	var spans [3]float64
	for axis := range 3 {
		lo, hi := components(bounds.Min)[axis], components(bounds.Max)[axis]
		first[axis], spans[axis] = t.divide(axis, lo, hi, components(period)[axis])
	}
	t.number(first, spans, max(bucketsPerPoint*points, leastBuckets))

	if now := (ring{t.Stride, t.cellsAround, t.Buckets}); now != t.drawnFor {
		t.drawnFor = now
		t.drawStencils()
	}
}

// divide cuts an axis into cells. It returns the first that holds a point, and the span of
// cells from that to the last, which is infinite if they are not in order.
func (t *table) divide(axis int, lo, hi, period float32) (first int32, span float64) {
	t.Scale[axis] = 1 / t.reach
	// In a period that reaches the horizon, the last float32 is too far from the seam to
	// have a neighbor across it.
	around := math.Floor(float64(period) / t.reach)
	periodic := period > 0 && around < kernel.ParticleHorizon
	if periodic {
		t.Scale[axis] = around / float64(period)
	}

	first, firstOrdered := kernel.ParticleCell(lo, t.Scale[axis])
	last, lastOrdered := kernel.ParticleCell(hi, t.Scale[axis])
	switch {
	case lo >= hi:
		span = 1
	case firstOrdered && lastOrdered:
		span = float64(last-first) + 1
	default:
		span = math.Inf(1)
	}

	t.cellsAround[axis] = 0
	if periodic && span == around {
		t.cellsAround[axis] = uint32(around)
	}
	return first, span
}

// number sets the strides of a table of at most budget buckets. An axis with one cell has
// a stride of 0, which is how a flat cloud comes to search 9 cells and not 27.
func (t *table) number(first [3]int32, spans [3]float64, budget int) {
	// An empty cell ends each row, so that a search does not run on into the next.
	cells := 1.0
	for _, span := range spans {
		if span > 1 {
			cells *= span + 1
		}
	}
	folded := cells > float64(budget)
	width := bits.Len(uint(budget)) - 1
	if folded {
		t.Buckets, t.Mask = 1<<width, 1<<width-1
	} else {
		t.Buckets, t.Mask = uint32(cells), math.MaxUint32
	}

	stride, divided := uint32(1), 0
	t.Stride, t.Base = [3]uint32{}, 0
	for axis, span := range spans {
		if span == 1 {
			continue
		}
		t.Stride[axis] = stride
		t.Base -= uint32(first[axis]) * stride
		if !folded {
			stride *= uint32(span) + 1
		} else if divided < len(foldSteps) {
			stride = foldSteps[divided]>>(32-width) | 1
		}
		divided++
	}
}

// drawStencils makes the stencil for each set of seams that can occur. A stencil is the
// arcs, counted from a bucket, that hold the neighbors of its points. They are in order,
// and name each bucket once even where neighboring cells share one.
func (t *table) drawStencils() {
	var possible seams
	for axis, around := range t.cellsAround {
		if around > 0 {
			possible |= 0b11 << (2 * axis)
		}
	}
	for s := range possible + 1 {
		if s&^possible != 0 {
			continue
		}
		stencil := append(t.stencils[s][:0], arc{0, 1})
		for axis := range 3 {
			stencil = t.spread(stencil, axis, s>>(2*axis))
		}
		t.stencils[s] = stencil
	}
}

// spread adds to a stencil its copies one cell away on an axis, and those across the seams
// that the lowest two bits of s name.
func (t *table) spread(stencil []arc, axis int, s seams) []arc {
	original := stencil
	shift := func(cells int64) {
		size := int64(t.Buckets)
		step := uint32((cells*int64(t.Stride[axis])%size + size) % size)
		for _, a := range original {
			from := (a.from + step) % t.Buckets
			to := from + a.to - a.from
			stencil = append(stencil, arc{from, min(to, t.Buckets)})
			if to > t.Buckets {
				stencil = append(stencil, arc{0, to - t.Buckets})
			}
		}
	}
	shift(-1)
	shift(1)
	last := int64(t.cellsAround[axis]) - 1
	if s&0b01 != 0 {
		shift(last)
	}
	if s&0b10 != 0 {
		shift(-last)
	}
	return merge(stencil)
}

// merge sorts arcs, and joins those that touch.
func merge(arcs []arc) []arc {
	slices.SortFunc(arcs, func(a, b arc) int { return cmp.Compare(a.from, b.from) })
	merged := arcs[:1]
	for _, a := range arcs[1:] {
		if last := &merged[len(merged)-1]; a.from <= last.to {
			last.to = max(last.to, a.to)
		} else {
			merged = append(merged, a)
		}
	}
	return merged
}
