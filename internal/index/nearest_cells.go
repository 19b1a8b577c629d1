package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// If there are at most spareEstimates more estimates than items wanted, it is quicker to measure
// them all than to choose among them.
const spareEstimates = 4

// visit offers the items in the cells of q that f has not seen. It estimates their
// distances from the words, which are close together in memory, and reads only the
// items that may be the nearest.
func (s *nearestSearch) visit(l *level, f *levelSearch, q *cell.Box) {
	s.scratch.estimates.Len, s.offered = 0, 0
	xs := f.Cut(&s.scratch.slices[0], 0, q, &f.seen)
	ys := f.Cut(&s.scratch.slices[1], 1, q, &f.seen)
	zs := f.Cut(&s.scratch.slices[2], 2, q, &f.seen)
	s.effort += nearStartEffort + nearCellEffort*effort(len(xs)*len(ys)*len(zs))
	limit, n := f.Limit(s.ranking.bound), 0
	for z := range zs {
		for y := range ys {
			if n+len(xs) > len(s.scratch.nearCells) {
				limit, n = s.estimate(l, f, n, limit), 0
			}
			n += l.row(s.scratch.nearCells[n:], xs, &ys[y], &zs[z], limit)
		}
	}
	s.settle(l, f, s.estimate(l, f, n, limit))
	f.found = s.offered
}

// row lists the cells along X, in one slice on Y and one on Z, that have not been visited and are
// within limit. It returns how many.
func (l *level) row(nearCells []kernel.NearCell, xs []cellSlice, y, z *cellSlice, limit kernel.Square) (n int) {
	key, point, square := l.Key(xs[0].At, y.At, z.At), y.Point|z.Point, y.Square+z.Square
	for i := range xs {
		x, p, bucket := &xs[i], &nearCells[n], l.Bucket(key)
		p.Point, p.From, p.To = point|x.Point|cell.TagWord(l.Tag(key)), l.starts[bucket], l.starts[bucket+1]
		p.Outside[0], p.Outside[1], p.Outside[2] = x.Outside, y.Outside, z.Outside
		// Keep the cell if it is unseen and within the limit. Each test is the sign of a number.
		n += int(uint32(x.Unseen|y.Unseen|z.Unseen) &^ uint32(limit-kernel.SquareOf(x.Square+square)) >> 31)
		key += l.Stride[0]
	}
	return n
}

// estimate adds the entries of the first n nearCells to the estimates, and returns
// the limit, which may have fallen. If one of them is a heap, it gives up on the level's cells.
func (s *nearestSearch) estimate(l *level, f *levelSearch, n int, limit kernel.Square) kernel.Square {
	entries := 0
	for i := range s.scratch.nearCells[:n] {
		c := &s.scratch.nearCells[i]
		entries += int(c.To - c.From)
		f.byCells = f.byCells && c.To-c.From <= heapEntries
	}
	if !f.byCells {
		return limit
	}
	s.effort += entryEffort * effort(entries)
	for nearCells := s.scratch.nearCells[:n]; len(nearCells) > 0; {
		done := kernel.Best.Estimate(&s.scratch.estimates, &s.part.Grid.entries, nearCells, limit)
		nearCells = nearCells[done:]
		if len(nearCells) > 0 { // the estimates are full
			s.settle(l, f, limit)
			limit = f.Limit(s.ranking.bound)
		}
	}
	return limit
}

// settle measures the items whose estimates are within the bound, and empties the estimates. It
// begins with about as many of the least as the ranking wants, and the bound that those leave
// usually rules out the rest. If too many were repeats, dead or on other layers, it takes four
// times as many, and so on.
func (s *nearestSearch) settle(l *level, f *levelSearch, limit kernel.Square) {
	e := &s.scratch.estimates
	want := min(min(s.ranking.k, e.Len)+s.ranking.passed, e.Len)
	// A box in several cells has several estimates, so ask for more, but at most twice as many.
	// About half of its further entries are near enough to count.
	if items := l.root().Len(); l.entries() > items {
		want += min(want, int(int64(want)*int64(l.entries()-items)/int64(2*items)))
	}
	if e.Len <= want+spareEstimates {
		s.measure(e.Slots[:e.Len])
		e.Len = 0
		return
	}
	for done := kernel.Square(-1); done < limit; want *= 4 {
		cutoff := limit
		if want < e.Len {
			cutoff = min(f.Widen(s.cutoff(want, limit)), limit)
		}
		s.measure(s.scratch.slots[:kernel.Best.Select(&s.scratch.slots, e, done, cutoff)])
		done, limit = max(done, cutoff), f.Limit(s.ranking.bound)
	}
	e.Len = 0
}

// cutoff returns a Square that about want estimates are within, or else limit. If the kernel cannot
// count so many, it finds one by bisection.
func (s *nearestSearch) cutoff(want int, limit kernel.Square) kernel.Square {
	if want <= kernel.MaxCutoff {
		return kernel.Best.Cutoff(&s.scratch.estimates, want)
	}
	// It halves the range of the float's bits. The limit is often infinite, and half of that range
	// would be far too long a step, so a step at most doubles the distance.
	maxStep := kernel.SquareOf(4) - kernel.SquareOf(1)
	low, high := max(kernel.Best.Cutoff(&s.scratch.estimates, kernel.MaxCutoff/2), kernel.SquareOf(1)), limit
	for high-low > 1 {
		middle := low + min((high-low)/2, maxStep)
		switch n := kernel.Best.Select(&s.scratch.slots, &s.scratch.estimates, -1, middle); {
		case n < want:
			low = middle
		case n > want+want/4: // a quarter too many cost less than another step
			high = middle
		default:
			return middle
		}
	}
	return high
}

