package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// maxNotes is how many steps one call of Cross takes. Their pairs usually fit the output. If they do
// not, the next call repeats the steps that were left over.
const maxNotes = kernel.PairBatch / 2

var firstsTable Mem // element n masks the first n entries in a result of sixteen

func newFirstsTable() Mem {
	table, bits := GLOBL("firstsTable", RODATA|NOPTR), uint32(0)
	for n := range kernel.Padding + 1 {
		DATA(4*n, U32(bits))
		bits |= 3 << packedBit(n)
	}
	return table
}

// raise makes r at least floor.
func raise(r Register, floor Op) {
	CMPQ(r, floor)
	CMOVQLT(floor, r)
}

// cross works in four loops, so that none has a branch that depends on the size of a usual bucket or on
// a test. A step compares a record with 16 entries, and has a note: the record, the first entry, and
// the bits of the entries that it met. The loops write the notes, take the steps, drop the notes that
// met nothing, and write the pairs of the others.
func cross() {
	Implement("crossAVX2")
	var r kernel.Records
	var c kernel.Candidates
	var cursor kernel.Cursor
	room := func() Mem { return AllocLocal(4 * (maxNotes + 2*lanes)) }
	records, firsts, mets, notes := room(), room(), room(), zero()
	array := func(offset uintptr) Register { return load64(field(param("r"), offset)) }

	record, j := load64(field(param("at"), unsafe.Offsetof(cursor.Step))), GP64()
	resume := load64(field(param("at"), unsafe.Offsetof(cursor.Other)))
	keys, starts, shift := array(unsafe.Offsetof(r.Keys)), data("starts"), load32(field(param("t"), unsafe.Offsetof(cell.Table{}.Shift)))
	loop("record", record, argument("count"), 1, func() {
		bucket := GP64()
		SHRXL(shift.As32(), element(keys, record, 4), bucket.As32())
		MOVL(element(starts, bucket, 4), j.As32())
		raise(j, resume)
		XORL(resume.As32(), resume.As32())
		end := load32(element(starts, bucket, 4).Offset(4))
		Label("steps")
		jumpIf(JGE, notes, U32(maxNotes), "noted")
		Comment("A note counts only if its step has entries. Until the step is taken, it holds the end of the bucket in place of its bits.")
		for range usualSteps {
			MOVL(record.As32(), records.Idx(notes, 4))
			MOVL(j.As32(), firsts.Idx(notes, 4))
			MOVL(end.As32(), mets.Idx(notes, 4))
			CMPQ(j, end)
			ADCQ(U8(0), notes)
			ADDQ(U8(kernel.Padding), j)
		}
		jumpIf(JLT, j, end, "steps")
	})
	XORL(j.As32(), j.As32()) // The next call must not skip entries of the next record.
	Label("noted")
	save := func(record, j Register) {
		MOVQ(record, field(param("at"), unsafe.Offsetof(cursor.Step)))
		MOVQ(j, field(param("at"), unsafe.Offsetof(cursor.Other)))
	}
	save(record, j)

	e, i := loadEntries(), zero()
	lows, highs, masks, most := array(unsafe.Offsetof(r.Low)), array(unsafe.Offsetof(r.High)), address(firstsTable), load32(U32(kernel.Padding))
	loop("step", i, notes, 1, func() {
		record, j, left := load32(records.Idx(i, 4)), load32(firsts.Idx(i, 4)), load32(mets.Idx(i, 4))
		word := blend(broadcast(element(lows, record, 4)), broadcast(element(highs, record, 4)), 0b10101010)
		SUBQ(j, left)
		CMPQ(left, most)
		CMOVQGT(most, left)
		met := e.sixteen(e.meets(probeOf(word)), j)
		ANDL(element(masks, left, 4), met.As32())
		MOVL(met.As32(), mets.Idx(i, 4))
	})

	Comment("These are loaded again, which frees their registers for the loop above.")
	e.out, e.table = param("out"), address(packTable)
	fruitful, i := zero(), zero()
	loop("drop", i, notes, lanes, func() {
		met := load(mets.Idx(i, 4))
		keep := signs(equal(met, e.zero))
		NOTL(keep.As32())
		firstBits(keep, i, notes, lanes)
		appendKept(e.table, keep, fruitful, column{met, mets}, column{firsts.Idx(i, 4), firsts}, column{records.Idx(i, 4), records})
	})

	n, i, slots := zero(), zero(), array(unsafe.Offsetof(r.Slots))
	loop("note", i, fruitful, 1, func() {
		jumpIf(JGT, n, U32(kernel.PairBatch-kernel.Padding), "overflow")
		slot := broadcast(element(slots, load32(records.Idx(i, 4)), 4))
		e.appendMet(unpack(load32(mets.Idx(i, 4))), load32(firsts.Idx(i, 4)), n, field(e.out, unsafe.Offsetof(c.B)), func() {
			VMOVDQU(slot, field(e.out, unsafe.Offsetof(c.A)).Idx(n, 4))
		})
	})
	finish(n)

	Label("overflow")
	save(load32(records.Idx(i, 4)), load32(firsts.Idx(i, 4)))
	finish(n)
}

// usualSteps is enough for a bucket of 48 entries, which few exceed.
const usualSteps = 3

