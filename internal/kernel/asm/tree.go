package main

import (
	"math"
	"math/bits"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/kernel"
)

const (
	nodeSize       = unsafe.Sizeof(kernel.Node{})
	faceSize       = 4 * kernel.Fanout
	childrenOffset = unsafe.Offsetof(kernel.Node{}.Children)
	layersOffset   = unsafe.Offsetof(kernel.Node{}.Layers)
	laneBits       = kernel.Fanout - 1
)

// descent is a kernel.Descent whose positions are in registers.
type descent struct {
	at         Mem
	top, found GPVirtual
}

var descentLayout kernel.Descent

func loadDescent(at Mem) descent {
	d := descent{at: at}
	d.top, d.found = load64(d.field(unsafe.Offsetof(descentLayout.Top))), load64(d.field(unsafe.Offsetof(descentLayout.Found)))
	return d
}

func (d descent) save() {
	MOVQ(d.top, d.field(unsafe.Offsetof(descentLayout.Top)))
	MOVQ(d.found, d.field(unsafe.Offsetof(descentLayout.Found)))
}

func (d descent) field(offset uintptr) Mem { return d.at.Offset(int(offset)) }
func (d descent) mask() Mem                { return d.field(unsafe.Offsetof(descentLayout.Mask)) }
func (d descent) limit() Mem               { return d.field(unsafe.Offsetof(descentLayout.Limit)) }

// key and child address the element that is some places after a position.
func (d descent) key(position Register, after int) Mem {
	return d.field(unsafe.Offsetof(descentLayout.Keys)).Offset(4*after).Idx(position, 4)
}

func (d descent) child(position Register, after int) Mem {
	return d.field(unsafe.Offsetof(descentLayout.Children)).Offset(4*after).Idx(position, 4)
}

// room returns a number that is negative if the lists have no room for another node.
func (d descent) room() GPVirtual {
	apart, left := address(field(d.found, 0).Offset(-kernel.Gap)), address(field(d.found, 0).Offset(-1))
	SUBQ(d.top, apart)
	SUBQ(d.field(unsafe.Offsetof(descentLayout.Full)), left)
	ORQ(left, apart)
	return apart
}

// sortLanes returns the keys of a node's lanes: first the children for the stack, then a -1 for
// each that was missed, and last the items. Both kinds have their nearest last.
func sortLanes(children, measures, missed VecVirtual) VecVirtual {
	return sortDown(or(or(keysOf(measures), and(children, constant(signBit))), missed))
}

// push replaces the top with the sorted lanes of a node.
func (d descent) push(keys, children, missed VecVirtual) {
	unstacked, items := signs(or(children, missed)), signs(without(children, missed))
	sorted := vec(VPERMD, children, keys)
	VMOVDQU(keys, d.key(d.top, 0))
	VMOVDQU(sorted, d.child(d.top, 0))
	VMOVDQU(keys, d.key(d.found, -lanes))
	VMOVDQU(sorted, d.child(d.found, -lanes))
	POPCNTL(unstacked.As32(), unstacked.As32())
	POPCNTL(items.As32(), items.As32())
	ADDQ(U8(lanes-1), d.top)
	SUBQ(unstacked, d.top)
	SUBQ(items, d.found)
}

func keysOf(measures VecVirtual) VecVirtual {
	return or(and(measures, constant(allBits&^laneBits)), laneNumbers())
}

// exchange is one stage of a sorting network. The lanes named by the bits of larger get the
// larger of v and its shuffled copy.
func exchange(v, shuffled VecVirtual, larger U8) VecVirtual {
	return blend(least(v, shuffled), most(v, shuffled), larger)
}

// These shuffle a vector so that each lane meets another of its group of two, four or eight.
func swapLanes(v VecVirtual) VecVirtual { return vec(VPSHUFD, U8(0xb1), v) }
func swapPairs(v VecVirtual) VecVirtual { return vec(VPSHUFD, U8(0x4e), v) }
func swapHalves(v VecVirtual) VecVirtual {
	out := YMM()
	VPERM2I128(U8(0x01), v, v, out)
	return out
}

// sortDown is a bitonic sort of eight integers, the largest first.
func sortDown(v VecVirtual) VecVirtual {
	v = exchange(v, swapLanes(v), 0x55)
	v = exchange(v, vec(VPSHUFD, U8(0x1b), v), 0x33)
	v = exchange(v, swapLanes(v), 0x55)
	v = exchange(v, swapHalves(vec(VPSHUFD, U8(0x1b), v)), 0x0f)
	v = exchange(v, swapPairs(v), 0x33)
	return exchange(v, swapLanes(v), 0x55)
}

