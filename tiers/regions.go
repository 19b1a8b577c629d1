package tiers

import (
	"fmt"
	"math/bits"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/chunkset"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

// region is a closed range of chunks and the tier given to it.
type region struct {
	min, max chunkmap.Coord
	tier     Tier
}

// rowWidth is the longest row. One search of the regions serves a whole row, but a longer
// one would meet more regions that matter to few of its chunks.
const rowWidth = 16

// row is a set of chunks that differ only in X. Bit i stands for the chunk that is i steps
// along X from first.
type row struct {
	first chunkmap.Coord
	bits  uint32
}

// add adds c, which must not come before first, and reports whether it fits.
func (w *row) add(c chunkmap.Coord) bool {
	offset := uint32(c.X - w.first.X)
	if c.Y != w.first.Y || c.Z != w.first.Z || offset >= rowWidth {
		return false
	}
	w.bits |= 1 << offset
	return true
}

func (w *row) bounds() geom.AABB {
	lo, hi := w.first, w.first
	lo.X += int32(bits.TrailingZeros32(w.bits))
	hi.X += int32(bits.Len32(w.bits) - 1)
	return boxOf(lo, hi)
}

// within returns the bits of the chunks that r holds.
func (w *row) within(r *region) uint32 {
	if c := w.first; c.Y < r.min.Y || c.Y > r.max.Y || c.Z < r.min.Z || c.Z > r.max.Z {
		return 0
	}
	// before returns the bits for every X below x.
	before := func(x int64) uint32 { return 1<<max(0, min(x-int64(w.first.X), rowWidth)) - 1 }
	return w.bits & before(int64(r.max.X)+1) &^ before(int64(r.min.X))
}

// regions finds the tier of a chunk. It keeps each region as a box in a grid, measured in
// chunks, and on the layer that has the number of its tier. Far coordinates round in
// float32, so the grid only proposes regions, and their integer bounds decide.
type regions struct {
	given   reuse.Of[region] // since the last reset
	indexed reuse.Of[region] // at the last rebuild, by proxy ID
	proxies reuse.Of[hashgrid.Proxy]
	grid    hashgrid.Grid
}

func (rs *regions) add(r region) error {
	if len(rs.given.S) == hashgrid.MaxProxies {
		return fmt.Errorf("tiers: more regions than the limit of %d", hashgrid.MaxProxies)
	}
	rs.given.S = append(rs.given.S, r)
	return nil
}

func (rs *regions) rebuild() error {
	indexed, proxies := rs.indexed.Resize(len(rs.given.S)), rs.proxies.Resize(len(rs.given.S))
	copy(indexed, rs.given.S)
	for i, r := range indexed {
		proxies[i] = hashgrid.Proxy{
			ID:     uint64(i),
			Bounds: boxOf(r.min, r.max),
			Layers: layers.Of(int(r.tier)),
		}
	}
	return rs.grid.Rebuild(proxies)
}

// assign sets the tier of each chunk, by its ID. Neighbors along X have consecutive ranks,
// so it takes the chunks in that order, a row at a time.
func (rs *regions) assign(tiers []uint8, chunks *chunkset.Set, last Tier) {
	var ofRow [rowWidth]Tier
	for start, end := 0, 0; start < len(tiers); start = end {
		w := row{first: chunkmap.Coord(chunks.Coord(start))}
		for end < len(tiers) && w.add(chunkmap.Coord(chunks.Coord(end))) {
			end++
		}
		rs.assignRow(ofRow[:], w, last)
		for i, tier := range ofRow[:end-start] {
			tiers[chunks.ID(start+i)] = uint8(tier)
		}
	}
}

// assignRow fills tiers with the tier of each chunk of w, in order: the most detailed that a
// region gives it, or else last. It stops when all have one, so chunks under a thousand
// regions cost little more than chunks under a few.
func (rs *regions) assignRow(tiers []Tier, w row, last Tier) {
	all := w.bits
	for tier := Tier(0); w.bits != 0; tier++ {
		found := w.bits
		if tier < last {
			found = rs.covered(w, tier)
		}
		w.bits &^= found
		for ; found != 0; found &= found - 1 {
			lower := found&-found - 1 // the bits below the lowest of found
			tiers[bits.OnesCount32(all&lower)] = tier
		}
	}
}

// covered returns the bits of the chunks of w that are in a region of tier.
func (rs *regions) covered(w row, tier Tier) (found uint32) {
	for id := range rs.grid.Overlapping(w.bounds(), layers.FromBits(1<<tier)) {
		found |= w.within(&rs.indexed.S[id])
		if found == w.bits {
			break
		}
	}
	return found
}

func (rs *regions) tierOf(c chunkmap.Coord, last Tier) Tier {
	var tier [1]Tier
	rs.assignRow(tier[:], row{c, 1}, last)
	return tier[0]
}

func boxOf(lo, hi chunkmap.Coord) geom.AABB {
	return geom.AABB{
		Min: geom.V(float32(lo.X), float32(lo.Y), float32(lo.Z)),
		Max: geom.V(float32(hi.X), float32(hi.Y), float32(hi.Z)),
	}
}
