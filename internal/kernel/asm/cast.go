package main

import (
	"math"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
)

func strike() {
	Implement("intersectAVX2")
	var c kernel.Cast
	var item kernel.Item
	var r kernel.Ranked
	out, slots, items, cast := data("out"), data("slots"), data("items"), param("c")
	prefetchSlots(items, slots, length("slots"))
	const maxOffset = unsafe.Offsetof(c.Box.Max)
	boxMin, boxMax, motion := widen(field(cast, 0)), widen(field(cast, maxOffset)), widen(field(cast, unsafe.Offsetof(c.Motion)))
	mask, maxT, n, i := load32(field(cast, unsafe.Offsetof(c.Mask))), XMM(), zero(), zero()
	VMOVSS(argument("maxT"), maxT)
	closest, leastKey := zero(), load64(I32(-1))
	loop("slot", i, length("slots"), 1, func() {
		p := itemAt(items, element(slots, i, 4))
		lo := vec(VDIVPD, motion, vec(VSUBPD, boxMax, widen(field(p, boxOffset))))
		hi := vec(VDIVPD, motion, vec(VSUBPD, boxMin, widen(field(p, boxOffset+maxOffset))))
		from, to := YMM(), YMM()
		VBLENDVPD(motion, hi, lo, from)
		VBLENDVPD(motion, lo, hi, to)
		Comment("Resting on a face gives 0/0. MAX and MIN then choose the constant.")
		enter := across(VMAXPD, vec(VMAXPD, constant(0), from))
		leave := across(VMINPD, vec(VMINPD, doubles(math.Inf(1)), to))
		t, axis := XMM(), GP64()
		VCVTPD2PSX(enter.AsX(), t)
		VMOVMSKPD(vec(VCMPPD, same, enter, from), axis.As32())
		ORL(U8(1<<exact.NoAxis), axis.As32())
		BSFL(axis.As32(), axis.As32())

		record := load64(n)
		IMUL3Q(U8(unsafe.Sizeof(r)), record, record)
		ADDQ(out, record)
		key := XMM()
		VMOVD(field(p, unsafe.Offsetof(item.Index)), key)
		VUNPCKLPS(t, key, key)
		Comment("Go copies a record in one load, which is quick only after one store.")
		VPINSRD(U8(unsafe.Offsetof(r.Slot)/4), element(slots, i, 4), key, key)
		VPINSRD(U8(unsafe.Offsetof(r.Axis)/4), axis.As32(), key, key)
		VMOVDQU(key, field(record, 0))

		hit, inTime, onLayer := zero(), zero(), zero()
		VUCOMISD(enter.AsX(), leave.AsX())
		SETCC(hit.As8())
		VUCOMISS(t, maxT)
		SETCC(inTime.As8())
		TESTL(mask.As32(), field(p, unsafe.Offsetof(item.Layers)))
		SETNE(onLayer.As8())
		ANDL(inTime.As32(), hit.As32())
		ANDL(onLayer.As32(), hit.As32())

		Comment("A miss counts as the largest key.")
		rank := GP64()
		VMOVQ(key, rank)
		ORQ(address(field(hit, 0).Offset(-1)), rank)
		CMPQ(rank, leastKey)
		CMOVQCS(rank, leastKey)
		CMOVQCS(n, closest)
		ADDQ(hit, n)
	})
	finish(n, closest)
}
