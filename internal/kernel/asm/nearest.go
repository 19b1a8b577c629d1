package main

import (
	"math"
	"math/bits"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

const (
	squaresOffset = unsafe.Offsetof(kernel.Estimates{}.Squares)
	slotsOffset   = unsafe.Offsetof(kernel.Estimates{}.Slots)
	lenOffset     = unsafe.Offsetof(kernel.Estimates{}.Len)
	rankedSize    = unsafe.Sizeof(kernel.Ranked{})
)

// spreadParam puts an int32 parameter in every lane.
func spreadParam(name string) VecVirtual {
	r := GP64()
	Load(Param(name), r.As32())
	return spread(r)
}

// zeroExtended returns one byte of each lane.
func zeroExtended(v Op, i uint32) VecVirtual {
	const zeros = 0x80808000
	return vec(VPSHUFB, constant(zeros|i, zeros|(4+i), zeros|(8+i), zeros|(12+i)), v)
}

// listNearCells has one cell in each lane.
func listNearCells() {
	Implement("listNearCellsAVX2")
	var v kernel.Vicinity
	var t cell.Table
	var c kernel.NearCell
	vicinity, table, starts, out, entries := param("v"), param("t"), data("starts"), param("out"), zero()
	cellOf := func(corner uintptr, axis int) VecVirtual {
		return vec(VPSRAD, U8(cell.Bits), axisField(vicinity, corner, axis))
	}
	const first, last = unsafe.Offsetof(cell.Box{}.Min), unsafe.Offsetof(cell.Box{}.Max)
	count := load32(U32(1))
	for a := range 3 {
		corner := func(offset uintptr) GPVirtual {
			r := load32(field(vicinity, unsafe.Offsetof(v.Cells)+offset).Offset(4 * a))
			SARL(U8(cell.Bits), r.As32())
			return r
		}
		span := corner(last)
		SUBL(corner(first).As32(), span.As32())
		INCL(span.As32())
		IMULL(span.As32(), count.As32())
	}
	// quotient divides a cell's number. The reciprocal is rough, but adding a half keeps the result exact.
	numbers := load(laneNumbers())
	quotient := func(by VecVirtual) VecVirtual {
		reciprocal := YMM()
		VRCPPS(vec(VCVTDQ2PS, by), reciprocal)
		return vec(VCVTTPS2DQ, mulF(addF(vec(VCVTDQ2PS, numbers), constantF(0.5)), reciprocal))
	}
	none, buckets, lastOutsides := load(constant(0)), AllocLocal(4*lanes), AllocLocal(4*lanes)
	loop("group", zero(), count, lanes, func() {
		var spans [2]VecVirtual
		for a := range spans {
			spans[a] = add(sub(cellOf(unsafe.Offsetof(v.Cells)+last, a), cellOf(unsafe.Offsetof(v.Cells)+first, a)), constant(1))
		}
		row, z := quotient(spans[0]), quotient(mul(spans[0], spans[1]))
		key := broadcast(field(table, unsafe.Offsetof(t.Base)))
		var insides, earlier, square, unseen VecVirtual
		var outside [3]VecVirtual
		for a, step := range []VecVirtual{sub(numbers, mul(row, spans[0])), sub(row, mul(z, spans[1])), z} {
			at := add(step, cellOf(unsafe.Offsetof(v.Cells)+first, a))
			offset := sub(axisField(vicinity, unsafe.Offsetof(v.Point), a), shl(at, cell.Bits))
			inside := least(most(offset, none), constant(cell.Quanta-1))
			outside[a] = vec(VPABSD, sub(offset, inside))
			key = add(key, mul(at, axisField(table, unsafe.Offsetof(t.Stride), a)))
			gap := vec(VCVTDQ2PS, outside[a])
			fold(&square, addF, mulF(gap, gap))
			fold(&insides, or, shl(inside, 8*a))
			fold(&earlier, or, shl(shr(offset, 31), 24+2*a))
			fold(&unseen, or, or(sub(at, cellOf(unsafe.Offsetof(v.Seen)+first, a)), sub(cellOf(unsafe.Offsetof(v.Seen)+last, a), at)))
		}
		Comment("A lane that is not wanted gets the first bucket, which is safe to read.")
		wanted := without(and(exceeds(spread(count), numbers), exceeds(none, unseen)), exceeds(square, spreadParam("limit")))
		shift := broadcast(field(table, unsafe.Offsetof(t.Shift)))
		VMOVDQU(and(vec(VPSRLVD, shift, key), wanted), buckets)
		VMOVDQU(outside[2], lastOutsides)
		VPADDD(constant(lanes), numbers, numbers)
		keep := signs(wanted)
		TESTL(keep.As32(), keep.As32())
		JZ(LabelRef("next"))
		fronts := transposeRows([4]VecVirtual{or(insides, earlier), or(xor(insides, constant(flipFaces)), tagOf(key, bucketBits(shift))), outside[0], outside[1]})
		for lane := range lanes {
			if lane < 4 {
				VMOVDQU(fronts[lane].AsX(), field(out, 0))
			} else {
				VEXTRACTI128(U8(1), fronts[lane-4], field(out, 0))
			}
			MOVL(load32(lastOutsides.Offset(4*lane)).As32(), field(out, unsafe.Offsetof(c.Outside)).Offset(8))
			start := element(starts, load32(buckets.Offset(4*lane)), 4)
			from, size, isWanted := load32(start), load32(start.Offset(4)), GP64()
			MOVL(from.As32(), field(out, unsafe.Offsetof(c.From)))
			MOVL(size.As32(), field(out, unsafe.Offsetof(c.To)))
			SUBL(from.As32(), size.As32())
			SHRL(U8(1), keep.As32())
			SBBL(isWanted.As32(), isWanted.As32())
			next := address(field(out, unsafe.Sizeof(c)))
			ANDL(isWanted.As32(), size.As32())
			CMOVQNE(next, out)
			ADDQ(size, entries)
		}
		Label("next")
	})
	SUBQ(param("out"), out)
	SHRQ(U8(bits.TrailingZeros(uint(unsafe.Sizeof(c)))), out)
	finish(out, entries)
}

// exactOutside limits the shortcut in Estimate. If a cell is nearer than this on every axis, its
// squared distances are under 2^24. Integers then give the same bits as floats, in half the
// instructions. It is a power of two, so that one comparison checks all three axes.
const exactOutside = 2048

func estimate() {
	Implement("estimateAVX2")
	var p kernel.NearCell
	e, tooFar := loadEntries(), add(spreadParam("limit"), constant(1))
	MOVQ(field(e.out, lenOffset), e.found)
	e.prefetch("cells", unsafe.Sizeof(p), unsafe.Offsetof(p.From))

	nearCell, i, j, steps := data("cells"), zero(), GP64(), newBudget()
	loop("nearCell", i, length("cells"), 1, func() {
		MOVL(field(nearCell, unsafe.Offsetof(p.From)), j.As32())
		end := load32(field(nearCell, unsafe.Offsetof(p.To)))
		near, far := broadcast(field(nearCell, unsafe.Offsetof(p.Point))), broadcast(field(nearCell, unsafe.Offsetof(p.Point)+4))
		pass := func(name string, squareOf func(gaps VecVirtual) VecVirtual) {
			loop(name, j, end, lanes, func() {
				jumpIf(JGT, e.found, U32(kernel.EstimateBatch-lanes), "full")
				steps.spend("full")
				word := func(i int) Mem { return element(e.words, j, 8).Offset(8 * i) }
				first, second := halves(word(0), word(4)), halves(word(2), word(6))
				low, high := vec(VSHUFPS, U8(0x88), second, first), vec(VSHUFPS, U8(0xdd), second, first)
				square := squareOf(or(vec(VPSUBUSB, near, low), vec(VPSUBUSB, far, high)))
				Comment("The addition sets the sign if both began in an earlier cell, or if the tags differ.")
				unwanted := vec(VPADDUSB, constant(0x7f*cell.Earlier), or(and(low, near), xor(high, far)))
				keep := signs(without(exceeds(tooFar, square), unwanted))
				firstBits(keep, j, end, lanes)
				appendKept(e.table, keep, e.found,
					column{square, field(e.out, squaresOffset)}, column{element(e.slots, j, 4), field(e.out, slotsOffset)})
			})
		}
		outside := func(axis int) Mem { return field(nearCell, unsafe.Offsetof(p.Outside)).Offset(4 * axis) }
		all := load32(outside(0))
		ORL(outside(1), all.As32())
		ORL(outside(2), all.As32())
		jumpIf(JGE, all, U32(exactOutside), "distant")
		x, y, z := broadcast(outside(0)), broadcast(outside(1)), broadcast(outside(2))
		xz := or(x, shl(z, 16))
		pass("close", func(gaps VecVirtual) VecVirtual {
			even, odd := add(and(gaps, constant(0x00ff00ff)), xz), add(zeroExtended(gaps, 1), y)
			return vec(VCVTDQ2PS, add(vec(VPMADDWD, even, even), vec(VPMADDWD, odd, odd)))
		})
		JMP(LabelRef("next"))
		Label("distant")
		pass("far", func(gaps VecVirtual) VecVirtual {
			squared := func(axis int) VecVirtual {
				gap := vec(VCVTDQ2PS, add(zeroExtended(gaps, uint32(axis)), broadcast(outside(axis))))
				return mulF(gap, gap)
			}
			return addF(addF(squared(0), squared(1)), squared(2))
		})
		Label("next")
		ADDQ(U8(unsafe.Sizeof(p)), nearCell)
	})
	MOVQ(e.found, field(e.out, lenOffset))
	finish(i)

	Label("full")
	MOVL(j.As32(), field(nearCell, unsafe.Offsetof(p.From)))
	MOVQ(e.found, field(e.out, lenOffset))
	finish(i)
}

// eachSquares runs body on each vector of the estimates at e, with its position.
// Lanes past the end are above every Square.
func eachSquares(e Register, body func(squares VecVirtual, i Register)) {
	count, i := load64(field(e, lenOffset)), zero()
	squares, whole := field(e, squaresOffset).Idx(i, 4), address(Mem{Base: count, Disp: -lanes})
	loop("step", i, whole, lanes, func() { body(load(squares), i) })
	SUBQ(i, count)
	last := YMM()
	VBLENDVPS(exceeds(spread(count), laneNumbers()), squares, load(constant(math.MaxInt32)), last)
	body(last, i)
}

func cutoff() {
	Implement("cutoffAVX2")
	least := [2]VecVirtual{load(constant(uint32(kernel.Endless))), load(constant(uint32(kernel.Endless)))}
	eachSquares(param("e"), func(square VecVirtual, _ Register) {
		VPMINSD(most(least[0], square), least[1], least[1])
		VPMINSD(square, least[0], least[0])
	})
	Comment("The kth least value is the largest one that exceeds fewer than k others.")
	stored := [2]Mem{onStack(least[0]), onStack(least[1])}
	k := spread(param("k"))
	spare := [2]VecVirtual{k, k}
	for i := range kernel.MaxCutoff {
		other := broadcast(stored[i/lanes].Offset(4 * (i % lanes)))
		for half := range spare {
			spare[half] = add(spare[half], exceeds(least[half], other))
		}
	}
	none := load(constant(0))
	best := most(and(least[0], exceeds(spare[0], none)), and(least[1], exceeds(spare[1], none)))
	best = across(VPMAXSD, most(best, vec(VPSHUFD, U8(0b10_11_00_01), best)))
	square := GP32()
	VMOVD(best.AsX(), square)
	finish(square)
}

func selectEstimates() {
	Implement("selectAVX2")
	out, e, table, n := param("out"), param("e"), address(packTable), zero()
	above, upTo := spreadParam("above"), spreadParam("upTo")
	eachSquares(e, func(square VecVirtual, i Register) {
		keep := signs(without(exceeds(square, above), exceeds(square, upTo)))
		appendKept(table, keep, n, column{field(e, slotsOffset).Idx(i, 4), field(out, 0)})
	})
	finish(n)
}

func measure() {
	Implement("measureAVX2")
	var t kernel.Target
	var item kernel.Item
	var r kernel.Ranked
	out, slots, items, target := data("out"), data("slots"), data("items"), param("t")
	point, mask := widen(field(target, unsafe.Offsetof(t.Point))), load32(field(target, unsafe.Offsetof(t.Mask)))
	least, most := param("least"), param("most")
	narrow, n, i := XMM(), zero(), zero()
	VMOVUPS(field(target, unsafe.Offsetof(t.Point)), narrow)
	loop("prefetch", i, length("slots"), 1, func() {
		p := itemAt(items, element(slots, i, 4))
		PREFETCHT0(field(p, 0))
		PREFETCHT0(field(p, itemSize-1))
	})
	i = zero()
	loop("slot", i, length("slots"), 1, func() {
		slot := load32(element(slots, i, 4))
		p := itemAt(items, slot.As32())
		TESTL(mask.As32(), field(p, unsafe.Offsetof(item.Layers)))
		JZ(LabelRef("next"))
		Comment("The closest point of the box is exact in float32. Its fourth lane is made 0.")
		closest := XMM()
		VMAXPS(field(p, boxOffset), narrow, closest)
		VMINPS(field(p, boxOffset+unsafe.Offsetof(item.Bounds.Max)), closest, closest)
		VPAND(constant(allBits, allBits, allBits, 0), closest, closest)
		gaps := vec(VSUBPD, point, vec(VCVTPS2PD, closest))
		squares, distance, z := vec(VMULPD, gaps, gaps), XMM(), XMM()
		VPERMILPD(U8(1), squares.AsX(), distance)
		VEXTRACTF128(U8(1), squares, z)
		VADDSD(distance, squares.AsX(), distance)
		VADDSD(z, distance, distance)
		VSQRTSD(distance, distance, distance)
		VCVTSD2SS(distance, distance, distance)

		result, key := load64(n), XMM()
		IMUL3Q(U8(rankedSize), result, result)
		ADDQ(out, result)
		VMOVD(field(p, unsafe.Offsetof(item.Index)), key)
		VUNPCKLPS(distance, key, key)
		VPINSRQ(U8(unsafe.Offsetof(r.Slot)/8), slot, key, key)
		VMOVDQU(key, field(result, 0))

		rank := GP64()
		VMOVQ(key, rank)
		jumpIf(JHI, rank, most, "next")
		jumpIf(JCS, rank, least, "next")
		INCQ(n)
		Label("next")
	})
	finish(n)
}

// order finds the place of each result by counting the smaller keys. Equal results get the
// same place and leave holes, which a last loop closes.
func order() {
	Implement("orderAVX2")
	const perVector, vectors = kernel.MinOrder, 4
	places, sorted := address(AllocLocal(8*kernel.MaxOrder)), address(AllocLocal(int(rankedSize)*kernel.MaxOrder))
	results, end, i, hole := data("results"), length("results"), zero(), load(constant(allBits))
	Comment("Positions are in units of eight bytes, so a result takes two.")
	ADDQ(end, end)
	last := address(Mem{Base: end, Disp: -2 * perVector})
	loop("group", i, end, 2*perVector*vectors, func() {
		var at [vectors]GPVirtual
		var keys, counts [vectors]VecVirtual
		for v := range keys {
			at[v] = address(field(i, uintptr(2*perVector*v)))
			CMPQ(at[v], last)
			CMOVQGT(last, at[v])
			result := func(r int) Mem { return element(results, at[v], 8).Offset(r * int(rankedSize)) }
			keys[v], counts[v] = vec(VPUNPCKLQDQ, halves(result(1), result(3)), halves(result(0), result(2))), load(constant(0))
			VMOVDQU(hole, element(sorted, at[v], 8))
			VMOVDQU(hole, element(sorted, at[v], 8).Offset(4*lanes))
		}
		j := zero()
		loop("other", j, end, 2, func() {
			other := vec(VPBROADCASTQ, element(results, j, 8))
			for v := range keys {
				VPSUBQ(vec(VPCMPGTQ, other, keys[v]), counts[v], counts[v])
			}
		})
		for v, count := range counts {
			VMOVDQU(vec(VPADDQ, count, count), element(places, at[v], 4))
		}
	})
	Comment("Loads come first, or each would wait for the address of the store before it.")
	i = zero()
	loop("place", i, end, 2*perVector, func() {
		CMPQ(i, last)
		CMOVQGT(last, i)
		var to [perVector]Register
		var moved [perVector]VecVirtual
		for r := range to {
			to[r], moved[r] = load64(element(places, i, 4).Offset(8*r)), XMM()
			VMOVDQU(element(results, i, 8).Offset(r*int(rankedSize)), moved[r])
		}
		for r := range to {
			VMOVDQU(moved[r], element(sorted, to[r], 8))
		}
	})
	i, n := zero(), zero()
	loop("close", i, end, 2, func() {
		jumpIf(JLT, element(sorted, i, 8), U8(0), "hole")
		result := XMM()
		VMOVDQU(element(sorted, i, 8), result)
		VMOVDQU(result, element(results, n, 8))
		ADDQ(U8(2), n)
		Label("hole")
	})
	SHRQ(U8(1), n)
	finish(n)
}
