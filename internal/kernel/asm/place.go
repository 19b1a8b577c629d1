package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

const proxySize = unsafe.Sizeof(kernel.Proxy{})

func classify() {
	Implement("classifyAVX2")
	var s kernel.Classifier
	blocks, proxy, sieve, i := data("blocks"), data("proxies"), param("s"), zero()
	loop("group", i, length("blocks"), lanes, func() {
		lo, hi, layers := loadBoxes(proxy, proxySize)
		invalid := equal(layers, constant(0))
		var slack Op = constant(0)
		var at [3]VecVirtual
		for a := range 3 {
			// As in AABB.Valid, a NaN difference fails too.
			invalid = or(invalid, cmpF(load(constant(0)), notAtMost, subF(hi[a], lo[a])))
			from, to := quantize(sieve, a, lo[a], hi[a])
			within := axisField(sieve, unsafe.Offsetof(s.Within), a)
			slack = or(or(add(within, from), sub(within, to)), slack)
			slack = or(sub(broadcast(field(sieve, unsafe.Offsetof(s.Reach))), sub(to, from)), slack)
			at[a] = vec(VPSRLVD, broadcast(field(sieve, unsafe.Offsetof(s.Shift))), add(from, constant(cell.Horizon)))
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
	ids, blocks, n, directory, i := data("ids"), data("blocks"), length("blocks"), param("d"), zero()
	tallies, table := load64(field(directory, unsafe.Offsetof(d.Tallies))), load64(field(directory, unsafe.Offsetof(d.Table)))
	shift, ratio, last := load64(field(directory, unsafe.Offsetof(d.Shift))), load64(U64(kernel.GoldenRatio)), load64(I32(-1))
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
	items, proxy, index := data("items"), data("proxies"), param("first")
	places, binOf, bins, i := data("places"), data("binOf"), data("bins"), zero()
	one := load(constant(1))
	loop("proxy", i, length("proxies"), 1, func() {
		bin := load32(element(binOf, load32(element(places, i, 4)), 4))
		IMUL3Q(U8(unsafe.Sizeof(kernel.Bin{})), bin, bin)
		ADDQ(bins, bin)
		slot := load32(field(bin, unsafe.Offsetof(kernel.Bin{}.Next)))
		MOVL(slot.As32(), element(places, i, 4))

		Comment("A bin has the lanes of a box and its layers, and then Next.")
		box, old := load(field(proxy, boxOffset)), load(field(bin, 0))
		bounds := blend(leastF(box, old), mostF(box, old), 0b00111000)
		VMOVUPS(blend(bounds, blend(or(box, old), add(old, one), 0b10000000), 0b11000000), field(bin, 0))

		IMUL3Q(U8(itemSize), slot, slot)
		ADDQ(items, slot)
		MOVQ(load64(field(proxy, 0)), field(slot, 0))
		VMOVUPS(box, field(slot, boxOffset))
		MOVL(index.As32(), field(slot, unsafe.Offsetof(kernel.Item{}.Index)))
		Comment("There are more bins than the hardware can follow.")
		PREFETCHT0(field(slot, 3*itemSize))
		prefetchAhead(field(proxy, 0), proxySize)
		INCQ(index)
		ADDQ(U8(proxySize), proxy)
	})
	finish()
}
