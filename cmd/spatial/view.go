package main

import (
	"image"
	"math"
	"slices"

	"github.com/spatial/spatial/hashgrid"
)

const (
	panelSide = 560 // in pixels
	// roomAround is how much wider than the scene a panel is, to leave a border.
	roomAround = 1.06
	// A few stray boxes can stretch an axis until the rest are a speck. They are
	// left out of view if they make it strayFactor times as long as the rest need.
	strayFactor = 3
	// One box in strayShare may be a stray, half of them at each end.
	strayShare = 100
)

// view maps a scene onto a panel, looking along its thinnest axis.
type view struct {
	extent                  // what the panel shows
	along, across, down int // the axis of the line of sight, and those of the panel
	size                image.Point
}

func newView(g *hashgrid.Grid) view {
	v := view{extent: bulk(g, 1), along: 2}
	for _, axis := range []int{1, 0} {
		if v.side(axis) < v.side(v.along) {
			v.along = axis
		}
	}
	v.across, v.down = [3]int{2, 0, 0}[v.along], [3]int{1, 2, 1}[v.along]

	// Pixels are square, and the panel is at least a third as high as it is wide.
	width := roomAround * max(v.side(v.across), v.side(v.down))
	if width == 0 {
		width = 1 + math.Abs(v.lo[v.across]) + math.Abs(v.lo[v.down])
	}
	height := max(roomAround*v.side(v.down), width/3)
	for axis, side := range map[int]float64{v.across: width, v.down: height} {
		middle := (v.lo[axis] + v.hi[axis]) / 2
		v.lo[axis], v.hi[axis] = middle-side/2, middle+side/2
	}
	v.size = image.Pt(panelSide, int(panelSide*height/width))
	return v
}

// bulk returns the finite extent of the boxes, without any strays. It looks at one box in every step.
func bulk(g *hashgrid.Grid, step int) extent {
	var all, most extent
	faces := make([]float64, 0, 2*(g.Len()/step+1))
	for axis := range 3 {
		faces = faces[:0]
		for i := 0; i < g.Len(); i += step {
			e := extentOf(g.Proxy(i).Bounds)
			faces = append(faces, e.lo[axis], e.hi[axis])
		}
		faces = slices.DeleteFunc(faces, func(x float64) bool { return math.IsInf(x, 0) })
		if len(faces) == 0 {
			continue
		}
		slices.Sort(faces)
		last, trim := len(faces)-1, len(faces)/strayShare/2
		all.lo[axis], all.hi[axis] = faces[0], faces[last]
		most.lo[axis], most.hi[axis] = faces[trim], faces[last-trim]
	}
	widest := max(most.side(0), most.side(1), most.side(2))
	for axis := range 3 {
		if widest > 0 && all.side(axis) > strayFactor*widest {
			all.lo[axis], all.hi[axis] = most.lo[axis], most.hi[axis]
		}
	}
	return all
}

// pixels returns the rectangle that e covers, which is at least one pixel. It is
// cut off two pixels outside the panel, where an outline of it does not show.
// Y points up the panel. In a view from above, Z points down it.
func (v view) pixels(e extent) image.Rectangle {
	at := func(x float64, axis, pixels int) int {
		share := (x - v.lo[axis]) / v.side(axis)
		if axis == 1 {
			share = 1 - share
		}
		return int(min(max(math.Floor(share*float64(pixels)), -2), float64(pixels+1)))
	}
	r := image.Rect(at(e.lo[v.across], v.across, v.size.X), at(e.lo[v.down], v.down, v.size.Y),
		at(e.hi[v.across], v.across, v.size.X), at(e.hi[v.down], v.down, v.size.Y))
	r.Max = r.Max.Add(image.Pt(1, 1))
	return r
}

func (v view) panel() image.Rectangle { return image.Rectangle{Max: v.size} }
