package chunkmap

import (
	"math/bits"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/reuse"
)

const (
	// borderWaves is the most waves that crossing pairs take, so that a body can have a bit
	// for each. The last is a single batch, of the pairs that fit in no earlier wave.
	borderWaves = 31
	lastWave    = borderWaves - 1
	// hubPairs is how many more crossing pairs mark a body as far larger than its partner.
	// A ball in a dense pile touches about twelve others.
	hubPairs = 16
)

// border schedules the crossing pairs: those whose bodies are in different chunks. It is a
// greedy graph coloring, in which the colors are waves.
//
// Each pair is given one of its two chunks as its home, and a batch is the pairs of one home
// in one wave. The homes are taken in order, and each of their pairs joins the first wave in
// which no earlier home has used either body. Most pairs fit in one wave, and only those
// near the edges and corners of a chunk need a later one.
type border struct {
	counts  reuse.Of[int32]  // of each body's crossing pairs
	used    reuse.Of[uint32] // for each body, a bit for each wave that uses it
	homes   reuse.Of[int32]  // of each crossing pair
	byHome  groups
	waves   reuse.Of[int32] // of each crossing pair, in byHome's order
	byWave  groups
	indices reuse.Of[int32] // into moving, in byWave's order
}

// rebuild schedules the pairs of moving that crossing names, and returns the number of batches.
func (b *border) rebuild(m *Map, moving []hashgrid.Pair, crossing []int32) (batches int) {
	b.chooseHomes(m.chunkOf.S, moving, crossing)
	b.byHome.rebuild(b.homes.S, m.Len())

	used := b.used.Resize(len(m.chunkOf.S))
	clear(used)
	waves := b.waves.Resize(len(crossing))
	for home := 0; len(waves) > 0; home++ {
		pairs := b.byHome.of(home)
		for i, at := range pairs {
			p := moving[crossing[at]]
			waves[i] = int32(min(bits.TrailingZeros32(^(used[p.A] | used[p.B])), lastWave))
		}
		var joined uint32
		for i, at := range pairs {
			p, bit := moving[crossing[at]], uint32(1)<<waves[i]
			used[p.A] |= bit
			used[p.B] |= bit
			joined |= bit
		}
		batches += bits.OnesCount32(joined)
		waves = waves[len(pairs):]
	}

	b.byWave.rebuild(b.waves.S, borderWaves)
	indices := b.indices.Resize(len(crossing))
	for i, at := range b.byWave.indices.S {
		indices[i] = crossing[b.byHome.indices.S[at]]
	}
	return batches
}

// chooseHomes gives a pair the lower of its chunks, unless one body has far more
// crossing pairs than the other. The pairs of a huge body then share one batch,
// and do not need a wave for every chunk that it touches.
func (b *border) chooseHomes(chunkOf []int32, moving []hashgrid.Pair, crossing []int32) {
	counts := b.counts.Resize(len(chunkOf))
	clear(counts)
	for _, i := range crossing {
		counts[moving[i].A]++
		counts[moving[i].B]++
	}
	homes := b.homes.Resize(len(crossing))
	for at, i := range crossing {
		p := moving[i]
		switch hubA, hubB := counts[p.A]/hubPairs, counts[p.B]/hubPairs; {
		case hubA == hubB:
			homes[at] = min(chunkOf[p.A], chunkOf[p.B])
		case hubA > hubB:
			homes[at] = chunkOf[p.A]
		default:
			homes[at] = chunkOf[p.B]
		}
	}
}

// appendWave appends the batches of one wave.
func (b *border) appendWave(dst []Batch, wave int) []Batch {
	start, end := b.byWave.starts.S[wave], b.byWave.starts.S[wave+1]
	home := func(i int32) int32 { return b.homes.S[b.byHome.indices.S[b.byWave.indices.S[i]]] }
	for i := start + 1; i <= end; i++ {
		if i == end || wave != lastWave && home(i) != home(start) {
			dst = append(dst, Batch{Moving: b.indices.S[start:i:i]})
			start = i
		}
	}
	return dst
}
