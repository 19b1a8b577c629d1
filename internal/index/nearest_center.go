package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// center is a point among the cells of a level.
//
// The estimate for a box is its distance from the point when both are in quanta.
// On each axis, flooring adds under one quantum to the gap, and rounding moves
// each end by 2^-23 of its position. Clamping, and axes with longer cells, only
// shorten it. So an estimate is at most distance·scale + slack.
type center struct {
	at           [3]int32
	scale, slack float32
}

// Place puts c at a finite point.
func (c *center) Place(f *cell.Frame, p geom.Vec3) {
	x, y, z := f.Quantize(0, p.X), f.Quantize(1, p.Y), f.Quantize(2, p.Z)
	c.at[0], c.at[1], c.at[2] = x, y, z
	// The margin covers the errors that grow with the distance, which come to 9·2^-24.
	// A scale of 0 would turn an endless distance into NaN.
	const margin, leastScale = 1 + 0x1p-20, 0x1p-126
	c.scale = leastScale
	for _, scale := range &f.Scale {
		if scale > c.scale {
			c.scale = scale
		}
	}
	c.scale *= margin
	c.slack = 1.75 + float32(0x1p-21*float32(max(x, -x, y, -y, z, -z)))
}

func (c *center) radius(distance float32) float32 { return float32(distance*c.scale) + c.slack }

func squared(radius float32) kernel.Square { return kernel.SquareOf(radius * radius) }

// Limit returns the largest estimate for a box within a distance.
func (c *center) Limit(distance float32) kernel.Square { return squared(c.radius(distance)) }

// Widen returns about the largest estimate for a box that is as near as one whose
// estimate is s.
func (c *center) Widen(s kernel.Square) kernel.Square { return squared(s.Root() + (c.slack + c.slack)) }

// Reach sets q to a box around the part of bounds that is within a distance, and
// reports whether there is any.
func (c *center) Reach(q, bounds *cell.Box, distance float32) bool {
	radius := float64(c.radius(distance))
	if radius >= 4*cell.Horizon {
		*q = *bounds
		return true
	}
	if radius < cell.Horizon && c.Outside(bounds) == 0 {
		c.Around(q, bounds, int32(radius))
		return true
	}
	var outside [3]float64
	for a, at := range &c.at {
		gap := float64(max(bounds.Min[a]-at, at-bounds.Max[a], 0))
		outside[a] = float64(gap * gap)
	}
	spare := float64(radius*radius) - outside[0] - outside[1] - outside[2]
	if spare < 0 {
		return false
	}
	for a, at := range &c.at {
		side := int32(2 * cell.Horizon)
		if s := math.Sqrt(spare + outside[a]); s < 2*cell.Horizon {
			side = int32(s) + 1
		}
		q.Min[a], q.Max[a] = max(at-side, bounds.Min[a]), min(at+side, bounds.Max[a])
	}
	return true
}

// Outside returns how many quanta c is from bounds, on the axis where that is most.
func (c *center) Outside(bounds *cell.Box) (quanta int32) {
	for a, at := range &c.at {
		quanta = max(quanta, bounds.Min[a]-at, at-bounds.Max[a])
	}
	return quanta
}

// Around sets q to the part of bounds within so many quanta, on each axis, of its
// nearest point to c.
func (c *center) Around(q, bounds *cell.Box, quanta int32) {
	for a, at := range &c.at {
		at = min(max(at, bounds.Min[a]), bounds.Max[a])
		q.Min[a], q.Max[a] = max(at-quanta, bounds.Min[a]), min(at+quanta, bounds.Max[a])
	}
}

// cellSlice is the cells that have one coordinate in common, as a center sees them. A
// [kernel.NearCell] is made of three.
type cellSlice struct {
	Point   cell.Word
	At      int32 // the coordinate
	Outside int32
	Square  float32 // of Outside
	Unseen  int32   // negative if none of the cells has been searched
}

// maxSlices is the most cells that a search takes at once on one axis.
const maxSlices = 32

// sliceRoom is room for the slices on one axis.
type sliceRoom [maxSlices]cellSlice

// Cut slices q across an axis, on which it has at most maxSlices cells.
func (c *center) Cut(room *sliceRoom, axis int, q, seen *cell.Box) []cellSlice {
	slices, at := room[:q.Span(axis)], q.Min[axis]>>cell.Bits
	offset, shift := c.at[axis]-at<<cell.Bits, uint(axis)
	afterFirst, beforeLast := at-seen.Min[axis]>>cell.Bits, seen.Max[axis]>>cell.Bits-at
	for i := range slices {
		before, after := -offset&(offset>>31), (offset-(cell.Quanta-1))&((cell.Quanta-1-offset)>>31)
		inside, outside, s := cell.Word(offset+before-after), float32(before+after), &slices[i]
		s.Point = (inside|(cell.Quanta-1-inside)<<32)<<(8*shift&31) | cell.Word(uint32(offset)>>31)*cell.Earlier<<(2*shift&31)
		s.At, s.Outside, s.Square, s.Unseen = at+int32(i), before+after, float32(outside*outside), (afterFirst+int32(i))|(beforeLast-int32(i))
		offset -= cell.Quanta
	}
	return slices
}

// noCells spans no cell.
var noCells = cell.Box{Min: [3]int32{cell.Quanta, cell.Quanta, cell.Quanta}}

// covers reports whether every cell of inner is a cell of outer.
func covers(outer, inner *cell.Box) bool {
	var slack int32
	for a := range 3 {
		slack |= (inner.Min[a]>>cell.Bits - outer.Min[a]>>cell.Bits) | (outer.Max[a]>>cell.Bits - inner.Max[a]>>cell.Bits)
	}
	return slack >= 0
}

// atMost reports whether b has at most so many cells, and is narrow enough to cut.
func atMost(b *cell.Box, cells float64) bool { return b.Cells() <= cells && b.Widest() <= maxSlices }

// grown returns b with one more cell on every side.
func grown(b *cell.Box) (larger cell.Box) {
	for a := range 3 {
		larger.Min[a], larger.Max[a] = b.Min[a]-cell.Quanta, b.Max[a]+cell.Quanta
	}
	return larger
}
