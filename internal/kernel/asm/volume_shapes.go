package main

import (
	"fmt"
	"math"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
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

// The sphere and cone passes work in float32, with margins for its rounding. They
// keep each item that may be in the shape, and set the top bit of its slot unless
// it surely is. Every comparison is false for a NaN, so such an item is never sure.

// sphereError is the relative margin on a squared radius, which allows 32 roundings of a float32.
// Working out a squared distance takes 5, and the exact test's own rounding is worth 2 more.
const sphereError = 0x1p-19

func constantF(x float32) Mem { return constant(math.Float32bits(x)) }

// verdict has all bits set in the lanes that are surely in, and surely out.
type verdict struct{ in, out VecVirtual }

// mark sets the top bit of each slot that v is not sure of, and adds their lanes to the bits
// of doubts. It returns the bits of the lanes to keep.
func (v verdict) mark(slots Mem, doubts Register) (maybe GPVirtual) {
	doubt := without(load(constant(signBit)), or(v.in, v.out))
	VMOVDQU(or(doubt, slots), slots)
	ORQ(signs(doubt), doubts)
	maybe = signs(v.out)
	NOTL(maybe.As32())
	return maybe
}

// offsets describes eight boxes as seen from a center: how far each reaches backward and forward
// on each axis, and its squared distance on the first two axes alone.
type offsets struct {
	reach   [3][2]VecVirtual
	flatGap VecVirtual
}

// roundPass is what the two passes share.
type roundPass struct {
	scratch
	inner, outer, mask Mem // the first two are squared radii
	doubts             GPVirtual
}

func newRoundPass() roundPass {
	radius, mask := broadcast(field(param("s"), unsafe.Offsetof(geom.Sphere{}.Radius))), GP64()
	Load(Param("mask"), mask.As32())
	Comment("The margins cover overflow and underflow too.")
	square, underflow := mulF(radius, radius), constantF(0x1p-126)
	return roundPass{
		scratch: newScratch(), mask: onStack(spread(mask)), doubts: zero(),
		inner: onStack(subF(mulF(leastF(square, constantF(0x1p127)), constantF(1-sphereError)), underflow)),
		outer: onStack(addF(mulF(square, constantF(1+sphereError)), underflow)),
	}
}

// run tests the sphere and the mask, with the axes in the given order, and lets
// refine add to the verdict.
func (p roundPass) run(name string, axes [3]int, refine func(offsets, verdict) verdict) {
	kept := p.keepEach(name, func(lo, hi [3]VecVirtual, layers VecVirtual, slots Mem) GPVirtual {
		var o offsets
		hidden, sphere := equal(and(layers, p.mask), constant(0)), param("s")
		square := func(i int) VecVirtual {
			center := axisField(sphere, unsafe.Offsetof(geom.Sphere{}.Center), axes[i])
			o.reach[i] = [2]VecVirtual{subF(center, lo[axes[i]]), subF(hi[axes[i]], center)}
			gap := leastF(leastF(o.reach[i][0], o.reach[i][1]), constant(0))
			return mulF(gap, gap)
		}
		o.flatGap = addF(square(0), square(1))
		distance := addF(o.flatGap, square(2))
		v := refine(o, verdict{cmpF(distance, less, p.inner), or(cmpF(distance, greater, p.outer), hidden)})
		return v.mark(slots, p.doubts)
	})
	finish(kept, p.doubts)
}

func guessInSphere() {
	Implement("guessInSphereAVX2")
	newRoundPass().run("sphere", [3]int{0, 1, 2}, func(_ offsets, v verdict) verdict { return v })
}

// guessInCone has a copy of its loop for each vertical axis.
func guessInCone() {
	Implement("guessInConeAVX2")
	p := newRoundPass()
	for up, axes := range [][3]int{{1, 2, 0}, {0, 2, 1}, {0, 1, 2}} {
		name := fmt.Sprint("up", up)
		if up < 2 {
			CMPL(field(param("w"), unsafe.Offsetof(exact.Sketch{}.Up)), U8(up))
			JNE(LabelRef("not_" + name))
		}
		p.run(name, axes, withinAngle)
		if up < 2 {
			Label("not_" + name)
		}
	}
}

// withinAngle is the test that exact.Sketch describes.
func withinAngle(o offsets, v verdict) verdict {
	var s exact.Sketch
	sketch := param("w")
	pair := func(array uintptr, i, j int) VecVirtual { return axisField(sketch, array, 2*i+j) }
	alongNormal := func(edge int) VecVirtual {
		term := func(a int) VecVirtual {
			normal := pair(unsafe.Offsetof(s.Normals), edge, a)
			return mostF(mulF(normal, o.reach[a][1]), mulF(xor(normal, constant(signBit)), o.reach[a][0]))
		}
		return addF(term(0), term(1))
	}
	alongAxis := func(a int) VecVirtual {
		side := func(i int) VecVirtual { return mostF(pair(unsafe.Offsetof(s.Floors), a, i), o.reach[a][i]) }
		return leastF(side(0), side(1))
	}
	left, right, depth := alongNormal(0), alongNormal(1), YMM()
	convex := leastF(leastF(left, right), leastF(alongAxis(0), alongAxis(1)))
	VBLENDVPS(broadcast(field(sketch, unsafe.Offsetof(s.Concave))), mostF(left, right), convex, depth)
	margin := mulF(mostF(mostF(o.reach[0][0], o.reach[0][1]), mostF(o.reach[1][0], o.reach[1][1])), constantF(exact.SketchError))

	const apex = float32(exact.Tiny * exact.Tiny)
	in := or(cmpF(depth, greater, margin), cmpF(o.flatGap, less, constantF(apex*(1-sphereError))))
	out := and(cmpF(addF(depth, margin), less, constant(0)), cmpF(o.flatGap, greater, constantF(apex*(1+sphereError))))
	return verdict{and(v.in, in), or(v.out, out)}
}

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
