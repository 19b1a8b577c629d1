package kernel

import (
	"math"
	"math/bits"

	"github.com/spatial/spatial/internal/cell"
)

// CastBatch is how many candidates a cast gathers before it tests them.
const CastBatch = 32

// BeamCell is a cell on a beam's way.
type BeamCell struct {
	Offsets  uint32 // byte a is how many cells it is from the first on axis a, and byte 3 its tag
	From, To uint32 // its bucket's entries
}

// TagShift is where the tag lies in a stop's Offsets, and in the high half of a word.
const TagShift = 24

// holds reports whether w may be in the cell of s. A tag of 0 is not compared, which
// spares the levels that are not hashed, where it is the only one. In a hashed level
// that lets other cells' entries through, but a cast may meet a proxy any number of times.
func (s *BeamCell) holds(w cell.Word) bool {
	tag := s.Offsets >> TagShift
	return tag == 0 || tag == uint32(w>>(32+TagShift))
}

// MatchBeam is Match for the entries in each stop's cell whose words pass the tests of a
// beam, as all that it touches do.
func (Portable) MatchBeam(out *[CastBatch]int32, e *Entries, stops []BeamCell, b *Beam) (n, done int) {
	var g gate
	g.set(b)
	for i := range stops {
		s := &stops[i]
		g.moveTo(b, s.Offsets)
		for ; ; s.From++ {
			if s.From += uint32(g.turnAway(e.Words[s.From:s.To])); s.From == s.To {
				break
			}
			if w := e.Words[s.From]; b.margin(g.tests[4], w, s.Offsets)|b.margin(g.tests[5], w, s.Offsets) < 0 || !s.holds(w) {
				continue
			}
			if n == len(out) {
				return n, i
			}
			out[n] = e.Slots[s.From]
			n++
		}
	}
	return n, len(stops)
}

// margin is negative if w fails a test between two axes, in the cell at offsets.
func (b *Beam) margin(test uint8, w cell.Word, offsets uint32) int32 {
	test &= 7
	enter, leave := 8*b.Picks[test][0], 8*b.Picks[test][1]
	sum := int32(uint8(w>>(enter&63)))*int32(b.Weights[test][0]) + int32(uint8(w>>(leave&63)))*int32(b.Weights[test][1])
	return b.bound(test, int32(uint8(offsets>>(enter&31))), int32(uint8(offsets>>(leave&31)))) - sum
}

// bound returns the bound of a test, some cells forward on its two axes.
func (b *Beam) bound(test uint8, enter, leave int32) int32 {
	return b.Bounds[test] + enter*int32(b.Slopes[test][0]) + leave*int32(b.Slopes[test][1])
}

// gate makes the six tests of a beam that involve its fastest axis. Few boxes pass
// those and fail the other two. Each has 16 bits of an integer, so that they share
// their multiplications.
type gate struct {
	tests *[6]uint8

	// For the fastest axis and then the two slower ones: the bytes of a word, and the
	// rotation that takes them to their tests.
	faces [3]uint64
	turns [3]int

	fast, slow  uint64 // the weights of the faces on the fastest axis, and on the others
	space, time uint64 // the bounds of the tests against the slower axes, and against time
}

// spaceTests lists, by the fastest axis, the tests that enter on it and leave on each
// slower one, then their reverses, and then the two between the slower axes.
var spaceTests = [3][6]uint8{{0, 1, 2, 4, 3, 5}, {2, 3, 0, 5, 1, 4}, {4, 5, 1, 3, 0, 2}}

func (g *gate) set(b *Beam) {
	const bothFaces = 0xff<<32 | 0xff
	g.tests = &spaceTests[b.Picks[LimitTest][0]&3]
	first, second := g.tests[0]&7, g.tests[1]&7
	for i, pick := range [3]uint8{b.Picks[first][0], b.Picks[first][1], b.Picks[second][1]} {
		g.faces[i], g.turns[i] = bothFaces<<(8*pick&31), -8*int(pick)
	}
	g.turns[2] += 16
	g.fast, g.slow = uint64(b.Weights[first][0])|uint64(b.Weights[second][0])<<16, uint64(b.Weights[first][1])
}

// moveTo sets the bounds to those in the cell at offsets.
func (g *gate) moveTo(b *Beam, offsets uint32) {
	cells := func(turn int) int32 { return int32(uint8(bits.RotateLeft32(offsets, turn))) }
	fast, first, second := cells(g.turns[0]), cells(g.turns[1]), cells(g.turns[2]-16)
	g.space = lane(b.bound(g.tests[0]&7, fast, first)) | lane(b.bound(g.tests[1]&7, fast, second))<<16 |
		lane(b.bound(g.tests[2]&7, first, fast))<<32 | lane(b.bound(g.tests[3]&7, second, fast))<<48
	g.time = lane(b.bound(LimitTest, fast, 0)+int32(b.Limit>>LimitShift)+1) | lane(b.bound(LimitTest+1, 0, fast))<<32
}

// lane clamps a bound to 16 bits. Every sum fits in 15, so that changes no result.
func lane(bound int32) uint64 { return uint64(uint16(min(max(bound, -1), math.MaxInt16))) }

// turnAway returns how many words fail before one passes. Inlined, its loop would
// run out of registers.
//
//go:noinline
func (g *gate) turnAway(words []cell.Word) int {
	const signs = 0x8000_8000_8000_8000
	for i, word := range words {
		w := uint64(word)
		fast := bits.RotateLeft64(w&g.faces[0], g.turns[0])
		slow := bits.RotateLeft64(w&g.faces[1], g.turns[1]) | bits.RotateLeft64(w&g.faces[2], g.turns[2])
		// A sum that is over its bound borrows from the next, which no longer matters.
		if ((g.space-fast*g.fast-slow*g.slow)|(g.time-fast*MaxWeight))&signs == 0 {
			return i
		}
	}
	return len(words)
}
