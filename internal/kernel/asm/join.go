package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

var cursor kernel.Cursor

// entries is the state of a pass that compares probes with entries.
type entries struct {
	words, slots, table, out Register
	found                    GPVirtual
	failures, zero           VecVirtual
}

func loadEntries() entries {
	var e kernel.Entries
	base := param("e")
	return entries{
		words: load64(field(base, unsafe.Offsetof(e.Words))), slots: load64(field(base, unsafe.Offsetof(e.Slots))),
		table: address(packTable), out: param("out"), found: zero(),
		failures: load(constant(cell.Failures&allBits, cell.Failures>>32)), zero: load(constant(0)),
	}
}

// probeOf is cell.Word.Probe, for a word that is in every quarter of v.
func probeOf(v Op) VecVirtual {
	swapped := vec(VPSHUFB, constant(0x03060504, 0x07020100), v)
	return vec2(VPSIGNB, constant(0x01010101, 0xff010101), swapped)
}

// wordTest makes a vector whose quarters are zero for the words that pass.
type wordTest func(words Mem) VecVirtual

func (e entries) failed(probe, words Op) VecVirtual {
	return and(vec(VPADDQ, words, probe), e.failures)
}

func (e entries) meets(probe Op) wordTest {
	return func(words Mem) VecVirtual { return e.failed(probe, words) }
}

// meet tests the entries from j to end, kernel.Padding at a time, and appends the
// slots of those that pass to the array at offset in the output. It calls also
// before each eight. If there may be no room, it jumps to "full".
func (e entries) meet(test wordTest, j, end Register, offset uintptr, capacity int, also func()) {
	Label("step")
	jumpIf(JGT, e.found, U32(capacity-kernel.Padding), "full")
	eight := func(at int) GPVirtual {
		first := test(element(e.words, j, 8).Offset(8 * at))
		second := test(element(e.words, j, 8).Offset(8 * (at + 4)))
		Comment("Saturation keeps a failed word nonzero at half the width.")
		return signs(equal(vec(VPERMQ, U8(0xd8), vec(VPACKSSDW, second, first)), e.zero))
	}
	met, later := eight(0), eight(lanes)
	SHLL(U8(lanes), later.As32())
	ORL(later.As32(), met.As32())
	firstBits(met, j, end, kernel.Padding)
	MOVL(met.As32(), later.As32())
	MOVBLZX(met.As8(), met.As32())
	SHRL(U8(lanes), later.As32())
	for half, keep := range []GPVirtual{met, later} {
		also()
		appendKept(e.table, keep, e.found, column{element(e.slots, j, 4).Offset(4 * lanes * half), field(e.out, offset)})
	}
	ADDQ(U8(kernel.Padding), j)
	jumpIf(JLT, j, end, "step")
}

// pair is meet for the passes that pair what they meet with one slot.
func (e entries) pair(probe, slot Op, j, end Register) {
	var c kernel.Candidates
	e.meet(e.meets(probe), j, end, unsafe.Offsetof(c.B), kernel.PairBatch, func() {
		VMOVDQU(slot, field(e.out, unsafe.Offsetof(c.A)).Idx(e.found, 4))
	})
}

func raise(r Register, floor Op) {
	CMPQ(r, floor)
	CMOVQLT(floor, r)
}

