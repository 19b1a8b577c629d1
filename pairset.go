package spatial

import (
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/buffer"
)

// pairSet is a list of distinct pairs that can be claimed in any order. Hashing
// them costs a fraction of sorting them.
type pairSet struct {
	pairs buffer.Of[hashgrid.Pair] // A < B; the A of a claimed pair is complemented
	cells buffer.Of[int32]         // open addressing: a position in pairs plus 1, or 0
}

// index must be called between filling s.pairs and the first claim.
func (s *pairSet) index() {
	settle(&s.pairs)
	cells := s.cells.Resize(4*len(s.pairs.S) + 1)
	clear(cells)
	for i, p := range s.pairs.S {
		at := firstCell(p, len(cells))
		for cells[at] != 0 {
			at = nextCell(at, len(cells))
		}
		cells[at] = int32(i + 1)
	}
}

// claim marks the pair of a and b, and reports whether there is one.
func (s *pairSet) claim(a, b int32) bool {
	want, cells := hashgrid.Pair{A: min(a, b), B: max(a, b)}, s.cells.S
	for at := firstCell(want, len(cells)); cells[at] != 0; at = nextCell(at, len(cells)) {
		if p := &s.pairs.S[cells[at]-1]; *p == want {
			p.A = ^p.A
			return true
		}
	}
	return false
}

func claimed(p hashgrid.Pair) bool { return p.A < 0 }

func firstCell(p hashgrid.Pair, cells int) int {
	const golden = 0x9E3779B97F4A7C15
	hash := (uint64(p.A)<<32 | uint64(p.B)) * golden
	hash = (hash ^ hash>>32) * golden // or a regular pattern of pairs could cluster
	return int(hash >> 32 * uint64(cells) >> 32)
}

func nextCell(at, cells int) int {
	if at+1 == cells {
		return 0
	}
	return at + 1
}
