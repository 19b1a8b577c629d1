package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

var cursor kernel.Cursor

// maxNotes is how many steps one call takes. Their pairs usually fit the output. If they do
// not, the next call repeats the steps that were left over.
const maxNotes = kernel.PairBatch / 2

// pairing is the state of Cross. The record that gives the probe is called the owner, and a
// step compares it with 16 entries.
//
// A store whose address depends on a test would hold up the next test. So the main loop writes a
// note for every step, whatever it met: the bits from sixteen, the first entry, and the owner.
// Afterwards, finish drops the notes that met nothing, and writes the pairs of the others.
type pairing struct {
	entries
	met, at, owner Mem
	firsts         Register // firsts[n] masks the first n entries in a result of sixteen
}

var firstsTable Mem

func newFirstsTable() Mem {
	table, bits := GLOBL("firstsTable", RODATA|NOPTR), uint32(0)
	for n := range kernel.Padding + 1 {
		DATA(4*n, U32(bits))
		bits |= 3 << packedBit(n)
	}
	return table
}

func newPairing() pairing {
	return pairing{loadEntries(), AllocLocal(4*maxNotes + 64), AllocLocal(4*maxNotes + 64), AllocLocal(4 * maxNotes), address(firstsTable)}
}

// pair compares a probe with the entries in [j, end), which must not be empty. When there is
// no room for another note, it jumps to "full".
func (p pairing) pair(probe Op, owner, j GPVirtual, end Register) {
	left := load64(end)
	step := func(last bool) {
		jumpIf(JEQ, p.found, U32(maxNotes), "full")
		met := p.sixteen(p.meets(probe), j)
		if last {
			ANDL(element(p.firsts, left, 4), met.As32())
		}
		MOVL(met.As32(), p.met.Idx(p.found, 4))
		MOVL(j.As32(), p.at.Idx(p.found, 4))
		MOVL(owner.As32(), p.owner.Idx(p.found, 4))
		INCQ(p.found)
	}
	SUBQ(j, left)
	jumpIf(JLE, left, U8(kernel.Padding), "last_step")
	Label("step")
	step(false)
	ADDQ(U8(kernel.Padding), j)
	SUBQ(U8(kernel.Padding), left)
	jumpIf(JGT, left, U8(kernel.Padding), "step")
	Label("last_step")
	step(true)
}

// finish turns the notes into pairs, whose A is owners[owner]. Then it calls save to store the
// cursor from the registers owner and j. If the output fills first, it has set them back to the
// first note that did not fit.
func (p pairing) finish(owners Register, owner, j GPVirtual, save func()) {
	var c kernel.Candidates
	Comment("These are loaded again, which frees their registers for the main loop.")
	p.out, p.table = param("out"), address(packTable)
	notes, i := zero(), zero()
	loop("drop", i, p.found, lanes, func() {
		met := load(p.met.Idx(i, 4))
		keep := signs(equal(met, p.zero))
		NOTL(keep.As32())
		firstBits(keep, i, p.found, lanes)
		appendKept(p.table, keep, notes, column{met, p.met}, column{p.at.Idx(i, 4), p.at}, column{p.owner.Idx(i, 4), p.owner})
	})
	n, i := zero(), zero()
	loop("note", i, notes, 1, func() {
		jumpIf(JGT, n, U32(kernel.PairBatch-kernel.Padding), "overflow")
		slot := broadcast(element(owners, load32(p.owner.Idx(i, 4)), 4))
		p.appendMet(unpack(load32(p.met.Idx(i, 4))), load32(p.at.Idx(i, 4)), n, field(p.out, unsafe.Offsetof(c.B)), func() {
			VMOVDQU(slot, field(p.out, unsafe.Offsetof(c.A)).Idx(n, 4))
		})
	})
	Label("save")
	save()
	finish(n)

	Label("overflow")
	MOVL(p.owner.Idx(i, 4), owner.As32())
	MOVL(p.at.Idx(i, 4), j.As32())
	JMP(LabelRef("save"))
}

// raise makes r at least floor.
func raise(r Register, floor Op) {
	CMPQ(r, floor)
	CMOVQLT(floor, r)
}

func cross() {
	Implement("crossAVX2")
	var r kernel.Records
	e, at := newPairing(), param("at")
	i, resume := load64(field(at, unsafe.Offsetof(cursor.Step))), load64(field(at, unsafe.Offsetof(cursor.Other)))
	j, end := zero(), GP64()
	record := func(array uintptr) Mem { return element(load64(field(param("r"), array)), i, 4) }

	Label("record")
	XORL(j.As32(), j.As32()) // The next call must not skip entries of the next record.
	jumpIf(JGE, i, param("count"), "full")
	bucket, starts := load32(field(param("t"), unsafe.Offsetof(cell.Table{}.Shift))), data("starts")
	SHRXL(bucket.As32(), record(unsafe.Offsetof(r.Keys)), bucket.As32())
	MOVL(element(starts, bucket, 4), j.As32())
	MOVL(element(starts, bucket, 4).Offset(4), end.As32())
	raise(j, resume)
	XORL(resume.As32(), resume.As32())
	jumpIf(JGE, j, end, "next")
	word := blend(broadcast(record(unsafe.Offsetof(r.Low))), broadcast(record(unsafe.Offsetof(r.High))), 0b10101010)
	e.pair(probeOf(word), i, j, end)
	Label("next")
	INCQ(i)
	JMP(LabelRef("record"))

	Label("full")
	e.finish(load64(field(param("r"), unsafe.Offsetof(r.Slots))), i, j, func() {
		at := param("at")
		MOVQ(i, field(at, unsafe.Offsetof(cursor.Step)))
		MOVQ(j, field(at, unsafe.Offsetof(cursor.Other)))
	})
}

// overlaps holds eight items in its vectors, and compares each earlier item with them. It takes the last
// eight first, so that any that are taken twice are those with the fewest before them.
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
