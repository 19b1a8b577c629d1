package index

import (
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// If there are at most spareEstimates more estimates than items wanted, it is quicker to measure
// them all than to choose among them.
const spareEstimates = 4

// Items are prefetched only if there are at most prefetchedPerWanted estimates for each that is wanted. A
// look within the likely radius finds about two.
const prefetchedPerWanted = 3

// visit offers the items in the cells of f that it has not seen, if their estimates are within limit.
// It estimates their distances from the words, which are close together in memory, and reads only the
// items that may be the nearest. If one of the cells is a heap, it gives up on the level's cells.
func (s *nearestSearch) visit(l *level, f *levelSearch, limit kernel.Square) {
	e := &s.scratch.estimates
	e.Len, s.offered, limit = 0, 0, min(limit, f.Limit(s.ranking.bound))
	n, entries := kernel.Best.ListNearCells(&s.scratch.nearCells, &f.Vicinity, limit, &l.Table, l.starts)
	cells := s.scratch.nearCells[:n]
	if entries > heapEntries && slices.ContainsFunc(cells, func(c kernel.NearCell) bool { return c.To-c.From > heapEntries }) {
		f.byCells, cells, entries = false, nil, 0
	}
	s.effort += nearStartEffort + nearListEffort*effort(f.Cells.Cells()) + nearCellEffort*effort(n) + entryEffort*effort(entries)
	for len(cells) > 0 {
		cells = cells[kernel.Best.Estimate(e, &s.part.Grid.entries, cells, limit):]
		limit = s.settle(l, f, limit)
	}
	f.found = s.offered
}

// settle measures the items whose estimates are within the bound, and empties the estimates. It
// begins with about as many of the least as the ranking wants, and the bound that those leave
// usually rules out the rest. If too many were repeats, dead or on other layers, it takes four
// times as many, and so on. It returns the limit, which may have fallen.
func (s *nearestSearch) settle(l *level, f *levelSearch, limit kernel.Square) kernel.Square {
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
		return min(limit, f.Limit(s.ranking.bound))
	}
	// If the estimates are few, it pays to ask for all their items while the least are being chosen.
	if e.Len <= prefetchedPerWanted*want {
		kernel.Best.Prefetch(s.part.Grid.items, e.Slots[:e.Len])
	}
	for done := kernel.Square(-1); done < limit; want *= 4 {
		cutoff := limit
		if want < e.Len {
			cutoff = min(f.Widen(s.cutoff(want, limit)), limit)
		}
		s.measure(s.scratch.slots[:kernel.Best.Select(&s.scratch.slots, e, done, cutoff)])
		done, limit = max(done, cutoff), min(limit, f.Limit(s.ranking.bound))
	}
	e.Len = 0
	return limit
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
	kernel.Vicinity // its Point is the center, and Seen is the cells that have been visited
	scale, slack    float32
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
	c.Point[0], c.Point[1], c.Point[2] = x, y, z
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
	for a, at := range &c.Point {
		gap := float64(max(bounds.Min[a]-at, at-bounds.Max[a], 0))
		outside[a] = float64(gap * gap)
	}
	spare := float64(radius*radius) - outside[0] - outside[1] - outside[2]
	if spare < 0 {
		return false
	}
	for a, at := range &c.Point {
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
	for a, at := range &c.Point {
		quanta = max(quanta, bounds.Min[a]-at, at-bounds.Max[a])
	}
	return quanta
}

// Around sets q to the part of bounds within so many quanta, on each axis, of its
// nearest point to c.
func (c *center) Around(q, bounds *cell.Box, quanta int32) {
	for a, at := range &c.Point {
		at = min(max(at, bounds.Min[a]), bounds.Max[a])
		q.Min[a], q.Max[a] = max(at-quanta, bounds.Min[a]), min(at+quanta, bounds.Max[a])
	}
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

// grown returns b with one more cell on every side.
func grown(b *cell.Box) (larger cell.Box) {
	for a := range 3 {
		larger.Min[a], larger.Max[a] = b.Min[a]-cell.Quanta, b.Max[a]+cell.Quanta
	}
	return larger
}
