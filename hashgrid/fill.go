package hashgrid

import (
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/oversized"
)

// fill is the second half of making a level. It counts the entries of each bucket,
// and then fills them in. It returns false, and adds none, if they are over budget.
func (b *builder) fill() bool {
	l, e := b.level, &b.grid.entries
	l.Enclose(&l.root().Bounds)
	var buckets int
	l.Table, buckets = cell.NewTable(&l.Bounds, l.root().Len()/2)
	l.starts = reuse.Resize(l.starts[:0], buckets+1)

	b.each((*builder).countEntries)
	var total int64
	for i := range b.workers {
		total += int64(b.workers[i].count)
	}
	if total > int64(oversized.Budget(l.root().Len())) {
		return false
	}

	next := uint32(max(len(e.Words)-kernel.Padding, 0))
	for bucket := range buckets {
		l.starts[bucket] = next
		for i := range b.workers {
			cursor := &b.workers[i].cursors[bucket]
			*cursor, next = next, next+*cursor
		}
	}
	l.starts[buckets] = next
	e.Words, e.Slots = reuse.Resize(e.Words, int(next)+kernel.Padding), reuse.Resize(e.Slots, int(next)+kernel.Padding)
	b.each((*builder).fillEntries)
	return true
}

// countEntries makes a worker's records. It stops early if they alone are over budget.
func (b *builder) countEntries(part share) {
	l, w := b.level, &b.workers[part.index]
	cursors := reuse.Resize(w.cursors[:0], len(l.starts)-1)
	clear(cursors)
	w.cursors, w.count = cursors, 0
	budget := oversized.Budget(l.root().Len())
	var wide [kernel.Padding]int32 // a level's own items never are
	for from, end := part.of(int(l.root().From), int(l.root().To)); from < end && w.count <= budget; from += chunk {
		first := w.count
		w.count, _ = l.appendRecords(&w.records, first, wide[:], b.grid.items, from, min(from+chunk, end))
		kernel.Best.Count(cursors, w.records.Keys[first:w.count], &l.Table)
	}
}

func (b *builder) fillEntries(part share) {
	w := &b.workers[part.index]
	kernel.Best.Distribute(&b.grid.entries, w.cursors, &w.records, w.count, &b.level.Table)
}

// appendRecords adds to the first n of r a record for each cell of l that each of
// items[from:to] covers, and returns the new count. The items that cover too many
// go to wide instead.
func (l *level) appendRecords(r *kernel.Records, n int, wide []int32, items []kernel.Item, from, to int) (count int, wides []int32) {
	at := kernel.Located{End: n}
	r.Reserve(n + to - from)
	kernel.Best.Locate(r, wide, &at, items, from, to, &l.Layout)
	r.Reserve(n + at.Cells)
	kernel.Best.Expand(r, n, at.End, &l.Table)
	return n + at.Cells, wide[:at.Wide]
}
