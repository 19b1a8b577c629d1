package sandbox

import (
	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

const (
	gravity    = 0.006
	topSpeed   = 0.35 // under half a crate, so that none is pushed out on the wrong side
	tipSpeed   = 0.08 // of a crate that slips off an edge
	tossSpeed  = 0.5
	crateSkin  = 0.02  // between a crate and its box, so that crates at rest still pair
	stillSpeed = 0.002 // a crate that moves by less wakes nothing
	realDrop   = 0.1   // a crate that drops by less is only jittering
	calmTicks  = 30    // without a real drop, after which a crate stops slipping and may sleep
	mostToFall = 10_000
)

// pile is crates that fall, settle and sleep. Its physics is only just enough
// for that: examples/physics has a real solver.
type pile struct {
	stage
	world *worldEngine
	rests []rest // for each body
	near  []uint64
}

// rest is how close a crate is to falling asleep.
type rest struct {
	lowest   float32 // its height after its last real drop
	calm     int     // the ticks since then
	grounded bool    // it lies on the floor, or on a crate that is asleep
}

// newPile drops crates on a floor. Any beyond mostToFall start stacked on it,
// since this physics would be slow with them all in the air.
func newPile(bodies int, aspect float32) scene {
	const areaPerBody, spacing = 3.6, 1.3
	p := &pile{world: new(worldEngine)}
	p.stage = stage{
		bounds: field(areaPerBody*float32(bodies), aspect),
		engine: p.world,
		about:  "A body that is not edited is asleep, and keeps its contacts. Watch the tick shrink as the pile settles.",
		hint:   "Click or tap to toss what is lit.",
	}
	width, height := p.bounds.Max.X, p.bounds.Max.Y
	p.bodies = append(p.bodies, body{box: geom.Rect(0, 0, width, 1), state: scenery})

	d, top := dice.New(1), float32(1)
	for ; bodies-len(p.bodies) > mostToFall; top++ {
		for x := d.Between(0, 0.4); x+1 < width; x += d.Between(1.05, 1.2) {
			p.bodies = append(p.bodies, body{box: geom.Rect(x, top, x+1, top+1).Grow(crateSkin), state: asleep})
		}
	}
	for y := top + height/10; len(p.bodies) < bodies; y += spacing {
		for x := d.Between(1, 2); x+1 < width && len(p.bodies) < bodies; x += spacing {
			// More fall in the middle, to make a mound.
			if chance := 4 * x / width * (1 - x/width); d.Float32() < chance*chance {
				side := d.Between(0.8, 1.2)
				p.bodies = append(p.bodies, body{box: flatBox(geom.V(x, y, 0), side, side)})
			}
		}
	}
	for _, b := range p.bodies {
		p.rests = append(p.rests, rest{lowest: b.box.Min.Y})
	}
	return p
}

func (p *pile) move(geom.Vec3) {
	for i := range p.bodies {
		switch b, r := &p.bodies[i], p.rests[i]; {
		case b.state == awake && r.grounded && r.calm >= calmTicks:
			b.state, b.velocity = asleep, geom.Vec3{}
		case b.state == awake:
			p.fall(i)
		}
	}
}

// fall moves one crate, and pushes it out of the others.
func (p *pile) fall(index int) {
	b := &p.bodies[index]
	b.velocity.Y = max(b.velocity.Y-gravity, -topSpeed)
	from := b.box
	b.box = b.box.Translate(b.velocity)

	// The snapshot is from before this tick's moves, so look a move further.
	p.near = p.world.view.AppendOverlapping(p.near[:0], from.Union(b.box).Grow(topSpeed), layers.All())
	var heldLeft, heldRight, grounded bool
	for _, key := range p.near {
		other := &p.bodies[key]
		push, touches := b.box.Grow(-crateSkin).Penetration(other.box.Grow(-crateSkin))
		switch {
		case other == b || !touches:
		case push.Y > 0:
			b.box = b.box.Translate(push)
			b.velocity = geom.V(0, max(b.velocity.Y, other.velocity.Y), 0)
			middle := b.box.Center().X
			heldLeft = heldLeft || other.box.Min.X < middle
			heldRight = heldRight || other.box.Max.X > middle
			grounded = grounded || other.state != awake
		case push.X != 0:
			b.box = b.box.Translate(push)
			b.velocity.X = 0
		}
	}
	// No crate may be pushed off the end of the floor.
	b.box = b.box.Translate(geom.V(max(-b.box.Min.X, 0)+min(p.bounds.Max.X-b.box.Max.X, 0), 0, 0))

	r := &p.rests[index]
	r.grounded = grounded
	r.calm++
	if b.box.Min.Y < r.lowest-realDrop || b.velocity.Y > 0 {
		r.lowest, r.calm = b.box.Min.Y, 0
	}
	switch {
	case r.calm >= calmTicks:
		b.velocity.X = 0
	case heldLeft && !heldRight:
		b.velocity.X = tipSpeed
	case heldRight && !heldLeft:
		b.velocity.X = -tipSpeed
	}
	if b.box.Min.Sub(from.Min).Length() > stillSpeed {
		p.wakeWhatRestedOn(from)
	}
}

// wakeWhatRestedOn wakes the crates of p.near that lie on top of box.
func (p *pile) wakeWhatRestedOn(box geom.AABB) {
	for _, key := range p.near {
		other := &p.bodies[key]
		if other.state == asleep && other.box.Min.Y > box.Max.Y-3*crateSkin && other.box.Overlaps(box) {
			other.state, p.rests[key].grounded = awake, false
		}
	}
}

func (p *pile) poke(found []match, pointer geom.Vec3) bool {
	for _, m := range found {
		if b := &p.bodies[m.index]; b.state != scenery {
			sideways := b.box.Center().Sub(pointer).Normalize().X
			b.state, p.rests[m.index] = awake, rest{}
			b.velocity = geom.V(sideways*tossSpeed/3, tossSpeed, 0)
		}
	}
	return false
}

func (p *pile) drawBody(to *picture, color paint, index int) {
	to.box(color, p.bodies[index].box.Grow(-seam))
}

// drawPair marks a contact with a dot, since whole edges would hide the crates.
func (p *pile) drawPair(to *picture, a, b int) { to.dot(pairPaint, p.shared(a, b).Center()) }
