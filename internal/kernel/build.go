package kernel

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

const (
	// Group is how many boxes of a sample are stored together: one for each lane of a vector.
	Group = 8
	// Subsets is how many near neighbors Gaps finds for each box. It splits the other boxes
	// into that many subsets and takes the nearest of each, which needs no sorting.
	Subsets = 4
)

// Boxes is a group of valid boxes, with an array for each coordinate.
type Boxes struct{ Min, Max [3][Group]float32 }

// Set stores b as box i of the group.
func (g *Boxes) Set(i int, b *geom.AABB) {
	lo, hi := corners(b)
	for a := range 3 {
		g.Min[a][i], g.Max[a][i] = lo[a], hi[a]
	}
}

// Gaps measures how close each box of group comes to the boxes of others, which tells the
// plan how dense a scene is. The gap between two boxes is the largest distance that parts
// them on any one axis.
//
// Box i of each of the other groups is in subset i%Subsets. Gaps sets out[subset][j] to the
// least positive gap between box j and that subset. The value is the bits of a float32 minus
// one, so that a gap of zero wraps around and is never the least. If no gap is positive,
// the top bit of the value is set.
func (Portable) Gaps(out *[Subsets][Group]uint32, group *Boxes, others []Boxes) {
	for subset := range out {
		least := &out[subset]
		for j := range least {
			least[j] = math.MaxUint32
		}
		for k := range others {
			for i := subset; i < Group; i += Subsets {
				group.approach(least, &others[k], i)
			}
		}
	}
}

// approach lowers least[j] to the gap between box j of g and box i of o, if that is less.
func (g *Boxes) approach(least *[Group]uint32, o *Boxes, i int) {
	x0, y0, z0, x1, y1, z1 := o.Min[0][i], o.Min[1][i], o.Min[2][i], o.Max[0][i], o.Max[1][i], o.Max[2][i]
	for j := range least {
		// Read as integers, positive floats keep their order, and negative ones are negative.
		gap := max(0, order(x0-g.Max[0][j]), order(g.Min[0][j]-x1), order(y0-g.Max[1][j]),
			order(g.Min[1][j]-y1), order(z0-g.Max[2][j]), order(g.Min[2][j]-z1))
		least[j] = min(least[j], uint32(gap)-1)
	}
}

// order returns the bits of x as an integer.
func order(x float32) int32 { return int32(math.Float32bits(x)) }

// Block names a cube of cells by its three coordinates, each of BlockBits bits.
type Block uint64

const (
	// BlockBits is enough to number the smallest blocks across a whole level, which is
	// 2·cell.Horizon quanta wide.
	BlockBits = 21
	// MinBlockShift is the Shift of the smallest blocks, which are four cells a side.
	MinBlockShift = cell.Bits + 2

	// Unfit stands in for the block of a proxy that is too large or too far away.
	Unfit Block = math.MaxUint64 - 1
	// Invalid stands in for the block of a proxy that cannot be indexed.
	Invalid Block = math.MaxUint64
)

// Classifier says which proxies fit a level, and how large its blocks are.
type Classifier struct {
	cell.Frame
	Reach int32  // the longest side that fits, in quanta
	Shift uint32 // a block is 2^Shift quanta across
}

// Classify sets blocks[i] to the block that holds the minimum corner of
// proxies[i], or to Unfit or Invalid.
func (Portable) Classify(blocks []Block, proxies []Proxy, s *Classifier) {
	near, short := s.surelyFit()
	blocks = blocks[:len(proxies)]
	for i := range proxies {
		p := &proxies[i]
		lo, side := s.Unclamped(&p.Bounds.Min), p.Bounds.Max.Sub(p.Bounds.Min)
		// Read as unsigned integers, a negative or NaN side is larger than any valid one.
		longest := max(math.Float32bits(side.X*s.Scale[0]), math.Float32bits(side.Y*s.Scale[1]), math.Float32bits(side.Z*s.Scale[2]))
		if longest < math.Float32bits(short) && lo.Dot(lo) < near && p.Layers.Bits() != 0 {
			blocks[i] = s.blockAt(cell.Floor(lo.X), cell.Floor(lo.Y), cell.Floor(lo.Z))
		} else {
			blocks[i] = s.classify(p)
		}
	}
}

