package kernel_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

type recorder interface {
	Locate(*kernel.Records, []int32, *kernel.Located, []kernel.Item, int, int, *cell.Layout)
	Expand(*kernel.Records, int, int, *cell.Table)
	Count([]uint32, []uint32, *cell.Table)
	Distribute(*kernel.Entries, []uint32, *kernel.Records, int, *cell.Table)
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
	})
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
			k.Distribute(e, cursors, guardedRecords(m, records, n), n, table)
			return slices.Concat(counts, cursors, bitsOf(e.Words[:n]...), bitsOf(e.Slots[:n]...))
		}
	})
}
