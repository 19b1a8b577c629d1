package kernel

import (
	"cmp"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/layers"
)

const (
	// EstimateBatch is how many entries a nearest search can choose among at once. The 27
	// cells around a point have about that many.
	EstimateBatch = 1024
	// MaxCutoff is the largest k that Cutoff takes.
	MaxCutoff = 2 * cutoffSubsets

	// cutoffSubsets is how many subsets Cutoff splits the estimates into: one for each lane of a vector.
	cutoffSubsets = 8
)

// Square is a squared distance in quanta. It holds the bits of a float32, which compare as
// integers the way the floats do.
type Square int32

// SquareOf returns the Square of a distance that is already squared.
func SquareOf(squared float32) Square { return Square(order(squared)) }

// Root returns the distance.
func (s Square) Root() float32 { return float32(math.Sqrt(float64(math.Float32frombits(uint32(s))))) }

// Endless is positive infinity, and so larger than every estimate.
const Endless Square = 0x7f800000

// Estimates lists entries by their slots, each with the distance from a point to the box in
// its word. That estimates the distance to the item without reading it.
type Estimates struct {
	Squares [EstimateBatch]Square
	Slots   [EstimateBatch]int32
	Len     int
}

// NearCell is a cell that a nearest search visits, and where its point lies from there.
type NearCell struct {
	Point    cell.Word // the position in the cell that is closest to the point, as a box of no size
	Outside  [3]int32  // the quanta from there to the point, on each axis
	From, To uint32    // the bucket's entries
}

// MaxNearCells is the most cells that a nearest search visits at once.
const MaxNearCells = 512

// NearCells has room for those, and for one step of a vector pass.
type NearCells [MaxNearCells + Padding]NearCell

// Vicinity is some cells around a point, all in the quanta of one level.
type Vicinity struct {
	Point [3]int32
	Cells cell.Box // at most MaxNearCells, all within the level's bounds
	Seen  cell.Box // the cells to leave out
}

// ListNearCells lists the cells of v that are within limit of its point, and whose buckets are not empty.
// X changes fastest. It returns how many it listed, and how many entries those have.
func (Portable) ListNearCells(out *NearCells, v *Vicinity, limit Square, t *cell.Table, starts []uint32) (n, entries int) {
	lo, hi := &v.Cells.Min, &v.Cells.Max
	for z := lo[2] >> cell.Bits; z <= hi[2]>>cell.Bits; z++ {
		pointZ, outsideZ, unseenZ := v.onAxis(2, z)
		for y := lo[1] >> cell.Bits; y <= hi[1]>>cell.Bits; y++ {
			pointY, outsideY, unseenY := v.onAxis(1, y)
			for x := lo[0] >> cell.Bits; x <= hi[0]>>cell.Bits; x++ {
				pointX, outsideX, unseenX := v.onAxis(0, x)
				key, c := t.Key(x, y, z), &out[n]
				c.Point, c.From, c.To = pointX|pointY|pointZ|cell.TagWord(t.Tag(key)), starts[t.Bucket(key)], starts[t.Bucket(key)+1]
				c.Outside[0], c.Outside[1], c.Outside[2] = outsideX, outsideY, outsideZ
				keep := bit(unseenX|unseenY|unseenZ < 0) & bit(squareOf(outsideX, outsideY, outsideZ) <= limit) & bit(c.From != c.To)
				n, entries = n+keep, entries+keep*int(c.To-c.From)
			}
		}
	}
	return n, entries
}

// onAxis describes the cells that have one coordinate on an axis. It returns that axis's bytes of the Point
// of their NearCell, its element of Outside, and a number that is negative if they lie outside v.Seen.
func (v *Vicinity) onAxis(axis uint, at int32) (point cell.Word, outside, unseen int32) {
	offset := v.Point[axis] - at<<cell.Bits
	inside := min(max(offset, 0), within)
	point = (cell.Word(inside)|cell.Word(within-inside)<<32)<<(8*axis) | cell.Word(uint32(offset)>>31)*cell.Earlier<<(2*axis)
	return point, max(offset-inside, inside-offset), (at - v.Seen.Min[axis]>>cell.Bits) | (v.Seen.Max[axis]>>cell.Bits - at)
}

// squareOf returns the Square of a distance, given its quanta on each axis.
func squareOf(x, y, z int32) Square {
	return SquareOf(float32(float32(x)*float32(x)) + float32(float32(y)*float32(y)) + float32(float32(z)*float32(z)))
}

// Estimate appends to out the entries of each cell that are within limit of the point. It skips an
// entry if, on some axis, both its box and the point reach below the cell. That box has a nearer
// entry in the cell below.
//
// It returns how many cells it has finished. If that is not all of them, it has cut cells[done] down
// to what is left of it, and out may be full. The caller then uses the estimates, sets out.Len to 0,
// and goes on with cells[done:].
func (Portable) Estimate(out *Estimates, e *Entries, cells []NearCell, limit Square) (done int) {
	for i := range cells {
		p := &cells[i]
		end := min(p.To, p.From+uint32(EstimateBatch-out.Len))
		out.add(e.Words[p.From:end], e.Slots[p.From:end], p, limit)
		if p.From = end; end < p.To {
			return i
		}
	}
	return len(cells)
}

