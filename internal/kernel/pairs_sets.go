package kernel

import (
	"math/bits"

	"github.com/spatial/spatial/internal/cell"
)

// entrySets lets the portable Join compare an entry with up to maskBits others at once, with
// no vector instructions. A set of entries is an integer with a bit for each.
//
// Two words meet if seven tests pass, each on one byte of both: six on opposite faces, and one
// on the "earlier" bits. For each test and each value of its byte, a table has the set of
// entries that pass. The AND of seven lookups is then the entries that one word may meet.
// The table uses only the top four bits of a face and ignores tags, so those few entries get
// the full test afterwards.
type entrySets struct {
	// table has a row for each byte of a word, with an element for each of its values. That is
	// the entries whose byte is at most the value, or for "earlier" bits, a subset of it.
	table [256]uint64

	// These list the entries that may meet a later one, and the set of those for each.
	owners [maskBits]uint8
	others [maskBits]uint64
}

const (
	// minForSets is the fewest entries that repay filling in the table.
	minForSets = 12

	// These add up to the element of the table for each byte of a word. A face has a row of
	// 16 elements, and the "earlier" bits have the last row.
	coarseShift, coarseFaces = cell.Bits - 4, 0x00_0f0f0f_00_0f0f0f
	earlierBits, earlierRow  = 0b010101, 0x60
	ownRows                  = 0x00_504030_00_201000 | earlierRow*cell.Earlier
	oppositeRows             = 0x00_201000_00_504030 | earlierRow*cell.Earlier
)

// elements returns, in each byte, the element of the table for that byte of w.
func elements(w, rows cell.Word) cell.Word {
	return w>>coarseShift&coarseFaces | w&(earlierBits*cell.Earlier) | rows
}

// join appends to the n candidates in c those among some entries, in the order of Join. It
// returns the new count, and how many entries it finished before c might have overflowed.
func (s *entrySets) join(c *Candidates, n int, words []cell.Word, slots []int32) (count, done int) {
	s.collect(words)
	s.accumulate()
	slots = slots[:len(words)]
	for k, owner := range s.owners[:s.lookUp(words)] {
		if n > PairBatch-maskBits {
			return n, int(owner)
		}
		probe, slot := words[owner].Probe(), slots[owner]
		for others := s.others[k]; others != 0; others &= others - 1 {
			j := bits.TrailingZeros64(others)
			c.A[uint(n)%PairBatch], c.B[uint(n)%PairBatch] = slot, slots[j]
			n += bit(probe.Meets(words[j]))
		}
	}
	return n, len(words)
}

// collect sets each element of the table to the entries that have exactly its value.
func (s *entrySets) collect(words []cell.Word) {
	t, entry := &s.table, uint64(1)
	clear(t[:earlierRow+earlierBits+1])
	for _, w := range words {
		at := elements(w, ownRows)
		t[uint8(at)] |= entry
		t[uint8(at>>8)] |= entry
		t[uint8(at>>16)] |= entry
		t[uint8(at>>24)] |= entry
		t[uint8(at>>32)] |= entry
		t[uint8(at>>40)] |= entry
		t[uint8(at>>48)] |= entry
		entry <<= 1
	}
}

// accumulate adds to each element those before it in its row.
func (s *entrySets) accumulate() {
	var x0, y0, z0, x1, y1, z1 uint64
	for value := range 16 {
		t := (*[0x51]uint64)(s.table[value:])
		x0, y0, z0, x1, y1, z1 = x0|t[0x00], y0|t[0x10], z0|t[0x20], x1|t[0x30], y1|t[0x40], z1|t[0x50]
		t[0x00], t[0x10], t[0x20], t[0x30], t[0x40], t[0x50] = x0, y0, z0, x1, y1, z1
	}
	const x, y, z = 1 << 0, 1 << 2, 1 << 4
	t := (*[earlierBits + 1]uint64)(s.table[earlierRow:])
	t[x], t[x|y], t[x|z], t[x|y|z] = t[x]|t[0], t[x|y]|t[y], t[x|z]|t[z], t[x|y|z]|t[y|z]
	t[y], t[x|y], t[y|z], t[x|y|z] = t[y]|t[0], t[x|y]|t[x], t[y|z]|t[z], t[x|y|z]|t[x|z]
	t[z], t[x|z], t[y|z], t[x|y|z] = t[z]|t[0], t[x|z]|t[x], t[y|z]|t[y], t[x|y|z]|t[x|y]
}

// lookUp fills in owners and others, and returns their length. A face passes against an opposite
// one that is at most its complement, and "earlier" bits against a subset of theirs.
func (s *entrySets) lookUp(words []cell.Word) (n uint) {
	t, later := &s.table, ^uint64(0)
	for i, w := range words {
		later <<= 1
		at := elements(^w, oppositeRows)
		others := later & t[uint8(at)] & t[uint8(at>>8)] & t[uint8(at>>16)] & t[uint8(at>>24)] &
			t[uint8(at>>32)] & t[uint8(at>>40)] & t[uint8(at>>48)]
		s.owners[n%maskBits], s.others[n%maskBits] = uint8(i), others
		n += uint((others | -others) >> 63)
	}
	return n
}
