package kernel

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/layers"
)

// Cast is a valid box in finite motion, and the layers that it looks for.
type Cast struct {
	Box    geom.AABB
	Motion geom.Vec3
	Mask   layers.Mask
}

// Exact returns the box and the motion of c, which have the same layout there.
func (c *Cast) Exact() *exact.Cast { return (*exact.Cast)(unsafe.Pointer(c)) }

const (
	// Pad grows a moving box, in quanta, to cover the rounding of its beam.
	Pad = 1.0 / 16
	// MaxHalf is half the widest box that gets a beam, in quanta. A wider one is
	// better off scanning blocks.
	MaxHalf = 2 * cell.Quanta
	// Still stands in for a speed of zero, so that no time is NaN. It is too slow
	// to move anything in any float32 time.
	Still = 1e-200
	// MinPulses is how many ticks the fastest axis takes to cross a quantum.
	MinPulses = 1 << 20
	// MaxPulses is the same for the slowest. A slower one drifts by far less than Pad.
	MaxPulses = 1 << 40
	// MaxWeight is the weight of the fastest axis in a beam's tests.
	MaxWeight = 127
	// NoByte picks no byte of a word, but a zero.
	NoByte = 0x80
)

// Beam is a moving box as one level sees it. It starts in the cell of the box's
// trailing corner, and counts cells and integer ticks forward from there.
type Beam struct {
	Start, End float64 // when it starts, and when it leaves the level
	Rate       float64 // ticks for each unit of time
	Limit      int64   // the last tick of interest, which Aim does not set
	At         Place

	// These have an element for each axis, and then a copy of the last.
	Steps [4]Place // to the next cell
	Next  [4]int64 // when the leading face crosses a border; negative if it is already past
	Delta [4]int64 // between crossings
	Lag   [4]int64 // of the trailing face

	// A moving box touches another when it enters it on each axis before it leaves
	// it on any other, counting its span of time as a fourth axis. Each test makes one
	// such comparison: a weighted sum of two bytes of a word must be within a bound.
	Picks   [8][2]uint8
	Weights [8][2]uint8
	Bounds  [8]int32    // in the first cell
	Slopes  [8][2]int16 // what each cell forward on the two axes adds to the bound
}

// Place is a cell on a beam's way: its key above, and the Offsets of a [BeamCell] below,
// without the tag. A step to a neighbor adds to both at once. A walk starts again
// after 32 cells, long before an offset could carry into the next byte.
type Place uint64

// LimitShift turns ticks into what they add to a bound, rounded up by one part in 127.
const LimitShift = 13

// LimitTest is the test of entering on the fastest axis before time runs out.
const LimitTest = 6