func nodeAt(nodes Register, child GPVirtual) GPVirtual {
	node := load64(child)
	SHLQ(U8(bits.TrailingZeros(uint(nodeSize))), node)
	ADDQ(nodes, node)
	return node
}

func offLayers(node Register, mask Op) VecVirtual {
	return equal(and(mask, field(node, layersOffset)), constant(0))
}

// slabTest returns when the cast at d enters each child of a node, and which it misses.
func slabTest(d, node Register, limit VecVirtual) (enter, missed VecVirtual) {
	var c kernel.CastDescent
	time := func(axis int, face, origin, pace uintptr) VecVirtual {
		faces := element(node, load32(field(d, face).Offset(4*axis)), 1)
		return mulF(subF(load(faces), axisField(d, origin, axis)), axisField(d, pace, axis))
	}
	enter, leave := load(constant(0)), limit
	for a := range 3 {
		// Given a NaN, these return their second argument.
		enter = mostF(time(a, unsafe.Offsetof(c.Entered), unsafe.Offsetof(c.Lead), unsafe.Offsetof(c.EnterPace)), enter)
		leave = leastF(time(a, unsafe.Offsetof(c.Left), unsafe.Offsetof(c.Trail), unsafe.Offsetof(c.LeavePace)), leave)
	}
	return enter, or(cmpF(enter, greater, leave), offLayers(node, broadcast(field(d, unsafe.Offsetof(c.Descent)+unsafe.Offsetof(descentLayout.Mask)))))
}

// bet returns the limit of the cast at c, lowered by the nearest item among some sorted keys.
func bet(c Register, keys, limit VecVirtual) VecVirtual {
	last := vec(VPERMD, keys, load(constant(lanes-1)))
	// Without an item, the last key is -1 or not negative. Either becomes larger than any limit.
	nearest := vec(VPMINUD, constant(math.MaxInt32), xor(last, constant(signBit)))
	return vec(VPMINUD, limit, add(nearest, broadcast(field(c, unsafe.Offsetof(kernel.CastDescent{}.Slack)))))
}

// run is the loop of Descend and Gather. It opens nodes with test, and after it has added a node's
// sorted keys to the lists, it lets lower change the limit.
func (d descent) run(limit VecVirtual, test func(node Register) (measures, missed VecVirtual), lower func(keys VecVirtual)) {
	nodes, budget, ceiling := data("nodes"), load32(U32(kernel.MaxOpened)), GP64()
	Label("next")
	VMOVD(limit.AsX(), ceiling.As32())
	ORL(U8(laneBits), ceiling.As32())
	INCQ(d.top)
	Label("drop")
	DECQ(d.top)
	TESTQ(budget, budget)
	JZ(LabelRef("done"))
	CMPL(d.key(d.top, 0), ceiling.As32())
	JGT(LabelRef("drop"))
	child := load32(d.child(d.top, 0))
	jumpIf(JCC, child, U32(kernel.RunLeaf), "done")
	d.room()
	JS(LabelRef("done"))
	DECQ(budget)

	node := nodeAt(nodes, child)
	measures, missed := test(node)
	kept := signs(missed)
	XORL(U32(1<<lanes-1), kept.As32())
	Comment("Memory is the longest wait, so ask for the first three children before they are sorted.")
	rest := load64(kept)
	for range 3 {
		lane := GP64()
		TZCNTQ(rest, lane)
		ANDL(U8(laneBits), lane.As32())
		prefetchChild(nodes, load32(field(node, childrenOffset).Idx(lane, 4)))
		BLSRQ(rest, rest)
	}
	TESTL(kept.As32(), kept.As32())
	JZ(LabelRef("drop"))
	children := load(field(node, childrenOffset))
	keys := sortLanes(children, measures, missed)
	d.push(keys, children, missed)
	lower(keys)
	JMP(LabelRef("next"))

	Label("done")
	d.save()
	VMOVD(limit.AsX(), d.limit())
	SUBQ(U32(kernel.MaxOpened), budget)
	SUBQ(budget, d.field(unsafe.Offsetof(descentLayout.Spent)))
}

