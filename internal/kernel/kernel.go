// Package kernel holds the array passes that a grid spends its time in.
//
// Each pass is a method of [Portable], which defines its results and their
// order. [Best] has the same methods, in vector code where the CPU allows, and
// gives the same bits. The module in asm generates the AVX2 code. The NEON code is
// written out, with the macros of neon_arm64.h.
//
// The vector passes check no bounds. They may overwrite the unused part of an
// output, and read or write [Padding] elements past the data where a type says so.
package kernel

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/layers"
)

// Portable is the passes in plain Go.
type Portable struct{}

// Best is the fastest passes for this CPU.
var Best native

// Padding is the most elements that a pass handles in one step.
const Padding = 16

// Proxy has the layout of hashgrid.Proxy.
type Proxy struct {
	ID      uint64
	Bounds  geom.AABB
	Layers  layers.Mask
	Ignores layers.Mask
}

// Indexable reports whether p has a valid box and is on some layer.
func (p *Proxy) Indexable() bool { return p.Bounds.Valid() && p.Layers.Bits() != 0 }

// Item is a stored proxy. Its position among a grid's items is its slot.
type Item struct {
	Proxy
	Index int32 // in the caller's slice
}

// Pair has the layout of hashgrid.Pair.
type Pair struct{ A, B int32 }

// Entries holds one entry for each cell of each item, bucket after bucket, and
// then Padding more.
type Entries struct {
	Words []cell.Word
	Slots []int32
}

func corners(b *geom.AABB) (lo, hi [3]float32) {
	return [3]float32{b.Min.X, b.Min.Y, b.Min.Z}, [3]float32{b.Max.X, b.Max.Y, b.Max.Z}
}

// bit turns a condition into 0 or 1 without a branch.
func bit(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