// Aim sets b to c from a time on, or from when it first reaches l after that. If
// b.Start is after b.End, it never does, and the rest is undefined. Aim returns false
// if the box is too wide for a beam, or too far away to be placed in the cells.
func (Portable) Aim(b *Beam, c *Cast, l *cell.Layout, from float64) (ok bool) {
	lo, hi := corners(&c.Box)
	var centers, halves, speeds, paces, signs [3]float64
	end, top := math.Inf(1), 0.0
	for a, motion := range [3]float32{c.Motion.X, c.Motion.Y, c.Motion.Z} {
		half, sign, scale := float64((float64(hi[a])-float64(lo[a]))*0.5), math.Copysign(1, float64(motion)), l.Axes.Scale[a]
		center := float64((float64(lo[a]) + half - l.Axes.Origin[a]) * scale)
		// The exact test is off by a few float64 roundings of its distances.
		if half = float64(half*scale) + Pad + float64(math.Abs(center)*0x1p-48); !(half <= MaxHalf) {
			return false
		}
		speed := float64(math.Abs(float64(motion))*scale) + Still
		pace, ahead, reach := 1/speed, float64((l.Axes.Middle[a]-center)*sign), l.Axes.Half[a]+half
		if enter := (ahead - reach) * pace; enter > from {
			from = enter
		}
		end, top = min(end, (ahead+reach)*pace), max(top, speed)
		centers[a], halves[a], speeds[a], paces[a], signs[a] = center, half, speed, pace, sign
	}
	if b.Start, b.End, b.Rate = from, end, top*MinPulses; from > end {
		return true
	}

	sides, fastest, key := [4]side{3: {near: NoByte, weight: MaxWeight}}, 0, l.Base
	for a := 2; a >= 0; a-- {
		center := centers[a] + float64(from*speeds[a]*signs[a])
		// A stored position is off by two float32 roundings.
		half := halves[a] + float64(math.Abs(center)*0x1p-22)
		tail := math.Floor(float64((center - float64(half*signs[a])) * (1.0 / cell.Quanta)))
		forward := float64((center - float64((tail+0.5)*cell.Quanta)) * signs[a]) // of the cell's middle
		lead, trail := cell.Quanta/2+half+forward, cell.Quanta/2+half-forward

		ticks := min(paces[a]*b.Rate, MaxPulses)
		key += uint32(int32(tail)) * l.Stride[a]
		b.Steps[a] = Place(uint32(int32(signs[a]))*l.Stride[a])<<32 | 1<<(8*a)
		b.Next[a] = round((cell.Quanta-lead)*ticks)&^3 | int64(a)
		b.Delta[a], b.Lag[a] = round(ticks)<<cell.Bits, round((half+half)*ticks)
		sides[a] = side{uint8(a + 4*bit(signs[a] < 0)), float32(speeds[a] * (MaxWeight / top)), float32(lead), float32(trail)}
		if speeds[a] == top {
			fastest = a
		}
	}
	b.At, b.Steps[3], b.Next[3], b.Delta[3], b.Lag[3] = Place(key)<<32, b.Steps[2], b.Next[2], b.Delta[2], b.Lag[2]
	for i, axes := range [8][2]int{{0, 1}, {0, 2}, {1, 0}, {1, 2}, {2, 0}, {2, 1}, LimitTest: {fastest, 3}, {3, fastest}} {
		b.setTest(i, &sides[axes[0]], &sides[axes[1]])
	}
	return true
}

// side is one axis of a beam in its first cell.
type side struct {
	near        uint8   // the byte of a word that it meets first
	weight      float32 // its speed
	lead, trail float32 // how far its faces are from the near and the far side of the cell
}

// setTest compares entering on one axis with leaving on another. Weights round
// down and slopes up, so that rounding fails no test.
func (b *Beam) setTest(i int, enter, leave *side) {
	byEnter, byLeave := int32(leave.weight*cell.Quanta), int32(enter.weight*cell.Quanta)
	b.Picks[i] = [2]uint8{enter.near, leave.near ^ 4}
	b.Weights[i] = [2]uint8{uint8(byEnter >> cell.Bits), uint8(byLeave >> cell.Bits)}
	b.Slopes[i] = [2]int16{int16(-byEnter), int16(byLeave + 1)}
	b.Bounds[i] = int32(float32(enter.lead*leave.weight) + float32(leave.trail*enter.weight))
}

func round(x float64) int64 { return int64(math.RoundToEven(x)) }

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

// Intersect writes a record for each of the items in slots that c hits by maxT,
// which is finite. It returns how many, and the first with the least key. There is
// room in out for them all.
func (Portable) Intersect(out []Ranked, slots []int32, items []Item, c *Cast, maxT float32) (n, closest int) {
	prefetch(items, slots)
	for _, slot := range slots {
		item := &items[slot]
		if t, axis, ok := c.Exact().Contact((*exact.Vec)(&item.Bounds.Min), (*exact.Vec)(&item.Bounds.Max), maxT); ok && c.Mask.Overlaps(item.Layers) {
			out[n] = Rank(t, item.Index, slot)
			out[n].Axis = int32(axis)
			if out[n].Key < out[closest].Key {
				closest = n
			}
			n++
		}
	}
	return n, closest
}
