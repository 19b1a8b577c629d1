package main

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/spatial/spatial/hashgrid"
)

// The layout of the picture, in pixels.
const (
	margin      = 20
	lineHeight  = 18
	letterWidth = 7
)

var (
	paper          = color.RGBA{255, 255, 255, 255}
	ink            = color.RGBA{30, 30, 30, 255}
	rule           = color.RGBA{190, 190, 190, 255}
	oversizedColor = color.RGBA{230, 0, 160, 255}
	// heat is the color of a cell with at least 1, 4, 16, ... boxes. The scale is
	// fixed, so that two pictures compare, and turns warm where cells get costly.
	heat = []color.RGBA{
		{222, 235, 247, 255}, {170, 205, 230, 255}, {100, 165, 210, 255}, {250, 220, 110, 255},
		{245, 150, 50, 255}, {210, 45, 30, 255}, {100, 0, 20, 255},
	}
)

func heatOf(boxes int) color.RGBA { return heat[min(int(math.Log2(float64(boxes)))/2, len(heat)-1)] }

func savePicture(path string, r report, g *hashgrid.Grid) error {
	var file bytes.Buffer
	if err := png.Encode(&file, drawPicture(r, g)); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

// drawPicture puts the boxes on the left and the cells on the right, each over its legend.
func drawPicture(r report, g *hashgrid.Grid) *image.RGBA {
	const (
		left  = margin
		right = left + panelSide + margin
		width = right + panelSide + margin
		top   = margin + 3*lineHeight
	)
	v := newView(g)
	var advice []string
	for _, a := range r.Advice {
		advice = append(advice, wrapped(a, (width-2*margin)/letterWidth)...)
	}
	legend := top + v.size.Y + lineHeight/2
	c := newCanvas(image.Pt(width, legend+(2+len(advice))*lineHeight+margin))

	c.write(left, margin, fmt.Sprintf("%s: %s boxes, %s pairs, %s a tick", filepath.Base(r.Scene), grouped(r.Boxes), r.pairs(), r.tick()))
	axis := func(a int) string {
		precision := v.side(a) / panelSide
		return fmt.Sprintf("%c from %s to %s", "XYZ"[a], formatNumber(v.lo[a], precision), formatNumber(v.hi[a], precision))
	}
	c.write(left, margin+lineHeight, fmt.Sprintf("Seen along %c. Across: %s. %s: %s.", "XYZ"[v.along], axis(v.across), [3]string{1: "Up", 2: "Down"}[v.down], axis(v.down)))

	c.write(left, top-lineHeight, "Boxes")
	boxes, hidden, deepest := drawBoxes(v, g, r.Oversized > 0)
	c.paste(left, top, boxes)
	x := c.key(left, legend, depthShade(1, 1), "darker where more lie behind, up to "+grouped(deepest)+" a pixel")
	c.key(x, legend, oversizedColor, grouped(r.Oversized)+" oversized")
	if hidden > 0 {
		c.write(left, legend+lineHeight, "Outside the picture: "+grouped(hidden))
	}

	c.write(right, top-lineHeight, cellsTitle(r.Levels))
	cells := occupiedCells(g)
	c.paste(right, top, drawCells(v, cells))
	x = right
	for i, shade := range heat {
		x = c.key(x, legend, shade, grouped(1<<(2*i))+"+")
	}
	if worst, ok := fullest(cells); ok {
		c.write(right, legend+lineHeight, fmt.Sprintf("Boxes in a cell. The fullest is outlined: %s in a cell of size %.5g", grouped(worst.boxes), worst.size))
	}
	for i, line := range advice {
		c.write(left, legend+lineHeight/2+(2+i)*lineHeight, line)
	}
	return c.RGBA
}

func cellsTitle(levels []level) string {
	if len(levels) == 0 {
		return "No cells: these boxes are scanned"
	}
	finest, coarsest := levels[0].CellSize, levels[0].CellSize
	for _, l := range levels {
		finest, coarsest = min(finest, l.CellSize), max(coarsest, l.CellSize)
	}
	if finest == coarsest {
		return fmt.Sprintf("Cells of size %.5g", finest)
	}
	return fmt.Sprintf("Cells of sizes %.5g to %.5g, the costly and the finer in front", finest, coarsest)
}

// drawBoxes shades each pixel by the boxes behind it, and outlines the oversized
// ones. It also returns how many boxes miss the panel, and the most behind a pixel.
func drawBoxes(v view, g *hashgrid.Grid, anyOversized bool) (c canvas, hidden, deepest int) {
	// Each box adds 1 or -1 at its four corners. Prefix sums along the rows and then
	// the columns turn those into counts, so a large box costs no more than a small one.
	stride := v.size.X + 1
	depth := make([]int, stride*(v.size.Y+1))
	oversized := map[image.Rectangle]bool{}
	for i := range g.Len() {
		r := v.pixels(extentOf(g.Proxy(i).Bounds)).Intersect(v.panel())
		switch _, hasLevel := g.LevelOf(i); {
		case r.Empty():
			hidden++
		case anyOversized && !hasLevel:
			oversized[r] = true
		default:
			depth[r.Min.Y*stride+r.Min.X]++
			depth[r.Min.Y*stride+r.Max.X]--
			depth[r.Max.Y*stride+r.Min.X]--
			depth[r.Max.Y*stride+r.Max.X]++
		}
	}
	for i := 1; i < len(depth); i++ {
		depth[i] += depth[i-1] // every row sums to 0, so none spills into the next
	}
	for i := stride; i < len(depth); i++ {
		depth[i] += depth[i-stride]
	}
	c = newCanvas(v.size)
	deepest = slices.Max(depth)
	for i, n := range depth {
		if n > 0 {
			c.SetRGBA(i%stride, i/stride, depthShade(n, deepest))
		}
	}
	for r := range oversized {
		c.outline(r, oversizedColor)
	}
	return c, hidden, deepest
}

// depthShade goes from light gray for one box to nearly black for the deepest
// pixel, on a logarithmic scale. A scene only a few boxes deep stays light.
func depthShade(depth, deepest int) color.RGBA {
	gray := uint8(185 - 165*math.Log(float64(depth))/math.Log(float64(max(deepest, 8))))
	return color.RGBA{gray, gray, gray + 15, 255}
}

// drawCells paints the cells from back to front. Costly cells are in front, so that
// nothing hides them. Among the rest, finer cells cover coarser ones, and fuller
// cells cover emptier ones of their size.
func drawCells(v view, cells []cell) canvas {
	const (
		costly      = 256 // boxes in a cell, where the colors turn to orange
		leastToRule = 6   // pixels; a narrower cell would be all outline
	)
	slices.SortStableFunc(cells, func(a, b cell) int {
		return cmp.Or(cmp.Compare(max(a.boxes, costly-1), max(b.boxes, costly-1)), cmp.Compare(b.size, a.size), cmp.Compare(a.boxes, b.boxes))
	})
	c := newCanvas(v.size)
	for _, cell := range cells {
		if r := v.pixels(cell.extent); r.Dx() < leastToRule {
			c.fill(image.Rectangle{r.Min, r.Max.Add(image.Pt(1, 1))}, heatOf(cell.boxes))
		} else {
			c.fill(r, heatOf(cell.boxes))
			c.outline(r, paper)
		}
	}
	if worst, ok := fullest(cells); ok {
		c.outline(v.pixels(worst.extent).Inset(-5), ink)
		c.outline(v.pixels(worst.extent).Inset(-6), ink)
	}
	return c
}
