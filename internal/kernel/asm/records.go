package main

import (
	"fmt"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// records holds the addresses of the arrays of a kernel.Records.
type records struct{ low, high, keys, slots Mem }

func loadRecords(base Register) records {
	var r kernel.Records
	array := func(offset uintptr) Mem { return Mem{Base: load64(field(base, offset))} }
	return records{
		array(unsafe.Offsetof(r.Low)), array(unsafe.Offsetof(r.High)),
		array(unsafe.Offsetof(r.Keys)), array(unsafe.Offsetof(r.Slots)),
	}
}

func locate() {
	Implement("locateAVX2")
	var l cell.Layout
	var at kernel.Located
	r, layout, progress, table := loadRecords(param("r")), param("l"), param("at"), address(packTable)
	slot, item := param("from"), GP64()
	IMUL3Q(U8(itemSize), slot, item)
	ADDQ(data("items"), item)
	end, total := load64(field(progress, unsafe.Offsetof(at.End))), load(constant(0))
	loop("group", slot, param("to"), lanes, func() {
		lo, hi, _ := loadBoxes(item, itemSize)
		key := broadcast(field(layout, unsafe.Offsetof(l.Base)))
		var low, reach, all, slack, cells Op = constant(0), constant(0), constant(0), constant(0), nil
		for a := range 3 {
			from, to := quantize(layout, a, lo[a], hi[a])
			from = most(from, axisField(layout, unsafe.Offsetof(l.Bounds)+unsafe.Offsetof(l.Bounds.Min), a))
			to = least(to, axisField(layout, unsafe.Offsetof(l.Bounds)+unsafe.Offsetof(l.Bounds.Max), a))
			slack = or(sub(to, from), slack)
			key = add(key, mul(vec(VPSRAD, U8(cell.Bits), from), axisField(layout, unsafe.Offsetof(l.Stride), a)))
			near := and(from, constant(cell.Quanta-1))
			far := add(sub(to, from), near)
			low, reach, all = or(shl(near, 8*a), low), or(shl(far, kernel.ReachBits*a), reach), or(far, all)
			span := add(shr(far, cell.Bits), constant(1))
			if cells != nil {
				span = vec(VPMULLW, cells, span)
			}
			cells = span
		}
		outside := vec(VPSRAD, U8(31), slack)
		narrow := equal(shr(all, kernel.ReachBits), constant(0))
		keep := without(narrow, outside)
		VPADDD(and(keep, cells), total, total)
		slots := add(spread(slot), laneNumbers())
		appendKept(table, signs(keep), end, column{low, r.low}, column{reach, r.high}, column{key, r.keys}, column{slots, r.slots})

		wide := signs(or(narrow, outside))
		XORL(U32(1<<lanes-1), wide.As32())
		JZ(LabelRef("narrow"))
		count := load64(field(progress, unsafe.Offsetof(at.Wide)))
		appendKept(table, wide, count, column{slots, Mem{Base: data("wide")}})
		MOVQ(count, field(progress, unsafe.Offsetof(at.Wide)))
		Label("narrow")
		ADDQ(U32(lanes*itemSize), item)
	})
	MOVQ(end, field(progress, unsafe.Offsetof(at.End)))
	sum := add(total, vec(VPERMQ, U8(0x4e), total))
	sum = add(sum, vec(VPSHUFD, U8(0x4e), sum))
	sum = add(sum, vec(VPSHUFD, U8(0xb1), sum))
	cells := GP64()
	VMOVD(sum.AsX(), cells.As32())
	ADDQ(cells, field(progress, unsafe.Offsetof(at.Cells)))
	finish()
}

func expand() {
	Implement("expandAVX2")
	var t cell.Table
	r, end, numbering, table := loadRecords(param("r")), param("to"), param("t"), address(packTable)
	for a := range 3 {
		stride, step := axisField(numbering, unsafe.Offsetof(t.Stride), a), uint32(cell.Quanta)<<(kernel.ReachBits*a)
		i, round := param("from"), fmt.Sprintf("axis%d", a)
		Label(round)
		Comment("Each round reads the records that the one before added.")
		stop := load64(end)
		loop(round+"_group", i, stop, lanes, func() {
			high := load(r.high.Idx(i, 4))
			more := signs(exceeds(and(high, constant((cell.MaxSpan-1)*step)), constant(0)))
			firstBits(more, i, stop, lanes)
			low := or(and(load(r.low.Idx(i, 4)), constant(^(uint32(cell.Quanta-1)<<(8*a)))), constant(cell.Earlier<<(2*a)))
			appendKept(table, more, end, column{low, r.low}, column{sub(high, constant(step)), r.high},
				column{add(stride, r.keys.Idx(i, 4)), r.keys}, column{r.slots.Idx(i, 4), r.slots})
		})
		MOVQ(stop, i)
		jumpIf(JLT, i, end, round)
	}

	shift := broadcast(field(numbering, unsafe.Offsetof(t.Shift)))
	i, last := param("from"), load(constant(cell.Quanta-1))
	loop("words", i, end, lanes, func() {
		reach := load(r.high.Idx(i, 4))
		high := tagOf(load(r.keys.Idx(i, 4)), shift)
		for a := range 3 {
			far := and(shr(reach, kernel.ReachBits*a), constant(1<<kernel.ReachBits-1))
			high = or(high, shl(vec(VPSUBUSW, far, last), 8*a))
		}
		VMOVDQU(high, r.high.Idx(i, 4))
	})
	finish()
}

func count() {
	Implement("countAVX2")
	counts, keys, n, i := data("counts"), data("keys"), length("keys"), zero()
	shift := load32(field(param("t"), unsafe.Offsetof(cell.Table{}.Shift)))
	loop("key", i, n, 1, func() {
		bucket := GP64()
		SHRXL(shift.As32(), element(keys, i, 4), bucket.As32())
		INCL(element(counts, bucket, 4))
	})
	finish()
}

func distribute() {
	Implement("distributeAVX2")
	var e kernel.Entries
	r, cursors, count, i := loadRecords(param("r")), data("cursors"), param("count"), zero()
	words, slots := load64(field(param("e"), unsafe.Offsetof(e.Words))), load64(field(param("e"), unsafe.Offsetof(e.Slots)))
	shift := load32(field(param("t"), unsafe.Offsetof(cell.Table{}.Shift)))
	loop("record", i, count, 1, func() {
		bucket := GP64()
		SHRXL(shift.As32(), r.keys.Idx(i, 4), bucket.As32())
		at := load32(element(cursors, bucket, 4))
		MOVL(address(field(at, 1)).As32(), element(cursors, bucket, 4))
		word := XMM()
		VMOVD(r.low.Idx(i, 4), word)
		VPINSRD(U8(1), r.high.Idx(i, 4), word, word)
		VMOVQ(word, element(words, at, 8))
		MOVL(load32(r.slots.Idx(i, 4)).As32(), element(slots, at, 4))
		Comment("Stores miss the cache one after another, but prefetches all at once.")
		PREFETCHT0(element(words, at, 8).Offset(32))
		PREFETCHT0(element(slots, at, 4).Offset(16))
	})
	finish()
}
