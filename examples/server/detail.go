package main

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/tiers"
)

const (
	nearAPlayer tiers.Tier = iota
	nearATown
	wilderness // the last tier is that of everywhere else
)

var tierOptions = tiers.Options{ChunkSize: 50, Periods: []int{nearAPlayer: 1, nearATown: 4, wilderness: 16}}

// appendDue appends the actors of a realm that are to be updated at this tick.
// A dungeon is small, so all of its actors are.
func (s *server) appendDue(dst []id, v view, r realm) ([]id, error) {
	if r != overworld {
		return appendActors(dst, v), nil
	}
	if err := s.assignTiers(v); err != nil {
		return dst, err
	}
	return s.tiers.AppendDue(dst, s.now), nil
}

func appendActors(dst []id, v view) []id {
	for key := range v.Moving() {
		dst = append(dst, key)
	}
	return dst
}

// assignTiers gives full detail to all that a player can see. Where the regions
// overlap, the more detailed wins.
func (s *server) assignTiers(v view) error {
	s.tiers.Reset()
	for _, c := range s.clients {
		if body, here := v.Get(c.actor.id); here {
			if err := s.tiers.AddBox(body.Bounds.Grow(leaveRadius), nearAPlayer); err != nil {
				return err
			}
		}
	}
	for _, t := range s.towns {
		if err := s.tiers.AddBox(geom.Point(t.square).Grow(townReach+100), nearATown); err != nil {
			return err
		}
	}
	s.tiers.Rebuild(v, tiers.IntID[id])
	return nil
}
