package main

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

// A contact is between two shapes that touch, or may within this step.
type contact struct {
	a, b    key       // a is awake
	normal  geom.Vec3 // from b to a
	gap     float32   // negative when they overlap
	impulse float32   // along the normal, summed over the solver's passes
}

// collide is the narrow phase: the exact shapes of a pair whose boxes overlap.
func (s *sim) collide(p hashgrid.Pair) (contact, bool) {
	c := contact{a: p.A, b: p.B}
	if !s.sleep.isAwake(c.a) {
		c.a, c.b = c.b, c.a
	}
	a := s.balls[c.a]
	var b ball
	if c.b >= 0 {
		b = s.balls[c.b]
	} else {
		b.Center = s.walls[^c.b].Closest(a.Center) // a wall acts as a point that stands still
	}
	offset := a.Center.Sub(b.Center)
	c.normal, c.gap = offset.Normalize(), offset.Length()-a.Radius-b.Radius
	closing := max(0, b.velocity.Sub(a.velocity).Scale(dt).Dot(c.normal))
	return c, c.gap <= closing+2*margin
}

// contacts is those that have an awake ball, remembered from step to step.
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
