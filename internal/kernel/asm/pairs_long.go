package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/kernel"
)

// A tile is the words of one step of joinLong, transposed: it has a vector for each byte of a word.
const (
	wordSize    = 8
	tileSize    = wordSize * kernel.LongStep
	earlierByte = 3
	tagByte     = 7

	// maxLongNotes is how many steps one call takes, which is enough to repay making its tiles.
	maxLongNotes = 2048
	// placeBits holds the number of an entry in a long bucket.
	placeBits = 12
)

// joinLong is Join within one long bucket. It first copies the words into tiles, which lets it
// compare 32 of them in a little more time than joinBuckets takes for 16. As there, it writes a
// note for each step and makes the pairs afterwards. Entries are counted from that of the cursor.
func joinLong() {
	Implement("joinLongAVX2")
	var e kernel.Entries
	first, count := load64(field(param("at"), unsafe.Offsetof(cursor.Entry))), param("end")
	SUBQ(first, count)
	words := address(element(load64(field(param("e"), unsafe.Offsetof(e.Words))), first, wordSize))
	tiles := address(AllocLocal(wordSize*kernel.MaxLongBucket + vectorSize).Offset(vectorSize - 1))
	ANDQ(I8(-vectorSize), tiles)
	fillTiles(tiles, words, count)

	Comment("A note has the bits of the entries that were met, and a place: its owner above the first entry of its tile.")
	mets, places := AllocLocal(4*(maxLongNotes+lanes)), AllocLocal(4*(maxLongNotes+lanes))
	owner, notes, pairs := zero(), zero(), zero()
	j := load64(field(param("at"), unsafe.Offsetof(cursor.Other)))
	SUBQ(first, j)

	Label("owner")
	var probe [wordSize]VecVirtual
	for b := range probe {
		opposite := b ^ 4
		if b == earlierByte || b == tagByte {
			opposite = b
		}
		probe[b] = vec(VPBROADCASTB, element(words, owner, wordSize).Offset(opposite))
	}
	wanted := load64(I32(-1))
	SHLXL(j.As32(), wanted.As32(), wanted.As32())
	ANDQ(I8(-kernel.LongStep), j)
	above := load64(owner)
	SHLL(U8(placeBits), above.As32())
	Label("step")
	row := func(b int) Mem { return element(tiles, j, wordSize).Offset(b * vectorSize) }
	Comment("Each failure sets a sign.")
	failed := vec(VPADDUSB, constant(0x7f7f7f7f), or(and(probe[earlierByte], row(earlierByte)), xor(probe[tagByte], row(tagByte))))
	for a := range 3 {
		failed = or(or(vec(VPADDUSB, row(a), probe[a]), vec(VPADDUSB, row(a+4), probe[a+4])), failed)
	}
	met := GP64()
	VPMOVMSKB(failed, met.As32())
	ANDNL(wanted.As32(), met.As32(), met.As32())
	MOVL(met.As32(), mets.Idx(notes, 4))
	MOVL(address(element(j, above, 1)).As32(), places.Idx(notes, 4))
	INCQ(notes)
	POPCNTL(met.As32(), met.As32())
	ADDQ(met, pairs)
	MOVL(I32(-1), wanted.As32())
	ADDQ(U8(kernel.LongStep), j)
	jumpIf(JGE, j, count, "next_owner")
	jumpIf(JLE, pairs, U32(kernel.PairBatch-kernel.LongStep), "step")
	JMP(LabelRef("save"))

	Label("next_owner")
	INCQ(owner)
	LEAQ(field(owner, 1), j)
	jumpIf(JGE, j, count, "save")
	jumpIf(JGT, notes, U32(maxLongNotes-kernel.MaxLongBucket/kernel.LongStep), "save")
	jumpIf(JLE, pairs, U32(kernel.PairBatch-kernel.LongStep), "owner")

	Label("save")
	at := param("at")
	first = load64(field(at, unsafe.Offsetof(cursor.Entry)))
	ADDQ(owner, field(at, unsafe.Offsetof(cursor.Entry)))
	ADDQ(first, j)
	MOVQ(j, field(at, unsafe.Offsetof(cursor.Other)))

	Comment("Drop the notes that met nothing.")
	var c kernel.Candidates
	slots := address(element(load64(field(param("e"), unsafe.Offsetof(e.Slots))), first, 4))
	table, kept, i := address(packTable), zero(), zero()
	loop("drop", i, notes, lanes, func() {
		met := load(mets.Idx(i, 4))
		keep := signs(equal(met, constant(0)))
		NOTL(keep.As32())
		firstBits(keep, i, notes, lanes)
		appendKept(table, keep, kept, column{met, mets}, column{places.Idx(i, 4), places})
	})

	Comment("Split each note into those for eight entries, with the bits below the place, and drop the empty ones.")
	eights, total, i := AllocLocal(4*(kernel.PairBatch+lanes)), zero(), zero()
	loop("split", i, kept, 2, func() {
		met := vec(VPMOVZXBD, mets.Idx(i, 4))
		keep := signs(exceeds(met, constant(0)))
		left := load64(kept)
		SUBQ(i, left)
		SHLQ(U8(2), left)
		firstBits(keep, zero(), left, lanes)
		place := add(vec(VPERMD, places.Idx(i, 4), load(constant(0, 0, 0, 0, 1, 1, 1, 1))), constant(0, lanes, 2*lanes, 3*lanes))
		appendKept(table, keep, total, column{or(shl(place, lanes), met), eights})
	})

	out, n, i := param("out"), zero(), zero()
	loop("note", i, total, 1, func() {
		keep, place := GP64(), load32(eights.Idx(i, 4))
		MOVBLZX(place.As8(), keep.As32())
		owner := load64(place)
		SHRL(U8(lanes+placeBits), owner.As32())
		SHRL(U8(lanes), place.As32())
		ANDL(U32(1<<placeBits-1), place.As32())
		VMOVDQU(broadcast(element(slots, owner, 4)), field(out, unsafe.Offsetof(c.A)).Idx(n, 4))
		appendKept(table, keep, n, column{element(slots, place, 4), field(out, unsafe.Offsetof(c.B))})
	})
	finish(n)
}