// center is the point of a search, as one level sees it. It turns a distance into the cells that
// the distance reaches, and into a limit on estimates. Neither ever loses a box to rounding.
//
// The estimate for an entry is the distance from the point to its word, both in quanta. Whatever
// the rounding, it is at most the true distance·scale + slack. Clamping, and axes with longer
// cells, only make it less.
type center struct {
	at           [3]int32
	scale, slack float32
}

const (
	// floorSlack covers flooring to quanta, which adds under 1 on each axis and so under √3 in all.
	floorSlack = 1.75
	// positionSlack covers the rounding of the point and of a face, by 2^-23 of the position each,
	// on three axes: 2·√3·2^-23 of the largest coordinate.
	positionSlack = 0x1p-21
	// scaleMargin covers the errors that grow with the distance, which come to 9·2^-24.
	scaleMargin = 1 + 0x1p-20
	// leastScale stands in for a scale of 0, which would turn an infinite distance into NaN.
	leastScale = 0x1p-126
)

// Place puts c at a finite point.
func (c *center) Place(f *cell.Frame, p geom.Vec3) {
	x, y, z := f.Quantize(0, p.X), f.Quantize(1, p.Y), f.Quantize(2, p.Z)
	c.at[0], c.at[1], c.at[2] = x, y, z
	c.scale = leastScale
	for _, scale := range &f.Scale {
		if scale > c.scale {
			c.scale = scale
		}
	}
	c.scale *= scaleMargin
	c.slack = floorSlack + float32(positionSlack*float32(max(x, -x, y, -y, z, -z)))
}

func (c *center) radius(distance float32) float32 { return float32(distance*c.scale) + c.slack }

func squared(radius float32) kernel.Square { return kernel.SquareOf(radius * radius) }

// Limit returns the largest estimate for a box within a distance.
func (c *center) Limit(distance float32) kernel.Square { return squared(c.radius(distance)) }

// Widen adds to s the rounding of two estimates, so that it covers a box that is truly as near.
func (c *center) Widen(s kernel.Square) kernel.Square { return squared(s.Root() + (c.slack + c.slack)) }

// Reach sets q to a box around the part of bounds that is within a distance, and reports whether
// there is any.
func (c *center) Reach(q, bounds *cell.Box, distance float32) bool {
	radius := float64(c.radius(distance))
	// Two coordinates differ by at most 2·Horizon, and two points by under 4·Horizon. A radius
	// under Horizon can be added to a coordinate without overflow.
	if radius >= 4*cell.Horizon {
		*q = *bounds
		return true
	}
	if radius < cell.Horizon && c.Outside(bounds) == 0 {
		c.Around(q, bounds, int32(radius))
		return true
	}
	// From outside the bounds, the sphere cuts only a cap from them. On one axis, it reaches as
	// far as is left of its radius after the gaps on the other two.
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
	Point   cell.Word // this axis's bytes of the word for the point, clamped into the slice
	At      int32     // the coordinate
	Outside int32     // how many quanta the point is from the slice
	Square  float32   // of Outside
	Unseen  int32     // negative if the slice lies outside the cells that have been visited
}

// maxSlices is the most cells that a search takes at once on one axis. It bounds the scratch.
const maxSlices = 32

// sliceRoom is room for the slices on one axis.
type sliceRoom [maxSlices]cellSlice

// Cut divides q into slices one cell thick, on an axis where it has at most maxSlices cells.
// It has no branches, since
// they would be mispredicted: x & (x>>31) is x if that is negative, and otherwise 0.
func (c *center) Cut(room *sliceRoom, axis int, q, seen *cell.Box) []cellSlice {
	slices, at := room[:q.Span(axis)], q.Min[axis]>>cell.Bits
	offset, shift := c.at[axis]-at<<cell.Bits, uint(axis)
	afterFirst, beforeLast := at-seen.Min[axis]>>cell.Bits, seen.Max[axis]>>cell.Bits-at
	for i := range slices {
		const last = cell.Quanta - 1
		before, after := -offset&(offset>>31), (offset-last)&((last-offset)>>31)
		inside, outside, s := cell.Word(offset+before-after), float32(before+after), &slices[i]
		corners := inside | (last-inside)<<32
		earlier := cell.Word(uint32(offset)>>31) * cell.Earlier
		s.Point = corners<<(8*shift&31) | earlier<<(2*shift&31)
		s.At, s.Outside, s.Square = at+int32(i), before+after, float32(outside*outside)
		s.Unseen = (afterFirst + int32(i)) | (beforeLast - int32(i))
		offset -= cell.Quanta
	}
	return slices
}

// noCells spans no cell.
var noCells = cell.Box{Min: [3]int32{cell.Quanta, cell.Quanta, cell.Quanta}}

// covers reports whether every cell of inner is a cell of outer.
func covers(outer, inner *cell.Box) bool {
	var signs int32
	for a := range 3 {
		signs |= (inner.Min[a]>>cell.Bits - outer.Min[a]>>cell.Bits) | (outer.Max[a]>>cell.Bits - inner.Max[a]>>cell.Bits)
	}
	return signs >= 0
}

// atMost reports whether b has at most so many cells, and at most maxSlices on any axis.
func atMost(b *cell.Box, cells float64) bool { return b.Cells() <= cells && b.Widest() <= maxSlices }

// grown returns b with one more cell on every side.
func grown(b *cell.Box) (larger cell.Box) {
	for a := range 3 {
		larger.Min[a], larger.Max[a] = b.Min[a]-cell.Quanta, b.Max[a]+cell.Quanta
	}
	return larger
}
