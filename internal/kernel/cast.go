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

// Exact returns c as an exact.Cast, which has the layout of its first two fields.
func (c *Cast) Exact() *exact.Cast { return (*exact.Cast)(unsafe.Pointer(c)) }

const (
	// Pad is how many quanta a moving box grows by, to cover the rounding of its beam.
	Pad = 1.0 / 16
	// MaxHalf is half the width of the widest box that gets a beam, in quanta. A wider one
	// covers so many cells that the tree is quicker.
	MaxHalf = 2 * cell.Quanta
	// Still stands in for a speed of zero, so that no time is NaN. It is too slow
	// to move anything in any float32 time.
	Still = 1e-200
	// MinPulses is how many pulses a beam takes to cross a quantum on its fastest axis.
	MinPulses = 1 << 20
	// MaxPulses caps the same number on the other axes, so that it fits an integer. An axis
	// that is slower than that moves by far less than Pad during a walk.
	MaxPulses = 1 << 40
	// MaxWeight is the weight of the fastest axis in a beam's tests: the most that a signed byte holds.
	MaxWeight = 127
	// NoByte stands in [Beam.Picks] for a byte that is always zero, as it does in a byte shuffle.
	NoByte = 0x80
	// ExactError is how far the exact test may be off, as a fraction of a position. It allows
	// 32 roundings of a float64.
	ExactError = 0x1p-48
	// StoredError is the same for a position in the grid, which is rounded to float32 twice.
	// It allows four such roundings.
	StoredError = 0x1p-22
)

// Beam is a cast in the quanta of one level. It starts in the cell of the box's trailing
// corner, and counts cells and pulses forward from there. The leading face may already be in
// a later cell, in which case its crossing has a negative pulse.
type Beam struct {
	Start, End float64 // when it starts, and when it leaves the level
	Rate       float64 // pulses for each unit of time
	Limit      int64   // the last pulse of interest, which Aim does not set
	At         Place   // the current cell

	// These have an element for each axis. The fourth repeats the third, so that each fills a vector.
	Steps [4]Place // what to add to At to reach the next cell
	Next  [4]int64 // the pulse at which the leading face next crosses a border, with the axis in its last two bits
	Delta [4]int64 // the pulses between crossings
	Lag   [4]int64 // how many pulses later the trailing face crosses the same border

	// This is the slab test. A moving box touches another if it enters that box's range on
	// each axis before it leaves its range on any other. The cast's span of time counts as a
	// fourth axis. Each of eight tests compares entering on one axis with leaving on another.
	//
	// For example, a ray from (x, y) with positive speeds enters a box on X before it leaves on Y if
	//
	// 	(minX - x) / speedX <= (maxY - y) / speedY
	//
	// A word holds minX, and farY = Quanta - maxY. Multiplying by both speeds gives
	//
	// 	minX·speedY + farY·speedX <= x·speedY + (Quanta - y)·speedX
	//
	// The left side is a weighted sum of two bytes of the word. The right side is the same for a
	// whole cell, and is called the test's bound.
	Picks   [8][2]uint8 // which two bytes each test reads
	Weights [8][2]uint8 // what it multiplies them by
	Bounds  [8]int32    // the most that the sum may be, in the first cell
	Slopes  [8][2]int16 // what each cell forward on the two axes adds to the bound
}

// Place is a cell on a beam's way. Its high half is the cell's key, and its low half is the
// Offsets of a [BeamCell] without the tag, so that one addition steps both to a neighbor. A walk
// starts again after 32 cells, long before an offset could carry into the next byte.
type Place uint64

// LimitShift turns a number of pulses into what they add to the bound of LimitTest. Each quantum
// that the beam crosses takes MinPulses, and should add MaxWeight, which is 127. The shift adds 128,
// which errs on the safe side.
const LimitShift = 13

// LimitTest is the number of one of a beam's two tests against time. A box passes it if the beam
// enters the box, on its fastest axis, before the beam's Limit. A box passes the next test if the beam
// has not already left it on that axis at the start.
const LimitTest = 6

