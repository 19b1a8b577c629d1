package sandbox

import (
	"encoding/binary"
	"math"

	"github.com/spatial/spatial/geom"
)

// paint is a color. Later paints are drawn over earlier ones.
type paint int

const (
	groundPaint paint = iota
	sceneryPaint
	asleepPaint
	bodyPaint
	oversizedPaint
	linkPaint
	levelPaints // the first of levelPaintCount
	_
	_
	_
	cellPaints // the same for the lines between cells
	_
	_
	_
	areaPaint
	litPaint
	pairPaint
	walkerPaint
	queryPaint
	paintCount

	levelPaintCount = int(cellPaints - levelPaints)
)

// paintNames are the properties in style.css that give the colors.
var paintNames = [paintCount]string{
	"ground", "scenery", "asleep", "body", "oversized", "link",
	"level0", "level1", "level2", "level3",
	"cells0", "cells1", "cells2", "cells3",
	"area", "lit", "pair", "walker", "query",
}

func levelPaint(level int) paint { return levelPaints + paint(level%levelPaintCount) }
func cellPaint(level int) paint  { return cellPaints + paint(level%levelPaintCount) }

// shape is what a run of coordinates describes.
type shape int

const (
	rects     shape = iota // x, y, width and height for each
	triangles              // three corners for each
	polygon                // the corners of one
	lines                  // two ends for each
	shapeCount
)

// shapeNames are the functions in draw.js that draw them.
var shapeNames = [shapeCount]string{"rects", "triangles", "polygon", "lines"}

// Batch describes the next Count float32 of a picture's shapes, which are in
// pixels and little-endian.
type Batch struct {
	Paint, Shape string
	Count        int
}

// picture collects shapes by paint, since changing color is slow on a canvas.
type picture struct {
	camera      camera
	coordinates [paintCount][shapeCount][]float32
	encoded     []byte
}

func (p *picture) add(color paint, kind shape, corners ...geom.Vec3) {
	list := &p.coordinates[color][kind]
	for _, corner := range corners {
		x, y := p.camera.toScreen(corner)
		*list = append(*list, x, y)
	}
}

// box draws at least a pixel, so that no body vanishes.
func (p *picture) box(color paint, b geom.AABB) {
	x, y := p.camera.toScreen(geom.V(b.Min.X, b.Max.Y, 0))
	size := b.Max.Sub(b.Min).Scale(p.camera.scale)
	list := &p.coordinates[color][rects]
	*list = append(*list, x, y, max(size.X, 1), max(size.Y, 1))
}

func (p *picture) line(color paint, from, to geom.Vec3)    { p.add(color, lines, from, to) }
func (p *picture) triangle(color paint, a, b, c geom.Vec3) { p.add(color, triangles, a, b, c) }

func (p *picture) outline(color paint, corners []geom.Vec3) {
	for i, corner := range corners {
		p.line(color, corner, corners[(i+1)%len(corners)])
	}
}

// area shades and outlines the query's volume. A picture has one at most.
func (p *picture) area(corners []geom.Vec3) {
	p.add(areaPaint, polygon, corners...)
	p.outline(queryPaint, corners)
}

// dot and marker draw a small and a large square, each the same at any zoom.
func (p *picture) dot(color paint, at geom.Vec3) { p.square(color, at, 2) }
func (p *picture) marker(at geom.Vec3)           { p.square(queryPaint, at, 6) }

func (p *picture) square(color paint, at geom.Vec3, pixels float32) {
	p.box(color, flatBox(at, pixels/p.camera.scale, pixels/p.camera.scale))
}

// isSpeck reports whether a box is too small on the screen to show any shape.
func (p *picture) isSpeck(b geom.AABB) bool {
	const pixels = 2
	return max(b.Max.X-b.Min.X, b.Max.Y-b.Min.Y)*p.camera.scale < pixels
}

// encode returns what has been drawn, and empties the picture.
func (p *picture) encode() (batches []Batch, shapes []byte) {
	p.encoded = p.encoded[:0]
	for color := range paintCount {
		for kind, list := range p.coordinates[color] {
			if len(list) == 0 {
				continue
			}
			batches = append(batches, Batch{paintNames[color], shapeNames[kind], len(list)})
			for _, x := range list {
				p.encoded = binary.LittleEndian.AppendUint32(p.encoded, math.Float32bits(x))
			}
			p.coordinates[color][kind] = list[:0]
		}
	}
	return batches, p.encoded
}
