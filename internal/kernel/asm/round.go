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
)

// The sphere and cone passes work in float32, with margins for its rounding. They
// keep each item that may be in the shape, and set the top bit of its slot unless
// it surely is. Every comparison is false for a NaN, which leaves a doubt.

// sphereError allows 32 roundings. A squared distance has 5, and the predicate's own
// rounding is worth 2.
const sphereError = 0x1p-19

func constantF(x float32) Mem { return constant(math.Float32bits(x)) }

// verdict has all bits set in the lanes that are surely in, and surely out.
type verdict struct{ in, out VecVirtual }

// offsets holds how far eight boxes reach from a center, backward and forward on
// each axis, and their squared distance from it along the first two.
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

		doubt := without(load(constant(signBit)), or(v.in, v.out))
		VMOVDQU(or(doubt, slots), slots)
		ORQ(signs(doubt), p.doubts)
		maybe := signs(v.out)
		NOTL(maybe.As32())
		return maybe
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