// fillTiles transposes count words. It gives the entries after them a face that meets no probe.
func fillTiles(tiles, words, count Register) {
	i, left := zero(), sub(spread(count), constant(1))
	loop("tile", i, count, kernel.LongStep, func() {
		var rows [wordSize]VecVirtual
		for k := range rows {
			two := element(words, i, wordSize).Offset(2 * wordSize * k)
			rows[k] = vec(VPSHUFB, constant(0x09010800, 0x0b030a02, 0x0d050c04, 0x0f070e06), halves(two, two.Offset(tileSize/2)))
		}
		// Each round interleaves neighboring rows in units twice as wide, which reverses the bits of a row's number.
		for _, unpack := range [][2]func(...Op){{VPUNPCKLWD, VPUNPCKHWD}, {VPUNPCKLDQ, VPUNPCKHDQ}, {VPUNPCKLQDQ, VPUNPCKHQDQ}} {
			old := rows
			for k := range wordSize / 2 {
				rows[k], rows[k+wordSize/2] = vec(unpack[0], old[2*k+1], old[2*k]), vec(unpack[1], old[2*k+1], old[2*k])
			}
		}
		last := vec(VPSHUFB, constant(0), least(left, constant(kernel.LongStep)))
		rows[0] = or(rows[0], vec(VPCMPGTB, last, load(constant(0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c, 0x13121110, 0x17161514, 0x1b1a1918, 0x1f1e1d1c))))
		VPSUBD(constant(kernel.LongStep), left, left)
		for b, k := range [wordSize]int{0, 4, 2, 6, 1, 5, 3, 7} {
			VMOVDQU(rows[k], element(tiles, i, wordSize).Offset(b*vectorSize))
		}
	})
}
