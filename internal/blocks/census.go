package blocks

import (
	"math/bits"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// Tally is a block and the number of proxies in it.
type Tally = kernel.Tally

// Census counts proxies by block. Blocks are numbered in the order they first
// appear, so merging the censuses of consecutive ranges gives that of the whole.
type Census struct{ kernel.BlockTable }

// Every census begins with these. No proxy is ever counted under noID.
const (
	noID = iota
	UnfitID
	InvalidID
	FirstID // of a real block
)

// A collision costs a mispredicted branch for every proxy of a block, so a small table
// has places to spare. A large one is of lonely blocks, and is better off in the cache.
const (
	smallTable             = 1 << 15
	smallSpare, leastSpare = 8, 2
)

// Reset empties c.
func (c *Census) Reset() {
	c.Tallies = append(c.Tallies[:0], Tally{Block: kernel.Unfit - 1}, Tally{Block: kernel.Unfit, ID: UnfitID}, Tally{Block: kernel.Invalid, ID: InvalidID})
	c.rehash(16 * smallSpare)
}

// Add counts one proxy in each of blocks, and sets ids[i] to the ID of blocks[i].
func (c *Census) Add(ids []int32, blocks []kernel.Block) {
	for done := 0; ; c.ID(blocks[done]) {
		if done += kernel.Best.Tally(ids[done:], blocks[done:], &c.BlockTable); done == len(blocks) {
			return
		}
	}
}

// Merge adds the counts of o to c.
func (c *Census) Merge(o *Census) {
	for _, t := range o.Tallies[UnfitID:] {
		id := c.ID(t.Block)
		c.Tallies[id].Count += t.Count
	}
}

// ID returns the ID of a block, which it adds if it is new.
func (c *Census) ID(block kernel.Block) int32 {
	at := c.Find(block)
	if id := c.Table[at]; id != noID {
		return id
	}
	id := int32(len(c.Tallies))
	c.Table[at], c.Tallies = id, append(c.Tallies, Tally{Block: block, ID: id})
	if n, size := len(c.Tallies), len(c.Table); n*leastSpare > size || n*smallSpare > size && size < smallTable {
		c.rehash(4 * len(c.Table))
	}
	return id
}

func (c *Census) rehash(size int) {
	c.Table, c.Shift = reuse.Resize(c.Table[:0], size), uint64(64-bits.TrailingZeros(uint(size)))
	clear(c.Table)
	for _, t := range c.Tallies[UnfitID:] {
		c.Table[c.Find(t.Block)] = t.ID
	}
}

// Bytes returns the memory that c holds.
func (c *Census) Bytes() int { return reuse.Bytes(c.Tallies) + reuse.Bytes(c.Table) }
