// Package chunkset finds the [Set] of cubic chunks that hold the center of a proxy. It
// is the part of a chunk map that tiers need too: it lists no chunk's members.
package chunkset

import (
	"math/bits"
	"unsafe"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/hashtable"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/radix"
	"github.com/spatial/spatial/internal/reuse"
)

// batch is how many proxies have their chunks computed and then looked up together.
// Their coordinates stay on the stack, and in the first-level cache.
const batch = 256

// Set is the chunks that are occupied. They are kept in a hash table, so the extent of
// the world costs nothing.
//
// Each chunk has two numbers from 0. Its ID follows the order in which the proxies
// first reach the chunks. Its rank follows their order by Z, then Y, then X.
type Set struct {
	table  hashtable.Table[Coord] // gives the IDs
	ids    reuse.Of[uint64]       // by rank
	sorter radix.Sorter
}

// Rebuild finds the chunks of proxies, and fills ids with the ID of each proxy's chunk.
// The size must be positive and finite. It keeps room for as many chunks as proxies,
// so that it allocates nothing however they scatter. It reports whether any center is
// unusual: not finite, or so far away that its chunk may have been clamped.
func (s *Set) Rebuild(ids []int32, proxies []hashgrid.Proxy, size float32) (unusual bool) {
	s.table.Reset(len(proxies))
	rest := unsafe.Slice((*kernel.Proxy)(unsafe.SliceData(proxies)), len(proxies))
	var x, y, z [batch]int32
	for ; len(rest) > 0; rest = rest[min(batch, len(rest)):] {
		some, numbers := rest[:min(batch, len(rest))], ids[len(proxies)-len(rest):]
		kernel.Best.LocateChunks(x[:], y[:], z[:], some, size)
		for i := range some {
			// A float32 sum that does not overflow gives the same center as Center does.
			c := Coord{x[i], y[i], z[i]}
			if c.X == kernel.NoChunk || c.Y == kernel.NoChunk || c.Z == kernel.NoChunk {
				c, unusual = CoordOf(some[i].Bounds.Center(), size), true
			}
			hash := hashtable.Hash3(c.X, c.Y, c.Z)
			id := s.table.Find(c, hash)
			if id < 0 {
				id = s.table.Add(c, hash)
			}
			numbers[i] = id
		}
	}
	s.rank(s.ids.Resize(len(proxies))[:s.Len()])
	return unusual
}

// Len returns the number of chunks.
func (s *Set) Len() int { return s.table.Len() }

// ID returns the ID of the chunk that has a rank.
func (s *Set) ID(rank int) int { return int(s.ids.S[rank]) }

// Coord returns the position of the chunk that has a rank.
func (s *Set) Coord(rank int) Coord { return s.table.Keys()[s.ids.S[rank]] }

// rank fills s.ids, in the memory of words. It uses a radix sort, because a sparse world
// has nearly a chunk for each proxy, and comparing them would cost several ticks.
func (s *Set) rank(words []uint64) {
	s.ids.S = words
	coords := s.table.Keys()
	var lo, hi Coord
	if len(coords) > 0 {
		lo, hi = coords[0], coords[0]
	}
	for id, c := range coords {
		lo = Coord{min(lo.X, c.X), min(lo.Y, c.Y), min(lo.Z, c.Z)}
		hi = Coord{max(hi.X, c.X), max(hi.Y, c.Y), max(hi.Z, c.Z)}
		words[id] = uint64(id)
	}

	// The key of a chunk is its three offsets from lo, end to end with X lowest. A word
	// holds an ID and, above it, as much of the key as fits. That is nearly always all of
	// it, but a key can have 96 bits, and is then sorted in parts, lowest first.
	yShift := bits.Len32(uint32(hi.X - lo.X))
	zShift := yShift + bits.Len32(uint32(hi.Y-lo.Y))
	keyBits := max(zShift+bits.Len32(uint32(hi.Z-lo.Z)), 1)
	idBits := bits.Len(uint(len(coords)))
	for done := 0; done < keyBits; done += 64 - idBits {
		for i, id := range words {
			c := &coords[id]
			key := shifted(c.X-lo.X, -done) | shifted(c.Y-lo.Y, yShift-done) | shifted(c.Z-lo.Z, zShift-done)
			words[i] = key<<idBits | id
		}
		for i, word := range s.sorter.Sort(words, idBits, min(idBits+keyBits-done, 64)) {
			words[i] = word & (1<<idBits - 1)
		}
	}
}

// shifted moves an offset left by n bits, or right if n is negative.
func shifted(offset int32, n int) uint64 {
	if n < 0 {
		return uint64(uint32(offset)) >> -n
	}
	return uint64(uint32(offset)) << n
}
