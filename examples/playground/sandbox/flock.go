package sandbox

import (
	"errors"
	"iter"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/particles"
)

const (
	sightRadius = 3
	flySpeed    = 0.15
	// How hard a bird steers toward its neighbors' heading, toward their middle,
	// and away from each that is close.
	alignment  = 0.08
	cohesion   = 0.002
	separation = 0.012
)

// flock is birds on a torus: what leaves by one edge comes back by the other.
type flock struct {
	stage
	birds *cloudEngine
}

// cloudEngine finds neighbors in a cloud of points. It keeps a grid as well,
// since a cloud has no queries for the pointer.
type cloudEngine struct {
	gridEngine
	cloud  *particles.Cloud
	points []geom.Vec3
	lists  particles.Lists
}

func newFlock(bodies int, aspect float32) scene {
	const areaPerBody = 10
	bounds := field(areaPerBody*float32(bodies), aspect)
	f := &flock{birds: &cloudEngine{cloud: particles.New(particles.Options{Period: bounds.Max})}}
	f.stage = stage{
		bounds: bounds,
		engine: f.birds,
		about:  "A particle cloud lists each bird's neighbors, the short way round the edges. The pointer asks a grid.",
		hint:   "Click or tap to scare what is lit.",
	}
	d := dice.New(1)
	for range bodies {
		f.bodies = append(f.bodies, body{box: flatBox(randomPoint(d, bounds), 1, 1), velocity: randomHeading(d).Scale(flySpeed)})
	}
	return f
}

func (f *flock) move(geom.Vec3) {
	for i := range f.bodies {
		b := &f.bodies[i]
		b.velocity = b.velocity.Add(f.steering(i)).Normalize().Scale(flySpeed)
		at := f.birds.points[i].Add(b.velocity)
		b.box = flatBox(geom.V(wrap(at.X, f.bounds.Max.X), wrap(at.Y, f.bounds.Max.Y), 0), 1, 1)
	}
}

func (f *flock) steering(bird int) geom.Vec3 {
	const closest = 0.01 // keeps the push finite for two birds at one spot
	neighbors := f.birds.lists.Of(bird)
	var follow, avoid geom.Vec3
	for _, other := range neighbors {
		offset := f.birds.cloud.Offset(f.birds.points[bird], f.birds.points[other])
		follow = follow.Add(f.bodies[other].velocity.Scale(alignment)).Add(offset.Scale(cohesion))
		avoid = avoid.Sub(offset.Scale(separation / max(offset.Dot(offset), closest)))
	}
	return follow.Scale(1 / float32(max(len(neighbors), 1))).Add(avoid)
}

// wrap brings back an x that is less than a period outside 0 to period.
func wrap(x, period float32) float32 {
	switch {
	case x < 0:
		return x + period
	case x >= period:
		return x - period
	}
	return x
}

func (f *flock) drawBody(p *picture, color paint, index int) {
	if box := f.bodies[index].box; p.isSpeck(box) {
		p.box(color, box)
		return
	}
	at, forward := f.birds.points[index], f.bodies[index].velocity.Scale(0.7/flySpeed)
	tail, wing := at.Sub(forward), leftOf(forward).Scale(0.6)
	p.triangle(color, at.Add(forward), tail.Add(wing), tail.Sub(wing))
}

func (f *flock) drawPair(p *picture, a, b int) {
	from := f.birds.points[a]
	p.line(linkPaint, from, from.Add(f.birds.cloud.Offset(from, f.birds.points[b])))
}

func (e *cloudEngine) prepare(bodies []body) {
	e.gridEngine.prepare(bodies)
	e.points = e.points[:0]
	for _, b := range bodies {
		e.points = append(e.points, b.box.Center())
	}
}

func (e *cloudEngine) tick() error {
	err := e.cloud.Rebuild(e.points, sightRadius)
	e.cloud.Fill(&e.lists)
	return errors.Join(err, e.grid.Rebuild(e.proxies))
}

func (e *cloudEngine) tickCalls() string { return "Cloud.Rebuild, Fill, Grid.Rebuild" }

func (e *cloudEngine) pairs() (int, iter.Seq2[int, int]) {
	ends := 0
	for a := range e.points {
		ends += len(e.lists.Of(a))
	}
	return ends / 2, func(yield func(a, b int) bool) {
		for a := range e.points {
			for _, b := range e.lists.Of(a) {
				if a < int(b) && !yield(a, int(b)) {
					return
				}
			}
		}
	}
}
