package index

import (
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// spareEstimates is how many more items than are wanted cost less to measure than
// to rule out by their estimates.
const spareEstimates = 4

// visit offers the items in the cells of q that f has not seen. It estimates their
// distances from the words, which are close together in memory, and reads only the
// items that may be the nearest.
func (s *nearestSearch) visit(l *level, f *front, q *cell.Box) {
	s.scratch.estimates.Len = 0
	xs, ys, zs := f.Cut(&s.scratch.slices[0], 0, q, &f.seen), f.Cut(&s.scratch.slices[1], 1, q, &f.seen), f.Cut(&s.scratch.slices[2], 2, q, &f.seen)
	s.work += nearStartWork + nearCellWork*work(len(xs)*len(ys)*len(zs))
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
}

// row writes a near cell for each cell of a row that is unseen and within limit, and
// returns how many.
func (l *level) row(nearCells []kernel.NearCell, xs []cellSlice, y, z *cellSlice, limit kernel.Square) (n int) {
	key, point, square := l.Key(xs[0].At, y.At, z.At), y.Point|z.Point, y.Square+z.Square
	for i := range xs {
		x, p, bucket := &xs[i], &nearCells[n], l.Bucket(key)
		p.Point, p.From, p.To = point|x.Point|cell.TagWord(l.Tag(key)), l.starts[bucket], l.starts[bucket+1]
		p.Outside[0], p.Outside[1], p.Outside[2] = x.Outside, y.Outside, z.Outside
		// Each of the two tests is a sign bit.
		n += int(uint32(x.Unseen|y.Unseen|z.Unseen) &^ uint32(limit-kernel.SquareOf(x.Square+square)) >> 31)
		key += l.Stride[0]
	}
	return n
}

// estimate adds the entries of the first n nearCells to the estimates, and returns
// the limit, which may have fallen. If one of them is a heap, it gives up on the level's cells.
func (s *nearestSearch) estimate(l *level, f *front, n int, limit kernel.Square) kernel.Square {
	entries := 0
	for i := range s.scratch.nearCells[:n] {
		c := &s.scratch.nearCells[i]
		entries += int(c.To - c.From)
		f.byCells = f.byCells && c.To-c.From <= heapEntries
	}
	if !f.byCells {
		return limit
	}
	s.work += entryWork * work(entries)
	for nearCells := s.scratch.nearCells[:n]; len(nearCells) > 0; {
		if nearCells = nearCells[kernel.Best.Estimate(&s.scratch.estimates, &s.part.Grid.entries, nearCells, limit):]; len(nearCells) > 0 {
			s.settle(l, f, limit)
			limit = f.Limit(s.ranking.bound)
		}
	}
	return limit
}

// settle offers the estimated items that the bound reaches, and forgets them all.
// It takes the likeliest first, and usually they rule out the rest. They do not if
// too many are the same item, or on other layers.
func (s *nearestSearch) settle(l *level, f *front, limit kernel.Square) {
	e := &s.scratch.estimates
	want := min(min(s.ranking.k, e.Len)+s.ranking.passed, e.Len)
	// About half of a box's further entries turn up beside its nearest.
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

// cutoff returns a Square with about want estimates within it, or else limit. Past
// what the kernel can count, it bisects.
func (s *nearestSearch) cutoff(want int, limit kernel.Square) kernel.Square {
	if want <= kernel.MaxCutoff {
		return kernel.Best.Cutoff(&s.scratch.estimates, want)
	}
	// The limit is often endless, so no step more than doubles the distance.
	maxStep := kernel.SquareOf(4) - kernel.SquareOf(1)
	low, high := max(kernel.Best.Cutoff(&s.scratch.estimates, kernel.MaxCutoff/2), kernel.SquareOf(1)), limit
	for high-low > 1 {
		middle := low + min((high-low)/2, maxStep)
		switch n := kernel.Best.Select(&s.scratch.slots, &s.scratch.estimates, -1, middle); {
		case n < want:
			low = middle
		case n > want+want/4:
			high = middle
		default:
			return middle
		}
	}
	return high
}