func join() {
	Implement("joinAVX2")
	e, at := loadEntries(), param("at")
	bucket := load64(field(at, unsafe.Offsetof(cursor.Step)))
	i := load32(element(data("starts"), bucket, 4))
	raise(i, field(at, unsafe.Offsetof(cursor.Entry)))
	j := address(field(i, 1))
	raise(j, field(at, unsafe.Offsetof(cursor.Other)))

	Label("bucket")
	end := address(field(bucket, 1))
	jumpIf(JGE, end, length("starts"), "full")
	MOVL(element(data("starts"), end, 4), end.As32())
	jumpIf(JGE, j, end, "next_bucket")
	Label("entry")
	prefetchAhead(element(e.words, i, 8), 1)
	prefetchAhead(element(e.slots, i, 4), 1)
	e.pair(probeOf(vec(VPBROADCASTQ, element(e.words, i, 8))), broadcast(element(e.slots, i, 4)), j, end)
	INCQ(i)
	LEAQ(field(i, 1), j)
	jumpIf(JLT, j, end, "entry")
	Label("next_bucket")
	INCQ(bucket)
	MOVQ(end, i)
	LEAQ(field(i, 1), j)
	JMP(LabelRef("bucket"))

	Label("full")
	at = param("at")
	MOVQ(bucket, field(at, unsafe.Offsetof(cursor.Step)))
	MOVQ(i, field(at, unsafe.Offsetof(cursor.Entry)))
	MOVQ(j, field(at, unsafe.Offsetof(cursor.Other)))
	finish(e.found)
}

func cross() {
	Implement("crossAVX2")
	var r kernel.Records
	e, at := loadEntries(), param("at")
	i, resume := load64(field(at, unsafe.Offsetof(cursor.Step))), load64(field(at, unsafe.Offsetof(cursor.Other)))
	j, end := zero(), GP64()
	record := func(array uintptr) Mem { return element(load64(field(param("r"), array)), i, 4) }

	Label("record")
	jumpIf(JGE, i, param("count"), "full")
	bucket, starts := load32(field(param("t"), unsafe.Offsetof(cell.Table{}.Shift))), data("starts")
	SHRXL(bucket.As32(), record(unsafe.Offsetof(r.Keys)), bucket.As32())
	MOVL(element(starts, bucket, 4), j.As32())
	MOVL(element(starts, bucket, 4).Offset(4), end.As32())
	raise(j, resume)
	XORL(resume.As32(), resume.As32())
	jumpIf(JGE, j, end, "next")
	word := blend(broadcast(record(unsafe.Offsetof(r.Low))), broadcast(record(unsafe.Offsetof(r.High))), 0b10101010)
	e.pair(probeOf(word), broadcast(record(unsafe.Offsetof(r.Slots))), j, end)
	Label("next")
	INCQ(i)
	JMP(LabelRef("record"))

	Label("full")
	at = param("at")
	MOVQ(i, field(at, unsafe.Offsetof(cursor.Step)))
	MOVQ(j, field(at, unsafe.Offsetof(cursor.Other)))
	finish(e.found)
}

// prefetch asks for the first lines of each of a slice of runs. An element has the
// given size, with its first entry and then its end at offset from.
func (e entries) prefetch(runs string, size, from uintptr) {
	run := data(runs)
	loop("prefetch", zero(), length(runs), 1, func() {
		j := load32(field(run, from))
		for line := range 4 {
			PREFETCHT0(element(e.words, j, 8).Offset(64 * line))
		}
		for line := range 2 {
			PREFETCHT0(element(e.slots, j, 4).Offset(64 * line))
		}
		ADDQ(U8(size), run)
	})
}

// search is the body of a pass that gathers what passes a test in each of such runs.
func (e entries) search(runs string, size, from uintptr, capacity int, test func(run Register) wordTest) {
	run, i, j := data(runs), zero(), GP64()
	loop("run", i, length(runs), 1, func() {
		MOVL(field(run, from), j.As32())
		e.meet(test(run), j, load32(field(run, from+4)), 0, capacity, func() {})
		ADDQ(U8(size), run)
	})
	finish(e.found, i)

	Label("full")
	MOVL(j.As32(), field(run, from))
	finish(e.found, i)
}

func match() {
	Implement("matchAVX2")
	var r kernel.Run
	e := loadEntries()
	e.prefetch("runs", unsafe.Sizeof(r), unsafe.Offsetof(r.From))
	e.search("runs", unsafe.Sizeof(r), unsafe.Offsetof(r.From), kernel.SlotBatch, func(run Register) wordTest {
		return e.meets(vec(VPBROADCASTQ, field(run, unsafe.Offsetof(r.Probe))))
	})
}
