package main

import (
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
func cmpD(a Op, predicate U8, b Op) VecVirtual { return vec(VCMPPD, predicate, b, a) }

// bySignD takes each lane from ifClear or ifSet, by that lane's top bit in sign.
func bySignD(sign, ifClear, ifSet Op) VecVirtual {
	out := YMM()
	VBLENDVPD(sign, ifSet, ifClear, out)
	return out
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

// The corners of eight boxes lie in rows of float64: one for each axis of the minimum,
// the same for the maximum, and one of zeros, since 0 times an infinite side is NaN.
const (
	rowSize = lanes * doubleSize
	maxRows = 3 * rowSize
	zeroRow = 2 * maxRows
)

// cutSize is the size of a listed plane: its four coefficients in float64, and then the
// offset of the row that each axis of its normal multiplies.
const cutSize = 2 * vectorSize

// cuttingPlanes lists the planes that have part of the box "within" outside them. It
// returns the list and its size in bytes.
func cuttingPlanes() (list Mem, size GPVirtual) {
	list, size = AllocLocal(geom.MaxPlanes*cutSize), zero()
	within, plane := param("within"), data("planes")
	one := load(doubles(1))
	lo := blend(widen(field(within, 0)), one, 0b11000000)
	hi := blend(vec(VPERMPD, U8(0b111001), vec(VCVTPS2PD, field(within, 8))), one, 0b11000000)
	minRows := load(constant(0, 0, rowSize, 0, 2*rowSize, 0, 0, 0))
	loop("plane", zero(), length("planes"), 1, func() {
		p := vec(VCVTPS2PD, field(plane, 0))
		unused := cmpD(p, same, constant(0)) // 0 or -0
		VMOVUPS(p, list.Idx(size, 1))
		inmostRows := bySignD(p, add(minRows, constant(maxRows, 0)), minRows)
		VMOVUPS(bySignD(unused, inmostRows, constant(zeroRow, 0)), list.Idx(size, 1).Offset(vectorSize))
		terms := without(mulD(p, bySignD(p, lo, hi)), unused)
		sum := terms
		for lane := 1; lane < 4; lane++ {
			sum = addD(sum, vec(VPERMPD, U8(lane), terms))
		}
		cuts := signs(cmpD(sum, less, constant(0)))
		ANDL(U8(1), cuts.As32())
		IMUL3Q(U8(cutSize), cuts, cuts)
		ADDQ(cuts, size)
		ADDQ(U8(unsafe.Sizeof(geom.Plane{})), plane)
	})
	return list, size
}

func keepInPlanes() {
	Implement("keepInPlanesAVX2")
	cuts, size := cuttingPlanes()
	rows := AllocLocal(zeroRow + rowSize)
	for half := range 2 {
		VMOVUPS(load(constant(0)), rows.Offset(zeroRow+half*vectorSize))
	}
	finish(newScratch().keepEach("planes", func(lo, hi [3]VecVirtual, _ VecVirtual, _ Mem) GPVirtual {
		for row, side := range append(lo[:], hi[:]...) {
			for half := range 2 {
				VMOVUPS(widenHalf(side, half), rows.Offset(row*rowSize+half*vectorSize))
			}
		}
		worst, at := [2]VecVirtual{load(constant(0)), load(constant(0))}, zero()
		loop("cut", at, size, cutSize, func() {
			part := func(i int) Mem { return cuts.Idx(at, 1).Offset(i * doubleSize) }
			var terms [2][3]VecVirtual
			for a := range 3 {
				normal, row := broadcastD(part(a)), load64(part(4+a))
				for half := range 2 {
					terms[half][a] = mulD(normal, rows.Idx(row, 1).Offset(half*vectorSize))
				}
			}
			d := broadcastD(part(3))
			for half, t := range terms {
				VMINPD(addD(addD(addD(t[0], t[1]), t[2]), d), worst[half], worst[half])
			}
		})
		return signsD(func(half int) VecVirtual { return cmpD(worst[half], atLeast, constant(0)) })
	}))
}