// surelyFit returns the limits of a shortcut that serves most boxes. A box fits if the square
// of its minimum corner's distance from the origin is below near, and every side is below short,
// both in quanta. No rounding can make such a box unfit, so its maximum corner need not be
// quantized.
func (s *Classifier) surelyFit() (near, short float32) {
	// Within farthest quanta of the origin, rounding moves a position by at most 2 quanta.
	// The margin covers that at both ends of a side, and the rounding of the side itself.
	const farthest, margin = 1 << 24, 8
	room := int32(farthest)
	for a, within := range s.Within {
		if s.Scale[a] != 0 {
			room = min(room, within-s.Reach)
		}
	}
	radius := float32(max(room-margin, 0))
	return radius * radius, float32(max(s.Reach-margin, 0))
}

// classify returns the block of any proxy. It is the definition that the shortcut must match.
func (s *Classifier) classify(p *Proxy) Block {
	if !p.Indexable() {
		return Invalid
	}
	var q cell.Box
	s.Cover(&q, &p.Bounds)
	for a, within := range s.Within {
		if q.Max[a]-q.Min[a] > s.Reach || q.Min[a] < -within || q.Max[a] > within {
			return Unfit
		}
	}
	return s.blockAt(q.Min[0], q.Min[1], q.Min[2])
}

// blockAt returns the block that holds a position in quanta.
func (s *Classifier) blockAt(x, y, z int32) Block {
	shift := s.Shift & 31
	return Block(uint32(x+cell.Horizon)>>shift) | Block(uint32(y+cell.Horizon)>>shift)<<BlockBits | Block(uint32(z+cell.Horizon)>>shift)<<(2*BlockBits)
}

// Tally is a block and the number of proxies in it.
type Tally struct {
	Block Block
	Count int32
	ID    int32 // its position in BlockTable.Tallies
}

// BlockTable finds the tally of a block. It is a hash table with linear probing, whose
// elements are IDs of tallies. ID 0 marks a free element, so tally 0 belongs to no block.
type BlockTable struct {
	Tallies []Tally
	Table   []int32 // has 2^(64-Shift) elements, and is never full
	Shift   uint64
}

// GoldenRatio is 2^64 divided by the golden ratio, the multiplier of Fibonacci hashing.
const GoldenRatio = 0x9e3779b97f4a7c15

// Find returns the element of Table that holds block, or else the free one where it belongs.
func (d *BlockTable) Find(block Block) int {
	at := int(block * GoldenRatio >> (d.Shift & 63))
	for d.Tallies[d.Table[at]].Block != block && d.Table[at] != 0 {
		at = (at + 1) & (len(d.Table) - 1)
	}
	return at
}

// Tally adds one to the count of each of blocks, and sets ids[i] to the ID of blocks[i]. It
// stops at the first block that is not in d, and returns how many came before that one.
func (Portable) Tally(ids []int32, blocks []Block, d *BlockTable) (done int) {
	for i, block := range blocks {
		id := d.Table[d.Find(block)]
		if id == 0 {
			return i
		}
		d.Tallies[id].Count++
		ids[i] = id
	}
	return len(blocks)
}

// Bin is a range of slots that is being filled with items.
type Bin struct {
	Bounds geom.AABB   // around the items so far
	Layers layers.Mask // that any of them is on
	Next   int32       // the slot of the next one
}

// NewBin returns an empty bin that begins at a slot.
func NewBin(slot int32) Bin {
	inf := float32(math.Inf(1))
	return Bin{Bounds: geom.AABB{Min: geom.V(inf, inf, inf), Max: geom.V(-inf, -inf, -inf)}, Next: slot}
}

// Add grows the bounds and layers of b to include p, and returns the slot for p.
func (b *Bin) Add(p *Proxy) (slot int32) {
	b.grow(&p.Bounds)
	b.Layers = b.Layers.Union(p.Layers)
	b.Next++
	return b.Next - 1
}