func descend() {
	Implement("descendAVX2")
	c := param("d")
	d := loadDescent(field(c, unsafe.Offsetof(kernel.CastDescent{}.Descent)))
	limit := broadcast(d.limit())
	d.run(limit,
		func(node Register) (enter, missed VecVirtual) { return slabTest(c, node, limit) },
		func(keys VecVirtual) { VMOVDQU(bet(c, keys, limit), limit) })
	finish()
}

// descendEach makes two rounds of the casts. In one, the second half of each turn would wait for
// the sort of its first half, and hold up the turns after it.
func descendEach() {
	Implement("descendEachAVX2")
	casts, nodes, items, stopped := data("casts"), data("nodes"), data("items"), zero()
	eachCast := func(label string, turn func(c Register, d descent)) {
		i := length("casts")
		Label(label)
		c := load64(element(casts, i, 8).Offset(-8))
		turn(c, loadDescent(field(c, unsafe.Offsetof(kernel.CastDescent{}.Descent))))
		DECQ(i)
		JNZ(LabelRef(label))
	}
	eachCast("open", func(c Register, d descent) {
		node, limit := nodeAt(nodes, load32(d.child(d.top, 0))), broadcast(d.limit())
		enter, missed := slabTest(c, node, limit)
		children := load(field(node, childrenOffset))
		keys := sortLanes(children, enter, missed)
		d.push(keys, children, missed)
		d.save()
		VMOVD(bet(c, keys, limit).AsX(), d.limit())
	})
	eachCast("look_ahead", func(_ Register, d descent) {
		Comment("Drop the late children from the top. What lies before Bottom is never counted.")
		late := signs(exceeds(load(d.key(d.top, 1-lanes)), or(broadcast(d.limit()), constant(laneBits))))
		SHLL(U8(32-lanes), late.As32())
		NOTL(late.As32())
		LZCNTL(late.As32(), late.As32())
		SUBQ(late, d.top)
		child := load32(d.child(d.top, 0))
		d.prefetchItem(items)
		prefetchNode(nodes, child)
		ORQ(d.room(), child)
		CMPQ(child, U32(kernel.RunLeaf))
		CMC()
		ADCL(stopped.As32(), stopped.As32())
		MOVQ(d.top, d.field(unsafe.Offsetof(descentLayout.Top)))
	})
	finish(stopped.As32())
}

// prefetchNode asks for a child, or for the first node if it is a leaf.
func prefetchNode(nodes Register, child GPVirtual) {
	node := nodeAt(nodes, child)
	CMPQ(child, U32(kernel.RunLeaf))
	CMOVQCC(nodes, node)
	for line := uintptr(0); line < nodeSize; line += 64 {
		PREFETCHT0(field(node, line))
	}
}

// prefetchItem asks for the item that was found last. If there is none, it reads the field after
// the lists, which is 0.
func (d descent) prefetchItem(items Register) {
	slot := load32(d.child(d.found, 0))
	ANDL(U32(kernel.ItemLeaf-1), slot.As32())
	prefetchItem(itemAt(items, slot.As32()))
}

// nearDescent is a kernel.NearDescent, with its limit and its least keys in registers.
type nearDescent struct {
	descent
	search        Register
	within, least VecVirtual
}

var nearLayout kernel.NearDescent

func loadNearDescent() nearDescent {
	search := param("d")
	d := loadDescent(field(search, unsafe.Offsetof(nearLayout.Descent)))
	return nearDescent{d, search, broadcast(d.limit()), load(field(search, unsafe.Offsetof(nearLayout.Least)))}
}

// test returns the squares of eight boxes, and which of them are missed.
func (d nearDescent) test(lo, hi [3]VecVirtual, layers Op) (square, missed VecVirtual) {
	var squares [3]VecVirtual
	scale := broadcast(field(d.search, unsafe.Offsetof(nearLayout.Scale)))
	for a := range squares {
		p := axisField(d.search, unsafe.Offsetof(nearLayout.Point), a)
		gap := mulF(most(most(subF(lo[a], p), subF(p, hi[a])), constant(0)), scale)
		squares[a] = mulF(gap, gap)
	}
	square = addF(addF(squares[0], squares[1]), squares[2])
	return square, or(exceeds(square, d.within), equal(and(broadcast(d.mask()), layers), constant(0)))
}

