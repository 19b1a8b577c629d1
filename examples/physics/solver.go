package main

import (
	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

const (
	passes   = 6
	recovery = 0.1 // the share of an overlap that is pushed out at each step
)

// solver has the awake balls and their contacts, as a schedule takes them.
type solver struct {
	proxies        []hashgrid.Proxy // of the awake balls, in that order
	moving, static group            // the contacts with another awake ball, and with a shape that is fixed

	chunkSize float32
	chunks    chunkmap.Map
	schedule  chunkmap.Schedule
}

type group struct {
	pairs []hashgrid.Pair // of positions among the awake balls
	list  []*contact      // of pairs, index for index
}

func (g *group) add(c *contact, a, b int32) {
	g.pairs, g.list = append(g.pairs, hashgrid.Pair{A: a, B: b}), append(g.list, c)
}

func (g *group) clear() { g.pairs, g.list = g.pairs[:0], g.list[:0] }

func (s *sim) awakeProxies() []hashgrid.Proxy {
	s.solver.proxies = s.solver.proxies[:0]
	for _, k := range s.sleep.awake {
		s.solver.proxies = append(s.solver.proxies, hashgrid.Proxy{Bounds: s.balls[k].reach(), Layers: solid})
	}
	return s.solver.proxies
}

// solve changes velocities until no contact closes by more than its gap.
func (s *sim) solve() error {
	v, position := &s.solver, s.sleep.position
	v.moving.clear()
	v.static.clear()
	for i := range s.contacts.list {
		if c := &s.contacts.list[i]; s.sleep.isAwake(c.b) {
			v.moving.add(c, position[c.a], position[c.b])
		} else {
			v.static.add(c, position[c.a], 0)
		}
	}
	if err := v.chunks.Rebuild(s.awakeProxies(), v.chunkSize); err != nil {
		return err
	}
	v.schedule.Rebuild(&v.chunks, v.moving.pairs, v.static.pairs)

	s.pass((*contact).warmStart)
	for range passes {
		s.pass((*contact).relax)
	}
	return nil
}

// pass applies to every contact the impulse that push returns for it, given the
// relative velocity and the mass that the contact feels. Batches that run at the
// same time share no ball, so it needs no locks.
func (s *sim) pass(push func(c *contact, velocity geom.Vec3, mass float32) float32) {
	v := &s.solver
	v.schedule.Run(s.workers, func(_ int, batch chunkmap.Batch) {
		for _, i := range batch.Moving {
			c := v.moving.list[i]
			a, b := &s.balls[c.a], &s.balls[c.b]
			impulse := c.normal.Scale(push(c, a.velocity.Sub(b.velocity), 0.5))
			a.velocity, b.velocity = a.velocity.Add(impulse), b.velocity.Sub(impulse)
		}
		for _, i := range batch.Static {
			c := v.static.list[i]
			a := &s.balls[c.a]
			a.velocity = a.velocity.Add(c.normal.Scale(push(c, a.velocity, 1)))
		}
	})
}

func (c *contact) warmStart(geom.Vec3, float32) float32 { return c.impulse }

// relax corrects the contact's impulse, which may push but never pull. The
// float32 conversion keeps a CPU from fusing the product with the sum.
func (c *contact) relax(velocity geom.Vec3, mass float32) float32 {
	allowed := max(c.gap, c.gap*recovery) / dt
	before := c.impulse
	c.impulse = max(0, before-float32(mass*(velocity.Dot(c.normal)+allowed)))
	return c.impulse - before
}
