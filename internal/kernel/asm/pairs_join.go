package main

import (
	"math/bits"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// These are the three steps of Join, which pairs_amd64.go describes.

func countLater() {
	Implement("countLaterAVX2")
	starts, last, countdown, bucket := data("starts"), length("starts"), param("end"), zero()
	DECQ(last)
	start := load32(field(starts, 0))
	full, later := address(field(start, kernel.MaxOwners)), param("later")
	SUBQ(start, later)
	loop("bucket", bucket, last, 1, func() {
		end, back := load32(element(starts, bucket, 4).Offset(4)), load64(start)
		SUBQ(end, back)
		jumpIf(JLT, back, I8(-kernel.Band), "bucket_done")
		jumpIf(JGT, end, full, "bucket_done")
		for i := 0; i < kernel.Band; i += vectorSize {
			VMOVDQU(load(element(countdown, back, 1).Offset(i)), element(later, start, 1).Offset(i))
		}
		MOVQ(end, start)
	})
	VMOVDQU(load(constant(0)), element(later, start, 1))
	finish(bucket)
}

// A tile is 32 words, transposed: it has a row for each byte of a word, with a lane for each word.
// Each row goes on with the same row of the next tile, and so fills a cache line. A vector that
// begins anywhere in its first half can then be read without crossing a line.
const (
	wordSize    = 8
	lineSize    = 2 * vectorSize
	tileSize    = wordSize * lineSize
	earlierByte = 3
	tagByte     = 7
)

// flipFaces turns each face of a word, which is a gap g, into Quanta-1-g.
const flipFaces = (cell.Quanta - 1) * 0x010101

// newTiles returns room for the tiles of so many words, aligned to the size of a tile. There is one
// to spare at each end.
func newTiles(words int) Register {
	tiles := address(AllocLocal((words/vectorSize + 3) * tileSize).Offset(2*tileSize - 1))
	ANDQ(I32(-tileSize), tiles)
	return tiles
}

// fillTiles transposes the words of a slice parameter, and flips their faces. It reads less than
// kernel.Padding words past the end.
func fillTiles(tiles Register, words string) {
	tile, first, i := load64(tiles), data(words), zero()
	loop(words, i, length(words), vectorSize, func() {
		second := address(field(i, kernel.Padding))
		CMPQ(second, length(words))
		CMOVQGE(i, second)
		prefetchAhead(element(first, i, wordSize), vectorSize*wordSize)
		var rows [wordSize]VecVirtual
		for k := range rows {
			two := halves(element(first, i, wordSize).Offset(2*wordSize*k), element(first, second, wordSize).Offset(2*wordSize*k))
			rows[k] = vec(VPSHUFB, constant(0x09010800, 0x0b030a02, 0x0d050c04, 0x0f070e06), xor(two, constant(flipFaces)))
		}
		// Each stage interleaves neighboring rows in units twice as wide, which reverses the bits of a row's number.
		for _, unpack := range [][2]func(...Op){{VPUNPCKLWD, VPUNPCKHWD}, {VPUNPCKLDQ, VPUNPCKHDQ}, {VPUNPCKLQDQ, VPUNPCKHQDQ}} {
			old := rows
			for k := range wordSize / 2 {
				rows[k], rows[k+wordSize/2] = vec(unpack[0], old[2*k+1], old[2*k]), vec(unpack[1], old[2*k+1], old[2*k])
			}
		}
		for b, k := range [wordSize]int{0, 4, 2, 6, 1, 5, 3, 7} {
			VMOVDQU(rows[k], field(tile, 0).Offset(b*lineSize))
			VMOVDQU(rows[k], field(tile, 0).Offset(b*lineSize+vectorSize-tileSize))
		}
		ADDQ(U32(tileSize), tile)
	})
}

// meet has an owner in each byte of a vector. A step compares every owner with the word that is
// some distance after it, which is in the same rows, shifted by that distance. So it takes no notice of
// where buckets end, and has no branch for them to mispredict. Each eight steps make a byte of
// results for each owner, in which it clears the bits of the words that lie past the owner's bucket.
func meet() {
	Implement("meetAVX2")
	var m kernel.Meetings
	others := newTiles(kernel.MaxOwners + kernel.Band)
	fillTiles(others, "others")
	owners := load64(others)
	jumpIf(JEQ, data("owners"), data("others"), "filled")
	MOVQ(newTiles(kernel.MaxOwners), owners)
	fillTiles(owners, "owners")
	Label("filled")

	Comment("Bit r of an owner's byte in summaries says that Met[r] has something for it.")
	summaries, ownersThatMet := AllocLocal(kernel.MaxOwners), AllocLocal(2*(kernel.MaxOwners+lanes))
	meetings, later, table, count, i := param("m"), param("later"), address(packTable), zero(), zero()
	none := load(constant(0))
	loop("tile", i, length("owners"), vectorSize, func() {
		var own [wordSize]VecVirtual
		for b := range own {
			own[b] = load(field(owners, 0).Offset(b * lineSize))
			if b != earlierByte && b != tagByte {
				own[b] = xor(own[b], bytes(cell.Quanta-1))
			}
		}
		left, summaryBit, summary := load(element(later, i, 1)), load(bytes(1)), load(constant(0))
		row, out := load64(others), address(element(meetings, i, 1))
		Label("eight_steps")
		met := none
		for step := 1; step <= 8; step++ {
			other := func(b int) Mem { return field(row, 0).Offset(b*lineSize + step) }
			failed := or(and(own[earlierByte], other(earlierByte)), xor(own[tagByte], other(tagByte)))
			for _, face := range []int{0, 1, 2, 4, 5, 6} {
				failed = or(failed, vec(VPCMPGTB, other(face^4), own[face]))
			}
			// The mean with all ones or with zero shifts in that bit from the top.
			met = vec(VPAVGB, vec(VPCMPEQB, none, failed), met)
		}
		met = and(met, vec(VPSHUFB, vec(VPMINUB, bytes(8), left), load(constant(0x07030100, 0x7f3f1f0f, 0xff, 0))))
		VMOVDQU(met, field(out, unsafe.Offsetof(m.Met)))
		VPOR(without(summaryBit, vec(VPCMPEQB, none, met)), summary, summary)
		VPADDB(summaryBit, summaryBit, summaryBit)
		ADDQ(U32(kernel.MaxOwners), out)
		Comment("Past the first half of a row, the addition carries into the next tile.")
		ADDQ(U32(tileSize-vectorSize+8), row)
		ANDQ(I32(^(tileSize - vectorSize)), row)
		VPSUBUSB(bytes(8), left, left)
		VPTEST(left, left)
		JNZ(LabelRef("eight_steps"))

		VMOVDQU(summary, summaries.Idx(i, 1))
		found := GP64()
		VPMOVMSKB(vec(VPCMPEQB, none, summary), found.As32())
		NOTL(found.As32())
		first := half(VPBROADCASTW, spread(i).AsX())
		for range vectorSize / 8 {
			keep := GP64()
			MOVBLZX(found.As8(), keep.As32())
			appendShorts(half(VPADDW, first, half(VPMOVZXBW, element(table, keep, 8))), keep, ownersThatMet, count)
			first = half(VPADDW, constant(0x00080008), first)
			SHRL(U8(8), found.As32())
		}
		ADDQ(U32(tileSize), owners)
		ADDQ(U32(tileSize), others)
	})

	notes, i := zero(), zero()
	loop("note", i, count, 1, func() {
		owner, keep := GP64(), GP64()
		MOVWLZX(ownersThatMet.Idx(i, 2), owner.As32())
		MOVBLZX(summaries.Idx(owner, 1), keep.As32())
		places := half(VPSLLW, U8(ownerBits), half(VPMOVZXBW, element(table, keep, 8)))
		appendShorts(half(VPADDW, places, half(VPBROADCASTW, ownersThatMet.Idx(i, 2))), keep, field(meetings, unsafe.Offsetof(m.Notes)), notes)
	})
	MOVQ(notes, field(meetings, unsafe.Offsetof(m.Count)))
	finish()
}

// ownerBits is the width of the owner's number in a note.
var ownerBits = bits.TrailingZeros(kernel.MaxOwners)

// bytes returns a vector in memory that has b in every byte.
func bytes(b uint32) Mem { return constant(b * 0x01010101) }

// appendShorts appends one 16-bit element of v to an array for each bit of keep, and advances n.
// It always writes eight, and overwrites keep.
func appendShorts(v VecVirtual, keep GPVirtual, array Mem, n Register) {
	VMOVDQU(v, array.Idx(n, 2))
	POPCNTL(keep.As32(), keep.As32())
	ADDQ(keep, n)
}

func listMeetings() {
	Implement("listMeetingsAVX2")
	var c kernel.Candidates
	var m kernel.Meetings // the first field of c
	out, n, i, slots, table := param("out"), param("n"), param("note"), data("slots"), address(packTable)
	bands := address(element(slots, param("skip"), 4).Offset(4))
	loop("note", i, load64(field(out, unsafe.Offsetof(m.Count))), 1, func() {
		jumpIf(JGT, n, U32(kernel.PairBatch-lanes), "note_done")
		note, keep := GP64(), GP64()
		MOVWLZX(field(out, unsafe.Offsetof(m.Notes)).Idx(i, 2), note.As32())
		MOVBLZX(field(out, unsafe.Offsetof(m.Met)).Idx(note, 1), keep.As32())
		owner := load64(note)
		ANDL(U32(kernel.MaxOwners-1), owner.As32())
		SHRL(U8(ownerBits), note.As32())
		VMOVDQU(broadcast(element(slots, owner, 4)), field(out, unsafe.Offsetof(c.A)).Idx(n, 4))
		appendKept(table, keep, n, column{element(bands, address(element(owner, note, 8)), 4), field(out, unsafe.Offsetof(c.B))})
	})
	finish(n, i)
}