// overlaps holds eight items in its vectors, and compares each earlier item with them. It works back from the
// end, so that a short last group overlaps the one before at the front, where that costs least.
func overlaps() {
	Implement("overlapsAVX2")
	sets, items, first := param("sets"), data("items"), load64(length("items"))
	Label("group")
	SUBQ(U8(lanes), first)
	raise(first, zero())
	lo, hi, _ := loadBoxes(itemAt(items, first.As32()), itemSize)
	item, later, i := load64(items), load64(I32(-2)), zero()
	loop("item", i, address(field(first, lanes-1)), 1, func() {
		var apart VecVirtual
		for a := range 3 {
			fold(&apart, or, or(cmpF(lo[a], greater, axisField(item, boxOffset+12, a)), cmpF(hi[a], less, axisField(item, boxOffset, a))))
		}
		met := signs(apart)
		XORL(U32(1<<lanes-1), met.As32())
		SHLXQ(first, met, met)
		ANDQ(later, met)
		ORQ(met, element(sets, i, 8))
		ADDQ(later, later)
		ADDQ(U8(itemSize), item)
	})
	jumpIf(JGT, first, U8(1), "group")
	finish()
}

// verifyAhead is how many pairs ahead Verify prefetches, which is about a wait for memory.
const verifyAhead = 96

// verify tests eight pairs in a step, and what is left over one by one.
func verify() {
	Implement("verifyAVX2")
	const indexOffset = unsafe.Offsetof(kernel.Item{}.Index)
	out, a, b, itemsA, itemsB := data("out"), data("a"), data("b"), data("itemsA"), data("itemsB")
	t, whole, n, i := newBoxTest(), length("a"), zero(), zero()
	ANDQ(I8(-lanes), whole)
	soon, head := zero(), load32(U32(verifyAhead))
	prefetchGroup := func() {
		for lane := range lanes {
			prefetchItemIn(itemsA, element(a, soon, 4).Offset(4*lane))
			prefetchItemIn(itemsB, element(b, soon, 4).Offset(4*lane))
		}
	}
	CMPQ(head, whole)
	CMOVQGT(whole, head)
	loop("prefetch", soon, head, lanes, prefetchGroup)
	loop("group", i, whole, lanes, func() {
		jumpIf(JGE, soon, whole, "prefetched")
		prefetchGroup()
		ADDQ(U8(lanes), soon)
		Label("prefetched")

		// A tail is the last 16 bytes that matter of an item: a coordinate, both masks and the index.
		var tailsA, tailsB [4]VecVirtual
		var failed [4]VecVirtual
		for row := range 4 {
			var p, q [2]Mem
			var apart [2]VecVirtual
			for half := range 2 {
				at := 4 * (row + 4*half)
				p[half], q[half] = itemIn(itemsA, element(a, i, 4).Offset(at)), itemIn(itemsB, element(b, i, 4).Offset(at))
				apart[half] = cmpF(t.own(p[half].Offset(int(boxOffset))), greater, t.other(q[half].Offset(int(boxOffset))))
			}
			const tail = int(indexOffset) - 12
			tailsA[row], tailsB[row] = halves(p[0].Offset(tail), p[1].Offset(tail)), halves(q[0].Offset(tail), q[1].Offset(tail))
			failed[row] = vec(VPACKSSDW, apart[1], apart[0])
			if row%2 == 1 {
				failed[row] = vec(VPACKSSWB, failed[row], failed[row-1])
			}
		}
		Comment("Each comparison is now a byte. Gather the six of each pair into its lane.")
		apart := or(joinHalves(failed[1], failed[3], 0), and(joinHalves(failed[1], failed[3], 1), constant(0xffff)))
		overlap := vec(VPERMD, equal(apart, constant(0)), load(constant(0, 2, 4, 6, 1, 3, 5, 7)))

		p, q := transposeRows(tailsA), transposeRows(tailsB)
		const layers, ignores, index = 1, 2, 3
		heeded := vec(VPMINUD, without(p[layers], q[ignores]), without(q[layers], p[ignores]))
		keep := signs(without(overlap, equal(heeded, constant(0))))
		first, second := p[index], q[index]
		CMPB(argument("lowFirst"), U8(0))
		JEQ(LabelRef("ordered"))
		lower := least(first, second)
		VPMAXSD(first, second, second)
		VMOVDQU(lower, first)
		Label("ordered")
		order := vec(VPERMQ, U8(0xd8), vec(VPMOVZXBD, element(address(packTable), keep, 8)))
		first, second = vec(VPERMD, first, order), vec(VPERMD, second, order)
		VMOVDQU(vec(VPUNPCKLDQ, second, first), element(out, n, 8))
		VMOVDQU(vec(VPUNPCKHDQ, second, first), element(out, n, 8).Offset(32))
		POPCNTL(keep.As32(), keep.As32())
		ADDQ(keep, n)
	})
	loop("pair", i, length("a"), 1, func() {
		p, q := itemAt(itemsA, element(a, i, 4)), itemAt(itemsB, element(b, i, 4))
		first, second := load32(field(p, indexOffset)), load32(field(q, indexOffset))
		CMPB(argument("lowFirst"), U8(0))
		JEQ(LabelRef("pair_ordered"))
		was := load64(first)
		CMPQ(first, second)
		CMOVQGT(second, first)
		CMOVQGT(was, second)
		Label("pair_ordered")
		MOVL(first.As32(), element(out, n, 8))
		MOVL(second.As32(), element(out, n, 8).Offset(4))
		t.count(t.own(field(p, boxOffset)), t.other(field(q, boxOffset)), n)
	})
	finish(n)
}
