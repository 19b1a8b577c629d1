package hashgrid

import (
	"fmt"
	"math"

	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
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
	options Options
	grid    index.Grid
}

// New returns an empty grid. It panics if o.CellSize is negative, NaN or infinite.
func New(o Options) *Grid {
	if !(o.CellSize >= 0 && o.CellSize <= math.MaxFloat32) {
		panic(fmt.Sprintf("hashgrid: CellSize is %v, but must be finite and not negative", o.CellSize))
	}
	return &Grid{options: o}
}

// Rebuild replaces the grid's proxies. It copies them, so the caller may reuse
// the slice. At a steady size it allocates nothing, but for a few small objects
// if it uses [Options.Workers].
//
// A proxy whose box is invalid, or that is on no layer, is left out. Rebuild
// indexes all the rest, and then returns an error that wraps [ErrInvalidProxy].
// The zero Proxy is left out without an error. More than [MaxProxies] is an error
// that leaves the grid as it was.
//
// A rebuild from inside a query's loop or callback makes that query panic when it resumes.
func (g *Grid) Rebuild(proxies []Proxy) error {
	if len(proxies) > MaxProxies {
		return fmt.Errorf("hashgrid: %d proxies are more than the limit of %d", len(proxies), MaxProxies)
	}
	g.grid.Rebuild(kernelProxies(proxies), index.Options(g.options))
	return g.leftOutError()
}

// leftOutError describes the proxies that were left out, but for empty slots.
func (g *Grid) leftOutError() error {
	var first *kernel.Item
	items, count := g.grid.LeftOut(), 0
	for i := len(items) - 1; i >= 0; i-- {
		if items[i].Proxy != (kernel.Proxy{}) {
			first = &items[i]
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return fmt.Errorf("hashgrid: left out %d of %d proxies; the first is index %d (ID %d): %w",
		count, g.Len(), first.Index, first.ID, Proxy(first.Proxy).Check())
}

func (g *Grid) part() index.Part { return index.Part{Grid: &g.grid} }

// Len returns the length of the slice that was given to Rebuild.
func (g *Grid) Len() int { return g.grid.Len() }

// Proxy returns the proxy that was given to Rebuild at index, even one that it
// left out.
func (g *Grid) Proxy(index int) Proxy { return Proxy(*g.grid.Proxy(index)) }

// SuggestCellSize returns the size that a grid with default options would choose
// for its finest level. It is always positive and finite.
func SuggestCellSize(proxies []Proxy) float32 {
	return index.SuggestCellSize(kernelProxies(proxies))
}
