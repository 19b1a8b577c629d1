package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
)

// scratch is the stack that keepEach needs.
type scratch struct{ offsets, verdicts Mem }

func newScratch() scratch {
	return scratch{AllocLocal(4 * kernel.SlotBatch), AllocLocal(kernel.SlotBatch)}
}

// keepEach gathers the boxes and layers of eight slots at a time, and keeps those
// whose bits test returns. Packing has a loop of its own, because a store whose
// address depends on a test holds up the loads after it.
func (s scratch) keepEach(name string, test func(lo, hi [3]VecVirtual, layers VecVirtual, slots Mem) GPVirtual) (kept Register) {
	found, n, items := param("found"), param("n"), data("items")
	i := zero()
	Comment("The lanes past the end read slot 0.")
	left := sub(spread(n), laneNumbers())
	loop(name+"_locate", i, n, lanes, func() {
		VMOVDQU(mul(and(exceeds(left, constant(0)), element(found, i, 4)), constant(uint32(itemSize))), s.offsets.Idx(i, 4))
		VPSUBD(constant(lanes), left, left)
	})

	i = zero()
	loop(name+"_test", i, n, lanes, func() {
		var rows [lanes]Mem
		for row := range rows {
			rows[row] = element(items, load32(s.offsets.Idx(i, 4).Offset(4*row)), 1).Offset(int(boxOffset))
		}
		front := transpose(func(row int) Mem { return rows[row] })
		back := transpose(func(row int) Mem { return rows[row].Offset(int(unsafe.Offsetof(geom.AABB{}.Max))) })
		MOVL(test([3]VecVirtual(front[:3]), [3]VecVirtual(back[:3]), back[3], element(param("found"), i, 4)).As32(), s.verdicts.Idx(i, 1))
	})

	table := address(packTable)
	found, kept, i = param("found"), zero(), zero()
	loop(name+"_pack", i, n, lanes, func() {
		passed := load32(s.verdicts.Idx(i, 1))
		firstBits(passed, i, n, lanes)
		appendKept(table, passed, kept, column{element(found, i, 4), field(found, 0)})
	})
	return kept
}
