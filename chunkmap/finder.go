package chunkmap

import (
	"math/bits"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/buffer"
)

// finder collects the occupied chunks in a hash table, so that the extent of the
// world costs nothing.
type finder struct {
	table  buffer.Of[int32] // positions in chunks, plus one
	chunks buffer.Of[Coord]
}

// find returns the occupied chunks in order of first sight, and fills sights with
// each proxy's position among them. The result has room for a chunk a proxy.
func (f *finder) find(sights []int32, proxies []hashgrid.Proxy, size float32) []Coord {
	clear(f.table.Resize(2 << bits.Len(uint(len(proxies)))))
	f.chunks.S = f.chunks.Resize(len(proxies))[:0]
	var coords [256]Coord
	for start := 0; start < len(proxies); start += len(coords) {
		end := min(start+len(coords), len(proxies))
		centerCoords(coords[:], proxies[start:end], size)
		f.lookUp(sights[start:end], coords[:end-start])
	}
	return f.chunks.S
}

// lookUp fills sights with the position of each coordinate among the chunks.
func (f *finder) lookUp(sights []int32, coords []Coord) {
	table, chunks := f.table.S, f.chunks.S[:cap(f.chunks.S)]
	mask, seen := uint32(len(table)-1), int32(len(f.chunks.S))
	sights = sights[:len(coords)]
	for i := range coords {
		c := &coords[i]
		slot := hash(c) & mask
		for table[slot] != 0 && chunks[table[slot]-1] != *c {
			slot = (slot + 1) & mask
		}
		if table[slot] == 0 {
			chunks[seen] = *c
			seen++
			table[slot] = seen
		}
		sights[i] = table[slot] - 1
	}
	f.chunks.S = chunks[:seen]
}

func hash(c *Coord) uint32 {
	xy := uint64(uint32(c.X)) | uint64(uint32(c.Y))<<32
	high, low := bits.Mul64(xy+uint64(c.Z)*0xC2B2AE3D27D4EB4F, 0x9E3779B97F4A7C15)
	return uint32(high ^ low>>32)
}