// lower takes the items among some sorted keys into the least, and lowers the limit.
func (d nearDescent) lower(keys VecVirtual) {
	wanted := field(d.search, unsafe.Offsetof(nearLayout.Wanted))
	CMPL(wanted, U8(0))
	JEQ(LabelRef("lowered"))
	Comment("The lesser of a rising and a falling vector holds the least eight, and three stages sort it.")
	merged := vec(VPMINUD, d.least, xor(keys, constant(signBit)))
	merged = exchange(merged, swapHalves(merged), 0xf0)
	merged = exchange(merged, swapPairs(merged), 0xcc)
	VMOVDQU(exchange(merged, swapLanes(merged), 0xaa), d.least)
	last := vec(VPERMD, d.least, sub(broadcast(wanted), constant(1)))
	VPMINSD(add(last, constant(kernel.KeyMargin)), d.within, d.within)
	Label("lowered")
}

func (d nearDescent) saveLeast() {
	VMOVDQU(d.least, field(d.search, unsafe.Offsetof(nearLayout.Least)))
}

func gather() {
	Implement("gatherAVX2")
	d := loadNearDescent()
	d.run(d.within, func(node Register) (square, missed VecVirtual) {
		var lo, hi [3]VecVirtual
		for a := range 3 {
			lo[a], hi[a] = load(field(node, uintptr(a*faceSize))), load(field(node, uintptr((a+3)*faceSize)))
		}
		return d.test(lo, hi, field(node, layersOffset))
	}, d.lower)
	d.saveLeast()
	finish()
}

func gatherItems() {
	Implement("gatherItemsAVX2")
	d := loadNearDescent()
	items, lastFirst, from, to := data("items"), length("items"), param("from"), param("to")
	SUBQ(U8(lanes), lastFirst)
	Label("next")
	jumpIf(JGE, from, to, "done")
	jumpIf(JLE, address(field(d.found, 0).Offset(-lanes)), d.top, "done")
	jumpIf(JLE, d.found, d.field(unsafe.Offsetof(descentLayout.Full)), "done")

	first := load64(from)
	CMPQ(first, lastFirst)
	CMOVQGT(lastFirst, first)
	item := itemAt(items, first.As32())
	front := transpose(func(i int) Mem { return field(item, uintptr(i)*itemSize+boxOffset) })
	back := transpose(func(i int) Mem { return field(item, uintptr(i)*itemSize+boxOffset+12) })
	square, missed := d.test([3]VecVirtual(front[:3]), [3]VecVirtual(back[:3]), back[3])
	slots := add(spread(first), laneNumbers())
	taken := without(without(exceeds(spread(to), slots), exceeds(spread(from), slots)), missed)
	LEAQ(field(first, lanes), from)
	count := signs(taken)
	POPCNTL(count.As32(), count.As32())
	JZ(LabelRef("next"))

	children := or(slots, constant(signBit))
	keys := sortLanes(children, square, xor(taken, constant(allBits)))
	VMOVDQU(keys, d.key(d.found, -lanes))
	VMOVDQU(vec(VPERMD, children, keys), d.child(d.found, -lanes))
	SUBQ(count, d.found)
	d.lower(keys)
	JMP(LabelRef("next"))

	Label("done")
	d.save()
	d.saveLeast()
	VMOVD(d.within.AsX(), d.limit())
	CMPQ(from, to)
	CMOVQGT(to, from)
	finish(from)
}

