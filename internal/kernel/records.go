package kernel

import (
	"github.com/spatial/spatial/internal/buffer"
	"github.com/spatial/spatial/internal/cell"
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
		r.Low, r.High = buffer.Resize(r.Low, n), buffer.Resize(r.High, n)
		r.Keys, r.Slots = buffer.Resize(r.Keys, n), buffer.Resize(r.Slots, n)
	}
}

// Bytes returns the memory that r holds.
func (r *Records) Bytes() int { return 4 * buffer.Bytes(r.Low) }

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
		if l.Cover(&q, &items[slot].Bounds); !q.Clip(&l.Bounds) {
			continue
		}
		var low, reach, all uint32
		cells := uint32(1)
		for a := 2; a >= 0; a-- {
			far := uint32(q.Max[a] - q.Min[a]&^(cell.Quanta-1))
			low, reach, all = low<<8|uint32(q.Min[a]&(cell.Quanta-1)), reach<<ReachBits|far, all|far
			cells *= far>>cell.Bits + 1
		}
		if all>>ReachBits != 0 {
			wide[at.Wide] = int32(slot)
			at.Wide++
			continue
		}
		n := at.End
		r.Low[n], r.High[n], r.Slots[n] = low, reach, int32(slot)
		r.Keys[n] = l.Key(q.Min[0]>>cell.Bits, q.Min[1]>>cell.Bits, q.Min[2]>>cell.Bits)
		at.End, at.Cells = n+1, at.Cells+int(cells)
	}
}

// Expand turns the located records in [from, to) into one finished record for
// each cell that they cover, for which r has room. One axis at a time, a record
// that reaches past its cell adds a copy of itself in the next.
func (Portable) Expand(r *Records, from, to int, t *cell.Table) {
	lows := r.Low
	highs, keys, slots := r.High[:len(lows)], r.Keys[:len(lows)], r.Slots[:len(lows)]
	for a, stride := range t.Stride {
		step, near := uint32(cell.Quanta)<<(ReachBits*a), uint32(cell.Quanta-1)<<(8*a)
		beyond, earlier := (cell.MaxSpan-1)*step, uint32(cell.Earlier)<<(2*a)
		for i := from; i < to; i++ {
			lows[to], highs[to], keys[to], slots[to] = lows[i]&^near|earlier, highs[i]-step, keys[i]+stride, slots[i]
			to += bit(highs[i]&beyond != 0)
		}
	}
	for i := from; i < to; i++ {
		reach := highs[i]
		highs[i] = farGap(reach) | farGap(reach>>ReachBits)<<8 | farGap(reach>>(2*ReachBits))<<16 | uint32(t.Tag(keys[i]))<<24
	}
}

func farGap(reach uint32) uint32 {
	gap := cell.Quanta - 1 - int32(reach&(1<<ReachBits-1))
	return uint32(gap &^ (gap >> 31))
}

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
