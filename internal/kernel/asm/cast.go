package main

import (
	"math"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
)

func aim() {
	Implement("aimAVX2")
	var b kernel.Beam
	var c kernel.Cast
	var l cell.Layout
	beam, cast, layout := param("b"), param("c"), param("l")
	axes := func(offset uintptr) Mem { return field(layout, unsafe.Offsetof(l.Axes)+offset) }
	abs := func(v Op) VecVirtual { return and(v, constant(allBits, signBit-1)) }

	lo, motion, scale := widenFresh(field(cast, 0)), widenFresh(field(cast, unsafe.Offsetof(c.Motion))), axes(unsafe.Offsetof(l.Axes.Scale))
	half, sign := mulD(subD(widenFresh(field(cast, unsafe.Offsetof(c.Box.Max))), lo), doubles(0.5)), and(motion, constant(0, signBit))
	center := mulD(subD(addD(lo, half), axes(unsafe.Offsetof(l.Axes.Origin))), scale)
	half = addD(addD(mulD(half, scale), doubles(kernel.Pad)), mulD(abs(center), doubles(kernel.ExactError)))
	ifAny(vec(VCMPPD, notAtMost, doubles(kernel.MaxHalf), half), "narrow", func() { finishWith(false) })

	speed := addD(mulD(abs(motion), scale), doubles(kernel.Still))
	pace, fastest := vec(VDIVPD, speed, load(doubles(1))), across(VMAXPD, speed)
	ahead, reach := xor(subD(load(axes(unsafe.Offsetof(l.Axes.Middle))), center), sign), addD(half, axes(unsafe.Offsetof(l.Axes.Half)))
	from, enter := vec(VBROADCASTSD, argument("from")), mulD(subD(ahead, reach), pace)
	Comment("Most casts start inside. The branch lets them go on before the division ends.")
	ifAny(vec(VCMPPD, greater, from, enter), "started", func() { VMOVUPS(across(VMAXPD, enter), from) })
	VMOVSD(from.AsX(), field(beam, unsafe.Offsetof(b.Start)))
	VMOVSD(across(VMINPD, mulD(addD(ahead, reach), pace)).AsX(), field(beam, unsafe.Offsetof(b.End)))
	rate := mulD(fastest, doubles(kernel.MinPulses))
	VMOVSD(rate.AsX(), field(beam, unsafe.Offsetof(b.Rate)))

	center = addD(center, xor(mulD(from, speed), sign))
	half = addD(half, mulD(abs(center), doubles(kernel.StoredError)))
	tail := vec2(VROUNDPD, roundDown, mulD(subD(center, xor(half, sign)), doubles(1.0/cell.Quanta)))
	Comment("Each stride goes to the upper half of its lane, where a place has its key.")
	strides := and(vec(VPERMD, field(layout, unsafe.Offsetof(l.Stride)), load(constant(0, 0, 0, 1, 0, 2, 0, 2))), constant(0, allBits))
	VMOVDQU(or(vec2(VPSIGND, or(sign, constant(1)), strides), constant(1, 0, 1<<8, 0, 1<<16, 0, 1<<16, 0)), field(beam, unsafe.Offsetof(b.Steps)))
	base := broadcast(field(layout, unsafe.Offsetof(l.Base)))
	terms := blend(vec(VPMULUDQ, vec(VPSRLQ, U8(32), strides), addD(tail, doubles(roundingMagic))), base, 0b11000000)
	VMOVQ(vec(VPSLLQ, U8(32), across(VPADDQ, terms)).AsX(), field(beam, unsafe.Offsetof(b.At)))
	forward := xor(subD(center, mulD(addD(tail, doubles(0.5)), doubles(cell.Quanta))), sign)
	lead, trail := addD(addD(half, doubles(cell.Quanta/2)), forward), subD(addD(half, doubles(cell.Quanta/2)), forward)

	pulses := vec(VMINPD, doubles(kernel.MaxPulses), mulD(pace, rate))
	next := and(integers(mulD(subD(load(doubles(cell.Quanta)), lead), pulses)), constant(allBits&^3, allBits))
	VMOVDQU(or(next, constant(0, 0, 1, 0, 2, 0, 2, 0)), field(beam, unsafe.Offsetof(b.Next)))
	VMOVDQU(vec(VPSLLQ, U8(cell.Bits), integers(pulses)), field(beam, unsafe.Offsetof(b.Delta)))
	VMOVDQU(integers(mulD(addD(half, half), pulses)), field(beam, unsafe.Offsetof(b.Lag)))

	Comment("From here on, lane 3 stands for time. After the permutes, each lane is one test.")
	withTime := func(v Op, time uint32) VecVirtual { return blend(v, constant(time), 0b1000) }
	near := withTime(or(shr(vec(VPERMD, sign, load(constant(1, 3, 5, 7))), 29), laneNumbers()), kernel.NoByte)
	weight := withTime(narrow(mulD(speed, vec(VDIVPD, fastest, load(doubles(kernel.MaxWeight))))), math.Float32bits(kernel.MaxWeight))
	axis := GP64()
	VMOVMSKPD(vec(VCMPPD, same, fastest, speed), axis.As32())
	TZCNTL(axis.As32(), axis.As32())
	first := spread(axis)
	entered := blend(load(constant(0, 0, 1, 1, 2, 2, 0, 3)), first, 1<<kernel.LimitTest)
	left := blend(load(constant(1, 2, 0, 2, 0, 1, 3, 0)), first, 2<<kernel.LimitTest)

	enterWeight, leaveWeight := vec(VPERMD, weight, entered), vec(VPERMD, weight, left)
	slope := func(weight Op) VecVirtual {
		return vec(VCVTTPS2DQ, mulF(weight, constant(math.Float32bits(cell.Quanta))))
	}
	byEnter, byLeave := slope(leaveWeight), slope(enterWeight)
	picks := or(vec(VPERMD, near, entered), shl(xor(vec(VPERMD, near, left), constant(4)), 8))
	weights := or(shr(byEnter, cell.Bits), shl(shr(byLeave, cell.Bits), 8))
	Comment("The weights follow the picks.")
	VMOVDQU(vec(VPERMQ, U8(0xd8), vec(VPACKUSDW, weights, picks)), field(beam, unsafe.Offsetof(b.Picks)))
	VMOVDQU(or(shl(add(byLeave, constant(1)), 16), and(vec2(VPSIGND, constant(allBits), byEnter), constant(0xffff))), field(beam, unsafe.Offsetof(b.Slopes)))
	VMOVDQU(vec(VCVTTPS2DQ, addF(
		mulF(vec(VPERMD, withTime(narrow(lead), 0), entered), leaveWeight),
		mulF(vec(VPERMD, withTime(narrow(trail), 0), left), enterWeight))), field(beam, unsafe.Offsetof(b.Bounds)))
	finishWith(true)
}

