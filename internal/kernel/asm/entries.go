package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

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

// A wordTest tests four words. Each quarter of its result is zero if that word passes.
type wordTest func(words Mem) VecVirtual

func (e entries) failed(probe, words Op) VecVirtual {
	return and(vec(VPADDQ, words, probe), e.failures)
}

func (e entries) meets(probe Op) wordTest {
	return func(words Mem) VecVirtual { return e.failed(probe, words) }
}

// sixteen tests the 16 entries from j on, and returns two set bits for each that passes. The
// pack instructions work on each half of a vector apart, so the bits come out shuffled.
func (e entries) sixteen(test wordTest, j Register) GPVirtual {
	Comment("Saturation keeps a failed word nonzero as it shrinks.")
	eight := func(at int) VecVirtual {
		first := test(element(e.words, j, 8).Offset(8 * at))
		return vec(VPACKSSDW, test(element(e.words, j, 8).Offset(8*(at+4))), first)
	}
	first, packed := eight(0), GP64()
	VPMOVMSKB(vec(VPCMPEQW, e.zero, vec(VPACKSSDW, eight(lanes), first)), packed.As32())
	return packed
}

// packedBit returns the position of the first of an entry's two bits in the result of sixteen.
func packedBit(entry int) int { return entry/4*4 + entry%2*2 + entry%4/2*16 }

// unpack turns the result of sixteen into one bit for each entry, in order.
func unpack(packed GPVirtual) GPVirtual {
	later := load32(packed.As32())
	SHRL(U8(packedBit(2)-1), later.As32())
	ANDL(U32(0xcccc), later.As32())
	SHRL(U8(1), packed.As32())
	ANDL(U32(0x3333), packed.As32())
	ORL(later.As32(), packed.As32())
	return packed
}

// appendMet appends to an array the slot of entry j+i, for each bit i of met. It writes eight
// entries at a time, and calls also before each eight.
func (e entries) appendMet(met GPVirtual, j, n Register, array Mem, also func()) {
	later := load32(met.As32())
	MOVBLZX(met.As8(), met.As32())
	SHRL(U8(lanes), later.As32())
	for half, keep := range []GPVirtual{met, later} {
		also()
		appendKept(e.table, keep, n, column{element(e.slots, j, 4).Offset(4 * lanes * half), array})
	}
}

// prefetch asks for the first entries of each range in the slice parameter called runs. An
// element of it has the given size, and holds its From and To at the offset from.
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

// A budget counts down the steps that a call has left, so that the call stays short
// however long the data makes its loop.
type budget struct{ left Register }

func newBudget() budget { return budget{load32(U32(kernel.MaxSteps))} }

// spend takes one step from the budget. If there was none left, it jumps to a label.
func (b budget) spend(exhausted string) {
	DECQ(b.left)
	JS(LabelRef(exhausted))
}

// A stepTest tests the 16 entries from j on, and returns bits as sixteen does.
type stepTest func(j Register) GPVirtual

// search is the body of Match and MatchBeam. It gathers the slots of the entries that pass a
// test, in each range of a slice that is described as for prefetch.
func (e entries) search(runs string, size, from uintptr, capacity int, test func(run Register) stepTest) {
	run, i, j, steps := data(runs), zero(), GP64(), newBudget()
	loop("run", i, length(runs), 1, func() {
		MOVL(field(run, from), j.As32())
		passes, end := test(run), load32(field(run, from+4))
		Label("step")
		jumpIf(JGT, e.found, U32(capacity-kernel.Padding), "full")
		steps.spend("full")
		met := unpack(passes(j))
		firstBits(met, j, end, kernel.Padding)
		e.appendMet(met, j, e.found, field(e.out, 0), func() {})
		ADDQ(U8(kernel.Padding), j)
		jumpIf(JLT, j, end, "step")
		ADDQ(U8(size), run)
	})
	finish(e.found, i)

	Label("full")
	MOVL(j.As32(), field(run, from))
	finish(e.found, i)
}
