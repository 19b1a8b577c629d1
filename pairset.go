package spatial

import (
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/reuse"
)

// pairSet is a hash set of unordered pairs of different numbers, from which
// pairs are claimed. Hashing them costs a fraction of sorting them.
type pairSet struct {
	// Open addressing. A cell is 0, a pair's word, or claimedCell.
	cells reuse.Of[uint64]
	warm  uint64 // keeps the loads of prefetch from being optimized away
}

const (
	claimedCell = 1 << 63
	// pairBatch is how many pairs have their cells fetched together.
	pairBatch = 128
)

func pairWord(p index.Pair) uint64 { return uint64(min(p.A, p.B))<<32 | uint64(max(p.A, p.B)) }

// fill makes s hold pairs, which are distinct.
func (s *pairSet) fill(pairs []index.Pair) {
	cells := s.cells.Resize(3*len(pairs) + 1)
	clear(cells)
	var batch probes
	for ; len(pairs) > 0; pairs = pairs[min(len(pairs), pairBatch):] {
		for _, p := range s.prefetch(&batch, pairs) {
			for cells[p.at] != 0 {
				p.at = nextCell(p.at, len(cells))
			}
			cells[p.at] = p.word
		}
	}
}

type (
	probe struct {
		word uint64
		at   int
	}
	probes [pairBatch]probe
)

// prefetch starts a probe for each of the first pairs. It loads their cells with
// no branch between them, so that the cache misses overlap.
func (s *pairSet) prefetch(batch *probes, pairs []index.Pair) []probe {
	const golden = 0x9E3779B97F4A7C15
	cells, warm, started := s.cells.S, uint64(0), batch[:min(len(pairs), pairBatch)]
	for i := range started {
		word := pairWord(pairs[i])
		hash := word * golden
		hash = (hash ^ hash>>32) * golden // or a regular pattern of pairs could cluster
		at := int(hash >> 32 * uint64(len(cells)) >> 32)
		started[i], warm = probe{word, at}, warm|cells[at]
	}
	s.warm = warm
	return started
}

// claim removes the pair of p, and reports whether it was there.
func (s *pairSet) claim(p probe) bool {
	for cells := s.cells.S; cells[p.at] != 0; p.at = nextCell(p.at, len(cells)) {
		if cells[p.at] == p.word {
			cells[p.at] = claimedCell
			return true
		}
	}
	return false
}

// appendUnclaimed appends the pairs that are left, with A < B.
func (s *pairSet) appendUnclaimed(dst []index.Pair, count int) []index.Pair {
	dst, added := extend(dst, count)
	n := 0
	for _, word := range s.cells.S {
		if n == len(added) {
			break
		}
		added[n] = index.Pair{A: int32(word >> 32), B: int32(word)}
		if int64(word) > 0 {
			n++
		}
	}
	return dst
}

func nextCell(at, cells int) int {
	if at+1 == cells {
		return 0
	}
	return at + 1
}
