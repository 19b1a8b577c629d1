package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/kernel"
)

// These helpers test one item at a time. A vector holds its minimum corner,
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

// other prepares the second box of a test. It swaps the corners and the masks to face those of own.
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

// itemIn is itemAt as an operand, in fewer instructions.
func itemIn(items Register, slot Mem) Mem {
	offset := GP64()
	IMUL3L(U8(itemSize), slot, offset.As32())
	return element(items, offset, 1)
}

func prefetchItem(item Register) {
	PREFETCHT0(field(item, 0))
	PREFETCHT0(field(item, unsafe.Offsetof(kernel.Item{}.Index)))
}

// prefetchItemIn asks for all of an item but its ID.
func prefetchItemIn(items Register, slot Mem) {
	item := itemIn(items, slot)
	PREFETCHT0(item.Offset(int(boxOffset)))
	PREFETCHT0(item.Offset(int(unsafe.Offsetof(kernel.Item{}.Index))))
}

// prefetchSlots asks for the items of a slice of slots all at once. The loop that tests them
// would wait for each in turn, because it stores to an address that depends on the test before.
func prefetchSlots(items, slots, count Register) {
	i := zero()
	loop("prefetch", i, count, 1, func() { prefetchItem(itemAt(items, element(slots, i, 4))) })
}
