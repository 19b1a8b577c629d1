package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// cells has one of the eight cells in each lane.
func cells() {
	Implement("cellsAVX2")
	var l cell.Layout
	var r kernel.Run
	layout, corners := param("l"), load(constant(0, 1, 2, 3, 4, 5, 5, 5))
	byAxis := load(constant(0, 1, 2, 0, 1, 2, 2, 2))
	frame := func(offset uintptr) VecVirtual { return vec(VPERMD, field(layout, offset), byAxis) }
	limit := frame(unsafe.Offsetof(l.Limit))
	q := quantize(vec(VPERMD, field(param("r"), 0), corners), frame(unsafe.Offsetof(l.Origin)), negF(limit), limit, frame(unsafe.Offsetof(l.Scale)))
	bounds := field(layout, unsafe.Offsetof(l.Bounds))
	q = blend(most(q, bounds), least(q, bounds), 0b111000)

	key, skip := broadcast(field(layout, unsafe.Offsetof(l.Base))), param("skip")
	var low, high, empty, outside, reach Op = constant(0), constant(0), constant(0), constant(0), constant(0)
	for a, second := range []Mem{constant(0, 1), constant(0, 0, 1, 1), constant(0, 0, 0, 0, 1, 1, 1, 1)} {
		lo, hi := vec(VPERMD, q, load(constant(uint32(a)))), vec(VPERMD, q, load(constant(uint32(a+3))))
		at := add(vec(VPSRAD, U8(cell.Bits), lo), add(axisField(skip, 0, a), second))
		key = add(key, mul(at, axisField(layout, unsafe.Offsetof(l.Stride), a)))
		corner := shl(at, cell.Bits)
		from, to := sub(lo, corner), sub(hi, corner)
		empty, outside, reach = or(sub(hi, lo), empty), or(to, outside), most(to, reach)
		low = or(or(shl(most(sub(load(constant(cell.Quanta-1)), to), constant(0)), 8*a), shl(shr(from, 31), 24+2*a)), low)
		high = or(shl(most(from, constant(0)), 8*a), high)
	}
	shift := broadcast(field(layout, unsafe.Offsetof(l.Shift)))
	high = sub(high, tagOf(key, bucketBits(shift)))

	count, probes, buckets := zero(), [2]Mem{AllocLocal(4 * lanes), AllocLocal(4 * lanes)}, AllocLocal(4*lanes)
	inside := signs(or(outside, empty))
	XORL(U32(1<<lanes-1), inside.As32())
	appendKept(address(packTable), inside, count, column{low, probes[0]}, column{high, probes[1]}, column{vec(VPSRLVD, shift, key), buckets})

	out, starts, n, i := param("out"), data("starts"), zero(), zero()
	loop("cell", i, count, 1, func() {
		run, bucket := load64(n), load32(buckets.Idx(i, 4))
		IMUL3Q(U8(unsafe.Sizeof(r)), run, run)
		ADDQ(out, run)
		x := XMM()
		VMOVD(probes[0].Idx(i, 4), x)
		VPINSRD(U8(1), probes[1].Idx(i, 4), x, x)
		VPINSRQ(U8(1), element(starts, bucket, 4), x, x)
		VMOVDQU(x, field(run, 0))
		CMPL(load32(element(starts, bucket, 4)).As32(), element(starts, bucket, 4).Offset(4))
		ADCQ(U8(0), n)
	})
	Comment("The last lane is the second cell on every axis.")
	more := signs(without(exceeds(reach, constant(cell.Quanta-1)), empty))
	SHRL(U8(lanes-1), more.As32())
	finish(n, more.As8())
}

func match() {
	Implement("matchAVX2")
	var r kernel.Run
	e := loadEntries()
	e.prefetch("runs", unsafe.Sizeof(r), unsafe.Offsetof(r.From))
	e.search("runs", unsafe.Sizeof(r), unsafe.Offsetof(r.From), kernel.SlotBatch, func(run Register) stepTest {
		meets := e.meets(vec(VPBROADCASTQ, field(run, unsafe.Offsetof(r.Probe))))
		return func(j Register) GPVirtual { return e.sixteen(meets, j) }
	})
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
	item, whole := itemAt(data("items"), slot.As32()), param("to")
	SUBQ(U8(lanes-1), whole)
	jumpIf(JGE, slot, whole, "rest")
	var r kernel.Region
	var from, to [3]VecVirtual
	region, table := param("r"), address(packTable)
	for a := range 3 {
		from[a], to[a] = axisField(region, unsafe.Offsetof(r.Box.Min), a), axisField(region, unsafe.Offsetof(r.Box.Max), a)
	}
	loop("group", slot, whole, lanes, func() {
		lo, hi, layers := loadBoxes(item, itemSize)
		missed := equal(and(layers, broadcast(field(region, unsafe.Offsetof(r.Mask)))), constant(0))
		for a := range 3 {
			missed = or(or(cmpF(lo[a], greater, to[a]), cmpF(hi[a], less, from[a])), missed)
		}
		keep := signs(missed)
		XORL(U32(1<<lanes-1), keep.As32())
		appendKept(table, keep, n, column{add(spread(slot), laneNumbers()), field(out, 0)})
		ADDQ(U32(lanes*itemSize), item)
	})
	Label("rest")
	count := regionTest(n)
	loop("slot", slot, param("to"), 1, func() {
		MOVL(slot.As32(), element(out, n, 4))
		count(item)
		ADDQ(U8(itemSize), item)
	})
	finish(n)
}
