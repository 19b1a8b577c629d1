package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

// Sizes are in pixels.
const (
	gutter        = 10
	captionHeight = 30
	oversampling  = 3
)

// A shader gives the color at a point of a panel, whose x and y run from -1 to 1.
// Colors are vectors of red, green and blue, from 0 to 1.
type shader func(x, y float32) geom.Vec3

var (
	asphalt = geom.V(0.33, 0.35, 0.40)
	haze    = geom.V(0.84, 0.90, 0.96)
	night   = geom.V(0.09, 0.11, 0.16)
	marker  = geom.V(1, 0.85, 0.2)
	sun     = geom.V(-0.45, 0.65, -0.6).Normalize()
	paints  = [kinds][]geom.Vec3{
		pavement: {geom.V(0.72, 0.72, 0.70)},
		building: {geom.V(0.98, 0.93, 0.82), geom.V(0.93, 0.62, 0.47), geom.V(0.62, 0.76, 0.88)},
		car:      {geom.V(0.90, 0.22, 0.20), geom.V(1, 0.80, 0.20), geom.V(1, 1, 1)},
		trunk:    {geom.V(0.45, 0.32, 0.22)},
		crown:    {geom.V(0.35, 0.68, 0.33)},
	}
)

// writePicture draws the city from above, and beside it what the camera sees, in
// two panels of one height.
func writePicture(path string, c *city, cam camera, panelHeight int) error {
	regular, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(regular, &opentype.FaceOptions{Size: 15, DPI: 72})
	if err != nil {
		return err
	}

	left := image.Rect(0, 0, panelHeight, panelHeight)
	right := image.Rect(0, 0, int(float32(panelHeight)*aspect), panelHeight).Add(image.Pt(left.Max.X+gutter, 0))
	page := image.NewRGBA(image.Rect(0, 0, right.Max.X, panelHeight+captionHeight))
	draw.Draw(page, page.Rect, image.NewUniform(rgb(night)), image.Point{}, draw.Src)
	panel := func(area image.Rectangle, shade shader, caption string) {
		large := render(area.Size().Mul(oversampling), shade)
		draw.BiLinear.Scale(page, area, large, large.Rect, draw.Src, nil)
		pen := font.Drawer{Dst: page, Src: image.White, Face: face, Dot: fixed.P(area.Min.X+8, area.Max.Y+20)}
		pen.DrawString(caption)
	}

	visible := c.grid.CountOverlapping(cam.frustum(), layers.All())
	panel(left, c.fromAbove(cam), message.NewPrinter(language.English).Sprintf("One frustum query keeps %d of %d props", visible, len(c.props)))
	panel(right, c.throughLens(cam), "The camera's view, drawn with ray casts into the same grid")

	for i := range page.Pix {
		page.Pix[i] |= 3 // six bits a channel make a smaller file
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, page); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

func render(size image.Point, shade shader) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			img.SetRGBA(x, y, rgb(shade(float32(2*x+1)/float32(size.X)-1, 1-float32(2*y+1)/float32(size.Y))))
		}
	}
	return img
}

// fromAbove is a map, with the camera at the bottom. It outlines the ground that
// is in the frustum, and dims the props that are culled.
func (c *city) fromAbove(cam camera) shader {
	const reach, line = 0.7 * far, 3
	frustum, gaze := cam.frustum(), cam.rayThrough(0, 0)
	eye, ahead := geom.V(gaze.Origin.X, 0, gaze.Origin.Z), geom.V(gaze.Dir.X, 0, gaze.Dir.Z).Normalize()
	right := geom.V(-ahead.Z, 0, ahead.X)

	visible := make([]bool, len(c.props))
	for id := range c.grid.Overlapping(frustum, layers.All()) {
		visible[id] = true
	}

	return func(x, y float32) geom.Vec3 {
		spot := eye.Add(right.Scale(x * reach)).Add(ahead.Scale((y + 0.8) * reach))
		inView := frustum.Overlaps(geom.Point(spot))
		if spot.Sub(eye).Length() < 4*line || !inView && frustum.Overlaps(geom.Box(spot, geom.V(line, 0, line))) {
			return marker
		}
		hit, ok := c.pick(ray.Ray{Origin: spot.Add(geom.V(0, far, 0)), Dir: geom.V(0, -1, 0)}, far)
		switch {
		case ok && visible[hit.Index] && c.props[hit.Index].kind != pavement:
			return c.paint(hit.Index)
		case inView:
			return asphalt
		case ok && c.props[hit.Index].kind != pavement:
			return mix(night, haze, 0.18)
		default:
			return night
		}
	}
}

// throughLens casts one ray for what is seen, and another for its shadow.
func (c *city) throughLens(cam camera) shader {
	return func(x, y float32) geom.Vec3 {
		r := cam.rayThrough(x, y)
		hit, ok := c.pick(r, 1)
		paint := asphalt
		if ok {
			paint = c.paint(hit.Index)
		} else if hit.T, hit.Normal, ok = r.Intersect(c.ground(), 1); !ok {
			return haze
		}

		light := 0.62 + 0.08*hit.Normal.Y
		toSun := ray.Ray{Origin: r.At(hit.T).Add(hit.Normal.Scale(0.05)), Dir: sun}
		if _, shadowed := c.pick(toSun, far); !shadowed {
			light += 0.4 * max(0, hit.Normal.Dot(sun))
		}
		return mix(paint.Scale(light), haze, hit.T*hit.T)
	}
}

func (c *city) ground() geom.AABB { return geom.Box(geom.Vec3{}, geom.V(c.reach, 0, c.reach)) }

func (c *city) paint(index int) geom.Vec3 {
	choices := paints[c.props[index].kind]
	return choices[index%len(choices)]
}

func mix(a, b geom.Vec3, share float32) geom.Vec3 { return a.Add(b.Sub(a).Scale(share)) }

func rgb(c geom.Vec3) color.RGBA {
	return color.RGBA{R: uint8(255 * min(c.X, 1)), G: uint8(255 * min(c.Y, 1)), B: uint8(255 * min(c.Z, 1)), A: 255}
}
