package kernel

import (
	"math/bits"

	"github.com/spatial/spatial/internal/cell"
)

// PairBatch is how many candidate pairs are gathered before they are verified. Their 8 KB
// and those of the results stay in the first-level cache.
const PairBatch = 1024

// With AVX2, Join has a quicker way through a long bucket, such as those of a mesh.
const (
	// LongStep is how many entries it then compares at once: one for each byte of a vector.
	LongStep = 32
	// MinLongBucket is the fewest entries that repay rearranging their words.
	MinLongBucket = 96
	// MaxLongBucket is the most that it rearranges, which takes 32 KB of stack.
	MaxLongBucket = 4096
)

// Candidates are pairs of slots whose words met, so that their boxes may overlap.
type Candidates struct{ A, B [PairBatch]int32 }

// Cursor tells Join or Cross where to go on. Each call does part of the work, and may return
// with few candidates or none. Twins need not stop at the same places, but over all the calls
// they give the same sequence.
type Cursor struct {
	Step  int // the bucket of Join, or the record of Cross
	Entry int // the entry that Join is comparing with those after it
	Other int // the next entry to compare it with; a value before the first means the first
}

// Join compares each entry with the later ones in its bucket. Bucket i is the entries from
// starts[i] up to starts[i+1]. It returns the number of candidates. Call it again until at.Step
// is len(starts)-1.
func (Portable) Join(out *Candidates, at *Cursor, e *Entries, starts []uint32) (n int) {
	var sets entrySets
	for ; at.Step < len(starts)-1; at.Step++ {
		start, end := int(starts[at.Step]), int(starts[at.Step+1])
		if end-start < 2 {
			continue
		}
		if n = out.join(n, at, e, start, end, &sets); n > PairBatch-maskBits {
			break
		}
	}
	return n
}

// join does the work of Join in the bucket [start, end), until c might overflow. There are n
// candidates in c, and it returns the new count.
func (c *Candidates) join(n int, at *Cursor, e *Entries, start, end int, sets *entrySets) int {
	i := max(at.Entry, start)
	from := max(at.Other, i+1)
	for from < end && n <= PairBatch-maskBits {
		if left := end - i; from == i+1 && left >= minForSets && left <= maskBits {
			count, done := sets.join(c, n, e.Words[i:end], e.Slots[i:end])
			n, i, from = count, i+done, i+done+1
			break
		}
		met := e.meeting(e.Words[i].Probe(), from, end)
		n = c.add(n, e.Slots[i], e.Slots, from, met)
		if from += maskBits; from >= end {
			i, from = i+1, i+2
		}
	}
	at.Entry, at.Other = i, from
	return n
}

// Cross compares each of the first count records with the entries in its bucket. It returns
// the number of candidates, whose A is the record's slot. Call it again until at.Step is count.
func (Portable) Cross(out *Candidates, at *Cursor, e *Entries, starts []uint32, t *cell.Table, r *Records, count int) (n int) {
	for ; at.Step < count; at.Step++ {
		bucket := t.Bucket(r.Keys[at.Step])
		for from, end := max(at.Other, int(starts[bucket])), int(starts[bucket+1]); from < end; from += maskBits {
			if n > PairBatch-maskBits {
				at.Other = from
				return n
			}
			n = out.add(n, r.Slots[at.Step], e.Slots, from, e.meeting(r.Word(at.Step).Probe(), from, end))
		}
		at.Other = 0
	}
	return n
}

// add appends the pair of slot and slots[from+i] for each bit i of met. There are n candidates
// in c, and it returns the new count. It always writes a first pair and counts it only if met has
// a bit, so that the two commonest cases take the same branches.
func (c *Candidates) add(n int, slot int32, slots []int32, from int, met uint64) int {
	for {
		c.A[n], c.B[n] = slot, slots[from+bits.TrailingZeros64(met)%maskBits]
		n += bit(met != 0)
		if met &= met - 1; met == 0 {
			return n
		}
	}
}

// Verify tests each candidate pair, itemsA[a[i]] and itemsB[b[i]], on its real boxes and layers.
// It writes the indices of those that overlap and do not ignore each other, and returns how many
// there are. With lowFirst, the lower index is A. There must be room in out for every candidate.
func (Portable) Verify(out []Pair, a, b []int32, itemsA, itemsB []Item, lowFirst bool) (n int) {
	b = b[:len(a)]
	prefetch(itemsA, a)
	prefetch(itemsB, b)
	for i, slot := range a {
		p, q := &itemsA[slot], &itemsB[b[i]]
		pair := Pair{p.Index, q.Index}
		if lowFirst {
			pair = Pair{min(pair.A, pair.B), max(pair.A, pair.B)}
		}
		out[n] = pair
		n += below(&p.Bounds.Min, &q.Bounds.Max) & below(&q.Bounds.Min, &p.Bounds.Max) &
			bit(p.Layers.Without(q.Ignores).Bits() != 0) & bit(q.Layers.Without(p.Ignores).Bits() != 0)
	}
	return n
}
