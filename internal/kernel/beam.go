package kernel

import (
	"math"

	"github.com/spatial/spatial/internal/cell"
)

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
func (Portable) Aim(b *Beam, c *Cast, l *cell.Layout, from float64) bool {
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
