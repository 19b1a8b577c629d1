package main

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/examples/internal/exact"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

func smallCity(t *testing.T) *city {
	t.Helper()
	c, err := newCity(25)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryFrameSeesWhatAPlainLoopSees(t *testing.T) {
	const frames = 60
	c := smallCity(t)
	r, err := fly(c, frames)
	if err != nil {
		t.Fatal(err)
	}
	if each := r.visible / frames; each < len(c.props)/100 || each > len(c.props)/2 {
		t.Errorf("a frame sees %d of %d props", each, len(c.props))
	}
}

func TestWhatMathglProjectsOntoTheScreenIsVisible(t *testing.T) {
	c := smallCity(t)
	cam, screen := c.flight(0.3), geom.AABB{}.Grow(1)
	visible := map[uint64]bool{}
	for id := range c.grid.Overlapping(cam.frustum(), layers.All()) {
		visible[id] = true
	}
	onScreen := 0
	for i, p := range c.props {
		middle := p.bounds.Center()
		if screen.Contains(geom.FromArray(mgl32.TransformCoordinate(mgl32.Vec3{middle.X, middle.Y, middle.Z}, cam.viewProjection))) {
			if onScreen++; !visible[uint64(i)] {
				t.Fatalf("prop %d is on the screen, and was culled", i)
			}
		}
	}
	if onScreen < len(visible)*3/4 {
		t.Errorf("only %d of %d visible props have their middle on the screen", onScreen, len(visible))
	}
}

func TestPickFindsTheNearestExactShapeUnderTheCursor(t *testing.T) {
	c, d := smallCity(t), dice.New(2)
	pastACrown := 0
	for range 500 {
		r := c.flight(d.Float64()).rayThrough(d.Between(-1, 1), d.Between(-1, 1))
		want, soonest := -1, float32(2)
		for i, p := range c.props {
			at, _, ok := r.Intersect(p.bounds, 1)
			if ok && p.kind == crown {
				at, _, ok = exact.Raycast(r, p.sphere())
			}
			if ok && at <= 1 && at < soonest {
				want, soonest = i, at
			}
		}
		got, ok := c.pick(r, 1)
		if ok != (want >= 0) || ok && got.Index != want {
			t.Fatalf("%v picks %v, %v, want prop %d", r, got, ok, want)
		}
		if box, _ := c.grid.Raycast(r, 1, layers.All()); box.Index != got.Index {
			pastACrown++
		}
	}
	if pastACrown == 0 {
		t.Error("no ray passed through the box of a crown and missed its sphere")
	}
}

func TestThePictureShowsBothPanels(t *testing.T) {
	const panelHeight = 60
	c, path := smallCity(t), filepath.Join(t.TempDir(), "city.png")
	if err := writePicture(path, c, c.flight(0.5), panelHeight); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	for _, x := range []int{panelHeight / 2, panelHeight * 3 / 2} {
		colors := map[color.Color]bool{}
		for y := range panelHeight {
			colors[img.At(x, y)] = true
		}
		if len(colors) < 20 {
			t.Errorf("column %d has only %d colors", x, len(colors))
		}
	}
}
