// Package oversized decides which proxies are too big for the cells of a level,
// and makes the [List] of those that no level takes. Every query and the pair
// search consult that list, so a floor may reach to infinity and cost one test.
//
// Programs have no need to import it. What it exports is for hashgrid, and may
// change in any release.
package oversized

import (
	"github.com/spatial/spatial/internal/blocks"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// Reach is the longest side that fits a level, in cells. It is the first of two
// bounds on a level's entries: a proxy covers at most (Reach+1)^3 cells.
type Reach int32

// A level starts from at most the Longest reach, and goes to a Shorter one for as
// long as its entries are over [Budget].
const (
	Longest  Reach = cell.MaxSpan - 1
	Shortest Reach = 1
)

// Shorter returns the next reach to try, or 0 after the shortest.
func (r Reach) Shorter() Reach { return r / 2 }

// Budget returns the most entries that a level of so many proxies may make.
// The shortest reach always keeps to it.
func Budget(proxies int) int { return 8*proxies + 64 }

// List makes items[from:to], which is not empty, a tree of a single leaf, so
// that a search scans it as it would a block of any level. It reuses t.
func List(t blocks.Tree, items []kernel.Item, from, to int) blocks.Tree {
	all := kernel.NewBin(int32(from))
	for slot := from; slot < to; slot++ {
		all.Add(&items[slot].Proxy)
	}
	return append(t[:0], blocks.Node{Bounds: all.Bounds, Layers: all.Layers, From: int32(from), To: int32(to), Size: 1})
}
