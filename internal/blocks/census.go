package blocks

import (
	"math/bits"

	"github.com/spatial/spatial/internal/buffer"
	"github.com/spatial/spatial/internal/kernel"
)

// Tally is a block and the number of proxies in it.
type Tally struct {
	Block kernel.Block
	Count int32
	ID    int32 // its position in the census
}

// Census counts proxies by block. Blocks are numbered in the order they first
// appear, so merging the censuses of consecutive ranges gives that of the whole.
type Census struct {
	Tallies []Tally
	table   []int32 // open addressing; 0 is free
	shift   uint
}

// Every census begins with these. No proxy is ever counted under noID.
const (
	noID = iota
	UnfitID
	InvalidID
	FirstID // of a real block
)

// sparseness is the least number of table cells for each block. A collision
// costs a mispredicted branch for every proxy of the block.
const sparseness = 8

// Reset empties c.
func (c *Census) Reset() {
	c.Tallies = append(c.Tallies[:0], Tally{Block: kernel.Unfit - 1}, Tally{kernel.Unfit, 0, UnfitID}, Tally{kernel.Invalid, 0, InvalidID})
	c.rehash(16 * sparseness)
}

// Add counts one proxy in each of blocks, and sets ids[i] to the ID of blocks[i].
func (c *Census) Add(ids []int32, blocks []kernel.Block) {
	ids = ids[:len(blocks)]
	for i, block := range blocks {
		id := c.table[c.home(block)]
		if c.Tallies[id].Block != block {
			id = c.ID(block)
		}
		c.Tallies[id].Count++
		ids[i] = id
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
	at := c.find(block)
	if id := c.table[at]; id != noID {
		return id
	}
	id := int32(len(c.Tallies))
	c.table[at], c.Tallies = id, append(c.Tallies, Tally{Block: block, ID: id})
	if len(c.Tallies)*sparseness > len(c.table) {
		c.rehash(4 * len(c.table))
	}
	return id
}

// find returns the table cell that holds block, or else the free one that would.
func (c *Census) find(block kernel.Block) int {
	at := c.home(block)
	for c.table[at] != noID && c.Tallies[c.table[at]].Block != block {
		at = (at + 1) & (len(c.table) - 1)
	}
	return at
}

func (c *Census) home(block kernel.Block) int {
	const goldenRatio = 0x9e3779b97f4a7c15
	return int(block * goldenRatio >> (c.shift & 63))
}

func (c *Census) rehash(size int) {
	c.table, c.shift = buffer.Resize(c.table[:0], size), uint(64-bits.TrailingZeros(uint(size)))
	clear(c.table)
	for _, t := range c.Tallies[UnfitID:] {
		c.table[c.find(t.Block)] = t.ID
	}
}

// Bytes returns the memory that c holds.
func (c *Census) Bytes() int { return buffer.Bytes(c.Tallies) + buffer.Bytes(c.table) }
