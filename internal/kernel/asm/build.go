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

func gaps() {
	Implement("gapsAVX2")
	var b kernel.Boxes
	lo := func(group Register, axis int) Mem {
		return field(group, unsafe.Offsetof(b.Min)).Offset(4 * lanes * axis)
	}
	hi := func(group Register, axis int) Mem {
		return field(group, unsafe.Offsetof(b.Max)).Offset(4 * lanes * axis)
	}
	group, other, i := param("group"), data("others"), zero()
	var near, far [3]VecVirtual
	for a := range 3 {
		near[a], far[a] = load(lo(group, a)), load(hi(group, a))
	}
	var nearest [kernel.Subsets]VecVirtual
	for subset := range nearest {
		nearest[subset] = load(constant(allBits))
	}
	loop("group", i, length("others"), 1, func() {
		for box := range kernel.Group {
			var gap Op = constant(0)
			for a := range 3 {
				gap = most(most(subF(broadcast(lo(other, a).Offset(4*box)), far[a]), subF(near[a], broadcast(hi(other, a).Offset(4*box)))), gap)
			}
			so := nearest[box%kernel.Subsets]
			VPMINUD(add(gap, constant(allBits)), so, so)
		}
		ADDQ(U32(unsafe.Sizeof(b)), other)
	})
	out := param("out")
	for subset, v := range nearest {
		VMOVDQU(v, field(out, uintptr(4*lanes*subset)))
	}
	finish()
}

const proxySize = unsafe.Sizeof(kernel.Proxy{})

func classify() {
	Implement("classifyAVX2")
	var s kernel.Classifier
	blocks, proxy, classifier, i := data("blocks"), data("proxies"), param("s"), zero()
	loop("group", i, length("blocks"), lanes, func() {
		lo, hi, layers := loadBoxes(proxy, proxySize)
		invalid := equal(layers, constant(0))
		// The sign of slack is set if the box is too long, or was clamped at either end.
		var slack Op = constant(0)
		var at [3]VecVirtual
		for a := range 3 {
			// As in AABB.Valid, a NaN difference fails too.
			invalid = or(invalid, cmpF(load(constant(0)), notAtMost, subF(hi[a], lo[a])))
			from, to := quantize(classifier, a, lo[a], hi[a])
			within := axisField(classifier, unsafe.Offsetof(s.Within), a)
			slack = or(or(add(within, from), sub(within, to)), slack)
			slack = or(sub(broadcast(field(classifier, unsafe.Offsetof(s.Reach))), sub(to, from)), slack)
			at[a] = vec(VPSRLVD, broadcast(field(classifier, unsafe.Offsetof(s.Shift))), add(from, constant(cell.Horizon)))
		}
		Comment("Unfit is all ones but the last bit, and Invalid is all ones.")
		unfit := vec(VPSRAD, U8(31), slack)
		low := or(at[0], shl(at[1], kernel.BlockBits))
		low = or(add(or(low, unfit), unfit), invalid)
		high := or(or(shr(at[1], 32-kernel.BlockBits), shl(at[2], 2*kernel.BlockBits-32)), or(unfit, invalid))
		low, high = vec(VPERMQ, U8(0xd8), low), vec(VPERMQ, U8(0xd8), high)
		VMOVDQU(vec(VPUNPCKLDQ, high, low), element(blocks, i, 8))
		VMOVDQU(vec(VPUNPCKHDQ, high, low), element(blocks, i, 8).Offset(32))
		ADDQ(U32(lanes*proxySize), proxy)
	})
	finish()
}

