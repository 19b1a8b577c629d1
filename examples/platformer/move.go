package main

import (
	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/shapecast"
)

// skin is the gap that a character keeps from what stops it. Boxes that touch
// overlap, so one that stood right on the floor would hit the floor with every
// step, and the side of the next tile at every seam. The skin must be well above
// the rounding error of the level's coordinates, and below what a player can see.
const skin = 1.0 / 128

type character struct {
	position, velocity geom.Vec3
	grounded           bool
}

func (c *character) bounds() geom.AABB {
	return geom.Rect(-0.375, -0.4375, 0.375, 0.4375).Translate(c.position)
}

// moveAndSlide moves c across and then down, so that what blocks one part of the
// motion leaves the other. A diagonal sweep could land exactly on a seam, and take
// the hidden side of a tile for a wall.
func (c *character) moveAndSlide(view spatial.Snapshot[tile], motion geom.Vec3) {
	if c.advance(view, geom.V(motion.X, 0, 0)) {
		c.velocity.X = 0
	}
	blocked := c.advance(view, geom.V(0, motion.Y, 0))
	if blocked {
		c.velocity.Y = 0
	}
	c.grounded = blocked && motion.Y > 0
}

// advance moves c along one axis, and stops it a skin short of the first wall.
func (c *character) advance(view spatial.Snapshot[tile], motion geom.Vec3) (blocked bool) {
	direction, reach := motion.Normalize(), motion.Length()+skin
	hit, blocked := view.Shapecast(shapecast.Sweep{Box: c.bounds(), Motion: direction.Scale(reach)}, walls)
	if blocked {
		motion = direction.Scale(max(0, float32(hit.T*reach)-skin))
	}
	c.position = c.position.Add(motion)
	return blocked
}
