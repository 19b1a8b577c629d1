package kernel

import (
"math"
"math/bits"

"github.com/spatial/spatial/internal/cell"
)

// PairBatch is how many candidate pairs are gathered before they are verified.
const PairBatch = 1024

// Candidates are pairs of slots whose words met.
type Candidates struct{ A, B [PairBatch]int32 }

// Cursor is where Join or Cross goes on after filling its output. How full the
// output gets is up to the pass; only the whole sequence is defined.
type Cursor struct {
	Step  int // the bucket of Join, or the record of Cross
	Entry int // that Join is comparing with those after it
	Other int // the next entry to compare with, if it is past the first
}

// Join compares each entry with the later ones in its bucket, for buckets that
// begin at starts[i] and end at starts[i+1]. It returns the number of
// candidates, and is finished when at.Step is len(starts)-1.
func (Portable) Join(out *Candidates, at *Cursor, e *Entries, starts []uint32) (n int) {
	for ; at.Step < len(starts)-1; at.Step++ {
		end := int(starts[at.Step+1])
		for i := max(at.Entry, int(starts[at.Step])); i+1 < end; i++ {
			if n, at.Other = out.meet(n, e, e.Words[i].Probe(), e.Slots[i], max(at.Other, i+1), end); at.Other != 0 {
				at.Entry = i
				return n
			}
		}
	}
	return n
}

// Cross compares each of the first count records with the entries in its bucket.
// It returns the number of candidates, whose A is the record's slot, and is
// finished when at.Step is count.
func (Portable) Cross(out *Candidates, at *Cursor, e *Entries, starts []uint32, t *cell.Table, r *Records, count int) (n int) {
	for ; at.Step < count; at.Step++ {
		bucket := t.Bucket(r.Keys[at.Step])
		from, to := max(at.Other, int(starts[bucket])), int(starts[bucket+1])
		if n, at.Other = out.meet(n, e, r.Word(at.Step).Probe(), r.Slots[at.Step], from, to); at.Other != 0 {
			return n
		}
	}
	return n
}

// meet adds the entries in [from, to) that probe meets to the n candidates in c.
// If that fills c, it also returns the entry to go on from, and otherwise 0.
func (c *Candidates) meet(n int, e *Entries, probe cell.Probe, slot int32, from, to int) (total, resume int) {
	for ; from < to; from += sweep {
		for met := meeting(e.Words[from:], min(to-from, sweep), probe); met != 0; met &= met - 1 {
			other := from + bits.TrailingZeros64(met)
			c.A[n], c.B[n] = slot, e.Slots[other]
			if n++; n == PairBatch {
				return n, other + 1
			}
		}
	}
	return n, 0
}

// sweep is the most words that meeting takes.
const sweep = 64

// meeting sets bit i if probe meets words[i], for the first count words. It reads
// on to a multiple of four.
func meeting(words []cell.Word, count int, probe cell.Probe) uint64 {
	var missed uint64
	for i := (count - 1) &^ 3; i >= 0; i -= 4 {
		w := words[i : i+4 : len(words)]
		missed = shiftIn(shiftIn(shiftIn(shiftIn(missed, probe, w[3]), probe, w[2]), probe, w[1]), probe, w[0])
	}
	return ^missed & (math.MaxUint64 >> (-count & 63))
}

func shiftIn(missed uint64, probe cell.Probe, w cell.Word) uint64 {
	_, miss := bits.Add64((uint64(probe)+uint64(w))&cell.Failures, math.MaxUint64, 0)
	missed, _ = bits.Add64(missed, missed, miss)
	return missed
}

// SlotBatch is how many candidates a query gathers before it tests them. They
// live on its stack, which Go clears, so they are few.
const SlotBatch = 128

// Slots are the candidates of a query.
type Slots [SlotBatch]int32

// Run is a range of entries, and what to look for in it.
type Run struct {
	Probe    cell.Probe
	From, To uint32
}

// Match gathers the slots of the entries that each run's probe meets. If out
// fills first, done is below len(runs) and runs[done] is what is left of that run.
func (Portable) Match(out *Slots, e *Entries, runs []Run) (n, done int) {
	for i := range runs {
		r := &runs[i]
		for r.From < r.To {
			if n == SlotBatch {
				return n, i
			}
			count := min(r.To-r.From, uint32(min(SlotBatch-n, sweep)))
			met, slots := meeting(e.Words[r.From:], int(count), r.Probe), e.Slots[r.From:]
			for ; met != 0; met &= met - 1 {
				out[n] = slots[bits.TrailingZeros64(met)]
				n++
			}
			r.From += count
		}
	}
	return n, len(runs)
}
