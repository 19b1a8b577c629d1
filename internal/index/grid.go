package index

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

// MaxProxies is the most proxies that one grid takes.
const MaxProxies = 1 << indexBits

// Options has the fields of hashgrid.Options, which describes them.
type Options struct {
	CellSize float32
	Workers  int
}

// Grid indexes the proxies of its last rebuild. The zero Grid is empty.
type Grid struct {
	_        reuse.NoCopy
	Rebuilds reuse.Rebuilds
	options  Options
	self     [1]Part // the grid as a list, kept here so that a query need not make one
	lease    reuse.Lease
	peak     int // the largest footprint since the storage was last let go
	storage
}

// storage is what a rebuild writes. A rebuild reuses the arrays, and overwrites what they hold.
type storage struct {
	items   []kernel.Item // by slot: level after level, and then those left out
	slots   []int32       // of each proxy's item, by index
	kept    int           // how many items are in levels
	levels  []level       // the last may be the oversized list
	entries kernel.Entries
	builder *builder

	nodes     []kernel.Node // of the wide trees
	scale     float32       // for the squared distances in them
	optimized optimizedTree
	// runLayers has the union of the layers in each run of runSlots slots. It is filled in only for
	// levels that have rare layers.
	runLayers []layers.Mask
}

// level is the items that share one cell size.
type level struct {
	cell.Layout
	cellSize float32      // the shortest side of a cell
	sides    geom.Vec3    // of a cell
	starts   []uint32     // the first entry of each bucket, and the end of the last
	fullest  uint32       // the most entries in one bucket
	ignored  uint32       // the layers that all its items ignore
	groups   groups       // of the entries in each bucket; none unless the masks rule out many pairs
	tree     tree         // over the items
	wideRoot kernel.Child // of the same tree, in the form that casts and nearest searches take
	rare     layers.Mask  // the layers that few of its items are on, or none
}

// hasCells is false for the oversized list and for the one level of a tiny grid, which are scanned.
func (l *level) hasCells() bool { return len(l.starts) != 0 }

// root describes all of the level's items.
func (l *level) root() *node { return &l.tree[0] }

func (l *level) entries() int {
	if !l.hasCells() {
		return 0
	}
	return int(l.starts[len(l.starts)-1] - l.starts[0])
}

// Len returns the length of the slice that was given to Rebuild.
func (g *Grid) Len() int { return len(g.slots) }

// Proxy returns the proxy that was given to Rebuild at index, even one that it left out.
// It is read-only.
func (g *Grid) Proxy(index int) *kernel.Proxy { return &g.items[g.slots[index]].Proxy }

// LeftOut returns the proxies that Rebuild could not index, in order. They are read-only.
func (g *Grid) LeftOut() []kernel.Item { return g.items[g.kept:] }

// List returns the list that holds only g, or nothing if g is empty.
func (g *Grid) List() List { return g.self[:min(g.Len(), 1)] }
