package main

import (
	"image"
	"image/color"
	"image/draw"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// canvas is an image to draw rectangles and text on.
type canvas struct{ *image.RGBA }

func newCanvas(size image.Point) canvas {
	c := canvas{image.NewRGBA(image.Rectangle{Max: size})}
	c.fill(c.Rect, paper)
	return c
}

func (c canvas) fill(r image.Rectangle, shade color.RGBA) {
	draw.Draw(c.RGBA, r, image.NewUniform(shade), image.Point{}, draw.Src)
}

func (c canvas) outline(r image.Rectangle, shade color.RGBA) {
	c.fill(image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1), shade)
	c.fill(image.Rect(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y), shade)
	c.fill(image.Rect(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y), shade)
	c.fill(image.Rect(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y), shade)
}

func (c canvas) paste(x, y int, panel canvas) {
	r := panel.Rect.Add(image.Pt(x, y))
	draw.Draw(c.RGBA, r, panel.RGBA, image.Point{}, draw.Src)
	c.outline(r.Inset(-1), rule)
}

// write puts the top left corner of text at (x, y).
func (c canvas) write(x, y int, text string) {
	face := basicfont.Face7x13
	pen := font.Drawer{Dst: c.RGBA, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(x, y+face.Ascent)}
	pen.DrawString(strings.ReplaceAll(text, "µ", "u")) // the font has only ASCII
}

// key draws one entry of a legend, and returns where the next one goes.
func (c canvas) key(x, y int, shade color.RGBA, label string) int {
	const swatch = 13
	c.fill(image.Rect(x, y, x+swatch, y+swatch), shade)
	c.write(x+swatch+letterWidth, y, label)
	return x + swatch + (len(label)+4)*letterWidth
}
