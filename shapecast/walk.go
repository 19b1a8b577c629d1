package shapecast

import (
	"math"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// stretch is how far a walk goes before it must start again, in ticks. That far,
// the integers of its beam lose less than a third of a quantum.
const stretch = 32 * cell.Quanta * kernel.MinPulses

// Walk visits each cell of a grid level that a moving box can touch, when it first
// does. A ray is a moving point. The range of cells under the box only ever
// advances, so the cost follows the volume that is swept.
//
// The box is padded by more than any rounding, and crossings are counted in
// integers, so a grazing hit is found at every cell size.
//
// Walk is exported for hashgrid, and may change in any release.
type Walk struct {
	Beam kernel.Beam

	clear int64 // the tick from which the box is in the cell of its leading corner alone
	layer layer
}

// layer is what is left to visit of the cells that one crossing added. They are a
// rectangle that reaches back from the leading corner.
type layer struct {
	left, column, columns int32
	row, across, down     kernel.Place
}

// Begin puts the walk before the first cell of its newly aimed beam.
func (w *Walk) Begin() {
	w.clear, w.layer.left, w.layer.column, w.layer.row = math.MinInt64, 1, 0, w.Beam.At
}

// Until makes the walk end by a time. It reports whether there is any walk before then.
func (w *Walk) Until(t float64) bool {
	b := &w.Beam
	if b.End < t {
		t = b.End
	}
	ticks := (t - b.Start) * b.Rate
	if ticks > stretch {
		ticks = stretch
	}
	b.Limit = int64(ticks) + 3
	return t >= b.Start
}

// Done reports whether the walk has no more cells.
func (w *Walk) Done() bool { return w.layer.left == 0 && w.soonest() > w.Beam.Limit }

// soonest returns the tick of the next crossing. Its last two bits are the axis.
func (w *Walk) soonest() int64 { return min(w.Beam.Next[0], w.Beam.Next[1], w.Beam.Next[2]) }

// Interrupted reports whether the walk ends before the time given to Until and the
// far side of the level, and if so, the time from which to start it again.
func (w *Walk) Interrupted() (at float64, ok bool) {
	if w.Beam.Limit < stretch {
		return 0, false
	}
	return w.Beam.Start + stretch/w.Beam.Rate, true
}

// Fill fills stops with the next cells whose buckets are not empty, and returns
// how many it found before the walk ended.
func (w *Walk) Fill(stops []kernel.BeamCell, t *cell.Table, starts []uint32) (n int) {
	b := &w.Beam
	for n < len(stops) {
		var at kernel.Place
		if w.layer.left > 0 {
			at = w.layer.next()
		} else {
			now := w.soonest()
			if now > b.Limit {
				break
			}
			b.Next[now&3] += b.Delta[now&3]
			b.At += b.Steps[now&3]
			at = b.At
			if now < w.clear {
				w.openLayer(now)
			}
			w.clear = max(w.clear, now+b.Lag[now&3])
		}
		key, offsets := uint32(at>>32), uint32(at)
		// A cell outside the level has no bucket, or one whose boxes will be missed.
		if bucket := uint(t.Bucket(key)); bucket < uint(len(starts)-1) {
			s := &stops[n]
			s.Offsets, s.From, s.To = offsets|uint32(t.Tag(key))<<kernel.TagShift, starts[bucket], starts[bucket+1]
			if s.From != s.To {
				n++
			}
		}
	}
	return n
}

// openLayer lists the cells behind the leading corner that a crossing adds.
func (w *Walk) openLayer(now int64) {
	u, v := [4]int64{1, 2, 0}[now&3], [4]int64{2, 0, 1}[now&3]
	columns := w.cells(u, now)
	w.layer = layer{columns * w.cells(v, now), 0, columns, w.Beam.At, w.Beam.Steps[u], w.Beam.Steps[v]}
	w.layer.next() // the corner itself is visited anyway
}

// cells returns how many cells the box covers on an axis at a tick.
func (w *Walk) cells(axis, now int64) int32 {
	b, crossed := &w.Beam, int32(uint8(w.Beam.At>>(8*axis&31)))
	n := int32(1)
	for leaves := b.Next[axis] - b.Delta[axis] + b.Lag[axis]; n <= crossed && now < leaves; leaves -= b.Delta[axis] {
		n++
	}
	return n
}

func (l *layer) next() kernel.Place {
	at := l.row - kernel.Place(l.column)*l.across
	l.left--
	if l.column++; l.column == l.columns {
		l.column, l.row = 0, l.row-l.down
	}
	return at
}
