package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/kernel"
)

func gaps() {
	Implement("gapsAVX2")
	var b kernel.Boxes
	lo := func(group Register, axis int) Mem {
		return field(group, unsafe.Offsetof(b.Min)).Offset(4 * lanes * axis)
	}
	hi := func(group Register, axis int) Mem {
		return field(group, unsafe.Offsetof(b.Max)).Offset(4 * lanes * axis)
	}
	group, other, i := param("group"), data("others"), zero()
	var near, far [3]VecVirtual
	for a := range 3 {
		near[a], far[a] = load(lo(group, a)), load(hi(group, a))
	}
	var nearest [kernel.Shares]VecVirtual
	for share := range nearest {
		nearest[share] = load(constant(allBits))
	}
	loop("group", i, length("others"), 1, func() {
		for box := range kernel.Group {
			var gap Op = constant(0)
			for a := range 3 {
				gap = most(most(subF(broadcast(lo(other, a).Offset(4*box)), far[a]), subF(near[a], broadcast(hi(other, a).Offset(4*box)))), gap)
			}
			so := nearest[box%kernel.Shares]
			VPMINUD(add(gap, constant(allBits)), so, so)
		}
		ADDQ(U32(unsafe.Sizeof(b)), other)
	})
	out := param("out")
	for share, v := range nearest {
		VMOVDQU(v, field(out, uintptr(4*lanes*share)))
	}
	finish()
}
