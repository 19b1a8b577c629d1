package index

import (
	"math"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/oversized"
)

// plan is how a level divides space.
type plan struct {
	CellSize   float32
	Frame      cell.Frame
	Reach      oversized.Reach
	BlockShift uint32
	Radius     [3]int32 // how far from the origin the level takes proxies, in quanta

	lengths, extents [3]float32 // of a cell, and of the sample from the origin
}

// Stretch lengthens the cells on any axis on which the sample reaches past the horizon.
// That crowds the boxes near zero, where a float32 is finer, so it is a last resort.
func (l *plan) Stretch() {
	const cells = cell.Horizon / cell.Quanta / 2 // the scene is larger than its sample
	for a, extent := range l.extents {
		l.lengths[a] = max(l.lengths[a], extent/cells)
	}
	l.Frame = cell.NewFrame(l.Frame.Origin, l.lengths)
	l.Radius = l.Frame.Within
}

// Classifier returns the level in the form that the kernels take.
func (l *plan) Classifier() kernel.Classifier {
	s := kernel.Classifier{Frame: l.Frame, Reach: int32(l.Reach) * cell.Quanta, Shift: l.BlockShift}
	s.Within = l.Radius
	return s
}

// choosePlan plans the finest level for proxies, with a cell size between least and
// most. Making them equal fixes the size.
func choosePlan(proxies []kernel.Proxy, least, most float32) plan {
	s := samples.Get().(*sample)
	defer samples.Put(s)
	l := plan{Reach: oversized.Longest, BlockShift: kernel.MinBlockShift}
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
	l.Radius = s.radius(&l.Frame, natural)

	if len(s.boxes) > 0 {
		l.BlockShift += s.flatShift(natural)
	}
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

// radius returns how far from the origin of f the level should reach. That is as far
// as it can, unless the boxes with close neighbors are in one place and a quarter of all
// are far from it. The census would pass those on as lonely, but counting their blocks
// one by one took a quarter of the tick of nested gases.
func (s *sample) radius(f *cell.Frame, size float32) [3]int32 {
	distance := func(i int) (d [3]int32) {
		var q cell.Box
		f.Cover(&q, &s.boxes[i])
		for a := range d {
			d[a] = max(-q.Min[a], q.Max[a])
		}
		return d
	}
	// Below this, the census fits the cache and costs less than this search.
	const fewBoxes = 256
	if len(s.boxes) < fewBoxes {
		return f.Within
	}
	var radius [3]int32
	crowded := 0
	for i := range s.boxes {
		if int(s.nearest[i]) < rungOf(size) {
			crowded++
			for a, d := range distance(i) {
				radius[a] = max(radius[a], min(2*d+cell.MaxSpan*cell.Quanta, f.Within[a]))
			}
		}
	}
	far := 0
	for i := range s.sides {
		if d := distance(i); d[0] > radius[0] || d[1] > radius[1] || d[2] > radius[2] {
			far++
		}
	}
	if crowded < kernel.Group || 4*far < len(s.sides) {
		return f.Within
	}
	return radius
}

// flatShift returns how many times to double the blocks of a flat scene. Once gives
// them as many cells as a cube has. If the scene is mostly empty, three doublings spare
// the census and the tree most of its lonely blocks: a quarter of the crowd scene's tick.
func (s *sample) flatShift(size float32) uint32 {
	flat, cells := false, 1.0
	for _, a := range s.axes {
		if flat = flat || a.shared; !a.shared {
			cells *= 1 + (float64(a.max)-float64(a.min))/float64(size)
		}
	}
	switch {
	case !flat:
		return 0
	case cells > s.population:
		return 3
	}
	return 1
}
