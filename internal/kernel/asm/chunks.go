package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func locateChunks() {
	Implement("locateChunksAVX2")
	out, proxy, i := [3]Register{data("x"), data("y"), data("z")}, data("proxies"), zero()
	width, half := vec(VBROADCASTSS, argument("width")), load(constant(math.Float32bits(0.5)))
	loop("group", i, length("proxies"), lanes, func() {
		prefetchFar(field(proxy, 0), lanes*proxySize)
		lo, hi, _ := loadBoxes(proxy, proxySize)
		for a := range 3 {
			// The conversion gives NoChunk for whatever does not fit.
			quotient := vec(VDIVPS, width, mulF(addF(lo[a], hi[a]), half))
			VMOVDQU(vec(VCVTTPS2DQ, vec2(VROUNDPS, roundDown, quotient)), element(out[a], i, 4))
		}
		ADDQ(U32(lanes*proxySize), proxy)
	})
	finish()
}
