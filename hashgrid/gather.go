package hashgrid

import (
	"github.com/spatial/spatial/internal/blocks"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// gather is the first half of making a level. It counts the proxies in each block,
// and then copies them into slots: the level's blocks in the order of its tree,
// the proxies that it passes on, and the invalid ones. It returns how many the
// level took.
func (b *builder) gather(from int) (took int) {
	b.each((*builder).countBlocks)
	census := &b.workers[0].census
	if len(b.workers) > 1 {
		census = &b.census
		census.Reset()
		for i := range b.workers {
			census.Merge(&b.workers[i].census)
		}
	}
	if invalid := int(census.Tallies[blocks.InvalidID].Count); invalid != 0 {
		b.grid.kept = len(b.proxies) - invalid
	}

	b.binOf = reuse.Resize(b.binOf[:0], len(census.Tallies))
	for id := range b.binOf {
		b.binOf[id] = passedOn
	}
	b.binOf[blocks.InvalidID] = leftOut
	b.taken = blocks.AppendCrowded(b.taken[:0], census.Tallies[blocks.FirstID:])
	tree := b.level.tree[:0]
	if len(b.taken) > 0 {
		tree = tree.Append(b.taken, int32(from), b.binOf)
		took = tree[0].Len()
	}
	b.level.tree = tree

	b.openBins(census, from+took)
	b.each((*builder).scatter)
	b.closeBins()
	return took
}

// A worker has a bin for each node of the tree, after these two.
const (
	leftOut  = -2
	passedOn = -1
	firstBin = 2
)

func (b *builder) countBlocks(part share) {
	census := &b.workers[part.index].census
	census.Reset()
	var found [chunk]kernel.Block
	for from, end := part.of(0, len(b.proxies)); from < end; from += chunk {
		to := min(from+chunk, end)
		kernel.Best.Classify(found[:to-from], b.proxies[from:to], &b.sieve)
		census.Add(b.places[from:to], found[:to-from])
	}
}

// openBins starts each worker's bins where those of the one before will end.
func (b *builder) openBins(census *blocks.Census, rest int) {
	for i := range b.workers {
		w := &b.workers[i]
		if i == 0 {
			w.bins = append(w.bins[:0], kernel.NewBin(int32(b.grid.kept)), kernel.NewBin(int32(rest)))
			for n := range b.level.tree {
				w.bins = append(w.bins, kernel.NewBin(b.level.tree[n].From))
			}
		} else {
			before := &b.workers[i-1]
			w.bins = append(w.bins[:0], before.bins...)
			for id, tally := range before.census.Tallies {
				w.bins[before.binOf[id]].Next += tally.Count
			}
		}
		w.binOf = reuse.Resize(w.binOf[:0], len(w.census.Tallies))
		for id, tally := range w.census.Tallies {
			if census != &w.census && id >= blocks.FirstID {
				tally.ID = census.ID(tally.Block)
			}
			w.binOf[id] = firstBin + b.binOf[tally.ID]
		}
	}
}

func (b *builder) scatter(part share) {
	g, w := b.grid, &b.workers[part.index]
	for from, end := part.of(0, len(b.proxies)); from < end; from += chunk {
		to := min(from+chunk, end)
		kernel.Best.Scatter(g.items, b.proxies[from:to], from, b.places[from:to], w.binOf, w.bins)
		if len(b.rest.indices) == 0 {
			continue
		}
		// These are positions in the copy, and not yet the caller's indices.
		for i, slot := range b.places[from:to] {
			index := b.rest.indices[from+i]
			g.items[slot].Index, g.slots[index] = index, slot
		}
	}
}

// closeBins gives the tree the bounds that the bins have collected.
func (b *builder) closeBins() {
	tree := b.level.tree
	for i := range b.workers {
		for n, bin := range b.workers[i].bins[firstBin:] {
			if node := &tree[n]; i == 0 {
				node.Bounds, node.Layers = bin.Bounds, bin.Layers
			} else {
				node.Bounds, node.Layers = node.Bounds.Union(bin.Bounds), node.Layers.Union(bin.Layers)
			}
		}
	}
	tree.Refit()
}
