package sandbox

import (
	"math"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
)

// scenes makes each built-in scene, with a number of bodies and a ratio of width
// to height. A typical body is one unit wide, and speeds are in units a tick.
var scenes = map[string]func(bodies int, aspect float32) scene{
	"crowd": newCrowd,
	"mixed": newMixed,
	"pile":  newPile,
	"tiles": newTiles,
	"flock": newFlock,
}

// scene is a small game. It embeds a stage, which gives it all but move.
type scene interface {
	setting() *stage
	// move does the game's own work for one tick. walk is where the keys point.
	move(walk geom.Vec3)
	// poke is a click on the bodies that a query found. It reports whether it
	// changed any box, which the engine must then be told.
	poke(found []match, pointer geom.Vec3) (edited bool)
	drawBody(p *picture, color paint, index int)
	drawPair(p *picture, a, b int)
}

// stage is what every scene has.
type stage struct {
	bounds geom.AABB
	bodies []body // a body's index is also its ID or key
	engine engine
	walker *body  // the character, if there is one
	still  bool   // nothing moves, so it ticks only when asked to
	about  string // what to look for
	hint   string // what to try
}

type body struct {
	box      geom.AABB
	velocity geom.Vec3
	state    state
}

type state uint8

const (
	awake   state = iota
	asleep        // it is not edited
	scenery       // it never moves
	removed
)

func (s *stage) setting() *stage { return s }

// poke turns the bodies away from the pointer.
func (s *stage) poke(found []match, pointer geom.Vec3) bool {
	for _, m := range found {
		b := &s.bodies[m.index]
		if away := b.box.Center().Sub(pointer).Normalize(); away != (geom.Vec3{}) {
			b.velocity = away.Scale(b.velocity.Length())
		}
	}
	return false
}

func (s *stage) drawBody(p *picture, color paint, index int) { p.box(color, s.bodies[index].box) }

func (s *stage) drawPair(p *picture, a, b int) { p.box(pairPaint, s.shared(a, b)) }

// shared returns the part that the boxes of a pair have in common.
func (s *stage) shared(a, b int) geom.AABB { return clip(s.bodies[a].box, s.bodies[b].box) }

// clip returns the part of box that is within limits.
func clip(box, limits geom.AABB) geom.AABB {
	return geom.AABB{Min: limits.Closest(box.Min), Max: limits.Closest(box.Max)}
}

// field returns a rectangle with a corner at the origin.
func field(area, aspect float32) geom.AABB {
	height := float32(math.Sqrt(float64(area / aspect)))
	return geom.Rect(0, 0, aspect*height, height)
}

// flatBox returns a box in the plane Z = 0.
func flatBox(center geom.Vec3, width, height float32) geom.AABB {
	return geom.Box(center, geom.V(width/2, height/2, 0))
}

func randomPoint(d dice.Dice, in geom.AABB) geom.Vec3 {
	return geom.V(d.Between(in.Min.X, in.Max.X), d.Between(in.Min.Y, in.Max.Y), 0)
}

func randomHeading(d dice.Dice) geom.Vec3 { return heading(d.Float64() * 2 * math.Pi) }

// heading returns the unit vector at an angle from the X axis, in radians.
func heading(angle float64) geom.Vec3 {
	sin, cos := math.Sincos(angle)
	return geom.V(float32(cos), float32(sin), 0)
}

// leftOf returns v turned a quarter turn counterclockwise.
func leftOf(v geom.Vec3) geom.Vec3 { return geom.V(-v.Y, v.X, 0) }
