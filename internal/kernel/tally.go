package kernel

// Tally is a block and the number of proxies in it.
type Tally struct {
	Block Block
	Count int32
	ID    int32 // its position in the directory
}

// BlockTable finds the tally of a block, by open addressing. Tally 0 is of no block,
// and stands for a free place in the table.
type BlockTable struct {
	Tallies []Tally
	Table   []int32 // has 2^(64-Shift) places, of which some are free
	Shift   uint64
}

// GoldenRatio spreads blocks over a directory.
const GoldenRatio = 0x9e3779b97f4a7c15

// Find returns the place that holds block, or else the free one that would.
func (d *BlockTable) Find(block Block) int {
	at := int(block * GoldenRatio >> (d.Shift & 63))
	for d.Tallies[d.Table[at]].Block != block && d.Table[at] != 0 {
		at = (at + 1) & (len(d.Table) - 1)
	}
	return at
}

// Tally counts one proxy in each of blocks, and sets ids[i] to the ID of blocks[i].
// It stops at the first that is not in d, and returns how many it has done.
func (Portable) Tally(ids []int32, blocks []Block, d *BlockTable) (done int) {
	for i, block := range blocks {
		id := d.Table[d.Find(block)]
		if id == 0 {
			return i
		}
		d.Tallies[id].Count++
		ids[i] = id
	}
	return len(blocks)
}
