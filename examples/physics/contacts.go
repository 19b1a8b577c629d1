package main

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

// A contact is between two shapes that touch, or may within this step.
type contact struct {
	normal  geom.Vec3 // from B to A
	gap     float32   // negative when they overlap
	impulse float32   // along the normal, summed over the solver's passes
}

// collideBalls and collideWall are the narrow phase: the exact shapes of a pair
// whose boxes overlap.
func (s *sim) collideBalls(p hashgrid.Pair) (contact, bool) {
	a, b := &s.balls[p.A], &s.balls[p.B]
	return collide(a.Center.Sub(b.Center), a.Radius+b.Radius, a.velocity.Sub(b.velocity))
}

func (s *sim) collideWall(p hashgrid.Pair) (contact, bool) {
	a, wall := &s.balls[p.A], s.static.Proxy(int(p.B)).Bounds
	return collide(a.Center.Sub(wall.Closest(a.Center)), a.Radius, a.velocity)
}

// collide takes the offset and the velocity of A relative to B, and the distance
// at which they touch.
func collide(offset geom.Vec3, touching float32, velocity geom.Vec3) (contact, bool) {
	c := contact{normal: offset.Normalize(), gap: offset.Length() - touching}
	closing := max(0, -velocity.Scale(dt).Dot(c.normal))
	return c, c.gap <= closing+2*margin
}

// contacts is one kind of contact, remembered from step to step.
type contacts struct {
	pairs, oldPairs []hashgrid.Pair // sorted
	list, oldList   []contact       // of pairs, index for index
	matches         []int32
	warm            int // how many of list were there at the last step
}

// update keeps the candidates that collide. One that also did at the last step
// starts from the impulse it had then, which is what lets a deep pile stand
// after only a few passes of the solver.
func (cs *contacts) update(candidates []hashgrid.Pair, collide func(hashgrid.Pair) (contact, bool)) {
	cs.oldPairs, cs.pairs = cs.pairs, cs.oldPairs[:0]
	cs.oldList, cs.list = cs.list, cs.oldList[:0]

	hashgrid.SortPairs(candidates)
	for _, p := range candidates {
		if c, ok := collide(p); ok {
			cs.pairs, cs.list = append(cs.pairs, p), append(cs.list, c)
		}
	}

	cs.matches, cs.warm = hashgrid.AppendMatches(cs.matches[:0], cs.oldPairs, cs.pairs), 0
	for i, old := range cs.matches {
		if old >= 0 {
			cs.list[i].impulse = cs.oldList[old].impulse
			cs.warm++
		}
	}
}
