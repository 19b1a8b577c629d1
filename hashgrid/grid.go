package hashgrid

import (
	"fmt"
	"math"

	"github.com/spatial/spatial/internal/blocks"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/plan"
	"github.com/spatial/spatial/internal/reuse"
)

// MaxProxies is the most proxies that one grid takes.
const MaxProxies = 1 << 26

// Options configures a grid. No option changes which results a query has.
type Options struct {
	// CellSize is the side of a cell in the finest level. The default, 0, chooses
	// it from the proxies at every rebuild, and is seldom worth changing. Too small
	// a size costs little. One so large that thousands of proxies share a cell is
	// obeyed, and they are then tested pair by pair.
	CellSize float32
	// Workers is the most goroutines that rebuild the grid or find its pairs, the
	// caller's included. Results have the same order at any count, and a small
	// input starts none.
	Workers int
}

// Grid indexes the proxies of its last rebuild. The zero Grid is empty, and has
// the default options. A Grid must not be copied.
type Grid struct {
	_       noCopy
	options Options
	lease   reuse.Lease
	peak    int // the largest footprint since the storage was last let go
	storage
}

// storage is what a rebuild writes. Its memory is reused, never its contents.
type storage struct {
	items   []kernel.Item // level after level, and then those left out
	slots   []int32       // of each proxy's item
	kept    int           // the items that are in levels
	levels  []level       // the last may be the oversized list
	entries kernel.Entries
	builder *builder
}

// level is the items that share one cell size.
type level struct {
	cell.Layout
	cellSize float32
	starts   []uint32    // the first entry of each bucket, and the end of the last
	tree     blocks.Tree // over the items
}

// hasCells is false only for the oversized list, which is always scanned.
func (l *level) hasCells() bool { return len(l.starts) != 0 }

// root describes all of the level's items.
func (l *level) root() *blocks.Node { return &l.tree[0] }

func (l *level) entries() int {
	if !l.hasCells() {
		return 0
	}
	return int(l.starts[len(l.starts)-1] - l.starts[0])
}

// noCopy makes go vet report a copy of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// New returns an empty grid. It panics if o.CellSize is negative, NaN or infinite.
func New(o Options) *Grid {
	if !(o.CellSize >= 0 && o.CellSize <= math.MaxFloat32) {
		panic(fmt.Sprintf("hashgrid: CellSize is %v, but must be finite and not negative", o.CellSize))
	}
	return &Grid{options: o}
}

// Len returns the length of the slice that was given to Rebuild.
func (g *Grid) Len() int { return len(g.slots) }

// Proxy returns the proxy that was given to Rebuild at index, even one that it
// left out.
func (g *Grid) Proxy(index int) Proxy { return Proxy(g.items[g.slots[index]].Proxy) }

// SuggestCellSize returns the size that a grid with default options would choose
// for its finest level. It is always positive and finite.
func SuggestCellSize(proxies []Proxy) float32 {
	return plan.Choose(kernelProxies(proxies), 0, math.MaxFloat32).CellSize
}