func matchBeam() {
	Implement("matchBeamAVX2")
	var s kernel.BeamCell
	var b kernel.Beam
	e, beam := loadEntries(), param("b")
	e.prefetch("cells", unsafe.Sizeof(s), unsafe.Offsetof(s.From))

	Comment("A quarter of a vector holds four tests of one word, so the eight tests take two vectors.")
	var picks, weights [2]VecVirtual
	for i := range picks {
		picks[i] = or(vec(VPBROADCASTQ, field(beam, unsafe.Offsetof(b.Picks)).Offset(8*i)), constant(0, 0, 0x08080808, 0x08080808))
		weights[i] = vec(VPBROADCASTQ, field(beam, unsafe.Offsetof(b.Weights)).Offset(8*i))
	}
	axes := or(and(vec(VPMOVZXBW, field(beam, unsafe.Offsetof(b.Picks))), constant(^uint32(0x00040004))), constant(0x80008000))
	limit := add(vec(VPSRLQ, U8(kernel.LimitShift), vec(VPBROADCASTQ, field(beam, unsafe.Offsetof(b.Limit)))), constant(1))
	first := add(blend(e.zero, limit, 1<<kernel.LimitTest), field(beam, unsafe.Offsetof(b.Bounds)))

	e.search("cells", unsafe.Sizeof(s), unsafe.Offsetof(s.From), kernel.CastBatch, func(beamCell Register) stepTest {
		offsets := vec(VPSHUFB, axes, broadcast(field(beamCell, unsafe.Offsetof(s.Offsets))))
		all := add(first, vec(VPMADDWD, field(beam, unsafe.Offsetof(b.Slopes)), offsets))
		all = vec(VPACKSSDW, all, all)
		bounds := [2]VecVirtual{vec(VPERMQ, U8(0), all), vec(VPERMQ, U8(0xff), all)}
		onBeam := func(words Mem) VecVirtual {
			four := load(words)
			failed := func(i int) VecVirtual {
				return vec(VPCMPGTW, bounds[i], vec(VPMADDUBSW, weights[i], vec(VPSHUFB, picks[i], four)))
			}
			return or(failed(0), failed(1))
		}
		return func(j Register) GPVirtual {
			passed := e.sixteen(onBeam, j)
			CMPB(field(beamCell, unsafe.Offsetof(s.Offsets)+kernel.TagShift/8), U8(0))
			JEQ(LabelRef("tags_passed"))
			tag := broadcast(field(beamCell, unsafe.Offsetof(s.Offsets)))
			inCell := func(words Mem) VecVirtual { return and(xor(tag, words), constant(0, 0xff<<kernel.TagShift)) }
			ANDL(e.sixteen(inCell, j).As32(), passed.As32())
			Label("tags_passed")
			return passed
		}
	})
}

func intersect() {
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
		TZCNTL(axis.As32(), axis.As32())

		result := load64(n)
		IMUL3Q(U8(unsafe.Sizeof(r)), result, result)
		ADDQ(out, result)
		key := XMM()
		VMOVD(field(p, unsafe.Offsetof(item.Index)), key)
		VUNPCKLPS(t, key, key)
		Comment("Go copies a result in one load, which is quick only after one store.")
		VPINSRD(U8(unsafe.Offsetof(r.Slot)/4), element(slots, i, 4), key, key)
		VPINSRD(U8(unsafe.Offsetof(r.Axis)/4), axis.As32(), key, key)
		VMOVDQU(key, field(result, 0))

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