// grow extends the bounds of b to include box.
func (b *Bin) grow(box *geom.AABB) {
	stretch(&b.Bounds.Min.X, &b.Bounds.Max.X, box.Min.X, box.Max.X)
	stretch(&b.Bounds.Min.Y, &b.Bounds.Max.Y, box.Min.Y, box.Max.Y)
	stretch(&b.Bounds.Min.Z, &b.Bounds.Max.Z, box.Min.Z, box.Max.Z)
}

// stretch grows [*lo, *hi] to include [from, to]. It compares as the vector instructions do.
// Go's min and max would treat NaN and the sign of zero differently.
func stretch(lo, hi *float32, from, to float32) {
	if from < *lo {
		*lo = from
	}
	if to > *hi {
		*hi = to
	}
}

// Scatter copies each proxy to the next slot of its bin, where proxies[i] gets the index first+i.
// On entry, slots[i] is the ID of its block, and so its bin is bins[binOf[slots[i]]]. On return,
// slots[i] is its slot.
func (Portable) Scatter(items []Item, slots []int32, proxies []Proxy, first int, binOf []int32, bins []Bin) {
	slots = slots[:len(proxies)]
	for i, id := range slots {
		p, b := &proxies[i], &bins[binOf[id]]
		// Most proxies lie within the bounds that their bin already has.
		lo, hi := p.Bounds.Min, p.Bounds.Max
		if lo.X < b.Bounds.Min.X || lo.Y < b.Bounds.Min.Y || lo.Z < b.Bounds.Min.Z ||
			hi.X > b.Bounds.Max.X || hi.Y > b.Bounds.Max.Y || hi.Z > b.Bounds.Max.Z {
			b.grow(&p.Bounds)
		}
		b.Layers = b.Layers.Union(p.Layers)
		slots[i] = b.Next
		b.Next++
	}
	// A store that misses the cache holds up those after it, but reads wait together.
	prefetch(items, slots)
	store(items, slots, proxies, int32(first))
}

// store copies proxies[i] to items[slots[i]], with the index first+i.
//
//go:noinline
func store(items []Item, slots []int32, proxies []Proxy, first int32) {
	for i, slot := range slots[:len(proxies)] {
		items[slot].Set(&proxies[i], first+int32(i))
	}
}

// Records are entries that are not yet sorted into buckets. Each field has its own array,
// so that a vector holds one field of several records. Each array ends with Padding unused
// elements.
//
// They are made in two steps. Locate makes a record for the first cell of each item, and
// Expand adds those for its other cells. In between, High is not yet half of a word. It holds
// the item's reach on each axis: the quanta from the cell's near face to the box's maximum.
type Records struct {
	Low, High []uint32 // the halves of the word
	Keys      []uint32 // of the cell
	Slots     []int32
}

// ReachBits is the width of one axis of a reach, which is at most cell.MaxSpan cells.
const ReachBits = cell.Bits + 3

// CellsOfReach returns how many cells an item covers, given the High that Locate made for it.
func CellsOfReach(reach uint32) int {
	span := func(axis int) uint32 { return reach>>(axis*ReachBits+cell.Bits)%cell.MaxSpan + 1 }
	return int(span(0) * span(1) * span(2))
}

// Reserve makes room for n records and Padding, keeping those that r holds.
func (r *Records) Reserve(n int) {
	if n += Padding; n > len(r.Low) {
		r.Low, r.High = reuse.Resize(r.Low, n), staggered(r.High, n, 1)
		r.Keys, r.Slots = staggered(r.Keys, n, 2), staggered(r.Slots, n, 3)
	}
}

// staggered is reuse.Resize, but a new array begins some steps after the start of its memory. Large
// arrays begin on a page, so the fields of one record would all compete for one set of the cache.
func staggered[T int32 | uint32](s []T, n, steps int) []T {
	const step = 80 // five cache lines
	if n <= cap(s) {
		return s[:n]
	}
	grown := reuse.Resize[T](nil, steps*step+n)[steps*step:]
	copy(grown, s)
	return grown
}

