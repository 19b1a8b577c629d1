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

// classify does not clamp. A position that would be clamped is too far away to fit either way. On an
// axis that is not divided, a position is 0 or NaN, and NaN passes each test of fitting.
func classify() {
	Implement("classifyAVX2")
	var s kernel.Classifier
	blocks, proxy, classifier, i := data("blocks"), data("proxies"), param("s"), zero()
	origin, scale := axisFields(classifier, unsafe.Offsetof(s.Origin)), axisFields(classifier, unsafe.Offsetof(s.Scale))
	var within [3]Mem
	for a := range within {
		whole := axisField(classifier, unsafe.Offsetof(s.Within), a)
		rounded := vec(VCVTDQ2PS, whole)
		Comment("If that rounded up, take the float before it.")
		within[a] = onStack(add(rounded, exceeds(vec(VCVTTPS2DQ, rounded), whole)))
	}
	reach, shift := onStack(vec(VCVTDQ2PS, broadcast(field(classifier, unsafe.Offsetof(s.Reach))))), broadcast(field(classifier, unsafe.Offsetof(s.Shift)))
	none := load(constant(0))
	loop("group", i, length("blocks"), lanes, func() {
		prefetchFar(field(proxy, 0), lanes*proxySize)
		lo, hi, layers := loadBoxes(proxy, proxySize)
		invalid := equal(layers, none)
		var unfit VecVirtual
		var at [3]VecVirtual
		longest := none
		for a := range 3 {
			// As in AABB.Valid, a NaN difference fails too.
			invalid = or(invalid, cmpF(none, notAtMost, subF(hi[a], lo[a])))
			position := func(x Op) VecVirtual { return vec2(VROUNDPS, roundDown, mulF(subF(x, origin[a]), scale[a])) }
			from, to := position(lo[a]), position(hi[a])
			longest = mostF(subF(to, from), longest)
			fold(&unfit, or, cmpF(mostF(subF(none, from), to), greater, within[a]))
			// A NaN converts to the sign bit alone.
			at[a] = vec(VPSRLVD, shift, and(add(vec(VCVTTPS2DQ, from), constant(cell.Horizon)), constant(signBit-1)))
		}
		Comment("Unfit is all ones but the last bit, and Invalid is all ones.")
		unfit = or(unfit, cmpF(longest, greater, reach))
		low := or(at[0], shl(at[1], kernel.BlockBits))
		low = or(add(or(low, unfit), unfit), invalid)
		high := or(or(shr(at[1], 32-kernel.BlockBits), shl(at[2], 2*kernel.BlockBits-32)), or(unfit, invalid))
		first, second := vec(VPUNPCKLDQ, high, low), vec(VPUNPCKHDQ, high, low)
		VMOVDQU(joinHalves(first, second, 0), element(blocks, i, 8))
		VMOVDQU(joinHalves(first, second, 1), element(blocks, i, 8).Offset(32))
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

// scatter takes eight proxies at a time if they are all in one block, as those of a small level or of
// a mesh mostly are. One by one, each would wait for the one before to store their bin.
func scatter() {
	Implement("scatterAVX2")
	items, slots, proxy, index := data("items"), data("slots"), data("proxies"), param("first")
	binOf, bins, count, i := data("binOf"), data("bins"), length("proxies"), zero()
	// place copies n proxies of one block to its bin.
	place := func(n int) {
		bin := load32(element(binOf, load32(element(slots, i, 4)), 4))
		IMUL3L(U8(unsafe.Sizeof(kernel.Bin{})), bin.As32(), bin.As32())
		next := element(bins, bin, 1).Offset(int(unsafe.Offsetof(kernel.Bin{}.Next)))
		slot := load32(next)
		if n == 1 {
			MOVL(slot.As32(), element(slots, i, 4))
		} else {
			VMOVDQU(add(broadcast(next), laneNumbers()), element(slots, i, 4))
		}
		IMUL3L(U8(itemSize), slot.As32(), slot.As32())

		Comment("A bin has the lanes of a box and its layers, and then Next.")
		old := load(element(bins, bin, 1))
		lo, hi, layers := old, old, old
		for k := range uintptr(n) {
			from, to := field(proxy, k*proxySize), element(items, slot, 1).Offset(int(k*itemSize))
			box := load(from.Offset(int(boxOffset)))
			lo, hi, layers = leastF(box, lo), mostF(box, hi), or(box, layers)
			MOVQ(load64(from), to)
			VMOVUPS(box, to.Offset(int(boxOffset)))
			MOVL(index.As32(), to.Offset(int(unsafe.Offsetof(kernel.Item{}.Index))))
			INCL(index.As32())
			// The CPU's own prefetching cannot follow so many bins, and the first-level cache has room for little of each.
			PREFETCHT0(to.Offset(2 * int(itemSize)))
			PREFETCHT1(to.Offset(8 * int(itemSize)))
		}
		VMOVUPS(blend(blend(lo, hi, 0b00111000), blend(layers, add(old, constant(uint32(n))), 0b10000000), 0b11000000), element(bins, bin, 1))
		ADDQ(U32(uintptr(n)*proxySize), proxy)
	}
	Label("group")
	prefetchAhead(field(proxy, 0), lanes*proxySize)
	end := address(field(i, lanes))
	jumpIf(JGT, end, count, "last")
	mixed := xor(broadcast(element(slots, i, 4)), element(slots, i, 4))
	VPTEST(mixed, mixed)
	JNZ(LabelRef("proxy"))
	place(lanes)
	MOVQ(end, i)
	JMP(LabelRef("group"))
	Label("last")
	MOVQ(count, end)
	loop("proxy", i, end, 1, func() { place(1) })
	jumpIf(JLT, i, count, "group")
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

// columns pairs the four fields of some records with the arrays of r.
func (r records) columns(low, high, keys, slots Op) []column {
	return []column{{low, r.low}, {high, r.high}, {keys, r.keys}, {slots, r.slots}}
}

func locate() {
	Implement("locateAVX2")
	var l cell.Layout
	var at kernel.Located
	r, layout, progress, table := loadRecords(param("r")), param("l"), param("at"), address(packTable)
	f, stride := loadFrame(layout), axisFields(layout, unsafe.Offsetof(l.Stride))
	first := axisFields(layout, unsafe.Offsetof(l.Bounds)+unsafe.Offsetof(l.Bounds.Min))
	last := axisFields(layout, unsafe.Offsetof(l.Bounds)+unsafe.Offsetof(l.Bounds.Max))
	slot, item := param("from"), GP64()
	IMUL3Q(U8(itemSize), slot, item)
	ADDQ(data("items"), item)
	end, total, slots := load64(field(progress, unsafe.Offsetof(at.End))), load(constant(0)), add(spread(slot), laneNumbers())
	loop("group", slot, param("to"), lanes, func() {
		prefetchFar(field(item, 0), lanes*itemSize)
		lo, hi, _ := loadBoxes(item, itemSize)
		key := broadcast(field(layout, unsafe.Offsetof(l.Base)))
		var low, reach, all, slack, cells VecVirtual
		for a := range 3 {
			from, to := most(f.quantize(a, lo[a]), first[a]), least(f.quantize(a, hi[a]), last[a])
			key = add(key, mul(vec(VPSRAD, U8(cell.Bits), from), stride[a]))
			near, side := and(from, constant(cell.Quanta-1)), sub(to, from)
			far := add(side, near)
			fold(&slack, or, side)
			fold(&low, or, shl(near, 8*a))
			fold(&reach, or, shl(far, kernel.ReachBits*a))
			fold(&all, or, far)
			fold(&cells, mul, add(shr(far, cell.Bits), constant(1)))
		}
		fields := r.columns(low, reach, key, slots)
		VPTEST(constant(allBits&^(1<<kernel.ReachBits-1)), or(all, slack))
		JNZ(LabelRef("misfits"))
		VPADDD(cells, total, total)
		for _, c := range fields {
			VMOVDQU(c.value, c.array.Idx(end, 4))
		}
		ADDQ(U8(lanes), end)
		JMP(LabelRef("next"))

		Label("misfits")
		outside := vec(VPSRAD, U8(31), slack)
		narrow := equal(shr(all, kernel.ReachBits), constant(0))
		keep := without(narrow, outside)
		VPADDD(and(keep, cells), total, total)
		appendKept(table, signs(keep), end, fields...)
		wide := signs(or(narrow, outside))
		XORL(U32(1<<lanes-1), wide.As32())
		JZ(LabelRef("next"))
		count := load64(field(progress, unsafe.Offsetof(at.Wide)))
		appendKept(table, wide, count, column{slots, Mem{Base: data("wide")}})
		MOVQ(count, field(progress, unsafe.Offsetof(at.Wide)))

		Label("next")
		VPADDD(constant(lanes), slots, slots)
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

// expand first sets aside the records that reach past their cell on any axis, since only those need
// to be read again for each axis.
func expand() {
	Implement("expandAVX2")
	var t cell.Table
	r, end, table := loadRecords(param("r")), param("to"), address(packTable)
	room := func() Mem { return AllocLocal(4 * (kernel.MaxExpanded + lanes)) }
	aside, count := records{room(), room(), room(), room()}, zero()
	tagShift, last, none := bucketBits(broadcast(field(param("t"), unsafe.Offsetof(t.Shift)))), load(constant(cell.Quanta-1)), load(constant(0))
	finishWords := func(i Register, reach, keys VecVirtual) {
		// X and Z go to the two halves of a lane, where one subtraction serves both.
		const field = 1<<kernel.ReachBits - 1
		xz := and(blendShorts(reach, shr(reach, 2*kernel.ReachBits-16)), constant(field<<16|field))
		y := and(shr(reach, kernel.ReachBits), constant(field))
		gaps := or(vec(VPSUBUSW, xz, load(constant((cell.Quanta-1)*0x10001))), shl(vec(VPSUBUSW, y, last), 8))
		VMOVDQU(or(gaps, tagOf(keys, tagShift)), r.high.Idx(i, 4))
	}
	// beyond masks the bits of a reach that count cells on an axis.
	beyond := func(axis int) uint32 { return (cell.MaxSpan - 1) * cell.Quanta << (kernel.ReachBits * axis) }
	// reaching returns a bit for each of the records from i up to stop whose reach has any bit of a mask.
	reaching := func(reach VecVirtual, mask uint32, i, stop Register) GPVirtual {
		more := signs(exceeds(and(reach, constant(mask)), none))
		firstBits(more, i, stop, lanes)
		return more
	}

	i, reaches := param("from"), load(constant(0))
	loop("firsts", i, end, lanes, func() {
		reach, keys := load(r.high.Idx(i, 4)), load(r.keys.Idx(i, 4))
		VPOR(reach, reaches, reaches)
		appendKept(table, reaching(reach, beyond(0)|beyond(1)|beyond(2), i, end), count, aside.columns(r.low.Idx(i, 4), reach, keys, r.slots.Idx(i, 4))...)
		finishWords(i, reach, keys)
	})

	for a := range 3 {
		axis, step := fmt.Sprintf("axis%d", a), uint32(cell.Quanta)<<(kernel.ReachBits*a)
		stride := axisField(param("t"), unsafe.Offsetof(t.Stride), a)
		spill := func(name string, of records, i, stop Register) {
			loop(axis+name, i, stop, lanes, func() {
				reach := load(of.high.Idx(i, 4))
				low := or(and(load(of.low.Idx(i, 4)), constant(^(uint32(cell.Quanta-1)<<(8*a)))), constant(cell.Earlier<<(2*a)))
				appendKept(table, reaching(reach, beyond(a), i, stop), end,
					r.columns(low, sub(reach, constant(step)), add(stride, of.keys.Idx(i, 4)), of.slots.Idx(i, 4))...)
			})
		}
		VPTEST(constant(beyond(a)), reaches)
		JZ(LabelRef(axis + "_done"))
		stop := load64(end)
		spill("_aside", aside, zero(), count)
		i := param("to")
		Label(axis + "_again")
		spill("_copies", r, i, stop)
		Comment("If any record reaches past its second cell, it goes on with the copies that it has just made.")
		VPTEST(constant(beyond(a)&^step), reaches)
		JZ(LabelRef(axis + "_done"))
		MOVQ(stop, i)
		MOVQ(end, stop)
		jumpIf(JLT, i, end, axis+"_again")
		Label(axis + "_done")
	}

	i = param("to")
	loop("copies", i, end, lanes, func() { finishWords(i, load(r.high.Idx(i, 4)), load(r.keys.Idx(i, 4))) })
	finish()
}

// blendShorts takes the low half of each lane from a, and the high half from b.
func blendShorts(a, b VecVirtual) VecVirtual {
	out := YMM()
	VPBLENDW(U8(0xaa), b, a, out)
	return out
}

func count() {
	Implement("countAVX2")
	counts, keys, n, i := data("counts"), data("keys"), length("keys"), zero()
	shift := load32(field(param("t"), unsafe.Offsetof(cell.Table{}.Shift)))
	unrolled("key", i, n, func(k int) {
		bucket := GP64()
		SHRXL(shift.As32(), element(keys, i, 4).Offset(4*k), bucket.As32())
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
	unrolled("record", i, end, func(k int) {
		of := func(array Mem) Mem { return array.Idx(i, 4).Offset(4 * k) }
		bucket := GP64()
		SHRXL(shift.As32(), of(r.keys), bucket.As32())
		at := load32(element(cursors, bucket, 4))
		MOVL(address(field(at, 1)).As32(), element(cursors, bucket, 4))
		word := XMM()
		VMOVD(of(r.low), word)
		VPINSRD(U8(1), of(r.high), word, word)
		VMOVQ(word, element(words, at, 8))
		MOVL(load32(of(r.slots)).As32(), element(slots, at, 4))
		Comment("Stores wait for the cache one after another, but prefetches wait together.")
		PREFETCHT0(element(words, at, 8).Offset(32))
		PREFETCHT0(element(slots, at, 4).Offset(16))
	})
	finish()
}
