package main

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// Speeds are in meters a tick.
const (
	playerSpeed  = 0.3
	guardSpeed   = 0.15
	missileSpeed = 2

	guardRange   = 25
	guardDegrees = 100
	missileRange = 60
	missileTicks = 40
	reloadTicks  = 200 // on average
)

type kind int

const (
	player kind = iota
	guard
	missile
)

// An actor is the game's side of a moving body.
type actor struct {
	id                id
	kind              kind
	layer             layers.Mask
	enemies           layers.Mask // of a missile
	position, heading geom.Vec3
	born, updated     uint64
}

func (a *actor) bounds() geom.AABB { return geom.Point(a.position).Grow(0.5) }

// update brings an actor up to date, however many ticks ago it last was.
func (s *server) update(a *actor, v view, r realm) error {
	ticks := float32(s.now - a.updated)
	a.updated = s.now
	switch a.kind {
	case player:
		if s.dice.OneIn(reloadTicks) {
			if err := s.fire(a, r); err != nil {
				return err
			}
		}
		return s.walk(a, v, playerSpeed*ticks)
	case guard:
		s.watch(a, v)
		return s.walk(a, v, guardSpeed*ticks)
	default:
		return s.seek(a, v, missileSpeed*ticks)
	}
}

// walk moves an actor ahead, or turns it if a wall is in the way.
func (s *server) walk(a *actor, v view, distance float32) error {
	step := shapecast.Sweep{Box: a.bounds(), Motion: a.heading.Scale(distance)}
	if _, blocked := v.Shapecast(step, walls); blocked {
		a.heading = s.anyHeading()
		return nil
	}
	a.position = a.position.Add(step.Motion)
	return s.realms.Move(a.id, a.bounds())
}

// watch turns a guard toward a player that it sees. The cone finds the few who
// might be seen, and a ray to each tells whether a wall is in between.
func (s *server) watch(a *actor, v view) {
	cone := geom.Cone{Apex: a.position, Facing: a.heading, Range: guardRange, FOVDegrees: guardDegrees}
	for key := range v.Overlapping(cone, players) {
		sight := ray.Ray{Origin: a.position, Dir: positionOf(key, v).Sub(a.position)}
		if !v.RaycastAny(sight, 1, walls) {
			a.heading = sight.Dir.Normalize()
			s.tally.sightings++
			return
		}
		s.tally.blocked++
	}
}

func (s *server) fire(shooter *actor, r realm) error {
	m, err := s.spawn(r, missile, missiles, shooter.position)
	m.enemies = players.Without(shooter.layer)
	s.tally.fired++
	return err
}

// seek flies a missile over the roofs, toward whichever enemy is nearest now.
func (s *server) seek(m *actor, v view, distance float32) error {
	enemy, found := v.Nearest(m.position, missileRange, m.enemies)
	switch {
	case s.now-m.born > missileTicks:
		s.despawn(m)
		return nil
	case found && enemy.Distance <= distance:
		s.tally.hits++
		s.despawn(m)
		return nil
	case found:
		m.heading = positionOf(enemy.Key, v).Sub(m.position).Normalize()
	}
	m.position = m.position.Add(m.heading.Scale(distance))
	return s.realms.Move(m.id, m.bounds())
}

// positionOf returns where v has a body that one of its queries found.
func positionOf(key id, v view) geom.Vec3 {
	body, _ := v.Get(key)
	return body.Bounds.Center()
}
