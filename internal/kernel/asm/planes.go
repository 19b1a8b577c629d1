package main

import (
	"math"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/geom"
)

// The frustum pass works in float64, four to a vector. It rounds every step as the
// predicate does, and so gives its answer.

const (
	doubleSize = 8
	vectorSize = 32
)

// atLeast is a predicate of VCMPPD.
const atLeast = U8(0x1d)

func broadcastD(m Mem) VecVirtual              { return vec(VBROADCASTSD, m) }
func leastD(a, b Op) VecVirtual                { return vec(VMINPD, b, a) }
func mostD(a, b Op) VecVirtual                 { return vec(VMAXPD, b, a) }
func cmpD(a Op, predicate U8, b Op) VecVirtual { return vec(VCMPPD, predicate, b, a) }

// bySignD takes each lane from ifClear or ifSet, by that lane's top bit in sign.
func bySignD(sign, ifClear, ifSet Op) VecVirtual {
	out := YMM()
	VBLENDVPD(sign, ifSet, ifClear, out)
	return out
}

func constantD(x float64) Mem {
	bits := math.Float64bits(x)
	return constant(uint32(bits), uint32(bits>>32))
}

// widenHalf converts the first (0) or the second (1) four float32s of v.
func widenHalf(v VecVirtual, half int) VecVirtual {
	if half == 0 {
		return vec(VCVTPS2PD, v.AsX())
	}
	x := XMM()
	VEXTRACTF128(U8(1), v, x)
	return vec(VCVTPS2PD, x)
}

// signsD returns the top bits of the eight float64s in two halves.
func signsD(half func(int) VecVirtual) GPVirtual {
	first, second := GP64(), GP64()
	VMOVMSKPD(half(0), first.As32())
	VMOVMSKPD(half(1), second.As32())
	SHLL(U8(lanes/2), second.As32())
	ORL(second.As32(), first.As32())
	return first
}

// far stands in for infinity, whose product with a normal's 0 would be NaN. Times
// any other float32, it outweighs every finite term and does not overflow.
const far = 0x1p800

func finiteLow(v Op) VecVirtual  { return mostD(v, constantD(-far)) }
func finiteHigh(v Op) VecVirtual { return leastD(v, constantD(far)) }

// cuttingPlanes lists in float64 the planes that have part of the box "within"
// outside them. It returns the list and its size in bytes.
func cuttingPlanes() (list Mem, size GPVirtual) {
	list, size = AllocLocal(geom.MaxPlanes*vectorSize), zero()
	within, plane := param("within"), data("planes")
	one := load(constantD(1))
	lo := blend(finiteLow(widen(field(within, 0))), one, 0b11000000)
	hi := blend(finiteHigh(vec(VPERMPD, U8(0b111001), vec(VCVTPS2PD, field(within, 8)))), one, 0b11000000)
	loop("plane", zero(), length("planes"), 1, func() {
		p := vec(VCVTPS2PD, field(plane, 0))
		VMOVUPS(p, list.Idx(size, 1))
		terms := mulD(p, bySignD(p, lo, hi))
		sum := terms
		for lane := 1; lane < 4; lane++ {
			sum = addD(sum, vec(VPERMPD, U8(lane), terms))
		}
		cuts := signs(cmpD(sum, less, constant(0)))
		ANDL(U8(1), cuts.As32())
		SHLL(U8(5), cuts.As32())
		ADDQ(cuts, size)
		ADDQ(U8(unsafe.Sizeof(geom.Plane{})), plane)
	})
	return list, size
}

func keepInPlanes() {
	Implement("keepInPlanesAVX2")
	planes, size := cuttingPlanes()
	finish(newScratch().keepEach("planes", func(lo, hi [3]VecVirtual, _ VecVirtual, _ Mem) GPVirtual {
		var low [2][3]VecVirtual
		var high [2][3]Mem
		for a := range 3 {
			for half := range 2 {
				high[half][a], low[half][a] = onStack(finiteHigh(widenHalf(hi[a], half))), finiteLow(widenHalf(lo[a], half))
			}
		}
		worst, at := [2]VecVirtual{load(constant(0)), load(constant(0))}, zero()
		loop("cut", at, size, vectorSize, func() {
			coefficient := func(i int) VecVirtual { return broadcastD(planes.Idx(at, 1).Offset(i * doubleSize)) }
			normal, d := [3]VecVirtual{coefficient(0), coefficient(1), coefficient(2)}, coefficient(3)
			for half := range 2 {
				term := func(a int) VecVirtual { return mulD(normal[a], bySignD(normal[a], load(high[half][a]), low[half][a])) }
				VMINPD(addD(addD(addD(term(0), term(1)), term(2)), d), worst[half], worst[half])
			}
		})
		return signsD(func(half int) VecVirtual { return cmpD(worst[half], atLeast, constant(0)) })
	}))
}
