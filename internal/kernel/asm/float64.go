package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A float64 vector holds one value for each axis, and then the last again.

func addD(a, b Op) VecVirtual { return vec(VADDPD, b, a) }
func subD(a, b Op) VecVirtual { return vec(VSUBPD, b, a) }
func mulD(a, b Op) VecVirtual { return vec(VMULPD, b, a) }

// doubles returns a vector in memory that repeats x.
func doubles(x float64) Mem {
	return constant(uint32(math.Float64bits(x)), uint32(math.Float64bits(x)>>32))
}

// widen converts the three float32 at m. It reads four.
func widen(m Mem) VecVirtual {
	x := XMM()
	VPERMILPS(U8(0b10_10_01_00), m, x)
	return vec(VCVTPS2PD, x)
}

// widenFresh is widen for floats that Go has just stored one by one. A wider load
// would have to wait until they reach the cache.
func widenFresh(m Mem) VecVirtual {
	x := XMM()
	VBROADCASTSS(m.Offset(8), x)
	VINSERTPS(U8(0x00), m, x, x)
	VINSERTPS(U8(0x10), m.Offset(4), x, x)
	return vec(VCVTPS2PD, x)
}

// narrow converts to float32, in the first four lanes.
func narrow(v Op) VecVirtual {
	out := vec(VMOVUPS, constant(0))
	VCVTPD2PSY(v, out.AsX())
	return out
}

// roundingMagic, added to a value below 2^51 in magnitude, leaves it as an integer
// in the low bits.
const roundingMagic = 3 << 51

// integers rounds such values to int64.
func integers(v Op) VecVirtual {
	return vec(VPSUBQ, doubles(roundingMagic), addD(v, doubles(roundingMagic)))
}

// across combines all the lanes of v into each.
func across(combine func(...Op), v VecVirtual) VecVirtual {
	v = vec(combine, vec(VPERMPD, U8(0x4e), v), v)
	return vec(combine, vec(VPERMILPD, U8(0b0101), v), v)
}

// ifAny runs body if any lane of a comparison is true, and then goes on at label.
func ifAny(comparison Op, label string, body func()) {
	VTESTPD(comparison, comparison)
	JZ(LabelRef(label))
	body()
	Label(label)
}