func tally() {
	Implement("tallyAVX2")
	var d kernel.BlockTable
	var t kernel.Tally
	ids, blocks, n, blockTable, i := data("ids"), data("blocks"), length("blocks"), param("d"), zero()
	tallies, table := load64(field(blockTable, unsafe.Offsetof(d.Tallies))), load64(field(blockTable, unsafe.Offsetof(d.Table)))
	shift, ratio, last := load64(field(blockTable, unsafe.Offsetof(d.Shift))), load64(U64(kernel.GoldenRatio)), load64(I32(-1))
	SHRXQ(shift, last, last)
	at, id, found := GP64(), GP64(), GP64()
	loop("block", i, n, 1, func() {
		block := load64(element(blocks, i, 8))
		MOVQ(block, at)
		IMULQ(ratio, at)
		SHRXQ(shift, at, at)
		Label("look")
		MOVL(element(table, at, 4), id.As32())
		IMUL3Q(U8(unsafe.Sizeof(t)), id, found)
		jumpIf(JNE, block, element(tallies, found, 1), "other")
		INCL(element(tallies, found, 1).Offset(int(unsafe.Offsetof(t.Count))))
		MOVL(id.As32(), element(ids, i, 4))
	})
	finish(i)

	Label("other")
	INCQ(at)
	ANDQ(last, at)
	jumpIf(JNE, id, U8(0), "look")
	finish(i)
}

func scatter() {
	Implement("scatterAVX2")
	items, slots, proxy, index := data("items"), data("slots"), data("proxies"), param("first")
	ids, binOf, bins, i := data("ids"), data("binOf"), data("bins"), zero()
	one := load(constant(1))
	loop("proxy", i, length("proxies"), 1, func() {
		bin := load32(element(binOf, load32(element(ids, i, 4)), 4))
		IMUL3Q(U8(unsafe.Sizeof(kernel.Bin{})), bin, bin)
		ADDQ(bins, bin)
		slot := load32(field(bin, unsafe.Offsetof(kernel.Bin{}.Next)))
		MOVL(slot.As32(), element(slots, i, 4))

		Comment("A bin has the lanes of a box and its layers, and then Next.")
		box, old := load(field(proxy, boxOffset)), load(field(bin, 0))
		bounds := blend(leastF(box, old), mostF(box, old), 0b00111000)
		VMOVUPS(blend(bounds, blend(or(box, old), add(old, one), 0b10000000), 0b11000000), field(bin, 0))

		IMUL3Q(U8(itemSize), slot, slot)
		ADDQ(items, slot)
		MOVQ(load64(field(proxy, 0)), field(slot, 0))
		VMOVUPS(box, field(slot, boxOffset))
		MOVL(index.As32(), field(slot, unsafe.Offsetof(kernel.Item{}.Index)))
		Comment("The CPU's own prefetching cannot follow this many bins.")
		PREFETCHT0(field(slot, 3*itemSize))
		prefetchAhead(field(proxy, 0), proxySize)
		INCQ(index)
		ADDQ(U8(proxySize), proxy)
	})
	finish()
}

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
		Comment("Each round reads the records that the round before added.")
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
	r, cursors, end, i := loadRecords(param("r")), data("cursors"), param("to"), param("from")
	words, slots := load64(field(param("e"), unsafe.Offsetof(e.Words))), load64(field(param("e"), unsafe.Offsetof(e.Slots)))
	shift := load32(field(param("t"), unsafe.Offsetof(cell.Table{}.Shift)))
	loop("record", i, end, 1, func() {
		bucket := GP64()
		SHRXL(shift.As32(), r.keys.Idx(i, 4), bucket.As32())
		at := load32(element(cursors, bucket, 4))
		MOVL(address(field(at, 1)).As32(), element(cursors, bucket, 4))
		word := XMM()
		VMOVD(r.low.Idx(i, 4), word)
		VPINSRD(U8(1), r.high.Idx(i, 4), word, word)
		VMOVQ(word, element(words, at, 8))
		MOVL(load32(r.slots.Idx(i, 4)).As32(), element(slots, at, 4))
		Comment("Stores wait for the cache one after another, but prefetches wait together.")
		PREFETCHT0(element(words, at, 8).Offset(32))
		PREFETCHT0(element(slots, at, 4).Offset(16))
	})
	finish()
}
