package kernel_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

func TestGapsEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		groups := make([]kernel.Boxes, n%40+1)
		_, items := drawItems(r, len(groups)*kernel.Group)
		for i := range items {
			groups[i/kernel.Group].Set(i%kernel.Group, &items[i].Bounds)
		}
		return func(k passes, m *memory) []uint32 {
			out := output[[kernel.Subsets][kernel.Group]uint32](m, 1)
			k.Gaps(&out[0], guardedOne(m, groups[0]), guarded(m, groups[1:]))
			return bitsOf(out...)
		}
	})
}

func TestClassifyEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, proxies := drawProxies(r, n)
		classifier := kernel.Classifier{
			Frame: drawFrame(r, s),
			Reach: gen.Pick[int32](r, 1, 3, 7) * cell.Quanta,
			Shift: gen.Pick[uint32](r, kernel.MinBlockShift, kernel.MinBlockShift, 13, 30),
		}
		// Some boxes are within rounding of the longest that fits, near the origin or far from it.
		for i := range proxies {
			if a := r.Below(3); classifier.Scale[a] != 0 && r.OneIn(3) {
				b := geom.Point(geom.FromArray(classifier.Origin))
				lo, hi := gen.Axis(&b.Min, a), gen.Axis(&b.Max, a)
				*lo += r.Signed() * gen.Pick[float32](r, 1000, 1<<24, 1<<26, cell.Horizon) / classifier.Scale[a]
				*hi = *lo + (float32(classifier.Reach)+r.Whole(40)/4)/classifier.Scale[a]
				proxies[i].Bounds = b
			}
		}
		return func(k passes, m *memory) []uint32 {
			blocks := output[kernel.Block](m, n)
			k.Classify(blocks, guarded(m, proxies), guardedOne(m, classifier))
			return bitsOf(blocks...)
		}
	}, inParts)
}

func TestClassifyIsExactAtTheEdgeOfFitting(t *testing.T) {
	gen.CheckMany(t, 200, func(t *rapid.T, r gen.Rand) {
		size := gen.Pick[float32](r, 1, 0.1, 7.3, 1e-20, 1e33, 1e36, 1e37)
		quantum, origin := size/cell.Quanta, float32(r.Signed()*size)
		s := kernel.Classifier{
			Frame: cell.NewFrame([3]float32{origin, origin, origin}, [3]float32{size, size, size}),
			Reach: gen.Pick[int32](r, 1, 7) * cell.Quanta,
			Shift: kernel.MinBlockShift,
		}
		a, p := r.Below(3), kernel.Proxy{Layers: layers.All()}
		from := float32(gen.Pick(r, r.Signed()*1000, r.Signed()*0x1p25, r.Signed()*0x1p29, float32(s.Within[a]-s.Reach)+r.Whole(20)) * quantum)
		to := from + float32((float32(s.Reach)+float32(r.Signed()*12))*quantum)
		*gen.Axis(&p.Bounds.Min, a), *gen.Axis(&p.Bounds.Max, a) = from, to

		var got [1]kernel.Block
		kernel.Portable{}.Classify(got[:], []kernel.Proxy{p}, &s)
		if !p.Indexable() {
			if got[0] != kernel.Invalid {
				t.Fatalf("the invalid %v is in block %x", p.Bounds, got[0])
			}
			return
		}
		lo, hi := s.Quantize(a, from), s.Quantize(a, to)
		if unfit := hi-lo > s.Reach || max(-lo, hi) > s.Within[a]; unfit != (got[0] == kernel.Unfit) {
			t.Fatalf("in %+v, the quanta from %d to %d are in block %x", s, lo, hi, got[0])
		}
	})
}

func TestTallyEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		// The table is nearly full, so that searches collide and wrap around.
		d := kernel.BlockTable{Tallies: []kernel.Tally{{Block: kernel.Unfit - 1}}, Table: make([]int32, 16), Shift: 64 - 4}
		known := times(1+r.Below(15), func() kernel.Block { return kernel.Block(r.Below(1<<30))<<32 | kernel.Block(r.Below(4)) })
		for _, block := range known {
			id := int32(len(d.Tallies))
			d.Table[d.Find(block)], d.Tallies = id, append(d.Tallies, kernel.Tally{Block: block, ID: id})
		}
		blocks := times(n, func() kernel.Block { return gen.Pick(r, known...) })
		if n > 0 && r.OneIn(2) {
			blocks[r.Below(n)] += 4
		}
		return func(k passes, m *memory) []uint32 {
			ids, d := output[int32](m, n), guardedOne(m, kernel.BlockTable{Tallies: guarded(m, d.Tallies), Table: guarded(m, d.Table), Shift: d.Shift})
			done := k.Tally(ids, guarded(m, blocks), d)
			return slices.Concat(bitsOf(ids[:done]...), bitsOf(d.Tallies...))
		}
	})
}

func TestScatterEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		_, proxies := drawProxies(r, n)
		if r.OneIn(4) {
			zero := func() float32 { return gen.Pick(r, 0, gen.NegZero, gen.NaN) }
			for i := range proxies {
				proxies[i].Bounds = geom.AABB{Min: gen.Vec(zero), Max: gen.Vec(zero)}
			}
		}
		counts := make([]int32, 1+r.Below(5))
		binOf := times(1+r.Below(9), func() int32 { return int32(r.Below(len(counts))) })
		ids := times(n, func() int32 { return int32(r.Below(len(binOf))) })
		if r.OneIn(2) { // runs of proxies in one block
			slices.Sort(ids)
		}
		for _, id := range ids {
			counts[binOf[id]]++
		}
		var bins []kernel.Bin
		next, first := int32(0), r.Below(1<<20)
		for _, count := range counts {
			bins, next = append(bins, kernel.NewBin(next)), next+count
		}
		return func(k passes, m *memory) []uint32 {
			items, slots, bins := output[kernel.Item](m, n), guarded(m, ids), guarded(m, bins)
			k.Scatter(items, slots, guarded(m, proxies), first, guarded(m, binOf), bins)
			all := slices.Concat(bitsOf(slots...), bitsOf(bins...))
			for _, item := range items {
				all = append(append(all, bitsOf(item.Proxy)...), uint32(item.Index))
			}
			return all
		}
	}, inParts)
}

// guardedRecords returns a copy of r with room for n records, and just their Padding.
func guardedRecords(m *memory, r *kernel.Records, n int) *kernel.Records {
	n += kernel.Padding
	room := guardedOne(m, kernel.Records{Low: output[uint32](m, n), High: output[uint32](m, n), Keys: output[uint32](m, n), Slots: output[int32](m, n)})
	copy(room.Low, r.Low)
	copy(room.High, r.High)
	copy(room.Keys, r.Keys)
	copy(room.Slots, r.Slots)
	return room
}

func recordBits(r *kernel.Records, n int) []uint32 {
	return slices.Concat(r.Low[:n], r.High[:n], r.Keys[:n], bitsOf(r.Slots[:n]...))
}

// drawTable returns a table, and a source of keys that lie in its buckets.
func drawTable(r gen.Rand) (t cell.Table, buckets int, key func() uint32) {
	bounds := cell.Box{Min: [3]int32{-300, 0, 1000}, Max: [3]int32{100, gen.Pick[int32](r, 0, 200, cell.Horizon), 1100}}
	t, buckets = cell.NewTable(&bounds, gen.Pick(r, 0, 300))
	at := func(a int) int32 { return bounds.Min[a]>>cell.Bits + int32(r.Below(int(bounds.Span(a)))) }
	return t, buckets, func() uint32 { return t.Key(at(0), at(1), at(2)) }
}

// drawRecords returns n finished records.
func drawRecords(r gen.Rand, n int, key func() uint32) *kernel.Records {
	records := &kernel.Records{Keys: times(n, key), Slots: times(n, func() int32 { return int32(r.Below(1 << 26)) })}
	for _, w := range times(n, func() cell.Word { return drawWord(r, cell.Quanta) }) {
		records.Low, records.High = append(records.Low, uint32(w)), append(records.High, uint32(w>>32))
	}
	return records
}

func TestLocateEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		from := gen.Pick(r, 0, 3)
		s, items := drawItems(r, max(from+n, 1))
		l, _ := drawLayout(r, s, items)
		start := gen.Pick(r, kernel.Located{}, kernel.Located{End: 5, Cells: 9, Wide: 2})
		return func(k passes, m *memory) []uint32 {
			records, wide, at := guardedRecords(m, &kernel.Records{}, start.End+n), output[int32](m, start.Wide+n), guardedOne(m, start)
			k.Locate(records, wide, at, guarded(m, items[:from+n]), from, from+n, guardedOne(m, l))
			return slices.Concat(bitsOf(*at), recordBits(records, at.End), bitsOf(wide[:at.Wide]...))
		}
	}, inParts)
}

func TestExpandEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		table, _, key := drawTable(r)
		from := gen.Pick(r, 0, 3)
		located, end := drawRecords(r, from+n, key), from+n
		longest := gen.Pick(r, 1, 2, 2, 3, cell.MaxSpan) * cell.Quanta
		if n > 40 {
			longest = min(longest, 3*cell.Quanta)
		}
		for i := from; i < from+n; i++ {
			cells := 1
			located.Low[i], located.High[i] = located.Low[i]%cell.Earlier, 0
			for a := range 3 {
				reach := gen.Pick(r, cell.Quanta-1, longest-1, longest-cell.Quanta, r.Below(longest), r.Below(longest))
				located.High[i] |= uint32(reach) << (a * kernel.ReachBits)
				cells *= reach/cell.Quanta + 1
			}
			end += cells - 1
		}
		return func(k passes, m *memory) []uint32 {
			records := guardedRecords(m, located, end)
			k.Expand(records, from, from+n, guardedOne(m, table))
			return recordBits(records, end)
		}
	})
}

func TestCountAndDistributeEqualTheirTwins(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		table, buckets, key := drawTable(r)
		records := drawRecords(r, n, key)
		return func(k passes, m *memory) []uint32 {
			cursors, table := guarded(m, make([]uint32, buckets)), guardedOne(m, table)
			k.Count(cursors, guarded(m, records.Keys), table)
			counts, next := bitsOf(cursors...), uint32(0)
			for i, count := range counts {
				cursors[i], next = next, next+count
			}
			e := guardedOne(m, kernel.Entries{Words: output[cell.Word](m, n+kernel.Padding), Slots: output[int32](m, n+kernel.Padding)})
			k.Distribute(e, cursors, guardedRecords(m, records, n), 0, n, table)
			return slices.Concat(counts, cursors, bitsOf(e.Words[:n]...), bitsOf(e.Slots[:n]...))
		}
	}, inParts)
}
