// Package kernel holds the loops over arrays in which a grid spends its time. Each is called
// a pass. Package index decides which to run, and its glossary defines the words used here.
//
// A pass is a method of [Portable], which defines its results and their order. [Best] has
// the same methods and gives the same bits, but in vector code where the CPU allows. The two
// forms of a pass are called twins.
//
// # Words
//
//   - A lane is one element of a vector, such as one of its eight float32s.
//   - A step is one turn of a vector loop, which handles several elements.
//   - A run is some consecutive entries or slots.
//   - A face is one of the six sides of a box or a cell, or the coordinate of that side.
//   - A pace is the reciprocal of a speed: the time that one unit of distance takes.
//   - An earlier cell is one with a lower coordinate on some axis.
//
// # Files
//
// The passes are grouped by the job that they serve: build, pairs, volume, cast and nearest.
// For each of those names, NAME.go has the portable code, asm/NAME.go generates the AVX2
// code, NAME_arm64.s has the NEON code, and NAME_test.go compares the twins. Four more names
// follow the same pattern: tree builds and descends the wide tree, oblique tests capsules and
// oriented boxes, and particles and chunks serve packages particles and chunkmap.
//
// To add a pass, write its portable method. To give it a vector form, add it to the list in
// asm/dispatch/passes.go, write that form, and run "make generate".
//
// # Memory
//
// The vector passes check no bounds, so the caller must provide the room that each pass asks
// for. They may overwrite the unused part of an output. Where a type says so, they also read
// or write up to [Padding] elements past the end of its data.
package kernel

import (
	"math"
	"math/bits"
	"runtime"
	"unsafe"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/layers"
)

// Portable has the passes in plain Go.
type Portable struct{}

// Best has the fastest passes for this CPU.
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
	// MaxExpanded is the most records that one call of [Portable.Expand] takes. An item covers
	// up to 8×8×8 cells, and the record for each takes about 1 ns to make.
	MaxExpanded = 256
	// maxRuns is the most runs of entries that one call of a search takes. Before it begins, the
	// call asks memory for the first 32 entries of every run.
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

// Item is a grid's copy of a proxy. The grid keeps it at items[slot].
type Item struct {
	Proxy
	Index int32 // in the caller's slice
}

// Set makes item a copy of p. It copies eight bytes at a time, because in WebAssembly an
// assignment of more than 16 bytes calls out of the program.
func (item *Item) Set(p *Proxy, index int32) {
	type pieces [unsafe.Sizeof(Proxy{}) / 8]uint64
	to, from := (*pieces)(unsafe.Pointer(item)), (*pieces)(unsafe.Pointer(p))
	to[0], to[1], to[2], to[3], to[4] = from[0], from[1], from[2], from[3], from[4]
	item.Index = index
}

// Pair has the layout of hashgrid.Pair.
type Pair struct{ A, B int32 }

// Entries holds one entry for each cell of each item, bucket after bucket. Both arrays
// end with Padding unused elements.
type Entries struct {
	Words []cell.Word
	Slots []int32
}

// Ranked is a result of a cast or a nearest search.
type Ranked struct {
	Key  uint64 // the bits of the measure above those of the index, so that keys sort as results do
	Slot int32
	Axis int32 // of a hit's normal, or exact.NoAxis if it has none
}

// Rank returns the result for an item. The measure must not be negative.
func Rank(measure float32, index, slot int32) Ranked {
	return Ranked{Key: uint64(math.Float32bits(measure))<<32 | uint64(index), Slot: slot}
}

// Measure returns the time of a hit, or the distance of a neighbor.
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

// nonzero is bit(x != 0) in arithmetic, which WebAssembly does in a third of the instructions.
func nonzero(x uint32) int { return int(-uint64(x) >> 63) }

// maskBits is how many entries one call of meeting compares: one for each bit of its result.
const maskBits = 64

// meeting compares probe with the entries in [from, to), or with the first maskBits of them.
// It sets bit i of the result if probe meets entry from+i. It reads four words at a time, and
// so may read into the padding.
func (e *Entries) meeting(probe cell.Probe, from, to int) uint64 {
	var missed uint64
	words, count := e.Words, min(to-from, maskBits)
	for i := from + (count-1)&^3; i >= from; i -= 4 {
		w := words[i : i+4 : len(words)]
		missed = shiftIn(shiftIn(shiftIn(shiftIn(missed, probe, w[3]), probe, w[2]), probe, w[1]), probe, w[0])
	}
	return ^missed & (math.MaxUint64 >> (-count & (maskBits - 1)))
}

// shiftIn shifts missed left by one, and sets its last bit unless probe meets w. It compiles
// to two additions, of which the first carries into the second.
func shiftIn(missed uint64, probe cell.Probe, w cell.Word) uint64 {
	if runtime.GOARCH == "wasm" { // which has no carry
		failed := probe.Failed(w)
		return missed<<1 | (failed|-failed)>>63
	}
	_, miss := bits.Add64(probe.Failed(w), math.MaxUint64, 0)
	missed, _ = bits.Add64(missed, missed, miss)
	return missed
}

// prefetch brings the items in slots into the cache, by reading the first and last field of
// each. The loop is so short that the CPU waits for many reads at once. If it were inlined, the
// compiler would see that the sum is unused, and drop the reads.
//
//go:noinline
func prefetch(items []Item, slots []int32) (sum int32) {
	for _, slot := range slots {
		sum += int32(items[slot].ID) + items[slot].Index
	}
	return sum
}

// below returns 1 if p is at most q on every axis, and otherwise 0. Two valid boxes overlap
// when the minimum corner of each is below the maximum corner of the other.
func below(p, q *geom.Vec3) int { return bit(p.X <= q.X) & bit(p.Y <= q.Y) & bit(p.Z <= q.Z) }
