package main

import (
	"fmt"
	"math"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

const (
	lanes     = 8
	itemSize  = unsafe.Sizeof(kernel.Item{})
	boxOffset = unsafe.Offsetof(kernel.Proxy{}.Bounds)
	signBit   = 1 << 31
	allBits   = math.MaxUint32
)

// Predicates of VCMPPS, and the mode of VROUNDPS.
const (
	same      = U8(0x00)
	less      = U8(0x11)
	greater   = U8(0x1e)
	notAtMost = U8(0x16)
	roundDown = U8(0x09)
)

func param(name string) GPVirtual { return Load(Param(name), GP64()).(GPVirtual) }
func data(name string) Register   { return Load(Param(name).Base(), GP64()) }
func length(name string) Register { return Load(Param(name).Len(), GP64()) }

// field addresses the field at an offset in the struct at base.
func field(base Register, offset uintptr) Mem { return Mem{Base: base, Disp: int(offset)} }

// element addresses base[index] in an array of elements of the given size.
func element(base, index Register, size uint8) Mem { return Mem{Base: base, Index: index, Scale: size} }

func load64(from Op) GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

func load32(from Op) GPVirtual {
	r := GP64()
	MOVL(from, r.As32())
	return r
}

func zero() GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func address(m Mem) GPVirtual {
	r := GP64()
	LEAQ(m, r)
	return r
}

func jumpIf(jump func(Op), a, b Op, label string) {
	CMPQ(a, b)
	jump(LabelRef(label))
}

// loop runs body while i < end, adding step to i each time.
func loop(name string, i Register, end Op, step int, body func()) {
	jumpIf(JGE, i, end, name+"_done")
	Label(name)
	body()
	ADDQ(U8(step), i)
	jumpIf(JLT, i, end, name)
	Label(name + "_done")
}

// unrolled is loop with a step of 1, for a body so short that the loop's own instructions matter. Each
// call of body handles element i+k.
func unrolled(name string, i, end Register, body func(k int)) {
	const copies = 4
	loop(name+"s", i, address(field(end, 0).Offset(1-copies)), copies, func() {
		for k := range copies {
			body(k)
		}
	})
	loop(name, i, end, 1, func() { body(0) })
}

// finish stores the results and returns.
func finish(results ...Register) {
	for i, r := range results {
		Store(r, ReturnIndex(i))
	}
	VZEROUPPER()
	RET()
}

// finishWith returns a constant bool.
func finishWith(result bool) {
	r := GP8()
	MOVB(map[bool]U8{true: 1}[result], r)
	finish(r)
}

// argument addresses a parameter where it lies.
func argument(name string) Mem {
	basic, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// vec applies an instruction to its inputs, and returns the new vector that
// holds the result. It lets a kernel read as expressions.
func vec(instruction func(...Op), inputs ...Op) VecVirtual {
	out := YMM()
	instruction(append(inputs, out)...)
	return out
}

// half is vec for the first half of a vector.
func half(instruction func(...Op), inputs ...Op) VecVirtual {
	out := XMM()
	instruction(append(inputs, out)...)
	return out
}

// vec2 is vec for the instructions that avo gives exactly two inputs.
func vec2(instruction func(a, b, out Op), a, b Op) VecVirtual {
	out := YMM()
	instruction(a, b, out)
	return out
}

func load(m Mem) VecVirtual                    { return vec(VMOVUPS, m) }
func broadcast(m Mem) VecVirtual               { return vec(VPBROADCASTD, m) }
func and(a, b Op) VecVirtual                   { return vec2(VPAND, b, a) }
func or(a, b Op) VecVirtual                    { return vec2(VPOR, b, a) }
func xor(a, b Op) VecVirtual                   { return vec2(VPXOR, b, a) }
func without(a, b Op) VecVirtual               { return vec2(VPANDN, a, b) }
func add(a, b Op) VecVirtual                   { return vec(VPADDD, b, a) }
func sub(a, b Op) VecVirtual                   { return vec(VPSUBD, b, a) }
func mul(a, b Op) VecVirtual                   { return vec(VPMULLD, b, a) }
func least(a, b Op) VecVirtual                 { return vec(VPMINSD, b, a) }
func most(a, b Op) VecVirtual                  { return vec(VPMAXSD, b, a) }
func equal(a, b Op) VecVirtual                 { return vec(VPCMPEQD, b, a) }
func exceeds(a, b Op) VecVirtual               { return vec(VPCMPGTD, b, a) }
func shl(a VecVirtual, n int) VecVirtual       { return shift(VPSLLD, a, n) }
func shr(a VecVirtual, n int) VecVirtual       { return shift(VPSRLD, a, n) }
func addF(a, b Op) VecVirtual                  { return vec(VADDPS, b, a) }
func subF(a, b Op) VecVirtual                  { return vec(VSUBPS, b, a) }
func mulF(a, b Op) VecVirtual                  { return vec(VMULPS, b, a) }
func leastF(a, b Op) VecVirtual                { return vec(VMINPS, b, a) }
func mostF(a, b Op) VecVirtual                 { return vec(VMAXPS, b, a) }
func cmpF(a Op, predicate U8, b Op) VecVirtual { return vec(VCMPPS, predicate, b, a) }

func shift(instruction func(...Op), a VecVirtual, n int) VecVirtual {
	if n == 0 {
		return a
	}
	return vec(instruction, U8(n), a)
}

func negF(a Op) VecVirtual { return xor(load(constant(signBit)), a) }

// fold combines v into a running result, which is nil before the first.
func fold(result *VecVirtual, combine func(a, b Op) VecVirtual, v VecVirtual) {
	if *result != nil {
		v = combine(*result, v)
	}
	*result = v
}

// blend takes the lanes named by the bits of fromB from b, and the rest from a.
func blend(a, b Op, fromB U8) VecVirtual {
	out := YMM()
	VPBLENDD(fromB, b, a, out)
	return out
}

// onStack stores v and returns its place, which frees the register of a value that a loop only reads.
func onStack(v VecVirtual) Mem {
	m := AllocLocal(4 * lanes)
	VMOVUPS(v, m)
	return m
}

// spread puts the low half of r in every lane.
func spread(r Register) VecVirtual {
	x := XMM()
	VMOVQ(r, x)
	return vec(VPBROADCASTD, x)
}

// signs returns the top bit of each lane.
func signs(v Op) GPVirtual {
	r := GP64()
	VMOVMSKPS(v, r.As32())
	return r
}

var constants = map[[lanes]uint32]Mem{}

// constant returns a vector in memory that repeats the given lanes.
func constant(pattern ...uint32) Mem {
	var v [lanes]uint32
	for i := range v {
		v[i] = pattern[i%len(pattern)]
	}
	if _, ok := constants[v]; !ok {
		constants[v] = GLOBL(fmt.Sprintf("constant%d", len(constants)), RODATA|NOPTR)
		for i := 0; i < lanes; i += 2 {
			DATA(4*i, U64(uint64(v[i])|uint64(v[i+1])<<32))
		}
	}
	return constants[v]
}

func laneNumbers() Mem { return constant(0, 1, 2, 3, 4, 5, 6, 7) }

// packTable lists, for each byte, the positions of its set bits.
var packTable Mem

func newPackTable() Mem {
	table := GLOBL("packTable", RODATA|NOPTR)
	for keep := range 1 << lanes {
		var positions uint64
		for lane := lanes - 1; lane >= 0; lane-- {
			if keep>>lane&1 != 0 {
				positions = positions<<8 | uint64(lane)
			}
		}
		DATA(8*keep, U64(positions))
	}
	return table
}

// column is a vector to store, and the array of 32-bit elements that takes it.
type column struct {
	value Op
	array Mem
}

// appendKept appends the lanes named by the bits of keep to each column at n, and advances n.
// It writes whole vectors, so the arrays need room past their end. It overwrites keep.
func appendKept(table Register, keep GPVirtual, n Register, columns ...column) {
	order := vec(VPMOVZXBD, element(table, keep, 8))
	for _, c := range columns {
		VMOVDQU(vec(VPERMD, c.value, order), c.array.Idx(n, 4))
	}
	POPCNTL(keep.As32(), keep.As32())
	ADDQ(keep, n)
}

// firstBits keeps only the first end-from bits of r, and no more than limit. That drops the
// lanes of a loop's last step that lie past its end.
func firstBits(r GPVirtual, from, end Register, limit uint32) {
	count, ceiling := load64(end), load32(U32(limit))
	SUBQ(from, count)
	CMPQ(count, ceiling)
	CMOVQGT(ceiling, count)
	BZHIL(count.As32(), r.As32(), r.As32())
}

// transpose loads four 32-bit fields from each of eight rows, and returns a vector for each field.
func transpose(row func(i int) Mem) [4]VecVirtual {
	var r [4]VecVirtual
	for i := range r {
		r[i] = halves(row(i), row(i+4))
	}
	return transposeRows(r)
}

// halves loads each half of a vector from its own place.
func halves(low, high Mem) VecVirtual {
	v := YMM()
	VBROADCASTF128(low, v)
	VINSERTF128(U8(1), high, v, v)
	return v
}

// joinHalves returns the first (0) or the second (1) half of a, followed by the same half of b.
func joinHalves(a, b VecVirtual, half int) VecVirtual {
	out := YMM()
	VPERM2I128(U8(0x20+0x11*half), b, a, out)
	return out
}

// transposeRows is transpose for vectors that each hold rows i and i+4.
func transposeRows(r [4]VecVirtual) [4]VecVirtual {
	a, b := vec(VUNPCKLPS, r[1], r[0]), vec(VUNPCKHPS, r[1], r[0])
	c, d := vec(VUNPCKLPS, r[3], r[2]), vec(VUNPCKHPS, r[3], r[2])
	return [4]VecVirtual{vec(VUNPCKLPD, c, a), vec(VUNPCKHPD, c, a), vec(VUNPCKLPD, d, b), vec(VUNPCKHPD, d, b)}
}

// loadBoxes loads the corners and layers of eight proxies, stride bytes apart. It prefetches those that
// lie nearAhead after them.
func loadBoxes(first Register, stride uintptr) (lo, hi [3]VecVirtual, layers VecVirtual) {
	prefetchNear(field(first, 0), lanes*stride)
	front := transpose(func(i int) Mem { return field(first, uintptr(i)*stride+boxOffset) })
	back := transpose(func(i int) Mem { return field(first, uintptr(i)*stride+boxOffset+12) })
	return [3]VecVirtual(front[:3]), [3]VecVirtual(back[:3]), back[3]
}

// A pass that reads a long array prefetches it in two stages: from memory into the second-level cache,
// far ahead of its reads, and from there into the first. The CPU's own prefetching stops at the end
// of each page, which costs a fifth of a rebuild that does not fit the cache.
const farAhead, nearAhead = 12 << 10, 1 << 10

// prefetchFar and prefetchNear are those stages, for a step that reads some bytes at m. A pass that
// reads only a leaf of a tree needs only the second.
func prefetchFar(m Mem, bytes uintptr)  { eachLine(PREFETCHT1, m.Offset(farAhead), bytes) }
func prefetchNear(m Mem, bytes uintptr) { eachLine(PREFETCHT0, m.Offset(nearAhead), bytes) }

// prefetchAhead is both.
func prefetchAhead(m Mem, bytes uintptr) {
	prefetchFar(m, bytes)
	prefetchNear(m, bytes)
}

func eachLine(prefetch func(Op), m Mem, bytes uintptr) {
	for line := 0; line < int(bytes); line += 64 {
		prefetch(m.Offset(line))
	}
}

// axisField broadcasts one axis of the [3]float32 or [3]int32 at an offset.
func axisField(base Register, offset uintptr, axis int) VecVirtual {
	return broadcast(field(base, offset).Offset(4 * axis))
}

// axisFields is axisField for every axis, kept on the stack for a loop to use as operands.
func axisFields(base Register, offset uintptr) (fields [3]Mem) {
	for a := range fields {
		fields[a] = onStack(axisField(base, offset, a))
	}
	return fields
}

// quantize is cell.Frame.Quantize, given that frame's numbers for each lane, and the negated limit.
func quantize(x, origin, floor, limit, scale Op) VecVirtual {
	offset := mostF(leastF(subF(x, origin), limit), floor)
	return vec(VCVTTPS2DQ, vec2(VROUNDPS, roundDown, mulF(offset, scale)))
}

// frame is a cell.Frame on the stack, with each of its numbers in every lane.
type frame struct{ origin, floor, limit, scale [3]Mem }

func loadFrame(base Register) frame {
	var c cell.Frame
	f := frame{origin: axisFields(base, unsafe.Offsetof(c.Origin)), limit: axisFields(base, unsafe.Offsetof(c.Limit)), scale: axisFields(base, unsafe.Offsetof(c.Scale))}
	for a, limit := range f.limit {
		f.floor[a] = onStack(negF(limit))
	}
	return f
}

func (f frame) quantize(axis int, x Op) VecVirtual {
	return quantize(x, f.origin[axis], f.floor[axis], f.limit[axis], f.scale[axis])
}

// tagOf is cell.Table.Tag, in the top byte. It takes the result of bucketBits.
func tagOf(key, bucketBits Op) VecVirtual {
	return and(vec(VPSLLVD, bucketBits, key), constant(0xff<<24))
}

// bucketBits returns how many bits of a key lie above its tag, given the Shift of its table.
func bucketBits(shift Op) VecVirtual { return sub(load(constant(32)), shift) }
