// Package chunkmap divides a physics step among cores without changing its result.
//
// A [Map] puts each proxy in exactly one chunk, by its center, and [SuggestSize]
// chooses the size of a chunk. A [Schedule] sorts the pairs of a tick into waves
// of batches that share no body, and [Schedule.Run] solves them on any number of
// goroutines, without locks and with the same bits.
//
// A Map is a partition and answers no queries. For those, use a [hashgrid.Grid].
package chunkmap

import (
	"fmt"
	"math"
	"math/bits"
	"sync"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/buffer"
)

// Map is a partition of proxies into cubic chunks. Only chunks that hold a proxy
// exist, and they are numbered from 0 in the order of [Coord.Compare].
//
// The zero Map is empty and ready to use. Between rebuilds, any number of
// goroutines may read it.
type Map struct {
	_       [0]sync.Mutex // makes go vet report a copy
	chunkOf buffer.Of[int32]
	members groups
	chunks  []chunk // in order; a view of the sorter's memory

	table   buffer.Of[int32] // a hash table of positions in found, plus one
	found   buffer.Of[chunk] // in order of first sight
	numbers buffer.Of[int32] // the position in chunks of each of found
	sorter  sorter
}

// chunk is a coordinate, X first, and the order in which it was first seen.
type chunk struct {
	at    [3]int32
	sight int32
}

// Rebuild puts each proxy in the chunk CoordOf(Bounds.Center(), size), whatever
// its box or layers, and keeps no reference to the slice. Time and memory follow
// the number of proxies, and at a steady size it allocates nothing.
//
// A size that is not positive and finite, or more than [hashgrid.MaxProxies]
// proxies, is an error that leaves the map as it was.
func (m *Map) Rebuild(proxies []hashgrid.Proxy, size float32) error {
	if !(size > 0 && size <= math.MaxFloat32) {
		return fmt.Errorf("chunkmap: size %v is not positive and finite", size)
	}
	if len(proxies) > hashgrid.MaxProxies {
		return fmt.Errorf("chunkmap: %d proxies are more than the limit of %d", len(proxies), hashgrid.MaxProxies)
	}
	m.partition(proxies, size)
	return nil
}

func (m *Map) partition(proxies []hashgrid.Proxy, size float32) {
	m.chunks = m.sorter.sort(m.findChunks(proxies, size))
	numbers := m.numbers.Resize(len(proxies))
	for number, c := range m.chunks {
		numbers[c.sight] = int32(number)
	}
	chunkOf := m.chunkOf.S
	for i, sight := range chunkOf {
		chunkOf[i] = numbers[sight]
	}
	m.members.rebuild(chunkOf, len(m.chunks))
}

// findChunks returns the occupied chunks, and fills chunkOf with positions among them.
func (m *Map) findChunks(proxies []hashgrid.Proxy, size float32) []chunk {
	tableBits := bits.Len(uint(len(proxies))) + 1
	table := m.table.Resize(1 << tableBits)
	clear(table)
	found := m.found.Resize(len(proxies))[:0]
	chunkOf := m.chunkOf.Resize(len(proxies))
	for i := range proxies {
		c := CoordOf(proxies[i].Bounds.Center(), size)
		at := [3]int32{c.X, c.Y, c.Z}
		slot := int(hash(c) >> (64 - tableBits))
		for table[slot] != 0 && found[table[slot]-1].at != at {
			slot = (slot + 1) & (len(table) - 1)
		}
		if table[slot] == 0 {
			found = append(found, chunk{at, int32(len(found))})
			table[slot] = int32(len(found))
		}
		chunkOf[i] = table[slot] - 1
	}
	return found
}

// hash mixes c into its high bits.
func hash(c Coord) uint64 {
	h := uint64(c.X)*0x9E3779B97F4A7C15 + uint64(c.Y)*0xC2B2AE3D27D4EB4F + uint64(c.Z)*0x165667B19E3779F9
	return (h ^ h>>32) * 0xD6E8FEB86659FD93
}

// Len returns the number of chunks that hold a proxy.
func (m *Map) Len() int { return len(m.chunks) }

// Coord returns the position of a chunk.
func (m *Map) Coord(chunk int) Coord {
	at := m.chunks[chunk].at
	return Coord{at[0], at[1], at[2]}
}

// Members returns the indices of the proxies in a chunk, ascending. The slice is
// a read-only view that lasts until the next rebuild.
func (m *Map) Members(chunk int) []int32 { return m.members.of(chunk) }

// ChunkOf returns the chunk that holds the proxy at an index of the rebuilt slice.
func (m *Map) ChunkOf(proxy int) int { return int(m.chunkOf.S[proxy]) }
