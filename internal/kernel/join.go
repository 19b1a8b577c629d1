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
		if n = out.join(n, at, e, int(starts[at.Step]), int(starts[at.Step+1])); n > PairBatch-sweep {
			break
		}
	}
	return n
}

// join goes on with Join in one bucket, until another sweep might not fit.
func (c *Candidates) join(n int, at *Cursor, e *Entries, start, end int) int {
	i := max(at.Entry, start)
	from := max(at.Other, i+1)
	for from < end && n <= PairBatch-sweep {
		met := e.meeting(e.Words[i].Probe(), from, end)
		n = c.add(n, e.Slots[i], e.Slots, from, met)
		if from += sweep; from >= end {
			i, from = i+1, i+2
		}
	}
	at.Entry, at.Other = i, from
	return n
}

// Cross compares each of the first count records with the entries in its bucket.
// It returns the number of candidates, whose A is the record's slot, and is
// finished when at.Step is count.
func (Portable) Cross(out *Candidates, at *Cursor, e *Entries, starts []uint32, t *cell.Table, r *Records, count int) (n int) {
	for ; at.Step < count; at.Step++ {
		bucket := t.Bucket(r.Keys[at.Step])
		for from, end := max(at.Other, int(starts[bucket])), int(starts[bucket+1]); from < end; from += sweep {
			if n > PairBatch-sweep {
				at.Other = from
				return n
			}
			n = out.add(n, r.Slots[at.Step], e.Slots, from, e.meeting(r.Word(at.Step).Probe(), from, end))
		}
		at.Other = 0
	}
	return n
}

// add pairs slot with slots[from+i] for each bit i of met, after the n candidates in c,
// and returns the new count. No bit and one bit take the same branches.
func (c *Candidates) add(n int, slot int32, slots []int32, from int, met uint64) int {
	for {
		c.A[n], c.B[n] = slot, slots[from+bits.TrailingZeros64(met)%sweep]
		n += bit(met != 0)
		if met &= met - 1; met == 0 {
			return n
		}
	}
}

// sweep is the most words that meeting takes.
const sweep = 64

// meeting sets bit i if probe meets entry from+i, for one sweep of [from, to). It
// reads on to a multiple of four.
func (e *Entries) meeting(probe cell.Probe, from, to int) uint64 {
	var missed uint64
	words, count := e.Words, min(to-from, sweep)
	for i := from + (count-1)&^3; i >= from; i -= 4 {
		w := words[i : i+4 : len(words)]
		missed = shiftIn(shiftIn(shiftIn(shiftIn(missed, probe, w[3]), probe, w[2]), probe, w[1]), probe, w[0])
	}
	return ^missed & (math.MaxUint64 >> (-count & (sweep - 1)))
}

// shiftIn appends a bit to missed, which is 0 if probe meets w. It compiles to two
// additions, of which the first carries into the second.
func shiftIn(missed uint64, probe cell.Probe, w cell.Word) uint64 {
	_, miss := bits.Add64(probe.Failed(w), math.MaxUint64, 0)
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
			met, slots := e.meeting(r.Probe, int(r.From), int(r.From+count)), e.Slots[r.From:]
			for ; met != 0; met &= met - 1 {
				out[n] = slots[bits.TrailingZeros64(met)]
				n++
			}
			r.From += count
		}
	}
	return n, len(runs)
}
