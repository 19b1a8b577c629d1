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
	"math"
	"math/bits"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/layers"
)

// Portable is the passes in plain Go.
type Portable struct{}

// Best is the fastest passes for this CPU.
var Best native

// native has a generated method for each pass that has a vector form on this
// architecture. Those call the assembly directly, because a function variable would
// force its arguments onto the heap.
type native struct{ Portable }

// Padding is the most elements that a pass handles in one step.
const Padding = 16

// The scheduler cannot interrupt assembly, so a long call would hold up the garbage
// collector for the whole program. These limits keep a call to about 100 µs.
const (
	// MaxElements is the most proxies, records or buckets that one call takes. Each
	// costs up to 25 ns when it misses the cache.
	MaxElements = 4096
	// maxExpanded is the most records that one call of Expand takes. Each can
	// become 512, at about 1 ns apiece.
	maxExpanded = 256
	// maxRuns is the most ranges of entries that one call takes. It prefetches six
	// cache lines for each.
	maxRuns = 256
	// MaxSteps is the most steps that one call takes through the entries. A step reads up to
	// Padding of them, in 10 ns if they come from memory.
	MaxSteps = 4096
)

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

// Ranked is an item that a search has measured.
type Ranked struct {
	Key  uint64 // the bits of the measure and then the index, which is how results are ordered
	Slot int32
	Axis int32 // of a hit's normal, or exact.NoAxis if it has none
}

// Rank returns the record of an item whose measure is not negative.
func Rank(measure float32, index, slot int32) Ranked {
	return Ranked{Key: uint64(math.Float32bits(measure))<<32 | uint64(index), Slot: slot}
}

// Measure returns the time or the distance.
func (r Ranked) Measure() float32 { return math.Float32frombits(uint32(r.Key >> 32)) }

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

// sweep is the most words that meeting takes.
const sweep = 64

// meeting sets bit i if probe meets entry from+i, for one sweep of [from, to). It
// reads on to a multiple of four.
func (e *Entries) meeting(probe cell.Probe, from, to int) uint64 {
	var missed uint64
	words, count := e.Words, min(to-from, sweep)
	for i := from + (count-1)&^3; i >= from; i -= 4 {
		w := words[i : i+4 : len(words)]
		missed = shiftIn(shiftIn(shiftIn(shiftIn(missed, probe, w[3]), probe, w[2]), probe, w[1]), probe, w[0])
	}
	return ^missed & (math.MaxUint64 >> (-count & (sweep - 1)))
}

// shiftIn appends a bit to missed, which is 0 if probe meets w. It compiles to two
// additions, of which the first carries into the second.
func shiftIn(missed uint64, probe cell.Probe, w cell.Word) uint64 {
	_, miss := bits.Add64(probe.Failed(w), math.MaxUint64, 0)
	missed, _ = bits.Add64(missed, missed, miss)
	return missed
}

// prefetch reads both ends of some items. Its loop is so short that the CPU waits for
// many of them at once. It is not inlined, so that the reads stay.
//
//go:noinline
func prefetch(items []Item, slots []int32) (sum int32) {
	for _, slot := range slots {
		sum += int32(items[slot].ID) + items[slot].Index
	}
	return sum
}

// below is 1 if p is at most q on every axis, and otherwise 0. Valid boxes overlap
// when the minimum of each is below the maximum of the other.
func below(p, q *geom.Vec3) int { return bit(p.X <= q.X) & bit(p.Y <= q.Y) & bit(p.Z <= q.Z) }
