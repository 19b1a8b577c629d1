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
	found GPVirtual
	failures, zero VecVirtual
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

// sixteen tests the entries from j on, up to end and at most kernel.Padding, and
// returns a bit for each that passes.
func (e entries) sixteen(test wordTest, j, end Register) GPVirtual {
	Comment("Saturation keeps a failed word nonzero as it shrinks to a byte.")
	eight := func(at int) VecVirtual {
		first := test(element(e.words, j, 8).Offset(8 * at))
		return vec(VPACKSSDW, test(element(e.words, j, 8).Offset(8*(at+4))), first)
	}
	first := eight(0)
	all, bytes := vec(VPACKSSDW, eight(lanes), first), XMM()
	VEXTRACTI128(U8(1), all, bytes)
	VPACKSSWB(bytes, all.AsX(), bytes)
	VPSHUFB(constant(0x09080100, 0x0b0a0302, 0x0d0c0504, 0x0f0e0706), bytes, bytes)
	VPCMPEQB(e.zero.AsX(), bytes, bytes)
	met := GP64()
	VPMOVMSKB(bytes, met.As32())
	firstBits(met, j, end, kernel.Padding)
	return met
}

// appendMet appends the slots of such bits to an array, and calls also before each eight.
func (e entries) appendMet(met GPVirtual, j, n Register, array Mem, also func()) {
	later := load32(met.As32())
	MOVBLZX(met.As8(), met.As32())
	SHRL(U8(lanes), later.As32())
	for half, keep := range []GPVirtual{met, later} {
		also()
		appendKept(e.table, keep, n, column{element(e.slots, j, 4).Offset(4 * lanes * half), array})
	}
}

// notes is the steps that met something, which are few. A pass over pairs only notes
// them as it goes, and turns them into candidates at its end.
type notes struct {
	met, at, owner Mem
	count          GPVirtual
}

func newNotes() notes {
	const size = 4 * kernel.PairBatch
	return notes{AllocLocal(size + 64), AllocLocal(size + 64), AllocLocal(size), zero()}
}

// pair compares a probe with the entries from j to end. If the output may have no
// room, it jumps to "full".
func (e entries) pair(n notes, probe Op, owner GPVirtual, j GPVirtual, end Register) {
	Label("step")
	jumpIf(JGT, e.found, U32(kernel.PairBatch-kernel.Padding), "full")
	met := e.sixteen(e.meets(probe), j, end)
	MOVL(met.As32(), n.met.Idx(n.count, 4))
	MOVL(j.As32(), n.at.Idx(n.count, 4))
	MOVL(owner.As32(), n.owner.Idx(n.count, 4))
	POPCNTL(met.As32(), met.As32())
	ADDQ(met, e.found)
	NEGL(met.As32())
	ADCQ(U8(0), n.count)
	ADDQ(U8(kernel.Padding), j)
	jumpIf(JLT, j, end, "step")
}

// finishPairs writes the candidates. Their A is owners[owner].
func (e entries) finishPairs(n notes, owners Register) {
	var c kernel.Candidates
	Comment("These are loaded again, so that the pass itself has their registers.")
	e.out, e.table = param("out"), address(packTable)
	found, i := zero(), zero()
	loop("note", i, n.count, 1, func() {
		owner := broadcast(element(owners, load32(n.owner.Idx(i, 4)), 4))
		e.appendMet(load32(n.met.Idx(i, 4)), load32(n.at.Idx(i, 4)), found, field(e.out, unsafe.Offsetof(c.B)), func() {
			VMOVDQU(owner, field(e.out, unsafe.Offsetof(c.A)).Idx(found, 4))
		})
	})
	finish(found)
}

func raise(r Register, floor Op) {
	CMPQ(r, floor)
	CMOVQLT(floor, r)
}

func join() {
	Implement("joinAVX2")
	e, n, at := loadEntries(), newNotes(), param("at")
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
	PREFETCHT0(element(e.slots, i, 4))
	e.pair(n, probeOf(vec(VPBROADCASTQ, element(e.words, i, 8))), i, j, end)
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
	e.finishPairs(n, e.slots)
}

func cross() {
	Implement("crossAVX2")
	var r kernel.Records
	e, n, at := loadEntries(), newNotes(), param("at")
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
	e.pair(n, probeOf(word), i, j, end)
	Label("next")
	INCQ(i)
	JMP(LabelRef("record"))

	Label("full")
	at = param("at")
	MOVQ(i, field(at, unsafe.Offsetof(cursor.Step)))
	MOVQ(j, field(at, unsafe.Offsetof(cursor.Other)))
	e.finishPairs(n, load64(field(param("r"), unsafe.Offsetof(r.Slots))))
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
		passes, end := test(run), load32(field(run, from+4))
		Label("step")
		jumpIf(JGT, e.found, U32(capacity-kernel.Padding), "full")
		e.appendMet(e.sixteen(passes, j, end), j, e.found, field(e.out, 0), func() {})
		ADDQ(U8(kernel.Padding), j)
		jumpIf(JLT, j, end, "step")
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
