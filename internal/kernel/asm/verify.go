package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/kernel"
)

// The passes here test one item at a time. A vector holds its minimum corner,
// its maximum corner, its layers, and the layers that it ignores.

// boxTest compares such vectors.
type boxTest struct{ flip, swap, zero VecVirtual }

func newBoxTest() boxTest {
	return boxTest{
		flip: load(constant(0, 0, 0, signBit, signBit, signBit, 0, allBits)),
		swap: load(constant(3, 4, 5, 0, 1, 2, 7, 6)),
		zero: load(constant(0)),
	}
}

// own negates the maximum corner and inverts the ignored layers, so that all six
// comparisons go the same way and both layer tests are an AND.
func (t boxTest) own(box Mem) VecVirtual { return xor(t.flip, box) }

// other lines a box up against one from own.
func (t boxTest) other(box Mem) VecVirtual {
	return xor(vec(VPERMD, box, t.swap), constant(0, 0, 0, signBit, signBit, signBit, allBits, 0))
}

// count adds 1 to n if the boxes overlap and both layer tests pass.
func (t boxTest) count(own, other VecVirtual, n Register) {
	failed := signs(blend(cmpF(own, greater, other), equal(and(own, other), t.zero), 0b11000000))
	CMPL(failed.As32(), U8(1))
	ADCQ(U8(0), n)
}

func itemAt(items Register, slot Op) Register {
	item := load32(slot)
	IMUL3Q(U8(itemSize), item, item)
	ADDQ(items, item)
	return item
}

func prefetchItem(item Register) {
	PREFETCHT0(field(item, 0))
	PREFETCHT0(field(item, unsafe.Offsetof(kernel.Item{}.Index)))
}

// prefetchSlots asks for the items of a slice of slots all at once. In the loop that
// tests them, a store whose address depends on one test can hold up the next load.
func prefetchSlots(items, slots, count Register) {
	i := zero()
	loop("prefetch", i, count, 1, func() { prefetchItem(itemAt(items, element(slots, i, 4))) })
}

func verify() {
	Implement("verifyAVX2")
	out, a, b, itemsA, itemsB := data("out"), data("a"), data("b"), data("itemsA"), data("itemsB")
	t, count, n, i := newBoxTest(), length("a"), zero(), zero()
	pass := func(name string, lowFirst bool) {
		last := address(field(count, 0).Offset(-1))
		loop(name, i, count, 1, func() {
			soon := address(field(i, 32))
			CMPQ(soon, last)
			CMOVQGT(last, soon)
			prefetchItem(itemAt(itemsA, element(a, soon, 4)))
			prefetchItem(itemAt(itemsB, element(b, soon, 4)))
			p, q := itemAt(itemsA, element(a, i, 4)), itemAt(itemsB, element(b, i, 4))
			first, second := load32(field(p, unsafe.Offsetof(kernel.Item{}.Index))), load32(field(q, unsafe.Offsetof(kernel.Item{}.Index)))
			if lowFirst {
				was := load64(first)
				CMPQ(first, second)
				CMOVQGT(second, first)
				CMOVQGT(was, second)
			}
			MOVL(first.As32(), element(out, n, 8))
			MOVL(second.As32(), element(out, n, 8).Offset(4))
			t.count(t.own(field(p, boxOffset)), t.other(field(q, boxOffset)), n)
		})
		finish(n)
	}
	lowFirst := Load(Param("lowFirst"), GP8())
	TESTB(lowFirst, lowFirst)
	JZ(LabelRef("two_grids"))
	pass("sorted", true)
	Label("two_grids")
	pass("unsorted", false)
}

// regionTest returns a function that adds 1 to n if an item is in the region r.
func regionTest(n Register) func(item Register) {
	t := newBoxTest()
	Comment("The mask meets the item's layers, and the last lane always passes.")
	region := load(field(param("r"), 0))
	other := xor(vec(VPERMD, region, load(constant(3, 4, 5, 0, 1, 2, 6, 6))), t.flip)
	other = or(other, constant(0, 0, 0, 0, 0, 0, 0, allBits))
	return func(item Register) {
		t.count(or(t.own(field(item, boxOffset)), constant(0, 0, 0, 0, 0, 0, 0, allBits)), other, n)
	}
}

func filter() {
	Implement("filterAVX2")
	slots, items, n, i := data("slots"), data("items"), zero(), zero()
	prefetchSlots(items, slots, length("slots"))
	count := regionTest(n)
	loop("slot", i, length("slots"), 1, func() {
		slot := load32(element(slots, i, 4))
		MOVL(slot.As32(), element(slots, n, 4))
		count(itemAt(items, slot.As32()))
	})
	finish(n)
}

func scan() {
	Implement("scanAVX2")
	out, slot, n := data("out"), param("from"), zero()
	item, count := itemAt(data("items"), slot.As32()), regionTest(n)
	loop("slot", slot, param("to"), 1, func() {
		MOVL(slot.As32(), element(out, n, 4))
		count(item)
		ADDQ(U8(itemSize), item)
	})
	finish(n)
}
