package main

import (
	"math"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
)

func absF(a Op) VecVirtual { return and(a, constant(signBit-1)) }

// sumOverAxes adds up three terms.
func sumOverAxes(term func(axis int) VecVirtual) VecVirtual {
	return addF(addF(term(0), term(1)), term(2))
}

// marginFor returns the margin of a shape of some size, or NaN if it is too large.
func marginFor(size VecVirtual) VecVirtual {
	margin := addF(mulF(size, constantF(kernel.ObliqueError)), constantF(kernel.LeastMargin))
	return or(margin, cmpF(size, notAtMost, constantF(kernel.LargestSize)))
}

// guessInCapsule closes in on the shortest line between a box and the segment, by going
// to the closest point of each in turn. The length of that line is an upper bound on their
// distance, and the gap between them along its direction is a lower bound. Both hold
// however poor the line is.
func guessInCapsule() {
	Implement("guessInCapsuleAVX2")
	var c geom.Capsule
	capsule, doubts := param("c"), zero()
	var start, d, perLength [3]Mem
	for a := range 3 {
		from := axisField(capsule, unsafe.Offsetof(c.A), a)
		start[a], d[a] = onStack(from), onStack(subF(axisField(capsule, unsafe.Offsetof(c.B), a), from))
	}
	square := sumOverAxes(func(a int) VecVirtual { return mulF(load(d[a]), d[a]) })
	inverse := vec(VDIVPS, square, load(constantF(1)))
	for a := range 3 {
		perLength[a] = onStack(mulF(inverse, d[a]))
	}
	radius := broadcast(field(capsule, unsafe.Offsetof(c.Radius)))
	margin := marginFor(addF(radius, sumOverAxes(func(a int) VecVirtual { return absF(load(d[a])) })))
	inner, outer := onStack(subF(radius, margin)), onStack(addF(radius, margin))

	kept := newScratch().keepEach("capsule", func(lo, hi [3]VecVirtual, _ VecVirtual, slots Mem) GPVirtual {
		var point [3]VecVirtual
		for a := range 3 {
			lo[a], hi[a] = subF(lo[a], start[a]), subF(hi[a], start[a])
			point[a] = mulF(addF(lo[a], hi[a]), constantF(0.5))
		}
		// onSegment returns the share of d that is closest to the point, or 0 for a NaN.
		onSegment := func() VecVirtual {
			t := sumOverAxes(func(a int) VecVirtual { return mulF(point[a], perLength[a]) })
			return leastF(mostF(t, constant(0)), constantF(1))
		}
		t := onSegment()
		for range 2 {
			for a := range 3 {
				point[a] = leastF(mostF(mulF(t, d[a]), lo[a]), hi[a])
			}
			t = onSegment()
		}
		var line [3]VecVirtual
		for a := range 3 {
			line[a] = subF(point[a], mulF(t, d[a]))
		}
		boxBegins := sumOverAxes(func(a int) VecVirtual { return leastF(mulF(line[a], lo[a]), mulF(line[a], hi[a])) })
		segmentEnds := mostF(sumOverAxes(func(a int) VecVirtual { return mulF(line[a], d[a]) }), constant(0))
		length := vec(VSQRTPS, sumOverAxes(func(a int) VecVirtual { return mulF(line[a], line[a]) }))
		return verdict{
			in:  cmpF(length, less, inner),
			out: cmpF(subF(boxBegins, segmentEnds), greater, mulF(addF(length, constantF(kernel.LeastMargin)), outer)),
		}.mark(slots, doubts)
	})
	finish(kept, doubts)
}

// A listed slab is its normal and then its inner reach, followed by the magnitudes of
// its normal and then its outer reach, all in float32.
const listedSlabSize = 2 * 4 * 4

// listSlabs lists the slabs in the set, and returns the list and its size in bytes. A
// slab's margin is a share of how far the bounds reach along its normal.
func listSlabs(extent VecVirtual) (list Mem, size GPVirtual) {
	var o exact.OrientedBox
	list, size = AllocLocal(exact.MaxSlabs*listedSlabSize), zero()
	box, rest := param("o"), param("slabs")
	jumpIf(JEQ, rest, U8(0), "slab_done")
	Label("slab")
	at := GP64()
	TZCNTQ(rest, at)
	IMUL3Q(U8(unsafe.Sizeof(exact.Slab{})), at, at)
	slab := narrowFour(field(box, unsafe.Offsetof(o.Slabs)).Idx(at, 1))
	magnitudes := absF(slab)
	terms := mulF(magnitudes, extent)
	margin := marginFor(sumOverAxes(func(a int) VecVirtual { return vec(VPERMILPS, U8(a<<6), terms) }))
	const reach = 0b1000
	VMOVUPS(blend(slab, subF(slab, margin), reach).AsX(), list.Idx(size, 1))
	VMOVUPS(blend(magnitudes, addF(slab, margin), reach).AsX(), list.Idx(size, 1).Offset(listedSlabSize/2))
	ADDQ(U8(listedSlabSize), size)
	BLSRQ(rest, rest)
	JNE(LabelRef("slab"))
	Label("slab_done")
	return list, size
}

// narrowFour converts four float64s into the low half of a vector.
func narrowFour(m Mem) VecVirtual {
	v := YMM()
	VCVTPD2PSY(m, v.AsX())
	return v
}

// guessInSlabs cuts each box down to the oriented box's bounds, so that its rounding
// errors are within the margins, and then tests its center and half size on each slab.
func guessInSlabs() {
	Implement("guessInSlabsAVX2")
	var o exact.OrientedBox
	var center, forward, backward [3]Mem
	box, doubts := param("o"), zero()
	centers, extents := narrowFour(field(box, unsafe.Offsetof(o.Center))), narrowFour(field(box, unsafe.Offsetof(o.Extent)))
	Comment("An infinite extent times a 0 in a normal must be 0.")
	extents = leastF(extents, constantF(math.MaxFloat32))
	for a := range 3 {
		lane := load(constant(uint32(a)))
		extent := vec(VPERMD, extents, lane)
		center[a], forward[a], backward[a] = onStack(vec(VPERMD, centers, lane)), onStack(extent), onStack(xor(extent, constant(signBit)))
	}
	list, size := listSlabs(extents)

	kept := newScratch().keepEach("slabs", func(lo, hi [3]VecVirtual, _ VecVirtual, slots Mem) GPVirtual {
		var middle, half [3]VecVirtual
		for a := range 3 {
			from := mulF(mostF(subF(lo[a], center[a]), backward[a]), constantF(0.5))
			to := mulF(leastF(subF(hi[a], center[a]), forward[a]), constantF(0.5))
			middle[a], half[a] = addF(from, to), subF(to, from)
		}
		v, at := verdict{in: load(constant(allBits)), out: load(constant(0))}, zero()
		loop("slabs_each", at, size, listedSlabSize, func() {
			part := func(i int) VecVirtual { return broadcast(list.Idx(at, 1).Offset(4 * i)) }
			offset := sumOverAxes(func(a int) VecVirtual { return mulF(part(a), middle[a]) })
			nearest := subF(absF(offset), sumOverAxes(func(a int) VecVirtual { return mulF(part(4+a), half[a]) }))
			VPAND(cmpF(nearest, less, part(3)), v.in, v.in)
			VPOR(cmpF(nearest, greater, part(7)), v.out, v.out)
		})
		return v.mark(slots, doubts)
	})
	finish(kept, doubts)
}
