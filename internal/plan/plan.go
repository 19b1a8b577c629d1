// Package plan chooses the cells of a level from a sample of its proxies. The
// choice is a function of those proxies alone, and the same on every CPU.
package plan

import (
	"math"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/oversized"
)

// Level is how a level divides space.
type Level struct {
	CellSize   float32
	Frame      cell.Frame
	Reach      oversized.Reach
	BlockShift uint32

	lengths, extents [3]float32 // of a cell, and of the sample from the origin
}

// Stretch lengthens the cells on any axis on which the sample reaches past the horizon.
// That crowds the boxes near zero, where a float32 is finer, so it is a last resort.
func (l *Level) Stretch() {
	const cells = cell.Horizon / cell.Quanta / 2 // the scene is larger than its sample
	for a, extent := range l.extents {
		l.lengths[a] = max(l.lengths[a], extent/cells)
	}
	l.Frame = cell.NewFrame(l.Frame.Origin, l.lengths)
}

// Sieve returns the level in the form that the kernels take.
func (l *Level) Sieve() kernel.Sieve {
	return kernel.Sieve{Frame: l.Frame, Reach: int32(l.Reach) * cell.Quanta, Shift: l.BlockShift}
}

// Choose plans the finest level for proxies, with a cell size between least and
// most. Making them equal fixes the size.
func Choose(proxies []kernel.Proxy, least, most float32) Level {
	s := samples.Get().(*sample)
	defer samples.Put(s)
	l := Level{Reach: oversized.Longest, BlockShift: kernel.MinBlockShift}
	natural := float32(1)
	if s.draw(proxies, float64(len(proxies)), nil); len(s.boxes) > 0 {
		natural = s.naturalSize(proxies)
	}
	l.CellSize = max(min(max(natural, least), most), cell.MinSize)

	var origin [3]float32
	l.lengths = [3]float32{l.CellSize, l.CellSize, l.CellSize}
	if len(s.boxes) > 0 {
		l.Reach = s.fit(l.CellSize).reach
		anchor := s.anchor(l.CellSize, longestSide(l.CellSize, l.Reach))
		for a, at := range [3]float32{anchor.X, anchor.Y, anchor.Z} {
			origin[a], l.lengths[a] = s.axes[a].divide(l.CellSize, at)
			l.extents[a] = min(max(s.axes[a].max-origin[a], origin[a]-s.axes[a].min), math.MaxFloat32)
		}
	}
	l.Frame = cell.NewFrame(origin, l.lengths)

	// A block holds hundreds of proxies even when the cells are forced to be small.
	for size := l.CellSize; 2*size <= natural && l.BlockShift < 30; size *= 2 {
		l.BlockShift++
	}
	return l
}

// divide returns where a cell begins on the axis, and how long cells are there.
// A thin scene is centered in as few layers of cells as will hold it, and a
// shared axis has a single layer, however long that must be.
func (a *axis) divide(size, anchor float32) (origin, length float32) {
	// The whole scene is a little larger than its sample.
	span := float64((float64(a.max) - float64(a.min)) * 1.05)
	length = size
	if a.shared && span > float64(size) {
		length = float32(math.Inf(1))
		if span <= math.MaxFloat32 {
			length = float32(span)
		}
	}
	if length > math.MaxFloat32 {
		return 0, length
	}
	count := max(math.Ceil(float64(float32(span/float64(length)))), 1)
	start := (float64(a.min) + float64(a.max) - float64(count*float64(length))) / 2
	if !(count <= cell.MaxSpan && math.Abs(start) <= math.MaxFloat32) {
		return anchor, length
	}
	return float32(start), length
}
