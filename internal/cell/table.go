package cell

import (
	"math/bits"

	"github.com/spatial/spatial/geom"
)

// Table gives each cell a bucket. A cell's key is the sum of its coordinates times
// the strides, so a step to a neighbor is one addition. If the table is hashed, the top
// bits of the key are the bucket, and the next eight are the tag, which tells apart
// most cells that share it. Otherwise the key is the bucket, and every tag is 0.
type Table struct {
	Stride [3]uint32
	Base   uint32
	Shift  uint32 // 0 if every cell has a bucket to itself
}

// hashStrides came from a search for the lattice that best keeps nearby cells
// apart. With minHashBits bucket bits or more, two cells that share both bucket
// and tag are at least 2·MaxSpan cells apart on some axis. So boxes of at most
// MaxSpan cells that meet under a false tag cannot really overlap.
var hashStrides = [3]uint32{0xbb19929b, 0x7371a349, 0x10a49247}

// minHashBits is the width of the smallest hashed table, which has 64 buckets.
const minHashBits = 6

// NewTable returns a table for the cells of bounds, and its number of buckets.
// If there are at most budget cells, they are numbered row by row and none
// collide. Otherwise they are hashed into about half that many buckets.
func NewTable(bounds *Box, budget int) (t Table, buckets int) {
	if bounds.Cells() > float64(max(budget, 1<<minHashBits)) {
		width := max(bits.Len(uint(budget))-1, minHashBits)
		return Table{Stride: hashStrides, Shift: uint32(32 - width)}, 1 << width
	}
	buckets = 1
	for a := range t.Stride {
		t.Stride[a] = uint32(buckets)
		t.Base -= uint32(bounds.Min[a]>>Bits) * t.Stride[a]
		buckets *= int(bounds.Span(a))
	}
	return t, buckets
}

// Hashed reports whether cells may share a bucket.
func (t *Table) Hashed() bool { return t.Shift != 0 }

// Key returns the key of a cell within the table's bounds.
func (t *Table) Key(x, y, z int32) uint32 {
	return t.Base + uint32(x)*t.Stride[0] + uint32(y)*t.Stride[1] + uint32(z)*t.Stride[2]
}

// Bucket returns the bucket of the cell with the given key.
func (t *Table) Bucket(key uint32) uint32 { return key >> (t.Shift & 31) }

// Tag returns the tag of the cell with the given key.
func (t *Table) Tag(key uint32) uint8 { return uint8(uint64(key) << 8 >> (t.Shift & 31)) }

// Layout is all that is needed to find a box's buckets in a level.
type Layout struct {
	Frame
	Table
	Bounds Box // of everything in the level
	Axes   Axes
}

// Axes is a layout in float64, for following a cast through it. Each array has an element
// for each axis, and repeats the last so that it fills a vector.
type Axes struct {
	Origin, Scale [4]float64
	Middle, Half  [4]float64 // of the bounds, in quanta, grown by the error of Quantize
}

// quantizeError bounds the rounding in Quantize, as a share of the position. Its subtraction
// and its product each round by at most 2^-24, and the bound is twice their sum.
const quantizeError = 0x1p-22

// Enclose sets the bounds of l to those of a box.
func (l *Layout) Enclose(b *geom.AABB) {
	l.Cover(&l.Bounds, b)
	for i, a := range [4]int{0, 1, 2, 2} {
		lo, hi := float64(l.Bounds.Min[a]), float64(l.Bounds.Max[a]+1)
		l.Axes.Origin[i], l.Axes.Scale[i] = float64(l.Origin[a]), float64(l.Scale[a])
		l.Axes.Middle[i], l.Axes.Half[i] = (lo+hi)/2, float64((hi-lo)/2)+float64(max(-lo, hi)*quantizeError)
	}
}