// Bytes returns the memory that r holds.
func (r *Records) Bytes() int { return 4 * reuse.Bytes(r.Low) }

// Word returns the word of record i.
func (r *Records) Word(i int) cell.Word { return cell.Word(r.Low[i]) | cell.Word(r.High[i])<<32 }

// Located holds the running totals of Locate.
type Located struct {
	End   int // the number of records
	Cells int // how many cells they cover, which is their number after Expand
	Wide  int // how many items got no record, because they span more than cell.MaxSpan cells
}

// Locate clips each of items[from:to] to the bounds of l, and skips those that lie outside.
// For each of the others it appends a record for the item's first cell to r. If the item spans
// too many cells, it appends its slot to wide instead. Both r and wide must have room for every item.
func (Portable) Locate(r *Records, wide []int32, at *Located, items []Item, from, to int, l *cell.Layout) {
	// Each step has a loop of its own, because one loop would run out of registers.
	var room [32]cell.Box
	for from < to {
		boxes := room[:min(len(room), to-from)]
		clip(boxes, items[from:to], l)
		from += len(boxes)
		for len(boxes) > 0 {
			boxes = boxes[r.appendFirstCells(at, boxes, from-len(boxes), &l.Table):]
			if len(boxes) == 0 {
				break
			}
			if boxes[0] != outside {
				wide[at.Wide] = int32(from - len(boxes))
				at.Wide++
			}
			boxes = boxes[1:]
		}
	}
}

// outside stands in for the box of an item that lies outside a level. Its reach is negative,
// which as an unsigned number is too long for a record.
var outside = cell.Box{Min: [3]int32{cell.Quanta}}

// clip sets each of boxes to the quanta of the item at the same position, clipped to the bounds of l.
func clip(boxes []cell.Box, items []Item, l *cell.Layout) {
	least := geom.V(float32(l.Bounds.Min[0]), float32(l.Bounds.Min[1]), float32(l.Bounds.Min[2]))
	beyond := geom.V(float32(l.Bounds.Max[0]+1), float32(l.Bounds.Max[1]+1), float32(l.Bounds.Max[2]+1))
	items = items[:len(boxes)]
	for i := range boxes {
		b, q := &items[i].Bounds, &boxes[i]
		// A box that is within the bounds needs neither clamping nor clipping.
		lo, hi := l.Unclamped(&b.Min), l.Unclamped(&b.Max)
		if lo.X >= least.X && lo.Y >= least.Y && lo.Z >= least.Z && hi.X < beyond.X && hi.Y < beyond.Y && hi.Z < beyond.Z {
			q.Min[0], q.Max[0] = cell.Floor(lo.X), cell.Floor(hi.X)
			q.Min[1], q.Max[1] = cell.Floor(lo.Y), cell.Floor(hi.Y)
			q.Min[2], q.Max[2] = cell.Floor(lo.Z), cell.Floor(hi.Z)
			continue
		}
		l.Cover(q, b)
		if !q.Clip(&l.Bounds) {
			*q = outside
		}
	}
}

// appendFirstCells appends a record for the first cell of each box, with slots that count up
// from first. It stops at a box that reaches too far, and returns how many came before that one.
func (r *Records) appendFirstCells(at *Located, boxes []cell.Box, first int, t *cell.Table) (done int) {
	lows, highs := r.Low[at.End:][:len(boxes)], r.High[at.End:][:len(boxes)]
	cells := 0
	for ; done < len(boxes); done++ {
		q := &boxes[done]
		x0, y0, z0 := q.Min[0], q.Min[1], q.Min[2]
		lows[done] = uint32(x0&within | y0&within<<8 | z0&within<<16)
		// This is the reach on each axis.
		x, y, z := uint32(q.Max[0]-x0&^within), uint32(q.Max[1]-y0&^within), uint32(q.Max[2]-z0&^within)
		if x|y|z >= 1<<ReachBits {
			break
		}
		highs[done] = x | y<<ReachBits | z<<(2*ReachBits)
		cells += CellsOfReach(highs[done])
	}
	keys, slots := r.Keys[at.End:][:done], r.Slots[at.End:][:done]
	for i := range keys {
		q := &boxes[i]
		keys[i], slots[i] = t.Key(q.Min[0]>>cell.Bits, q.Min[1]>>cell.Bits, q.Min[2]>>cell.Bits), int32(first+i)
	}
	at.End, at.Cells = at.End+done, at.Cells+cells
	return done
}

