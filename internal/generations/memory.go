package generations

import (
	"math"
	"sync"

	"github.com/spatial/spatial/internal/hashtable"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/refcount"
	"github.com/spatial/spatial/internal/reuse"
)

// spares is the memory that a writer recycles. It is apart from the writer because every
// version refers to it, and should not keep the tables alive.
type spares[K comparable] struct {
	versions    refcount.Pool[Version[K]]
	generations refcount.Pool[generation[K]]
	keys        refcount.Pool[hashtable.Table[K]]
	tables      refcount.Pool[table[K]]
	tombstones  refcount.Pool[index.Tombstones]
	pages       refcount.Pool[index.TombstonePage]
}

// Pools only compare sizes, so rough ones do: smallBytes for a value that does not grow with
// the bodies, and bytesPerBody more for one that does.
const (
	smallBytes   = 512
	bytesPerBody = 128
)

func bytesFor(bodies int) int { return smallBytes + min(bodies, maxCounted)*bytesPerBody }

// maxCounted keeps sums of sizes from overflowing where an int has 32 bits.
const maxCounted = math.MaxInt / 8 / bytesPerBody

// tinyGrids holds spare grids for all worlds, by their exact number of proxies, so that none has
// to grow. A grid this small is mostly overhead, and a spare of its own would add a quarter to
// the memory of each of a thousand small realms.
var tinyGrids [17]sync.Pool

// provideGrid gives g a grid for so many proxies.
func (g *generation[K]) provideGrid(proxies int, o index.Options) {
	if proxies < len(tinyGrids) && o.CellSize == 0 && g.grid == nil {
		g.lender = &tinyGrids[proxies]
		g.grid, _ = g.lender.Get().(*index.Grid)
	}
	if g.grid == nil {
		g.grid = new(index.Grid)
	}
}

// pool is what all the spares have in common.
type pool interface {
	Age(needed int)
	Trim(bytes int)
}

func (s *spares[K]) all() [6]pool {
	return [...]pool{&s.versions, &s.generations, &s.keys, &s.tables, &s.tombstones, &s.pages}
}

// Age ends a tick, with or without edits. It lets go of memory that has long been far too big.
func (w *Writer[K]) Age() {
	needed := bytesFor(w.Len())
	for _, p := range w.spares.all() {
		p.Age(needed)
	}
	for side := range w.halves {
		// Even a table that is nearly empty may fill up with idle bodies again.
		h := &w.halves[side]
		if h.lease.Expired(bytesFor(h.table.len()+fewIdle), bytesFor(cap(h.table.proxies))) {
			h.trim()
		}
	}
	if w.keyLease.Expired(needed, bytesFor(cap(w.keyList))) {
		w.keyList = nil
	}
}

// Trim lets spare memory go at once, for a world that may never tick again. It keeps enough for
// a tick that merges nothing.
func (w *Writer[K]) Trim() {
	for _, p := range w.spares.all() {
		p.Trim(bytesFor(w.Len()))
	}
	w.spares.tables.Trim(0) // only merges use them
	w.keyList = nil
	w.halves[0].trim()
	w.halves[1].trim()
}

// trim moves the table to memory of its own size, if it has far more.
func (h *half[K]) trim() {
	if h.table.len() <= cap(h.table.proxies)/4 {
		var small table[K]
		small.copyFrom(&h.table)
		h.table, h.edited = small, reuse.Clone(h.edited)
	}
}

// WithKeys calls use with what [Writer.AppendKeys] appends, in borrowed memory. The world may
// change meanwhile.
func (w *Writer[K]) WithKeys(use func([]K)) {
	keys := w.AppendKeys(w.keyList)
	w.keyList = nil // in case use calls WithKeys too
	use(keys)
	clear(keys)
	w.keyList = keys[:0]
}
