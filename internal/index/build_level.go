package index

import (
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/oversized"
)

// gather is the first half of making a level. It counts the proxies in each block,
// and then copies them into slots: the level's blocks in the order of its tree,
// the proxies that it passes on, and the invalid ones. It returns how many the
// level took, and how many it passes on.
func (b *builder) gather(from int) (took, passed int) {
	b.each((*builder).countBlocks)
	census := &b.workers[0].census
	if len(b.workers) > 1 {
		census = &b.census
		census.Reset()
		for i := range b.workers {
			census.Merge(&b.workers[i].census)
		}
	}
	valid := len(b.proxies) - int(census.Tallies[invalidID].Count)

	b.binOf = reuse.Resize(b.binOf[:0], len(census.Tallies))
	for id := range b.binOf {
		b.binOf[id] = passedOn
	}
	b.binOf[invalidID] = leftOut
	b.taken = appendCrowded(b.taken[:0], census.Tallies[firstID:])
	tree := b.level.tree[:0]
	if len(b.taken) > 0 {
		tree = tree.Append(b.taken, int32(from), b.binOf)
		took = tree[0].Len()
	}
	b.level.tree = tree

	b.openBins(census, from+took, from+valid)
	b.each((*builder).scatter)
	b.closeBins()
	return took, valid - took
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
	var found [batchSize]kernel.Block
	for from, end := part.of(0, len(b.proxies)); from < end; from += batchSize {
		to := min(from+batchSize, end)
		kernel.Best.Classify(found[:to-from], b.proxies[from:to], &b.classifier)
		census.Add(b.slots[from:to], found[:to-from])
	}
}

// openBins starts each worker's bins where those of the one before will end.
func (b *builder) openBins(census *census, firstPassed, firstInvalid int) {
	for i := range b.workers {
		w := &b.workers[i]
		if i == 0 {
			w.bins = append(w.bins[:0], kernel.NewBin(int32(firstInvalid)), kernel.NewBin(int32(firstPassed)))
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
			if census != &w.census && id >= firstID {
				tally.ID = census.ID(tally.Block)
			}
			w.binOf[id] = firstBin + b.binOf[tally.ID]
		}
	}
}

func (b *builder) scatter(part share) {
	g, w := b.grid, &b.workers[part.index]
	for from, end := part.of(0, len(b.proxies)); from < end; from += batchSize {
		to := min(from+batchSize, end)
		kernel.Best.Scatter(g.items, b.slots[from:to], b.proxies[from:to], from, w.binOf, w.bins)
		if len(b.rest.indices) == 0 {
			continue
		}
		// Scatter numbered the items by their place in the copy. Give them the caller's indices.
		for i, slot := range b.slots[from:to] {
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

// fill is the second half of making a level. It counts the entries of each bucket,
// and then fills them in. It returns false, and adds none, if they are over budget.
func (b *builder) fill(mostBuckets int) bool {
	l, e := b.level, &b.grid.entries
	l.Enclose(&l.root().Bounds)
	var buckets int
	l.Table, buckets = cell.NewTable(&l.Bounds, mostBuckets)
	l.starts = reuse.Resize(l.starts[:0], buckets+1)

	b.each((*builder).countEntries)
	var total int64
	for i := range b.workers {
		total += int64(b.workers[i].count)
	}
	if total > int64(oversized.Budget(l.root().Len())) {
		return false
	}

	next := b.openBuckets(uint32(max(len(e.Words)-kernel.Padding, 0)))
	e.Words, e.Slots = reuse.Resize(e.Words, int(next)+kernel.Padding), reuse.Resize(e.Slots, int(next)+kernel.Padding)
	b.each((*builder).fillEntries)
	return true
}

// openBuckets turns the workers' counts into cursors, each of which starts where that of the worker
// before will end. The level's entries begin at first. It fills in their starts, and returns where they end.
func (b *builder) openBuckets(first uint32) (end uint32) {
	starts, last := b.level.starts, len(b.workers)-1
	for i := range last {
		addTo(b.workers[i+1].cursors, b.workers[i+1].cursors, b.workers[i].cursors)
	}
	end, b.level.fullest = prefixSum(starts, b.workers[last].cursors, first)
	for i := last; i > 0; i-- {
		addTo(b.workers[i].cursors, starts, b.workers[i-1].cursors)
	}
	copy(b.workers[0].cursors, starts)
	return end
}

// addTo sets each of sums to the sum of the elements of a and b at its position.
func addTo(sums, a, b []uint32) {
	for i := range sums {
		sums[i] = a[i] + b[i]
	}
}

// prefixSum sets starts[i] to first plus the counts before i. It returns first plus all the counts, and
// the largest count.
func prefixSum(starts, counts []uint32, first uint32) (end, largest uint32) {
	end, starts[0] = first, first
	ends := starts[1:][:len(counts)]
	for i, count := range counts {
		end += count
		ends[i], largest = end, max(largest, count)
	}
	return end, largest
}

// countEntries makes a worker's records. It stops early if they alone are over budget.
func (b *builder) countEntries(part share) {
	l, w := b.level, &b.workers[part.index]
	cursors := reuse.Resize(w.cursors[:0], len(l.starts)-1)
	clear(cursors)
	w.cursors, w.count = cursors, 0
	budget := oversized.Budget(l.root().Len())
	var wide [kernel.Padding]int32 // a level's own items never are
	for from, end := part.of(int(l.root().From), int(l.root().To)); from < end && w.count <= budget; from += batchSize {
		first := w.count
		w.count = l.expand(&w.records, first, l.locate(&w.records, first, wide[:], b.grid.items, from, min(from+batchSize, end)))
		kernel.Best.Count(cursors, w.records.Keys[first:w.count], &l.Table)
	}
}

func (b *builder) fillEntries(part share) {
	w := &b.workers[part.index]
	kernel.Best.Distribute(&b.grid.entries, w.cursors, &w.records, 0, w.count, &b.level.Table)
}

// locate adds to the first n of r a record for the first cell of l that each of items[from:to] covers.
// The items that cover too many go to wide instead.
func (l *level) locate(r *kernel.Records, n int, wide []int32, items []kernel.Item, from, to int) kernel.Located {
	at := kernel.Located{End: n, Cells: n}
	r.Reserve(n + to - from)
	kernel.Best.Locate(r, wide, &at, items, from, to, &l.Layout)
	return at
}

// expand adds the records for the other cells of the items that locate put after the first n. It
// returns the new count.
func (l *level) expand(r *kernel.Records, n int, at kernel.Located) int {
	r.Reserve(at.Cells)
	kernel.Best.Expand(r, n, at.End, &l.Table)
	return at.Cells
}