// Aim sets b to the beam of c in l. The beam starts at the time from, or when c first reaches
// the bounds of l if that is later. If c never reaches them, b.Start is after b.End and the other
// fields are undefined. Aim returns false if the box is wider than twice MaxHalf. That includes
// the padding for rounding errors, so it also returns false for a box that is very far away.
func (Portable) Aim(b *Beam, c *Cast, l *cell.Layout, from float64) (ok bool) {
	lo, hi := corners(&c.Box)
	var centers, halves, speeds, paces, signs [3]float64
	end, top := math.Inf(1), 0.0
	for a, motion := range [3]float32{c.Motion.X, c.Motion.Y, c.Motion.Z} {
		half, sign, scale := float64((float64(hi[a])-float64(lo[a]))*0.5), math.Copysign(1, float64(motion)), l.Axes.Scale[a]
		center := float64((float64(lo[a]) + half - l.Axes.Origin[a]) * scale)
		half = float64(half*scale) + Pad + float64(math.Abs(center)*ExactError)
		if !(half <= MaxHalf) {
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
	b.Start, b.End, b.Rate = from, end, top*MinPulses
	if from > end {
		return true
	}

	sides, fastest, key := [4]side{3: {near: NoByte, weight: MaxWeight}}, 0, l.Base
	for a := 2; a >= 0; a-- {
		center := centers[a] + float64(from*speeds[a]*signs[a])
		half := halves[a] + float64(math.Abs(center)*StoredError)
		tail := math.Floor(float64((center - float64(half*signs[a])) * (1.0 / cell.Quanta)))
		forward := float64((center - float64((tail+0.5)*cell.Quanta)) * signs[a]) // how far the center is past the cell's middle
		lead, trail := cell.Quanta/2+half+forward, cell.Quanta/2+half-forward

		pulses := min(paces[a]*b.Rate, MaxPulses)
		key += uint32(int32(tail)) * l.Stride[a]
		b.Steps[a] = Place(uint32(int32(signs[a]))*l.Stride[a])<<32 | 1<<(8*a)
		b.Next[a] = round((cell.Quanta-lead)*pulses)&^3 | int64(a)
		b.Delta[a], b.Lag[a] = round(pulses)<<cell.Bits, round((half+half)*pulses)
		sides[a] = side{uint8(a + 4*bit(signs[a] < 0)), float32(speeds[a] * (MaxWeight / top)), float32(lead), float32(trail)}
		if speeds[a] == top {
			fastest = a
		}
	}
	b.At, b.Steps[3], b.Next[3], b.Delta[3], b.Lag[3] = Place(key)<<32, b.Steps[2], b.Next[2], b.Delta[2], b.Lag[2]
	for i, axes := range &testAxes[fastest] {
		b.setTest(i, &sides[axes[0]&3], &sides[axes[1]&3])
	}
	return true
}

// testAxes lists, by the fastest axis, the axis on which each test enters and the one on which
// it leaves. Axis 3 is time.
var testAxes = func() (table [3][8][2]uint8) {
	for fastest := range uint8(len(table)) {
		table[fastest] = [8][2]uint8{{0, 1}, {0, 2}, {1, 0}, {1, 2}, {2, 0}, {2, 1}, LimitTest: {fastest, 3}, {3, fastest}}
	}
	return table
}()

// side is one axis of a beam in its first cell.
type side struct {
	near   uint8   // the byte of a word that it meets first
	weight float32 // its speed

	// These are in quanta, along the motion. With the cell from 0 to Quanta and the moving box
	// from tail to head, lead is head and trail is Quanta - tail.
	lead, trail float32
}

// setTest makes test i compare entering on one axis with leaving on another. Weights are
// rounded down and slopes up, so that rounding never fails a box that should pass.
func (b *Beam) setTest(i int, enter, leave *side) {
	byEnter, byLeave := int32(leave.weight*cell.Quanta), int32(enter.weight*cell.Quanta)
	b.Picks[i] = [2]uint8{enter.near, leave.near ^ 4}
	b.Weights[i] = [2]uint8{uint8(byEnter >> cell.Bits), uint8(byLeave >> cell.Bits)}
	b.Slopes[i] = [2]int16{int16(-byEnter), int16(byLeave + 1)}
	b.Bounds[i] = int32(float32(enter.lead*leave.weight) + float32(leave.trail*enter.weight))
}

func round(x float64) int64 { return int64(math.RoundToEven(x)) }

// CastBatch is how many candidates a cast gathers before it tests them. They are few because
// the first hit usually ends the search.
const CastBatch = 32

// BeamCell is a cell on a beam's way.
type BeamCell struct {
	Offsets  uint32 // byte a is how many cells it is from the first on axis a, and byte 3 its tag
	From, To uint32 // its bucket's entries
}

// TagShift is where the tag lies in the Offsets of a BeamCell, and in the high half of a word.
const TagShift = 24

// holds reports whether w may belong to the cell s. A tag of 0 is not compared. That saves
// time in levels that are not hashed, where every tag is 0. In a hashed level it lets the entries
// of other cells through, which is harmless because a cast may meet a proxy any number of times.
func (s *BeamCell) holds(w cell.Word) bool {
	tag := s.Offsets >> TagShift
	return tag == 0 || tag == uint32(w>>(32+TagShift))
}

// MatchBeam lists the slots of the entries in the given cells that the beam might hit. It may
// list a miss, but never omits a hit. It returns how many slots it wrote, and how many cells it
// has finished. If that is not all of them, it has cut cells[done] down to what is left of it, and
// the caller goes on with cells[done:].
func (Portable) MatchBeam(out *[CastBatch]int32, e *Entries, cells []BeamCell, b *Beam) (n, done int) {
	var g gate
	g.set(b)
	for i := range cells {
		s := &cells[i]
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
	return n, len(cells)
}

// margin returns how far w is within the bound of a test, in the cell at offsets. It is
// negative if w fails. The test must be one between two axes of space.
func (b *Beam) margin(test uint8, w cell.Word, offsets uint32) int32 {
	test &= 7
	enter, leave := 8*b.Picks[test][0], 8*b.Picks[test][1]
	sum := int32(uint8(w>>(enter&63)))*int32(b.Weights[test][0]) + int32(uint8(w>>(leave&63)))*int32(b.Weights[test][1])
	return b.bound(test, int32(uint8(offsets>>(enter&31))), int32(uint8(offsets>>(leave&31)))) - sum
}

// bound returns the bound of a test in a later cell, given that cell's offsets on the test's two axes.
func (b *Beam) bound(test uint8, enter, leave int32) int32 {
	return b.Bounds[test] + enter*int32(b.Slopes[test][0]) + leave*int32(b.Slopes[test][1])
}

// gate makes the six tests of a beam that involve its fastest axis. Few boxes pass those and
// fail the other two. It works on integers of four 16-bit fields, with a test in each, so that one
// multiplication serves them all.
//
// Call the fastest axis F and the others A and B. On each, "in" is the byte of a word for the face
// where the beam enters, and "out" that for the face where it leaves. From the lowest field up:
//
//	test        enter F,    enter F,    enter A,    enter B,
//	            leave A     leave B     leave F     leave F
//	fast faces  F.in        0           F.out       0
//	times fast  F.in·wA     F.in·wB     F.out·wA    F.out·wB
//	slow faces  A.out       B.out       A.in        B.in
//	times slow  A.out·wF    B.out·wF    A.in·wF     B.in·wF
//
// The two products are taken from the four bounds in space, and a test fails if its field goes
// negative. The tests against time need only the fast faces, and their bounds are in time.
type gate struct {
	tests *[6]uint8

	// These have an element for the fastest axis and then for the two slower ones. A mask
	// picks that axis's two bytes of a word, and a rotation moves them to their fields.
	faces [3]uint64
	turns [3]int

	fast, slow  uint64 // the multipliers: wA with wB in the next field, and wF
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
	g.space = field16(b.bound(g.tests[0]&7, fast, first)) | field16(b.bound(g.tests[1]&7, fast, second))<<16 |
		field16(b.bound(g.tests[2]&7, first, fast))<<32 | field16(b.bound(g.tests[3]&7, second, fast))<<48
	g.time = field16(b.bound(LimitTest, fast, 0)+int32(b.Limit>>LimitShift)+1) | field16(b.bound(LimitTest+1, 0, fast))<<32
}

// field16 clamps a bound to 16 bits. Every sum fits in 15, so that changes no result.
func field16(bound int32) uint64 { return uint64(uint16(min(max(bound, -1), math.MaxInt16))) }

// turnAway returns how many words fail the tests before one passes. If it were inlined, its
// loop would run out of registers.
//
//go:noinline
func (g *gate) turnAway(words []cell.Word) int {
	const signs = 0x8000_8000_8000_8000
	for i, word := range words {
		w := uint64(word)
		fast := bits.RotateLeft64(w&g.faces[0], g.turns[0])
		slow := bits.RotateLeft64(w&g.faces[1], g.turns[1]) | bits.RotateLeft64(w&g.faces[2], g.turns[2])
		// A sum that is over its bound sets the sign of its field. It also borrows from the next
		// field, which does not matter because the word has already failed.
		if ((g.space-fast*g.fast-slow*g.slow)|(g.time-fast*MaxWeight))&signs == 0 {
			return i
		}
	}
	return len(words)
}

// Intersect makes the exact test of c on the items in slots. It writes a result for each that
// c hits by maxT, which must be finite. It returns how many, and the position in out of the first
// with the least key. There must be room in out for every slot.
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