func weighCuts() {
	Implement("weighCutsAVX2")
	var c kernel.Cuts
	const boxSize = unsafe.Sizeof(kernel.TreeBox{})
	out, stride, end, bins := param("out"), param("step"), length("boxes"), param("bins")
	IMUL3Q(U8(boxSize), stride, stride)
	IMUL3Q(U8(boxSize), end, end)
	ADDQ(data("boxes"), end)
	eachBox := func(label string, body func(corners, center VecVirtual)) {
		box := data("boxes")
		Label(label)
		corners := and(load(field(box, 0)), constant(allBits, allBits, allBits, 0))
		body(corners, subF(corners, swapHalves(corners)))
		ADDQ(stride, box)
		jumpIf(JCS, box, end, label)
	}
	infinity := load(constant(math.Float32bits(float32(math.Inf(1)))))

	Comment("The high half of a center is the low half negated, so one minimum finds both bounds.")
	origin := vec(VMOVAPS, infinity)
	eachBox("bound", func(_, center VecVirtual) { VMINPS(origin, center, origin) })
	widths := subF(load(constant(0)), addF(origin, swapHalves(origin)))
	scale := leastF(vec(VDIVPS, and(widths, constant(signBit-1)), subF(vec(VCVTDQ2PS, spread(bins)), constantF(kernel.BinShortfall))), constantF(kernel.MaxBinScale))
	VMOVUPS(origin.AsX(), field(out, unsafe.Offsetof(c.Origin)))
	VMOVUPS(scale.AsX(), field(out, unsafe.Offsetof(c.Scale)))

	Comment("A bin is its corners, and then its count.")
	const binSize = 2 * 4 * lanes
	table, places := address(AllocLocal(3*kernel.MaxBins*binSize)), AllocLocal(4*lanes)
	binAt := func(offset Register, axis int) Mem {
		return element(table, offset, 1).Offset(axis * kernel.MaxBins * binSize)
	}
	IMUL3Q(U8(binSize), bins, bins)
	i := zero()
	loop("clear", i, bins, binSize, func() {
		for a := range 3 {
			VMOVUPS(infinity, binAt(i, a))
			MOVL(U32(0), binAt(i, a).Offset(4*lanes))
		}
	})
	eachBox("bin", func(corners, center VecVirtual) {
		VMOVDQU(shl(vec(VCVTTPS2DQ, mulF(subF(center, origin), scale)), bits.TrailingZeros(binSize)), places)
		for a := range 3 {
			bin := binAt(load32(places.Offset(4*a)), a)
			VMOVUPS(leastF(corners, bin), bin)
			INCL(bin.Offset(4 * lanes))
		}
	})

	unit := vec(VPBROADCASTD, leastF(leastF(scale, vec(VPSHUFD, U8(1), scale)), vec(VPSHUFD, U8(2), scale)).AsX())
	weigh := func(corners VecVirtual, count GPVirtual, bin Mem) Register {
		VMINPS(corners, load(bin), corners)
		ADDL(bin.Offset(4*lanes), count.As32())
		sides := mulF(subF(load(constant(0)), addF(corners, swapHalves(corners))), unit)
		sides = leastF(mostF(sides, constant(0)), constantF(kernel.MaxSide))
		faces := mulF(sides, addF(vec(VPSHUFD, U8(0xc9), sides), mulF(sides, constantF(kernel.Girth))))
		area := addF(addF(faces, vec(VPSHUFD, U8(1), faces)), vec(VPSHUFD, U8(2), faces))
		return mulF(area, vec(VCVTDQ2PS, spread(count))).AsX()
	}
	for a, name := range []string{"x", "y", "z"} {
		costs := address(field(out, unsafe.Offsetof(c.Costs)).Offset(4 * kernel.MaxBins * a))
		corners, count, i := vec(VMOVAPS, infinity), zero(), zero()
		loop("below_"+name, i, bins, binSize, func() {
			VMOVSS(weigh(corners, count, binAt(i, a)), field(costs, 0))
			ADDQ(U8(4), costs)
		})
		corners, count = vec(VMOVAPS, infinity), zero()
		SUBQ(U8(binSize), i)
		Label("above_" + name)
		SUBQ(U8(4), costs)
		cost := weigh(corners, count, binAt(i, a))
		VADDSS(field(costs, 0).Offset(-4), cost, cost)
		VMOVSS(cost, field(costs, 0).Offset(-4))
		SUBQ(U8(binSize), i)
		JNZ(LabelRef("above_" + name))
	}
	finish()
}

func prefetch() {
	Implement("prefetchAVX2")
	prefetchSlots(data("items"), data("slots"), length("slots"))
	RET()
}

// prefetchChild asks for the four lines of a node, or for the two of an item. The number of a run
// is taken for a slot, which does no harm.
func prefetchChild(nodes Register, child GPVirtual) {
	at, slot := nodeAt(nodes, child), load64(child)
	ANDL(U32(kernel.RunLeaf-1), slot.As32())
	IMUL3Q(U8(itemSize), slot, slot)
	ADDQ(data("items"), slot)
	CMPQ(child, U32(kernel.RunLeaf))
	CMOVQCC(slot, at)
	step := load32(U32(64))
	CMOVQCC(load32(U32((itemSize-1)/3)), step)
	PREFETCHT0(field(at, 0))
	PREFETCHT0(element(at, step, 1))
	ADDQ(step, at)
	PREFETCHT0(element(at, step, 1))
	PREFETCHT0(element(at, step, 2))
}
