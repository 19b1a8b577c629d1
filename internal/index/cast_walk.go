package index

import (
	"math"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// maxWalk is how far a walk goes before it must start again, in pulses. That far,
// the integers of its beam lose less than a third of a quantum.
const maxWalk = 32 * cell.Quanta * kernel.MinPulses

// cellBatch is the most cells that go to the kernel at once. A hit in the first of them makes the
// rest a waste, so a batch also ends once it has entryBatch entries, which is four usual cells.
const cellBatch, entryBatch = 8, 128

// walk visits each cell of a grid level that a moving box can touch, when it first
// does. A ray is a moving point. The range of cells under the box only ever
// advances, so the cost follows the volume that is swept.
//
// The box is padded by more than any rounding, and crossings are counted in
// integers, so a grazing hit is found at every cell size.
type walk struct {
	level *level // nil unless the walk has begun
	beam  kernel.Beam

	inOneCell int64 // from this pulse on, the box lies within one cell
	sheet     sheet

	listed  [cellBatch]kernel.BeamCell // the cells to look in next
	count   int                        // how many those are
	batch   int                        // the most that may be listed next time
	slots   [kernel.CastBatch]int32    // what was found in them
	cells   int                        // how many it has entered so far
	entries int                        // how many those have
}

// sheet is what is left to visit of the cells that one crossing added. They are a
// rectangle that reaches back from the leading corner.
type sheet struct {
	left, column, columns int32
	row, across, down     kernel.Place
}

// begin puts the walk before the first cell of l that a cast is in from a time on. It returns false
// if there can be no walk, because the level has no cells or the cast is too wide for them.
func (w *walk) begin(cast *Cast, l *level, from float64) bool {
	if !l.hasCells() || !kernel.Best.Aim(&w.beam, cast, &l.Layout, from) {
		return false
	}
	w.level, w.batch, w.cells, w.entries = l, 1, 0, 0
	w.inOneCell, w.sheet.left, w.sheet.column, w.sheet.row = math.MinInt64, 1, 0, w.beam.At
	return true
}

// listCells lists the next cells that the cast enters by a time, and reports whether there are any.
// If there are none and the beam's limit is at least maxWalk, the walk stopped at maxWalk, and the
// caller must go on from there.
func (w *walk) listCells(until float64) bool {
	b := &w.beam
	if b.End < until {
		until = b.End
	}
	if !(until >= b.Start) {
		b.Limit = 0
		return false
	}
	pulses := (until - b.Start) * b.Rate
	if pulses > maxWalk {
		pulses = maxWalk
	}
	b.Limit = int64(pulses) + 3 // so that the axis in a crossing's last two bits cannot push it past the limit
	if w.sheet.left == 0 && w.soonest() > b.Limit {
		return false
	}
	return w.fill()
}

// soonest returns the pulse of the next crossing. Its last two bits are the axis.
func (w *walk) soonest() int64 { return min(w.beam.Next[0], w.beam.Next[1], w.beam.Next[2]) }

// fill lists the next cells whose buckets are not empty, and reports whether it found any before
// the beam's limit.
func (w *walk) fill() bool {
	b, t, starts := &w.beam, &w.level.Table, w.level.starts
	n, cells, entries := 0, 0, uint32(0)
	for ; n < w.batch && entries < entryBatch; cells++ {
		var at kernel.Place
		if w.sheet.left > 0 {
			at = w.sheet.next()
		} else {
			now := w.soonest()
			if now > b.Limit {
				break
			}
			b.Next[now&3] += b.Delta[now&3]
			b.At += b.Steps[now&3]
			at = b.At
			if now < w.inOneCell {
				w.openSheet(now)
			}
			w.inOneCell = max(w.inOneCell, now+b.Lag[now&3])
		}
		key, offsets := uint32(at>>32), uint32(at)
		// A cell outside the level has no bucket, or shares that of another cell. The exact test
		// sorts out the items that it then finds.
		if bucket := uint(t.Bucket(key)); bucket < uint(len(starts)-1) {
			from, to := starts[bucket], starts[bucket+1]
			c := &w.listed[n&(cellBatch-1)]
			c.Offsets, c.From, c.To = offsets|uint32(t.Tag(key))<<kernel.TagShift, from, to
			entries += to - from
			n += int((from - to) >> 31) // 1 unless the bucket is empty
		}
	}
	w.count, w.cells, w.entries = n, w.cells+cells, w.entries+int(entries)
	// The first cells are the likeliest to end the search, so batches start small.
	w.batch = min(2*w.batch, cellBatch)
	return n > 0
}

// openSheet sets w.sheet to the cells behind the leading corner that a crossing adds.
func (w *walk) openSheet(now int64) {
	u, v := [4]int64{1, 2, 0}[now&3], [4]int64{2, 0, 1}[now&3]
	columns := w.span(u, now)
	w.sheet = sheet{columns * w.span(v, now), 0, columns, w.beam.At, w.beam.Steps[u], w.beam.Steps[v]}
	w.sheet.next() // the corner itself is visited anyway
}

// span returns how many cells the box covers on an axis at a pulse.
func (w *walk) span(axis, now int64) int32 {
	b, crossed := &w.beam, int32(uint8(w.beam.At>>(8*axis&31)))
	n := int32(1)
	for leaves := b.Next[axis] - b.Delta[axis] + b.Lag[axis]; n <= crossed && now < leaves; leaves -= b.Delta[axis] {
		n++
	}
	return n
}

func (s *sheet) next() kernel.Place {
	at := s.row - kernel.Place(s.column)*s.across
	s.left--
	if s.column++; s.column == s.columns {
		s.column, s.row = 0, s.row-s.down
	}
	return at
}
