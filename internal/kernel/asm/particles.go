package main

import (
	"math"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
)

const pointSize = int(unsafe.Sizeof(geom.Vec3{}))

// eachEightPoints runs body with the coordinates of each eight of the points, one vector an axis.
func eachEightPoints(body func(i Register, p [3]VecVirtual)) {
	points, n, i := data("points"), length("points"), zero()
	loop("points", i, n, lanes, func() {
		prefetchAhead(field(points, 0), lanes*uintptr(pointSize))
		// The coordinates of one axis lie in different lanes of the three vectors.
		a, b, c := load(field(points, 0)), load(field(points, 32)), load(field(points, 64))
		const lanes036, lanes147, lanes25 = 0b01001001, 0b10010010, 0b00100100
		body(i, [3]VecVirtual{
			vec(VPERMD, blend(blend(a, b, lanes147), c, lanes25), load(constant(0, 3, 6, 1, 4, 7, 2, 5))),
			vec(VPERMD, blend(blend(a, b, lanes25), c, lanes036), load(constant(1, 4, 7, 2, 5, 0, 3, 6))),
			vec(VPERMD, blend(blend(a, b, lanes036), c, lanes147), load(constant(2, 5, 0, 3, 6, 1, 4, 7))),
		})
		ADDQ(U8(lanes*pointSize), points)
	})
}

// nanUnlessFinite returns 0 for a finite point, and NaN for any other.
func nanUnlessFinite(p [3]VecVirtual) VecVirtual {
	return addF(addF(subF(p[0], p[0]), subF(p[1], p[1])), subF(p[2], p[2]))
}

func boundParticles() {
	Implement("boundParticlesAVX2")
	box := param("box")
	var ends [2][3]VecVirtual
	for end := range ends {
		for axis := range 3 {
			ends[end][axis] = axisField(box, uintptr(end*pointSize), axis)
		}
	}
	eachEightPoints(func(_ Register, p [3]VecVirtual) {
		// The sum also turns a negative zero positive. VMINPS and VMAXPS return their
		// second input if the first is NaN.
		spoiler := nanUnlessFinite(p)
		for axis, x := range p {
			x = addF(x, spoiler)
			VMINPS(ends[0][axis], x, ends[0][axis])
			VMAXPS(ends[1][axis], x, ends[1][axis])
		}
	})
	for end, combine := range []func(...Op){VMINPS, VMAXPS} {
		for axis, v := range ends[end] {
			v = across(combine, v)
			v = vec(combine, vec(VPERMILPS, U8(0b10_11_00_01), v), v)
			VMOVSS(v.AsX(), field(box, uintptr(end*pointSize+4*axis)))
		}
	}
	finish()
}

func locateParticles() {
	Implement("locateParticlesAVX2")
	var t kernel.ParticleTable
	table, buckets := param("t"), data("buckets")
	eachEightPoints(func(i Register, p [3]VecVirtual) {
		key := broadcast(field(table, unsafe.Offsetof(t.Base)))
		for axis, x := range p {
			scale := vec(VPBROADCASTQ, field(table, unsafe.Offsetof(t.Scale)).Offset(8*axis))
			key = add(key, mul(particleCell(x, scale), axisField(table, unsafe.Offsetof(t.Stride), axis)))
		}
		key = and(key, broadcast(field(table, unsafe.Offsetof(t.Mask))))
		finite := cmpF(nanUnlessFinite(p), same, constant(0))
		VMOVDQU(choose(finite, key, broadcast(field(table, unsafe.Offsetof(t.Buckets)))), element(buckets, i, 4))
	})
	finish()
}

// choose takes each lane from yes where the condition holds, and from no elsewhere.
func choose(condition, yes, no Op) VecVirtual {
	out := YMM()
	VBLENDVPS(condition, yes, no, out)
	return out
}

// particleCell is kernel.ParticleCell for eight coordinates.
func particleCell(x, scale VecVirtual) VecVirtual {
	halves := [2]VecVirtual{YMM(), YMM()}
	VMOVUPS(x, halves[0])
	VEXTRACTF128(U8(1), x, halves[1].AsX())
	for _, half := range halves {
		VCVTTPD2DQY(addD(mulD(vec(VCVTPS2PD, half.AsX()), scale), doubles(kernel.ParticleHorizon)), half.AsX())
	}
	number := YMM()
	VINSERTF128(U8(1), halves[1].AsX(), halves[0], number)

	// A position that an int32 cannot hold has become the most negative one.
	ordered := and(exceeds(number, constant(0)), exceeds(load(constant(2*kernel.ParticleHorizon)), number))
	hash := mul(x, constant(kernel.ParticleMix1))
	hash = mul(xor(hash, shr(hash, 16)), constant(kernel.ParticleMix2))
	return choose(ordered, number, xor(hash, shr(hash, 16)))
}

// particleColumns returns the arrays of a kernel.Particles: three of coordinates, and the indexes.
func particleColumns(name string) (columns [4]GPVirtual) {
	var p kernel.Particles
	base := param(name)
	for i, offset := range []uintptr{unsafe.Offsetof(p.X), unsafe.Offsetof(p.Y), unsafe.Offsetof(p.Z), unsafe.Offsetof(p.Index)} {
		columns[i] = load64(field(base, offset))
	}
	return columns
}

