package kernel

import (
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/reuse"
)

// Records are entries that are not yet sorted into buckets. Each field has its
// own array, so that a vector holds one field of several records.
type Records struct {
	Low, High []uint32 // the halves of the word
	Keys      []uint32 // of the cell
	Slots     []int32
}

// ReachBits is the width of a field of High between Locate and Expand, when it
// holds the maximum corner in quanta from the near faces of the cell.
const ReachBits = cell.Bits + 3

// Reserve makes room for n records and Padding, keeping those that r holds.
func (r *Records) Reserve(n int) {
	if n += Padding; n > len(r.Low) {
		r.Low, r.High = reuse.Resize(r.Low, n), reuse.Resize(r.High, n)
		r.Keys, r.Slots = reuse.Resize(r.Keys, n), reuse.Resize(r.Slots, n)
	}
}

// Bytes returns the memory that r holds.
func (r *Records) Bytes() int { return 4 * reuse.Bytes(r.Low) }

// Word returns the word of record i.
func (r *Records) Word(i int) cell.Word { return cell.Word(r.Low[i]) | cell.Word(r.High[i])<<32 }

// Located is the progress of Locate.
type Located struct {
	End   int // of the records
	Cells int // that the new records cover
	Wide  int // items that got no record because they cover more than cell.MaxSpan on an axis
}

// Locate clips items[from:to] to the bounds of l. For each that is left, it adds
// a record for its first cell at at.End, or else adds its slot to wide. Both r
// and wide have room for every item.
func (Portable) Locate(r *Records, wide []int32, at *Located, items []Item, from, to int, l *cell.Layout) {
	var q cell.Box
	for slot := from; slot < to; slot++ {
		l.Cover(&q, &items[slot].Bounds)
		x0, x1 := q.Common(&l.Bounds, 0)
		y0, y1 := q.Common(&l.Bounds, 1)
		z0, z1 := q.Common(&l.Bounds, 2)
		if x0 > x1 || y0 > y1 || z0 > z1 {
			continue
		}
		// How far the box ends from the near faces of its first cell.
		x, y, z := uint32(x1-x0&^within), uint32(y1-y0&^within), uint32(z1-z0&^within)
		if (x|y|z)>>ReachBits != 0 {
			wide[at.Wide] = int32(slot)
			at.Wide++
			continue
		}
		n := at.End
		r.Low[n] = uint32(x0&within | y0&within<<8 | z0&within<<16)
		r.High[n] = x | y<<ReachBits | z<<(2*ReachBits)
		r.Keys[n] = l.Key(x0>>cell.Bits, y0>>cell.Bits, z0>>cell.Bits)
		r.Slots[n] = int32(slot)
		at.End, at.Cells = n+1, at.Cells+int((x>>cell.Bits+1)*(y>>cell.Bits+1)*(z>>cell.Bits+1))
	}
}

// within has the bits of a position that say where it is in its cell.
const within = cell.Quanta - 1

// Expand turns the located records in [from, to) into one finished record for
// each cell that they cover, for which r has room. One axis at a time, a record
// that reaches past its cell adds a copy of itself in the next.
func (Portable) Expand(r *Records, from, to int, t *cell.Table) {
	for axis, stride := range t.Stride {
		for first := from; first < to; {
			first, to = to, r.spill(first, to, axis, stride)
		}
	}
	finish(r.High[from:to], r.Keys[from:to], *t)
}

// spill adds at to a copy, one cell further on an axis, of each record in [from, to)
// that reaches that far. It returns the new end.
func (r *Records) spill(from, to, axis int, stride uint32) (end int) {
	step, near, earlier := uint32(cell.Quanta)<<(ReachBits*axis), uint32(within)<<(8*axis), uint32(cell.Earlier)<<(2*axis)
	lows := r.Low
	highs, keys, slots := r.High[:len(lows)], r.Keys[:len(lows)], r.Slots[:len(lows)]
	// Until it is made, a copy has the position of its original for a slot.
	end = to + listAny(slots[to:], highs[:to], from, (cell.MaxSpan-1)*step)
	for i := to; i < end; i++ {
		of := slots[i]
		lows[i] = lows[of]&^near | earlier
		highs[i] = highs[of] - step
		keys[i] = keys[of] + stride
		slots[i] = slots[of]
	}
	return end
}

// listAny writes the positions, from one on, of the values that have any bit of mask.
// Inlined, its loop would run out of registers.
//
//go:noinline
func listAny(out []int32, values []uint32, from int, mask uint32) (n int) {
	for i := uint(from); i < uint(len(values)); i++ {
		out[n] = int32(i)
		n += bit(values[i]&mask != 0)
	}
	return n
}

// finish turns each reach into the high half of a word.
func finish(highs, keys []uint32, t cell.Table) {
	const field = 1<<ReachBits - 1
	for i, key := range keys[:len(highs)] {
		reach := highs[i]
		highs[i] = uint32(farGaps[reach&field]) | uint32(farGaps[reach>>ReachBits&field])<<8 |
			uint32(farGaps[reach>>(2*ReachBits)&field])<<16 | uint32(t.Tag(key))<<24
	}
}

// farGaps has, for each reach, how far short of the cell's far face it ends.
var farGaps = func() (gaps [1 << ReachBits]uint8) {
	for reach := range cell.Quanta {
		gaps[reach] = uint8(within - reach)
	}
	return gaps
}()

// Count adds one to the count of each key's bucket.
func (Portable) Count(counts, keys []uint32, t *cell.Table) {
	table := *t
	for _, key := range keys {
		counts[table.Bucket(key)]++
	}
}

// Distribute makes the first count records entries. Each goes where the cursor of
// its bucket points, and advances it.
func (Portable) Distribute(e *Entries, cursors []uint32, r *Records, count int, t *cell.Table) {
	table, words, slots := *t, e.Words, e.Slots[:len(e.Words)]
	lows, highs, owners := r.Low[:count], r.High[:count], r.Slots[:count]
	for i, key := range r.Keys[:count] {
		cursor := &cursors[table.Bucket(key)]
		at := *cursor
		*cursor = at + 1
		words[at], slots[at] = cell.Word(lows[i])|cell.Word(highs[i])<<32, owners[i]
	}
}
