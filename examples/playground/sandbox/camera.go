package sandbox

import (
	"math"

	"github.com/spatial/spatial/geom"
)

// The limits of the zoom, as multiples of the scale that fits the whole scene.
const (
	leastZoom = 0.5
	mostZoom  = 2000
)

// camera maps the world, where Y points up, to the screen, where it points down.
type camera struct {
	width, height float32 // in pixels
	center        geom.Vec3
	scale         float32 // pixels to a unit
	moved         bool    // since it last fitted the scene
}

func (c *camera) resize(width, height float32) { c.width, c.height = max(width, 1), max(height, 1) }

// aspect is the view's width over its height, within what makes a good scene.
func (c *camera) aspect() float32 { return min(max(c.width/c.height, 0.6), 2.4) }

func (c *camera) toScreen(p geom.Vec3) (x, y float32) {
	return c.width/2 + (p.X-c.center.X)*c.scale, c.height/2 - (p.Y-c.center.Y)*c.scale
}

func (c *camera) toWorld(p Point) geom.Vec3 {
	return c.center.Add(geom.V(p.X-c.width/2, c.height/2-p.Y, 0).Scale(1 / c.scale))
}

// visible returns the part of the world that is on the screen.
func (c *camera) visible() geom.AABB { return flatBox(c.center, c.width/c.scale, c.height/c.scale) }

func (c *camera) fit(bounds geom.AABB) {
	c.center, c.scale, c.moved = bounds.Center(), c.scaleToFit(bounds), false
}

func (c *camera) scaleToFit(bounds geom.AABB) float32 {
	const filled = 0.96
	half := bounds.Max.Sub(bounds.Center()) // which cannot overflow, as the whole size can
	scale := filled * min(c.width/2/half.X, c.height/2/half.Y)
	if scale > math.MaxFloat32/mostZoom { // the scene is a point, or nearly
		return 1
	}
	return scale
}

// closeIn zooms in on a box, if it is too small to see well.
func (c *camera) closeIn(box geom.AABB) {
	const pixelsWide = 14
	if scale := pixelsWide / (box.Max.X - box.Min.X); scale > c.scale {
		c.center, c.scale, c.moved = box.Center(), scale, true
	}
}

// steer pans and zooms. Until the user does either, the scene stays fitted to
// the view, however that is resized.
func (c *camera) steer(in Input, bounds geom.AABB) {
	if in.Fit || !c.moved {
		c.fit(bounds)
	}
	if in.Zoom == 0 && in.Pan == (Point{}) {
		return
	}
	held, fitted := c.toWorld(in.ZoomAt), c.scaleToFit(bounds)
	c.scale *= float32(math.Exp2(float64(in.Zoom)))
	c.scale = min(max(c.scale, leastZoom*fitted), mostZoom*fitted)
	heldAt := Point{in.ZoomAt.X + in.Pan.X, in.ZoomAt.Y + in.Pan.Y}
	c.center = bounds.Closest(c.center.Add(held.Sub(c.toWorld(heldAt))))
	c.moved = true
}

// keepInView pans as little as it takes to keep p in the middle half of the view.
func (c *camera) keepInView(p geom.Vec3) {
	if c.moved {
		middle := flatBox(c.center, c.width/c.scale/2, c.height/c.scale/2)
		c.center = c.center.Add(p.Sub(middle.Closest(p)))
	}
}
