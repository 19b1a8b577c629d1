package main

import (
	"image"
	"math"
	"slices"

	"github.com/spatial/spatial/hashgrid"
)

const panelSide = 560 // in pixels

// view maps a scene onto a panel, looking along its thinnest axis.
type view struct {
	extent              // what the panel shows
	along, across, down int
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
	width := 1.06 * max(v.side(v.across), v.side(v.down))
	if width == 0 {
		width = 1 + math.Abs(v.lo[v.across]) + math.Abs(v.lo[v.down])
	}
	height := max(1.06*v.side(v.down), width/3)
	for axis, side := range map[int]float64{v.across: width, v.down: height} {
		middle := (v.lo[axis] + v.hi[axis]) / 2
		v.lo[axis], v.hi[axis] = middle-side/2, middle+side/2
	}
	v.size = image.Pt(panelSide, int(panelSide*height/width))
	return v
}

// bulk returns the extent of the boxes, less the outermost hundredth on an axis
// where those would leave the rest a speck. It looks at one box in every step.
func bulk(g *hashgrid.Grid, step int) extent {
	var all, most extent
	faces := make([]float64, 0, 2*(g.Len()/step+1))
	for axis := range 3 {
		faces = faces[:0]
		for i := 0; i < g.Len(); i += step {
			e := extentOf(g.Proxy(i).Bounds)
			faces = append(faces, e.lo[axis], e.hi[axis])
		}
		if faces = slices.DeleteFunc(faces, func(x float64) bool { return math.IsInf(x, 0) }); len(faces) == 0 {
			continue
		}
		slices.Sort(faces)
		last, trim := len(faces)-1, len(faces)/200
		all.lo[axis], all.hi[axis], most.lo[axis], most.hi[axis] = faces[0], faces[last], faces[trim], faces[last-trim]
	}
	widest := max(most.side(0), most.side(1), most.side(2))
	for axis := range 3 {
		if widest > 0 && all.side(axis) > 3*widest {
			all.lo[axis], all.hi[axis] = most.lo[axis], most.hi[axis]
		}
	}
	return all
}

// pixels returns what e covers: at least a pixel, and at most two past the panel.
// Y points up, and Z toward the viewer of a map.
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
