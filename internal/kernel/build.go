package kernel

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

const (
	// Group is how many sample boxes are compared with the others at once.
	Group = 8
	// Shares is how many near neighbors Gaps finds for each box.
	Shares = 4
)

// Boxes is a group of valid boxes, coordinate by coordinate.
type Boxes struct{ Min, Max [3][Group]float32 }

// Set stores b as box i of the group.
func (g *Boxes) Set(i int, b *geom.AABB) {
	lo, hi := corners(b)
	for a := range 3 {
		g.Min[a][i], g.Max[a][i] = lo[a], hi[a]
	}
}

// Gaps measures how close each box of group comes to the others. The gap between two
// boxes is the widest on any axis. Box i of each other group is in share
// i%Shares, and out[share][j] is the least positive gap from box j to that
// share, as the bits of a float32, less one. Without any, its top bit is set.
func (Portable) Gaps(out *[Shares][Group]uint32, group *Boxes, others []Boxes) {
	for share := range out {
		least := &out[share]
		for j := range least {
			least[j] = math.MaxUint32
		}
		for k := range others {
			for i := share; i < Group; i += Shares {
				group.approach(least, &others[k], i)
			}
		}
	}
}

// approach lowers least to the gaps between each box of g and box i of o.
func (g *Boxes) approach(least *[Group]uint32, o *Boxes, i int) {
	x0, y0, z0, x1, y1, z1 := o.Min[0][i], o.Min[1][i], o.Min[2][i], o.Max[0][i], o.Max[1][i], o.Max[2][i]
	for j := range least {
		// As integers, positive floats keep their order and beat negative ones.
		gap := max(0, order(x0-g.Max[0][j]), order(g.Min[0][j]-x1), order(y0-g.Max[1][j]),
			order(g.Min[1][j]-y1), order(z0-g.Max[2][j]), order(g.Min[2][j]-z1))
		least[j] = min(least[j], uint32(gap)-1)
	}
}

func order(x float32) int32 { return int32(math.Float32bits(x)) }

// Block names a cube of cells, with BlockBits bits for each axis.
type Block uint64

const (
	// BlockBits covers the horizon with blocks of MinBlockShift.
	BlockBits = 21
	// MinBlockShift makes blocks of four cells a side.
	MinBlockShift = cell.Bits + 2

	// Unfit stands in for the block of a proxy that is too large or too far away.
	Unfit Block = math.MaxUint64 - 1
	// Invalid stands in for the block of a proxy that cannot be indexed.
	Invalid Block = math.MaxUint64
)

// Classifier says which proxies a level can take, and how they are grouped.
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
		// As bits, a side that is negative or NaN is long.
		longest := max(math.Float32bits(side.X*s.Scale[0]), math.Float32bits(side.Y*s.Scale[1]), math.Float32bits(side.Z*s.Scale[2]))
		if longest < math.Float32bits(short) && lo.Dot(lo) < near && p.Layers.Bits() != 0 {
			blocks[i] = s.blockAt(cell.Floor(lo.X), cell.Floor(lo.Y), cell.Floor(lo.Z))
		} else {
			blocks[i] = s.classify(p)
		}
	}
}

