package hashgrid

import (
	"fmt"
	"math"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/plan"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/oversized"
)

const (
	// fewProxies is the most that are quicker to scan than to give cells.
	fewProxies = 64
	// fewLeftOver is the most that cost a query less to scan than one more level.
	fewLeftOver = 16
	// maxLevels bounds the time of a rebuild. A level spans a factor of ten or so
	// in size, and real scenes have one to four.
	maxLevels = 32
	// lastLevels of those reach any distance. Otherwise clusters that are too far
	// apart to share a level would use them all, and the rest would be scanned.
	lastLevels = 4
)

// Rebuild replaces the grid's proxies. It copies them, so the caller may reuse
// the slice, and at a steady size it allocates nothing.
//
// A proxy whose box is invalid, or that is on no layer, is left out. Rebuild
// indexes all the rest, and then returns an error that wraps [ErrInvalidProxy].
// The zero Proxy is left out without an error. More than [MaxProxies] is an error
// that leaves the grid as it was.
func (g *Grid) Rebuild(proxies []Proxy) error {
	n := len(proxies)
	if n > MaxProxies {
		return fmt.Errorf("hashgrid: %d proxies are more than the limit of %d", n, MaxProxies)
	}
	g.releaseIfIdle(n)
	g.items, g.slots, g.levels = reuse.Resize(g.items[:0], n), reuse.Resize(g.slots[:0], n), g.levels[:0]
	g.entries.Words, g.entries.Slots = g.entries.Words[:0], g.entries.Slots[:0]

	listed := 0
	if g.scanned() {
		g.storeInOrder(kernelProxies(proxies))
	} else {
		listed = g.buildLevels(kernelProxies(proxies))
	}
	if listed < g.kept {
		list := g.nextLevel()
		list.starts, list.tree = list.starts[:0], oversized.List(list.tree, g.items, listed, g.kept)
	}
	return g.leftOutError()
}

// scanned reports whether the grid is too small to be given cells.
func (g *Grid) scanned() bool {
	return g.Len() == 0 || g.Len() <= fewProxies && g.options.CellSize == 0
}

// releaseIfIdle lets all the storage go once it has long been far too big.
func (g *Grid) releaseIfIdle(proxies int) {
	// A proxy has an item and a slot, and an entry has a record too.
	const bytesPerProxy, bytesPerEntry = 52, 28
	entries := len(g.entries.Words) * bytesPerEntry // of the last rebuild
	g.peak = max(g.peak, g.Len()*bytesPerProxy+entries)
	if g.lease.Expired(proxies*bytesPerProxy+entries, g.peak) {
		g.storage, g.peak = storage{}, 0
	}
}

// storeInOrder copies the valid proxies to the first slots, and then the others.
func (g *Grid) storeInOrder(proxies []kernel.Proxy) {
	slot := 0
	store := func(valid bool) {
		for i := 0; i < len(proxies) && slot < len(proxies); i++ {
			if p := &proxies[i]; p.Indexable() == valid {
				g.items[slot].Proxy, g.items[slot].Index, g.slots[i] = *p, int32(i), int32(slot)
				slot++
			}
		}
	}
	store(true)
	g.kept = slot
	store(false)
}

// buildLevels makes a level of the proxies that suit the finest cells, another of
// those that suit the finest for the rest, and so on. It returns the first slot
// of those that are left over.
func (g *Grid) buildLevels(proxies []kernel.Proxy) (next int) {
	if g.builder == nil {
		g.builder = new(builder)
	}
	b := g.builder
	b.begin(g, proxies)
	defer b.end()

	for byHand := g.options.CellSize != 0; ; byHand = false {
		least, most := g.options.CellSize, float32(math.MaxFloat32)
		if byHand {
			most = least
		}
		p := plan.Choose(b.proxies, least, most)
		if len(g.levels) >= maxLevels-lastLevels {
			p.Stretch()
		}
		took := b.addLevel(p, next)
		next += took
		// A size set by hand may fit nothing. One that was chosen is the last hope.
		stuck := took == 0 && !byHand
		if stuck || g.kept-next <= fewLeftOver || len(g.levels) == maxLevels {
			return next
		}
		b.takeRest(next)
	}
}

// nextLevel adds a level, which keeps the buffers that it had in earlier rebuilds.
func (s *storage) nextLevel() *level {
	s.levels = reuse.Resize(s.levels, len(s.levels)+1)
	return &s.levels[len(s.levels)-1]
}

// leftOutError describes the proxies that were left out, but for empty slots.
func (g *Grid) leftOutError() error {
	var first *kernel.Item
	count := 0
	for slot := len(g.items) - 1; slot >= g.kept; slot-- {
		if g.items[slot].Proxy != (kernel.Proxy{}) {
			first = &g.items[slot]
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return fmt.Errorf("hashgrid: left out %d of %d proxies; the first is index %d (ID %d): %w",
		count, g.Len(), first.Index, first.ID, Proxy(first.Proxy).Check())
}