// add is Estimate for some entries of one cell, for which e has room.
func (e *Estimates) add(words []cell.Word, slots []int32, p *NearCell, limit Square) {
	n, point := e.Len, uint64(p.Point)
	// An entry must have the tag, and none of the "earlier" bits that the point has.
	heeded, tag := uint64(cell.TagWord(0xff))|point&(0xff*cell.Earlier), point&uint64(cell.TagWord(0xff))
	for j, w := range words[:len(slots)] {
		gaps := excess(uint64(w), point)
		gaps |= gaps >> 32
		square := squareOf(int32(uint8(gaps))+p.Outside[0], int32(uint8(gaps>>8))+p.Outside[1], int32(uint8(gaps>>16))+p.Outside[2])
		e.Squares[n], e.Slots[n] = square, slots[j]
		n += bit(square <= limit) & bit(uint64(w)&heeded == tag)
	}
	e.Len = n
}

// excess subtracts each of the six coordinates of over from that of w, stopping at zero.
func excess(w, over uint64) uint64 {
	const spare, coordinates = 0x00808080_00808080, 0x007f7f7f_007f7f7f
	difference := (w | spare) - over&coordinates
	above := difference & spare
	return difference & (above - above>>cell.Bits)
}

// Cutoff returns a Square that at least k estimates are within, and seldom many more, for k
// from 1 to MaxCutoff. It is a cheap stand-in for the kth least estimate. Estimate i goes to
// subset i%cutoffSubsets, each subset keeps its two least, and the result is the kth least of those.
func (Portable) Cutoff(e *Estimates, k int) (square Square) {
	var least [MaxCutoff]Square
	squares := e.Squares[:e.Len]
	for subset := range uint(cutoffSubsets) {
		first, second := Endless, Endless
		for i := subset; i < uint(len(squares)); i += cutoffSubsets {
			first, second = min(first, squares[i]), min(second, max(first, squares[i]))
		}
		// Insert both into the sorted list, with no branch to mispredict.
		for i := range 2 * subset {
			old := least[i]
			least[i], first, second = min(old, first), min(max(old, first), second), max(old, second)
		}
		least[2*subset], least[2*subset+1] = first, second
	}
	return least[k-1]
}

// Select writes the slots of the estimates in (above, upTo], and returns how many.
// Inlined, its loop would run out of registers.
//
//go:noinline
func (Portable) Select(out *[EstimateBatch]int32, e *Estimates, above, upTo Square) (n int) {
	width := uint32(max(upTo, above) - above)
	for i, square := range e.Squares[:e.Len] {
		// Few pass, so a branch is quicker than writing every slot.
		if uint32(upTo-square) < width {
			out[n] = e.Slots[i]
			n++
		}
	}
	return n
}

// Target is a finite point, and the layers to look for around it.
type Target struct {
	Point geom.Vec3
	Mask  layers.Mask
}

// Distance is [geom.AABB.Distance] for a valid box, without the checks.
func (t *Target) Distance(b *geom.AABB) float32 {
	return float32(exact.Length(gap(b.Min.X, b.Max.X, t.Point.X), gap(b.Min.Y, b.Max.Y, t.Point.Y), gap(b.Min.Z, b.Max.Z, t.Point.Z)))
}

// gap is [exact.Gap] for arguments that make no NaN. That lets it compare the floats as integers.
func gap(lo, hi, p float32) float64 {
	below, above := math.Float64bits(float64(lo)-float64(p)), math.Float64bits(float64(p)-float64(hi))
	return math.Float64frombits(uint64(max(int64(below), int64(above), 0)))
}

// Measure finds the exact distance from t to each of the items in slots that share a layer with
// it. It writes a result for those whose key is from least to most, and returns how many. There
// must be room in out for every slot.
func (Portable) Measure(out []Ranked, slots []int32, items []Item, t *Target, least, most uint64) (n int) {
	prefetch(items, slots)
	for _, slot := range slots {
		if item := &items[slot]; t.Mask.Overlaps(item.Layers) {
			r := Rank(t.Distance(&item.Bounds), item.Index, slot)
			out[n] = r
			n += bit(r.Key >= least) & bit(r.Key <= most)
		}
	}
	return n
}

// Order sorts results by key, removes repeats, and returns how many are left. Results that have
// the same key must be equal.
func (Portable) Order(results []Ranked) (n int) {
	if len(results) > MaxOrder {
		slices.SortFunc(results, func(a, b Ranked) int { return cmp.Compare(a.Key, b.Key) })
	}
	// A short list is left to this insertion sort, which calls nothing.
	for i, r := range results {
		for ; i > 0 && results[i-1].Key > r.Key; i-- {
			results[i] = results[i-1]
		}
		results[i] = r
	}
	return len(slices.Compact(results))
}

// The vector form of Order takes only lists of these lengths.
const (
	// MinOrder is how many keys fill one vector.
	MinOrder = 4
	// MaxOrder limits a method that compares every two results. A longer list is quicker to split first.
	MaxOrder = 64
)