// within masks the bits of a position that say where it is in its cell.
const within = cell.Quanta - 1

// Expand turns the records in [from, to), as Locate left them, into one finished record for
// each cell that their items cover. The new ones go after to, where r must have room. It takes
// one axis at a time: a record that reaches past its cell gets a copy in the next cell, and so
// may that copy.
func (Portable) Expand(r *Records, from, to int, t *cell.Table) {
	for axis, stride := range t.Stride {
		for first := from; first < to; {
			first, to = to, r.spill(first, to, axis, stride)
		}
	}
	finish(r.High[from:to], r.Keys[from:to], *t)
}

// spill finds the records in [from, to) that reach past their cell on an axis. It appends a
// copy of each for the next cell, starting at to, and returns the new end.
func (r *Records) spill(from, to, axis int, stride uint32) (end int) {
	step, near, earlier := uint32(cell.Quanta)<<(ReachBits*axis), uint32(within)<<(8*axis), uint32(cell.Earlier)<<(2*axis)
	lows := r.Low
	highs, keys, slots := r.High[:len(lows)], r.Keys[:len(lows)], r.Slots[:len(lows)]
	// The slots of the copies first serve as a list of which records to copy.
	end = to + listAny(slots[to:], highs[:to], from, (cell.MaxSpan-1)*step)
	for i := to; i < end; i++ {
		of := slots[i]
		lows[i] = lows[of]&^near | earlier
		highs[i] = highs[of] - step
		keys[i] = keys[of] + stride
		slots[i] = slots[of]
	}
	return end
}

// listAny writes to out the position of each of values[from:] that has any bit of mask, and
// returns how many there are. If it were inlined, its loop would run out of registers.
//
//go:noinline
func listAny(out []int32, values []uint32, from int, mask uint32) (n int) {
	for i := uint(from); i < uint(len(values)); i++ {
		out[n] = int32(i)
		n += nonzero(values[i] & mask)
	}
	return n
}

// finish turns each reach into the high half of a word.
func finish(highs, keys []uint32, t cell.Table) {
	const field = 1<<ReachBits - 1
	for i, key := range keys[:len(highs)] {
		reach := highs[i]
		highs[i] = uint32(farGaps[reach&field]) | uint32(farGaps[reach>>ReachBits&field])<<8 |
			uint32(farGaps[reach>>(2*ReachBits)&field])<<16 | uint32(t.Tag(key))<<24
	}
}

// farGaps gives, for each reach, the quanta between the box's maximum and the cell's far face.
var farGaps = func() (gaps [1 << ReachBits]uint8) {
	for reach := range cell.Quanta {
		gaps[reach] = uint8(within - reach)
	}
	return gaps
}()

// Count adds one to the count of each key's bucket.
func (Portable) Count(counts, keys []uint32, t *cell.Table) {
	table := *t
	for _, key := range keys {
		counts[table.Bucket(key)]++
	}
}

// Distribute turns the records in [from, to) into entries. It writes each where the cursor of
// its bucket points, and then advances that cursor.
func (Portable) Distribute(e *Entries, cursors []uint32, r *Records, from, to int, t *cell.Table) {
	table, words, slots := *t, e.Words, e.Slots[:len(e.Words)]
	lows, highs, owners := r.Low[from:to], r.High[from:to], r.Slots[from:to]
	for i, key := range r.Keys[from:to] {
		cursor := &cursors[table.Bucket(key)]
		at := *cursor
		*cursor = at + 1
		words[at], slots[at] = cell.Word(lows[i])|cell.Word(highs[i])<<32, owners[i]
	}
}
