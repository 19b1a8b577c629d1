package main

import (
	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
)

const (
	passes   = 6
	recovery = 0.1 // the share of an overlap that is pushed out at each step
)

// solve changes velocities until no contact closes by more than its gap.
func (s *sim) solve() error {
	if err := s.chunks.Rebuild(s.proxies, s.chunkSize); err != nil {
		return err
	}
	s.schedule.Rebuild(&s.chunks, s.ballContacts.pairs, s.wallContacts.pairs)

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
	s.schedule.Run(s.workers, func(_ int, batch chunkmap.Batch) {
		for _, i := range batch.Moving {
			c, pair := &s.ballContacts.list[i], s.ballContacts.pairs[i]
			a, b := &s.balls[pair.A], &s.balls[pair.B]
			impulse := c.normal.Scale(push(c, a.velocity.Sub(b.velocity), 0.5))
			a.velocity, b.velocity = a.velocity.Add(impulse), b.velocity.Sub(impulse)
		}
		for _, i := range batch.Static {
			c, a := &s.wallContacts.list[i], &s.balls[s.wallContacts.pairs[i].A]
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
