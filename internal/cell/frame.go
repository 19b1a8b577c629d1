// Package cell is the arithmetic of one level of a grid: a [Frame] turns
// coordinates into cells, a [Table] turns cells into buckets, and a [Word]
// holds a box clipped to a cell.
package cell

import (
	"math"
	"runtime"

	"github.com/spatial/spatial/geom"
)

const (
	// Bits is how many bits give a position within a cell. A word keeps each position in a
	// byte, and needs the eighth bit for a carry.
	Bits = 7
	// Quanta is the number of steps across a cell. A position in quanta, shifted
	// right by Bits, is a cell.
	Quanta = 1 << Bits
	// MaxSpan is the most cells that a proxy covers on one axis. A longer one goes to a
	// coarser level, so no proxy makes more than MaxSpan³ entries.
	MaxSpan = 8
	// Horizon bounds every position in quanta. It is 2^22 cells, which is where
	// a float32 stops telling the halves of a cell apart.
	Horizon = 1 << 29
	// MinSize is the smallest cell. Anything less would overflow a frame's scale.
	MinSize = 0x1p-120
)

// Frame places the cells of a level in space.
type Frame struct {
	Origin [3]float32
	Scale  [3]float32 // quanta for each unit of length; 0 if the axis is not divided
	Limit  [3]float32 // offsets from Origin are clamped to this
	Within [3]int32   // a position at most this far from 0 is one that was not clamped
}

// NewFrame returns the frame with a cell corner at origin and cells of the
// given size on each axis. An infinite size leaves its axis undivided.
func NewFrame(origin, size [3]float32) Frame {
	f := Frame{Origin: origin}
	for a, s := range size {
		if s > math.MaxFloat32 {
			continue
		}
		f.Scale[a] = Quanta / max(s, MinSize)
		f.Limit[a] = min((Horizon-Quanta)/f.Scale[a], math.MaxFloat32)
		f.Within[a] = int32(f.Limit[a]*f.Scale[a]) - 1
	}
	return f
}

// Quantize returns the position of x on an axis, in quanta. It is the one
// definition of where a coordinate lies, and the kernels reproduce it bit for
// bit. It never decreases as x grows, so boxes that overlap still do in quanta.
// The clamp comes first because CPUs convert large floats differently.
func (f *Frame) Quantize(axis int, x float32) int32 {
	offset, limit := x-f.Origin[axis], f.Limit[axis]
	if offset > limit {
		offset = limit
	} else if offset < -limit {
		offset = -limit
	}
	return Floor(offset * f.Scale[axis])
}

// Floor rounds down a position within the horizon. It converts to fixed point and shifts,
// because on amd64 math.Floor first checks whether the CPU has an instruction for it.
func Floor(x float32) int32 {
	// WebAssembly has that instruction, and its branches and conversions are slow. Adding
	// 1.5·2^52 leaves a whole number in the low bits of a float64.
	if runtime.GOARCH == "wasm" {
		return int32(math.Float64bits(math.Floor(float64(x)) + 0x1.8p52))
	}
	fixed := int64(x * (1 << 32))
	if fixed == 0 && x < 0 { // too small for the fraction to hold
		return -1
	}
	return int32(fixed >> 32)
}

// Unclamped returns the position of p before Quantize clamps and rounds it.
func (f *Frame) Unclamped(p *geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: (p.X - f.Origin[0]) * f.Scale[0], Y: (p.Y - f.Origin[1]) * f.Scale[1], Z: (p.Z - f.Origin[2]) * f.Scale[2]}
}

// Box is a closed box in quanta.
type Box struct{ Min, Max [3]int32 }

// Cover sets q to the quanta of b, which has no NaN.
func (f *Frame) Cover(q *Box, b *geom.AABB) {
	// A box this near the origin needs no clamping, and one comparison can tell that.
	const near = Horizon / 2
	if lo, hi := f.Unclamped(&b.Min), f.Unclamped(&b.Max); lo.Dot(lo)+hi.Dot(hi) < near*near {
		q.Min[0], q.Max[0] = Floor(lo.X), Floor(hi.X)
		q.Min[1], q.Max[1] = Floor(lo.Y), Floor(hi.Y)
		q.Min[2], q.Max[2] = Floor(lo.Z), Floor(hi.Z)
		return
	}
	q.Min[0], q.Max[0] = f.Quantize(0, b.Min.X), f.Quantize(0, b.Max.X)
	q.Min[1], q.Max[1] = f.Quantize(1, b.Min.Y), f.Quantize(1, b.Max.Y)
	q.Min[2], q.Max[2] = f.Quantize(2, b.Min.Z), f.Quantize(2, b.Max.Z)
}

// Clip shrinks b to its part within c, and reports whether there is any.
func (b *Box) Clip(c *Box) bool {
	b.Min[0], b.Max[0] = b.Common(c, 0)
	b.Min[1], b.Max[1] = b.Common(c, 1)
	b.Min[2], b.Max[2] = b.Common(c, 2)
	return (b.Max[0]-b.Min[0])|(b.Max[1]-b.Min[1])|(b.Max[2]-b.Min[2]) >= 0
}

// Common returns the range of an axis that b and c share. If there is none, from exceeds to.
func (b *Box) Common(c *Box, axis int) (from, to int32) {
	return max(b.Min[axis], c.Min[axis]), min(b.Max[axis], c.Max[axis])
}

// Span returns how many cells b covers on an axis.
func (b *Box) Span(axis int) int32 { return b.Max[axis]>>Bits - b.Min[axis]>>Bits + 1 }

// Widest returns the largest Span.
func (b *Box) Widest() int32 { return max(b.Span(0), b.Span(1), b.Span(2)) }

// Cells returns how many cells b covers. It is a float because that can be up to 2^69.
func (b *Box) Cells() float64 {
	return float64(float64(b.Span(0)) * float64(b.Span(1)) * float64(b.Span(2)))
}
