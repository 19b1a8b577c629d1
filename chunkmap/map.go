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
	"sync"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/chunkset"
	"github.com/spatial/spatial/internal/reuse"
)

// Map is a partition of proxies into cubic chunks. Only chunks that hold a proxy
// exist, and they are numbered from 0 in the order of [Coord.Compare].
//
// The zero Map is empty and ready to use. Between rebuilds, any number of
// goroutines may read it.
type Map struct {
	_       reuse.NoCopy
	chunkOf reuse.Of[int32]
	chunks  chunkset.Set
	numbers reuse.Of[int32] // of each chunk, by its ID in chunks

	// A schedule needs no members, so they are listed by the first call that asks for them.
	listed  sync.Once
	members groups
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
	chunkOf := m.chunkOf.Resize(len(proxies))
	m.chunks.Rebuild(chunkOf, proxies, size)

	// The set's IDs follow the order of the proxies. Replace them with ranks, which do not.
	numbers := m.numbers.Resize(len(proxies))
	for number := range m.Len() {
		numbers[m.chunks.ID(number)] = int32(number)
	}
	for i, id := range chunkOf {
		chunkOf[i] = numbers[id]
	}
	m.listed = sync.Once{}
	m.members.reserve(len(chunkOf), m.Len())
}

// Len returns the number of chunks that hold a proxy.
func (m *Map) Len() int { return m.chunks.Len() }

// Coord returns the position of a chunk.
func (m *Map) Coord(chunk int) Coord { return Coord(m.chunks.Coord(chunk)) }

// Members returns the indices of the proxies in a chunk, ascending. The slice lasts
// until the next rebuild, and each call returns the same one. Nothing else reads it, so
// the caller may sort or overwrite it.
func (m *Map) Members(chunk int) []int32 {
	m.listed.Do(func() { m.members.fill(m.chunkOf.S) })
	return m.members.of(chunk)
}

// ChunkOf returns the chunk that holds the proxy at an index of the rebuilt slice.
func (m *Map) ChunkOf(proxy int) int { return int(m.chunkOf.S[proxy]) }
