package sandbox

import (
	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
)

// crowd is boxes that drift through each other. Each bounces around in a pen.
type crowd struct {
	stage
	pens []geom.AABB
	dice dice.Dice
}

func newCrowd(bodies int, aspect float32) scene {
	c := emptyCrowd(bodies, aspect)
	c.about = "Everything moves, so the grid is rebuilt from nothing at every tick. It chooses its own cell size."
	for range bodies {
		side := c.dice.Between(0.7, 1.3)
		c.add(c.bounds, side, side, 0.1)
	}
	return c
}

func newMixed(bodies int, aspect float32) scene {
	const swarmCount, swarmShare = 4, 0.22 // the side of a swarm, over that of the scene
	c := emptyCrowd(bodies, aspect)
	c.about = "Dust, crates and beams. No one cell size suits them all, so the grid sorts them into levels."
	d, size := c.dice, c.bounds.Max
	var swarms [swarmCount]geom.AABB
	for i := range swarms {
		center := geom.V(size.X*(float32(i)+0.5)/swarmCount, size.Y*(0.3+0.4*float32(i%2)), 0)
		swarms[i] = flatBox(center, size.X*swarmShare/2, size.Y*swarmShare)
	}
	longest := 0.7 * min(size.X, size.Y, 150)
	for i := range bodies {
		switch {
		case i%100 == 0:
			c.add(c.bounds, longest*d.Between(0.8, 1), 0.5, 0.03)
		case i%100 == 1:
			c.add(c.bounds, 0.5, longest*d.Between(0.8, 1), 0.03)
		case i%15 == 0:
			c.add(c.bounds, d.Between(1.5, 4), d.Between(1.5, 4), 0.06)
		default:
			c.add(swarms[i%swarmCount], 0.3, 0.3, 0.03)
		}
	}
	return c
}

// emptyCrowd has room for some number of bodies.
func emptyCrowd(bodies int, aspect float32) *crowd {
	const areaPerBody = 7
	bounds := field(areaPerBody*float32(bodies), aspect)
	return &crowd{stage: stage{bounds: bounds, engine: new(gridEngine), hint: "Click or tap to scatter what is lit."}, dice: dice.New(1)}
}

func (c *crowd) add(pen geom.AABB, width, height, topSpeed float32) {
	corner := randomPoint(c.dice, geom.Rect(pen.Min.X, pen.Min.Y, pen.Max.X-width, pen.Max.Y-height))
	c.pens = append(c.pens, pen)
	c.bodies = append(c.bodies, body{
		box:      geom.Rect(0, 0, width, height).Translate(corner),
		velocity: randomHeading(c.dice).Scale(topSpeed * c.dice.Between(0.3, 1)),
	})
}

func (c *crowd) move(geom.Vec3) {
	for i := range c.bodies {
		b, pen := &c.bodies[i], &c.pens[i]
		next := b.box.Translate(b.velocity)
		switch {
		case next.Min.X < pen.Min.X && b.velocity.X < 0, next.Max.X > pen.Max.X && b.velocity.X > 0:
			b.velocity.X = -b.velocity.X
		case next.Min.Y < pen.Min.Y && b.velocity.Y < 0, next.Max.Y > pen.Max.Y && b.velocity.Y > 0:
			b.velocity.Y = -b.velocity.Y
		default:
			b.box = next
		}
	}
}
