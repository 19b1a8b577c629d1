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
	// EstimateBatch is how many entries a nearest search can choose among at once.
	EstimateBatch = 1024
	// MaxCutoff is the most estimates that Cutoff can count.
	MaxCutoff = 2 * hands

	// hands is how many ways Cutoff deals the estimates.
	hands = 8
)

// Square is a squared distance in quanta, as the bits of a float32, which have
// the same order.
type Square int32

// SquareOf returns the Square of a distance that is already squared.
func SquareOf(squared float32) Square { return Square(order(squared)) }

// Root returns the distance.
func (s Square) Root() float32 { return float32(math.Sqrt(float64(math.Float32frombits(uint32(s))))) }

// Endless is larger than every estimate.
const Endless Square = 0x7f800000

// Estimates are entries, and how far their words are from a point.
type Estimates struct {
	Squares [EstimateBatch]Square
	Slots   [EstimateBatch]int32
	Len     int
}

// NearCell is a cell near a point.
type NearCell struct {
	Point    cell.Word // as a box that is squeezed into the cell
	Outside  [3]int32  // how many quanta it moved to get there
	From, To uint32    // the bucket's entries
}

// Estimate adds to out the entries of each patch that are within limit. It leaves
// out a box that began in an earlier cell if the point did too, since it is nearer
// there. If out fills first, done is below len(patches) and patches[done] is what
// is left of that patch.
func (Portable) Estimate(out *Estimates, e *Entries, patches []NearCell, limit Square) (done int) {
	for i := range patches {
		p := &patches[i]
		end := min(p.To, p.From+uint32(EstimateBatch-out.Len))
		out.add(e.Words[p.From:end], e.Slots[p.From:end], p, limit)
		if p.From = end; end < p.To {
			return i
		}
	}
	return len(patches)
}

// add is Estimate for some entries of one patch, for which e has room.
func (e *Estimates) add(words []cell.Word, slots []int32, p *NearCell, limit Square) {
	n, point := e.Len, uint64(p.Point)
	// An entry must have the tag, and none of the "earlier" bits that the point has.
	heeded, tag := uint64(cell.TagWord(0xff))|point&(0xff*cell.Earlier), point&uint64(cell.TagWord(0xff))
	for j, w := range words[:len(slots)] {
		gaps := excess(uint64(w), point)
		gaps |= gaps >> 32
		x, y, z := float32(int32(uint8(gaps))+p.Outside[0]), float32(int32(uint8(gaps>>8))+p.Outside[1]), float32(int32(uint8(gaps>>16))+p.Outside[2])
		square := SquareOf(float32(x*x) + float32(y*y) + float32(z*z))
		e.Squares[n], e.Slots[n] = square, slots[j]
		n += bit(square <= limit) & bit(uint64(w)&heeded == tag)
	}
	e.Len = n
}

// excess returns how far each coordinate of a word is above that of another, or 0.
func excess(w, over uint64) uint64 {
	const spare, coordinates = 0x00808080_00808080, 0x007f7f7f_007f7f7f
	difference := (w | spare) - over&coordinates
	above := difference & spare
	return difference & (above - above>>cell.Bits)
}

// Cutoff returns a Square that at least k estimates are within, and seldom many
// more, for k from 1 to MaxCutoff. It deals them into hands, and returns the kth
// least of the two least in each.
func (Portable) Cutoff(e *Estimates, k int) (square Square) {
	var least [MaxCutoff]Square
	squares := e.Squares[:e.Len]
	for hand := range uint(hands) {
		first, second := Endless, Endless
		for i := hand; i < uint(len(squares)); i += hands {
			first, second = min(first, squares[i]), min(second, max(first, squares[i]))
		}
		// This is an insertion sort of both, with no branch to mispredict.
		for i := range 2 * hand {
			old := least[i]
			least[i], first, second = min(old, first), min(max(old, first), second), max(old, second)
		}
		least[2*hand], least[2*hand+1] = first, second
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
		out[n] = e.Slots[i]
		n += bit(uint32(upTo-square) < width)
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

// gap is [exact.Gap] where no NaN can arise, so that integers can compare the floats.
func gap(lo, hi, p float32) float64 {
	below, above := math.Float64bits(float64(lo)-float64(p)), math.Float64bits(float64(p)-float64(hi))
	return math.Float64frombits(uint64(max(int64(below), int64(above), 0)))
}

// Measure writes a record for each of the items in slots that t looks for and whose
// key is from least to most, and returns how many. There is room in out for them all.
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

// Order sorts records by key, moves one with each key to the front, and returns
// how many that is. Records with the same key are equal.
func (Portable) Order(records []Ranked) (n int) {
	// A short list is left to the insertion sort, which calls nothing.
	if len(records) > MaxOrder {
		slices.SortFunc(records, func(a, b Ranked) int { return cmp.Compare(a.Key, b.Key) })
	}
	for i, r := range records {
		for ; i > 0 && records[i-1].Key > r.Key; i-- {
			records[i] = records[i-1]
		}
		records[i] = r
	}
	return len(slices.Compact(records))
}

// The vector form of Order compares every two records, and takes only so many.
// A longer list is quicker to split first.
const (
	MinOrder = 4
	MaxOrder = 64
)
