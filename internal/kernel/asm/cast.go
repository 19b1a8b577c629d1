package main

import (
	"math"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/slab"
)

// onStack frees the register of a value that a loop only reads.
func onStack(v VecVirtual) Mem {
	m := AllocLocal(4 * lanes)
	VMOVUPS(v, m)
	return m
}

// byteOf converts one byte of each lane to a float.
func byteOf(v Op, i uint32) VecVirtual {
	const zeros = 0x80808000
	return vec(VCVTDQ2PS, vec(VPSHUFB, constant(zeros|i, zeros|(4+i), zeros|(8+i), zeros|(12+i)), v))
}

func pierce() {
	Implement("pierceAVX2")
	var s kernel.Stop
	var b kernel.Beam
	e, beam := loadEntries(), param("b")
	stop, i := data("stops"), zero()
	loop("prefetch", i, length("stops"), 1, func() {
		e.prefetch(load32(field(stop, unsafe.Offsetof(s.From))))
		ADDQ(U8(unsafe.Sizeof(s)), stop)
	})
	var pace [3]Mem
	for a := range pace {
		pace[a] = onStack(axisField(beam, unsafe.Offsetof(b.Pace), a))
	}
	limit, mirrored := onStack(broadcast(field(beam, unsafe.Offsetof(b.Limit)))), broadcast(field(beam, unsafe.Offsetof(b.Mirrored)))

	stop, i, j := data("stops"), zero(), GP64()
	loop("stop", i, length("stops"), 1, func() {
		MOVL(field(stop, unsafe.Offsetof(s.From)), j.As32())
		end, tag := load32(field(stop, unsafe.Offsetof(s.To))), broadcast(field(stop, unsafe.Offsetof(s.Tag)))
		var lead, trail [3]VecVirtual
		for a := range 3 {
			corner := axisField(stop, unsafe.Offsetof(s.Corner), a)
			lead[a] = subF(axisField(beam, unsafe.Offsetof(b.Lead), a), corner)
			trail[a] = subF(load(constant(math.Float32bits(cell.Quanta))), subF(axisField(beam, unsafe.Offsetof(b.Trail), a), corner))
		}
		loop("step", j, end, lanes, func() {
			jumpIf(JGT, e.found, U32(kernel.CastBatch-lanes), "full")
			first, second := load(element(e.words, j, 8)), element(e.words, j, 8).Offset(4*lanes)
			low, high := vec(VSHUFPS, U8(0x88), second, first), vec(VSHUFPS, U8(0xdd), second, first)
			swap := and(xor(low, high), mirrored)
			near, far := xor(low, swap), xor(high, swap)
			var enter, leave Op = constant(0), limit
			for a := range 3 {
				enter = most(mulF(subF(byteOf(near, uint32(a)), lead[a]), pace[a]), enter)
				leave = least(mulF(subF(trail[a], byteOf(far, uint32(a))), pace[a]), leave)
			}
			keep := signs(vec(VPERMQ, U8(0xd8), without(equal(shr(far, 24), tag), exceeds(enter, leave))))
			firstBits(keep, j, end, lanes)
			appendKept(e.table, keep, e.found, column{element(e.slots, j, 4), field(e.out, 0)})
		})
		ADDQ(U8(unsafe.Sizeof(s)), stop)
	})
	finish(e.found, i)

	Label("full")
	MOVL(j.As32(), field(stop, unsafe.Offsetof(s.From)))
	finish(e.found, i)
}

// widen converts the three floats at m, and the last of them again, to float64.
func widen(m Mem) VecVirtual {
	x := XMM()
	VPERMILPS(U8(0b10_10_01_00), m, x)
	return vec(VCVTPS2PD, x)
}

// across combines the four float64 lanes of v into each.
func across(combine func(...Op), v VecVirtual) VecVirtual {
	v = vec(combine, vec(VPERMPD, U8(0x4e), v), v)
	return vec(combine, vec(VPERMILPD, U8(0b0101), v), v)
}

func strike() {
	Implement("strikeAVX2")
	var c kernel.Cast
	var item kernel.Item
	var r kernel.Ranked
	out, slots, items, cast := data("out"), data("slots"), data("items"), param("c")
	const maxOffset = unsafe.Offsetof(c.Box.Max)
	boxMin, boxMax, motion := widen(field(cast, 0)), widen(field(cast, maxOffset)), widen(field(cast, unsafe.Offsetof(c.Motion)))
	mask, maxT, n, i := load32(field(cast, unsafe.Offsetof(c.Mask))), XMM(), zero(), zero()
	limit, err := Param("maxT").Resolve()
	if err != nil {
		panic(err)
	}
	VMOVSS(limit.Addr, maxT)
	loop("slot", i, length("slots"), 1, func() {
		p := itemAt(items, element(slots, i, 4))
		lo := vec(VDIVPD, motion, vec(VSUBPD, boxMax, widen(field(p, boxOffset))))
		hi := vec(VDIVPD, motion, vec(VSUBPD, boxMin, widen(field(p, boxOffset+maxOffset))))
		from, to := YMM(), YMM()
		VBLENDVPD(motion, hi, lo, from)
		VBLENDVPD(motion, lo, hi, to)
		Comment("Resting on a face gives 0/0. MAX and MIN then choose the constant.")
		enter := across(VMAXPD, vec(VMAXPD, constant(0), from))
		leave := across(VMINPD, vec(VMINPD, constant(0, uint32(math.Float64bits(math.Inf(1))>>32)), to))
		t, axis := XMM(), GP64()
		VCVTPD2PSX(enter.AsX(), t)
		VMOVMSKPD(vec(VCMPPD, U8(0), enter, from), axis.As32())
		ORL(U8(1<<slab.NoAxis), axis.As32())
		BSFL(axis.As32(), axis.As32())

		record := load64(n)
		IMUL3Q(U8(unsafe.Sizeof(r)), record, record)
		ADDQ(out, record)
		key := XMM()
		VMOVD(field(p, unsafe.Offsetof(item.Index)), key)
		VUNPCKLPS(t, key, key)
		VMOVQ(key, field(record, unsafe.Offsetof(r.Key)))
		MOVL(load32(element(slots, i, 4)).As32(), field(record, unsafe.Offsetof(r.Slot)))
		MOVL(axis.As32(), field(record, unsafe.Offsetof(r.Axis)))

		hit, inTime, onLayer := zero(), zero(), zero()
		VUCOMISD(enter.AsX(), leave.AsX())
		SETCC(hit.As8())
		VUCOMISS(t, maxT)
		SETCC(inTime.As8())
		TESTL(mask.As32(), field(p, unsafe.Offsetof(item.Layers)))
		SETNE(onLayer.As8())
		ANDL(inTime.As32(), hit.As32())
		ANDL(onLayer.As32(), hit.As32())
		ADDQ(hit, n)
	})
	finish(n)
}
