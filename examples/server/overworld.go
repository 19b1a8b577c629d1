package main

import (
	"math"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
)

// Lengths are in meters, and Y is up.
const (
	lotSize     = 25  // with a street along each edge
	townSpacing = 800 // a whole number of lots
	townReach   = 150 // from the square to the last house

	playersPerTown = 400
	guardsPerTown  = 400 // most of them in the country around it
)

type town struct {
	square geom.Vec3
	portal spatial.Trigger[id]
}

func (s *server) buildOverworld(townsAcross int) error {
	for i := range townsAcross * townsAcross {
		t := &town{square: geom.V(float32(i%townsAcross), 0, float32(i/townsAcross)).Scale(townSpacing)}
		s.towns = append(s.towns, t)
		if err := s.buildHouses(overworld, t.square, townReach); err != nil {
			return err
		}
		if err := s.postGuards(overworld, guardsPerTown, t.square, townSpacing/2); err != nil {
			return err
		}
		for range playersPerTown {
			if err := s.join(t); err != nil {
				return err
			}
		}
	}
	return nil
}

// buildHouses puts a house on each lot within reach of a crossroads.
func (s *server) buildHouses(r realm, crossroads geom.Vec3, reach float32) error {
	for x := lotSize/2.0 - reach; x < reach; x += lotSize {
		for z := lotSize/2.0 - reach; z < reach; z += lotSize {
			half := geom.V(s.dice.Between(4, 10), 4, s.dice.Between(4, 10))
			if err := s.buildWall(r, geom.Box(crossroads.Add(geom.V(x, 0, z)), half)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *server) buildWall(r realm, box geom.AABB) error {
	s.lastID++
	return s.realms.Set(r, s.lastID, spatial.Body{Bounds: box, Layers: walls, Static: true})
}

func (s *server) postGuards(r realm, n int, around geom.Vec3, reach float32) error {
	for range n {
		if _, err := s.spawn(r, guard, guards, s.onAStreet(around, reach)); err != nil {
			return err
		}
	}
	return nil
}

// onAStreet returns a random place that is in no house.
func (s *server) onAStreet(around geom.Vec3, reach float32) geom.Vec3 {
	p := around.Add(s.dice.Offset(reach))
	p.X = float32(math.Round(float64(p.X/lotSize))) * lotSize
	return p
}

func (s *server) anyHeading() geom.Vec3 { return s.dice.Offset(1).Normalize() }
