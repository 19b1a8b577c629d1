package kernel

import (
	"math/bits"

	"github.com/spatial/spatial/internal/cell"
)

// PairBatch is how many candidate pairs are gathered before they are verified. Their 8 KB
// and those of the results stay in the first-level cache.
const PairBatch = 1024

// Join compares an entry with up to Band later ones, its band, before it moves to the next entry. A bucket
// is long if it has more than Band entries.
const Band = maskBits

// Candidates are pairs of slots whose words met, so that their boxes may overlap.
type Candidates struct {
	Meetings // scratch
	A, B     [PairBatch]int32
}

// Cursor tells Join or Cross where to go on. Each call does part of the work, and may return
// with few candidates or none. Twins need not stop at the same places, but over all the calls
// they give the same sequence. All the calls must be given the same Candidates.
type Cursor struct {
	Step  int // the bucket of Join, or the record of Cross
	Entry int // the entry that Join is comparing with those after it
	Other int // the next entry to compare it with; a value before the first means the first

	Listed int // how many notes of the Meetings are done, or 0 if none are waiting
}

// resume returns the next entry to compare in the bucket that begins at start, and how many entries
// lie between it and its band.
func (at Cursor) resume(start int) (entry, skip int) {
	entry = max(at.Entry, start)
	return entry, max(at.Other-entry-1, 0)
}

// after returns the cursor for an entry of the bucket [start, end), whose band begins skip entries
// after it. If that band is empty, the cursor goes on to the next band, or else to the next bucket.
func (at Cursor) after(entry, skip, start, end int) Cursor {
	if entry+1+skip >= end {
		entry, skip = start, skip+Band
	}
	if entry+1+skip >= end {
		return Cursor{Step: at.Step + 1}
	}
	return Cursor{Step: at.Step, Entry: entry, Other: entry + 1 + skip}
}

// Join compares each entry with the later ones in its bucket. Bucket i is the entries from
// starts[i] up to starts[i+1]. It returns the number of candidates. Call it again until at.Step
// is len(starts)-1.
//
// It goes through a bucket once for each band: first it compares every entry with the Band
// entries that follow it, then with the Band after those, and so on.
func (Portable) Join(out *Candidates, at *Cursor, e *Entries, starts []uint32) (n int) {
	var sets entrySets
	for at.Step < len(starts)-1 && n <= PairBatch-Band {
		start, end := int(starts[at.Step]), int(starts[at.Step+1])
		if end-start < 2 {
			at.Step++
			continue
		}
		entry, skip := at.resume(start)
		n, entry = out.joinBand(n, e, entry, skip, end, &sets)
		*at = at.after(entry, skip, start, end)
	}
	return n
}

// joinBand compares each entry from i on with its band, in a bucket that ends at end, until c might
// overflow. There are n candidates in c. It returns the new count, and the next entry to compare.
func (c *Candidates) joinBand(n int, e *Entries, i, skip, end int, sets *entrySets) (count, next int) {
	for ; i+1+skip < end && n <= PairBatch-Band; i++ {
		if left := end - i; skip == 0 && left >= minForSets && left <= maskBits {
			count, done := sets.join(c, n, e.Words[i:end], e.Slots[i:end])
			return count, i + done
		}
		n = c.add(n, e.Slots[i], e.Slots, i+1+skip, e.meeting(e.Words[i].Probe(), i+1+skip, end))
	}
	return n, i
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

// MaxOverlaps is the most items that Overlaps takes: one for each bit of a set.
const MaxOverlaps = 64

// Overlaps compares every two items. It sets bit j of sets[i] if j is after i and their boxes overlap,
// whatever their layers. The sets must be empty.
func (Portable) Overlaps(sets *[MaxOverlaps]uint64, items []Item) {
	for i := range items {
		lo, hi := items[i].Bounds.Min, items[i].Bounds.Max
		for j := i + 1; j < len(items); j++ {
			if b := &items[j].Bounds; lo.X <= b.Max.X && b.Min.X <= hi.X && lo.Y <= b.Max.Y && b.Min.Y <= hi.Y && lo.Z <= b.Max.Z && b.Min.Z <= hi.Z {
				sets[i] |= 1 << (j % MaxOverlaps)
			}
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
