package main

import (
	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/shapecast"
)

// halfSize is that of the character, which is a little smaller than a tile.
var halfSize = geom.V(0.375, 0.4375, 0)

type character struct {
	position, velocity geom.Vec3
	grounded           bool
	stops              []spatial.Hit[tile] // of the last move
}

func (c *character) bounds() geom.AABB { return geom.Box(c.position, halfSize) }

// moveAndSlide moves c as far as the walls let it, and drops the part of its
// velocity that goes into them.
func (c *character) moveAndSlide(view spatial.Snapshot[tile], motion geom.Vec3) {
	c.stops, motion = view.AppendSlide(c.stops[:0], shapecast.Sweep{Box: c.bounds(), Motion: motion}, walls)
	c.position = c.position.Add(motion)
	c.grounded = false
	for _, stop := range c.stops {
		c.velocity = c.velocity.Sub(stop.Normal.Scale(c.velocity.Dot(stop.Normal)))
		c.grounded = c.grounded || stop.Normal == up
	}
}