// surelyFit returns a squared distance from the origin and a length, in quanta. Most
// boxes begin within the one and are shorter than the other. No rounding can make
// those unfit, so their maximum corner need not be quantized.
func (s *Classifier) surelyFit() (near, short float32) {
	// This far out a position is rounded by 2 at most, so a side gains less than margin.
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

// classify defines the block of a proxy.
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

func (s *Classifier) blockAt(x, y, z int32) Block {
	shift := s.Shift & 31
	return Block(uint32(x+cell.Horizon)>>shift) | Block(uint32(y+cell.Horizon)>>shift)<<BlockBits | Block(uint32(z+cell.Horizon)>>shift)<<(2*BlockBits)
}

// Tally is a block and the number of proxies in it.
type Tally struct {
	Block Block
	Count int32
	ID    int32 // its position in the directory
}

// BlockTable finds the tally of a block, by open addressing. Tally 0 is of no block,
// and stands for a free place in the table.
type BlockTable struct {
	Tallies []Tally
	Table   []int32 // has 2^(64-Shift) places, of which some are free
	Shift   uint64
}

// GoldenRatio spreads blocks over a directory.
const GoldenRatio = 0x9e3779b97f4a7c15

// Find returns the place that holds block, or else the free one that would.
func (d *BlockTable) Find(block Block) int {
	at := int(block * GoldenRatio >> (d.Shift & 63))
	for d.Tallies[d.Table[at]].Block != block && d.Table[at] != 0 {
		at = (at + 1) & (len(d.Table) - 1)
	}
	return at
}

// Tally counts one proxy in each of blocks, and sets ids[i] to the ID of blocks[i].
// It stops at the first that is not in d, and returns how many it has done.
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

// Bin is a run of items that is being filled.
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

// Add takes in one item and returns its slot.
func (b *Bin) Add(p *Proxy) (slot int32) {
	stretch(&b.Bounds.Min.X, &b.Bounds.Max.X, p.Bounds.Min.X, p.Bounds.Max.X)
	stretch(&b.Bounds.Min.Y, &b.Bounds.Max.Y, p.Bounds.Min.Y, p.Bounds.Max.Y)
	stretch(&b.Bounds.Min.Z, &b.Bounds.Max.Z, p.Bounds.Min.Z, p.Bounds.Max.Z)
	b.Layers = b.Layers.Union(p.Layers)
	b.Next++
	return b.Next - 1
}

// stretch treats zeros and NaNs as the vector instructions do, unlike min and max.
func stretch(lo, hi *float32, from, to float32) {
	if from < *lo {
		*lo = from
	}
	if to > *hi {
		*hi = to
	}
}

// Scatter copies each proxy to the next slot of its bin, and sets slots[i] to the slot
// of proxies[i]. That proxy gets the index first+i. Its block has the ID ids[i], and its
// bin is bins[binOf[ids[i]]].
func (Portable) Scatter(items []Item, slots []int32, proxies []Proxy, first int, ids, binOf []int32, bins []Bin) {
	for i := range proxies {
		slot := bins[binOf[ids[i]]].Add(&proxies[i])
		items[slot].Proxy, items[slot].Index = proxies[i], int32(first+i)
		slots[i] = slot
	}
}

// Records are entries that are not yet sorted into buckets. Each field has its
// own array, so that a vector holds one field of several records.
type Records struct {
	Low, High []uint32 // the halves of the word
	Keys      []uint32 // of the cell
	Slots     []int32
}

// ReachBits is the width of a field of High between Locate and Expand, when it
// holds the maximum corner in quanta from the near faces of the cell.
const ReachBits = cell.Bits + 3

// Reserve makes room for n records and Padding, keeping those that r holds.
func (r *Records) Reserve(n int) {
	if n += Padding; n > len(r.Low) {
		r.Low, r.High = reuse.Resize(r.Low, n), reuse.Resize(r.High, n)
		r.Keys, r.Slots = reuse.Resize(r.Keys, n), reuse.Resize(r.Slots, n)
	}
}

// Bytes returns the memory that r holds.
func (r *Records) Bytes() int { return 4 * reuse.Bytes(r.Low) }

// Word returns the word of record i.
func (r *Records) Word(i int) cell.Word { return cell.Word(r.Low[i]) | cell.Word(r.High[i])<<32 }

// Located is the progress of Locate.
type Located struct {
	End   int // of the records
	Cells int // that the new records cover
	Wide  int // items that got no record because they cover more than cell.MaxSpan on an axis
}

// Locate clips items[from:to] to the bounds of l. For each that is left, it adds
// a record for its first cell at at.End, or else adds its slot to wide. Both r
// and wide have room for every item.
func (Portable) Locate(r *Records, wide []int32, at *Located, items []Item, from, to int, l *cell.Layout) {
	var q cell.Box
	for slot := from; slot < to; slot++ {
		l.Cover(&q, &items[slot].Bounds)
		x0, x1 := q.Common(&l.Bounds, 0)
		y0, y1 := q.Common(&l.Bounds, 1)
		z0, z1 := q.Common(&l.Bounds, 2)
		if x0 > x1 || y0 > y1 || z0 > z1 {
			continue
		}
		// How far the box ends from the near faces of its first cell.
		x, y, z := uint32(x1-x0&^within), uint32(y1-y0&^within), uint32(z1-z0&^within)
		if (x|y|z)>>ReachBits != 0 {
			wide[at.Wide] = int32(slot)
			at.Wide++
			continue
		}
		n := at.End
		r.Low[n] = uint32(x0&within | y0&within<<8 | z0&within<<16)
		r.High[n] = x | y<<ReachBits | z<<(2*ReachBits)
		r.Keys[n] = l.Key(x0>>cell.Bits, y0>>cell.Bits, z0>>cell.Bits)
		r.Slots[n] = int32(slot)
		at.End, at.Cells = n+1, at.Cells+int((x>>cell.Bits+1)*(y>>cell.Bits+1)*(z>>cell.Bits+1))
	}
}

// within has the bits of a position that say where it is in its cell.
const within = cell.Quanta - 1

// Expand turns the located records in [from, to) into one finished record for
// each cell that they cover, for which r has room. One axis at a time, a record
// that reaches past its cell adds a copy of itself in the next.
func (Portable) Expand(r *Records, from, to int, t *cell.Table) {
	for axis, stride := range t.Stride {
		for first := from; first < to; {
			first, to = to, r.spill(first, to, axis, stride)
		}
	}
	finish(r.High[from:to], r.Keys[from:to], *t)
}

// spill adds at to a copy, one cell further on an axis, of each record in [from, to)
// that reaches that far. It returns the new end.
func (r *Records) spill(from, to, axis int, stride uint32) (end int) {
	step, near, earlier := uint32(cell.Quanta)<<(ReachBits*axis), uint32(within)<<(8*axis), uint32(cell.Earlier)<<(2*axis)
	lows := r.Low
	highs, keys, slots := r.High[:len(lows)], r.Keys[:len(lows)], r.Slots[:len(lows)]
	// Until it is made, a copy has the position of its original for a slot.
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

// listAny writes the positions, from one on, of the values that have any bit of mask.
// Inlined, its loop would run out of registers.
//
//go:noinline
func listAny(out []int32, values []uint32, from int, mask uint32) (n int) {
	for i := uint(from); i < uint(len(values)); i++ {
		out[n] = int32(i)
		n += bit(values[i]&mask != 0)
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

// farGaps has, for each reach, how far short of the cell's far face it ends.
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

// Distribute makes entries of the records in [from, to). Each goes where the cursor of
// its bucket points, and advances it.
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
