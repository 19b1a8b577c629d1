package occupancy

import (
	"math/bits"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/reuse"
)

// finder collects the occupied chunks in a hash table, so that the extent of the
// world costs nothing. Nearly every chunk is in the slot of its quick hash. One
// that finds that slot taken is probed for from its thorough hash, so that no
// regular layout makes long chains.
type finder struct {
	table  reuse.Of[int32] // positions in chunks, plus one
	shift  uint8           // takes a hash to a slot
	chunks reuse.Of[Coord]
}

// find returns the occupied chunks in order of first sight, and fills sights with
// each proxy's position among them. The result has room for a chunk a proxy.
func (f *finder) find(sights []int32, proxies []hashgrid.Proxy, size float32) []Coord {
	tableBits := bits.Len(uint(len(proxies))) + 1
	clear(f.table.Resize(1 << tableBits))
	f.shift = uint8(32 - tableBits)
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
	sights = sights[:len(coords)]
	for i := range coords {
		c := &coords[i]
		entry := &f.table.S[quickHash(c)>>(f.shift&31)]
		if sight := *entry - 1; uint(sight) < uint(len(f.chunks.S)) && f.chunks.S[sight] == *c {
			sights[i] = sight
		} else {
			sights[i] = f.probe(entry, c)
		}
	}
}

// probe returns the position of c, which is not at entry, and adds it if it is new.
func (f *finder) probe(entry *int32, c *Coord) int32 {
	for hash := thoroughHash(c); *entry != 0; hash += 1 << f.shift {
		if f.chunks.S[*entry-1] == *c {
			return *entry - 1
		}
		entry = &f.table.S[hash>>f.shift]
	}
	f.chunks.S = append(f.chunks.S, *c)
	*entry = int32(len(f.chunks.S))
	return *entry - 1
}

func quickHash(c *Coord) uint32 {
	return uint32(c.X)*0xD1B54A33 + uint32(c.Y)*0xABC98389 + uint32(c.Z)*0x8CB92BA7
}

func thoroughHash(c *Coord) uint32 {
	hash := uint64(c.X)*0x9E3779B97F4A7C15 + uint64(c.Y)*0xC2B2AE3D27D4EB4F + uint64(c.Z)*0x165667B19E3779F9
	return uint32((hash ^ hash>>32) * 0xD6E8FEB86659FD93 >> 32)
}
