package index

import (
	"math/bits"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// census counts proxies by block. Blocks are numbered in the order they first
// appear, so merging the censuses of consecutive ranges gives that of the whole.
type census struct{ kernel.BlockTable }

// Every census begins with these. No proxy is ever counted under noID.
const (
	noID = iota
	unfitID
	invalidID
	firstID // of a real block
)

// A collision costs a mispredicted branch for every proxy of a block, so a small table
// has places to spare. A large one is of lonely blocks, and is better off in the cache.
const (
	smallTable             = 1 << 15
	smallSpare, leastSpare = 8, 2
)

// Reset empties c.
func (c *census) Reset() {
	c.Tallies = append(c.Tallies[:0], kernel.Tally{Block: kernel.Unfit - 1}, kernel.Tally{Block: kernel.Unfit, ID: unfitID}, kernel.Tally{Block: kernel.Invalid, ID: invalidID})
	c.rehash(16 * smallSpare)
}

// Add counts one proxy in each of blocks, and sets ids[i] to the ID of blocks[i].
func (c *census) Add(ids []int32, blocks []kernel.Block) {
	for done := 0; ; c.ID(blocks[done]) {
		if done += kernel.Best.Tally(ids[done:], blocks[done:], &c.BlockTable); done == len(blocks) {
			return
		}
	}
}

// Merge adds the counts of o to c.
func (c *census) Merge(o *census) {
	for _, t := range o.Tallies[unfitID:] {
		id := c.ID(t.Block)
		c.Tallies[id].Count += t.Count
	}
}

// ID returns the ID of a block, which it adds if it is new.
func (c *census) ID(block kernel.Block) int32 {
	at := c.Find(block)
	if id := c.Table[at]; id != noID {
		return id
	}
	id := int32(len(c.Tallies))
	c.Table[at], c.Tallies = id, append(c.Tallies, kernel.Tally{Block: block, ID: id})
	if n, size := len(c.Tallies), len(c.Table); n*leastSpare > size || n*smallSpare > size && size < smallTable {
		c.rehash(4 * len(c.Table))
	}
	return id
}

func (c *census) rehash(size int) {
	c.Table, c.Shift = reuse.Resize(c.Table[:0], size), uint64(64-bits.TrailingZeros(uint(size)))
	clear(c.Table)
	for _, t := range c.Tallies[unfitID:] {
		c.Table[c.Find(t.Block)] = t.ID
	}
}

// Bytes returns the memory that c holds.
func (c *census) Bytes() int { return reuse.Bytes(c.Tallies) + reuse.Bytes(c.Table) }

const (
	// crowd is the fewest proxies in a block that suit its cells. Sparser ones belong
	// in a coarser level, where a search finds them without crossing empty cells.
	crowd = 8
	// Every query pays for every level, so lonely proxies get one only if they are
	// at least 1/lonelyShare of all. The halo of the galaxy scene is a tenth, and
	// giving it levels made box queries and rays twice as slow.
	lonelyShare = 4
)

// appendCrowded appends the blocks that a level should take: those with a crowd, or
// all of them if they nearly all have one, or none has.
func appendCrowded(dst, tallies []kernel.Tally) []kernel.Tally {
	var all, lonely int32
	for _, t := range tallies {
		if all += t.Count; t.Count < crowd {
			lonely += t.Count
		}
	}
	if lonely == all || lonely < all/lonelyShare {
		return append(dst, tallies...)
	}
	for _, t := range tallies {
		if t.Count >= crowd {
			dst = append(dst, t)
		}
	}
	return dst
}