func gatherParticles() {
	Implement("gatherParticlesAVX2")
	var r kernel.ParticleRun
	dst, src := particleColumns("dst"), particleColumns("src")
	run, at := data("runs"), zero()
	end := address(element(run, length("runs"), uint8(unsafe.Sizeof(r))))
	loop("runs", run, end, int(unsafe.Sizeof(r)), func() {
		from, to := load32(field(run, unsafe.Offsetof(r.From))), load32(field(run, unsafe.Offsetof(r.To)))
		Comment("An empty run is copied like a short one, which saves a branch that is hard to predict.")
		Label("copy")
		for i := range src {
			VMOVUPS(load(element(src[i], from, 4)), element(dst[i], at, 4))
		}
		ADDQ(U8(lanes), at)
		ADDQ(U8(lanes), from)
		jumpIf(JLT, from, to, "copy")
		SUBQ(to, from)
		SUBQ(from, at)
	})
	VMOVUPS(load(constant(math.Float32bits(float32(math.NaN())))), element(dst[0], at, 4))
	finish()
}

func listNeighbors() {
	Implement("listNeighborsAVX2")
	var s kernel.ParticleSearch
	search := param("s")
	CMPB(field(search, unsafe.Offsetof(s.Plain)), U8(0))
	JEQ(LabelRef("general"))
	listNeighborsBy("plain", func(a VecVirtual, b Mem, _ int) VecVirtual { return subF(a, b) })

	Label("general")
	search = param("s")
	scale := broadcast(field(search, unsafe.Offsetof(s.Scale)))
	var periods [3]VecVirtual
	for axis := range periods {
		periods[axis] = axisField(search, unsafe.Offsetof(s.Period), axis)
	}
	listNeighborsBy("general", func(a VecVirtual, b Mem, axis int) VecVirtual {
		// These return b if it is NaN.
		lo, hi := leastF(a, b), mostF(a, b)
		return mulF(leastF(subF(hi, lo), addF(subF(periods[axis], hi), lo)), scale)
	})
}

// listNeighborsBy writes ListNeighbors for one way to measure the separation on an axis.
func listNeighborsBy(name string, separation func(a VecVirtual, b Mem, axis int) VecVirtual) {
	var s kernel.ParticleSearch
	const atMost = U8(0x12)
	columns, out, table, n := particleColumns("p"), data("out"), address(packTable), zero()
	limit := broadcast(field(param("s"), unsafe.Offsetof(s.Limit)))
	count := load64(field(param("s"), unsafe.Offsetof(s.Count)))
	i := zero()
	loop(name+"_points", i, argumentLength("ends"), 1, func() {
		self := param("first")
		ADDQ(i, self)
		var center [3]VecVirtual
		for axis := range center {
			center[axis] = broadcast(element(columns[axis], self, 4))
		}
		j := GP64()
		near := func() GPVirtual {
			var squares [3]VecVirtual
			for axis := range squares {
				d := separation(center[axis], element(columns[axis], j, 4), axis)
				squares[axis] = mulF(d, d)
			}
			return signs(cmpF(addF(addF(squares[0], squares[1]), squares[2]), atMost, limit))
		}
		keep := func(bits GPVirtual) { appendKept(table, bits, n, column{element(columns[3], j, 4), field(out, 0)}) }

		Comment("The vector that holds the point itself drops its lane, and maybe the earlier ones.")
		MOVQ(self, j)
		ANDQ(I8(-lanes), j)
		wanted := load32(U32(allBits - 1))
		CMPB(field(param("s"), unsafe.Offsetof(s.LaterOnly)), U8(0))
		JEQ(LabelRef(name + "_all"))
		SUBQ(j, self)
		SHLXL(self.As32(), wanted.As32(), wanted.As32())
		JMP(LabelRef(name + "_own"))

		Label(name + "_all")
		SUBQ(j, self)
		MOVL(U32(allBits), wanted.As32())
		BTRL(self.As32(), wanted.As32())
		MOVQ(j, self)
		XORL(j.As32(), j.As32())
		loop(name+"_before", j, self, lanes, func() { keep(near()) })

		Label(name + "_own")
		bits := near()
		ANDL(wanted.As32(), bits.As32())
		keep(bits)
		ADDQ(U8(lanes), j)
		loop(name+"_after", j, count, lanes, func() { keep(near()) })
		MOVL(n.As32(), element(data("ends"), i, 4))
	})
	finish()
}

// argumentLength addresses the length of a slice parameter where it lies.
func argumentLength(name string) Mem {
	basic, err := Param(name).Len().Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func pairNeighbors() {
	Implement("pairNeighborsAVX2")
	var l kernel.ParticleList
	const pairSize, sliceSize = 8, int(unsafe.Sizeof([]int32{}))
	out, owners, list, pages, i := data("out"), data("owners"), data("lists"), data("pages"), zero()
	loop("lists", i, length("lists"), 1, func() {
		page := load32(field(list, unsafe.Offsetof(l.Page)))
		IMUL3Q(U8(sliceSize), page, page)
		page = load64(element(pages, page, 1))
		from, to := load32(field(list, unsafe.Offsetof(l.From))), load32(field(list, unsafe.Offsetof(l.To)))
		owner := broadcast(element(owners, i, 4))
		loop("pairs", from, to, kernel.Padding, func() {
			for step := 0; step < kernel.Padding; step += lanes {
				// Unpacking works within each half of a vector, so the middle quarters change places first.
				others := vec(VPERMQ, U8(0b11_01_10_00), element(page, from, 4).Offset(4*step))
				a, b := least(owner, others), most(owner, others)
				VMOVDQU(vec(VPUNPCKLDQ, b, a), field(out, uintptr(step*pairSize)))
				VMOVDQU(vec(VPUNPCKHDQ, b, a), field(out, uintptr(step*pairSize+32)))
			}
			ADDQ(U32(kernel.Padding*pairSize), out)
		})
		SUBQ(from, to)
		LEAQ(element(out, to, pairSize), out)
		ADDQ(U8(unsafe.Sizeof(l)), list)
	})
	finish()
}
