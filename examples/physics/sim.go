package main

import (
	"fmt"
	"hash/fnv"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

const (
	dt      = 1.0 / 60 // seconds a step
	gravity = 9.81
	drag    = 0.99 // the share of its speed that a ball keeps at each step
	margin  = 0.02 // around a ball's box, for what the solver adds to its motion
	chunks  = 32   // never a function of the workers, or the result would be too
)

var solid = layers.Of(0)

// A ball has a mass of 1, and does not spin.
type ball struct {
	geom.Sphere
	velocity geom.Vec3
}

// reach returns the box that b stays in for the next step.
func (b ball) reach() geom.AABB {
	now := geom.Point(b.Center).Grow(b.Radius + margin)
	return now.Union(now.Translate(b.velocity.Scale(dt)))
}

// A key names a ball by its index, and a wall by the complement of its index, which is negative.
type key = int32

type sim struct {
	workers int
	dice    dice.Dice

	balls   []ball
	walls   []geom.AABB
	bullets []bullet
	sleep   sleep

	broad      broadPhase
	candidates []hashgrid.Pair
	contacts   contacts
	solver     solver

	fired, ballHits, wallHits int
}

func newSim(balls, workers int) (*sim, error) {
	s := &sim{workers: workers, dice: dice.New(1), walls: buildBin(binReach(balls)), sleep: newSleep(balls)}
	s.balls = stackBalls(balls, s.dice)
	s.solver.chunkSize = chunkmap.SuggestSize(s.awakeProxies(), chunks)
	return s, s.addBodies()
}

// step costs what the awake balls do. It never looks at the others.
func (s *sim) step() error {
	for _, k := range s.sleep.awake {
		b := &s.balls[k]
		b.velocity = b.velocity.Add(geom.V(0, -gravity*dt, 0)).Scale(drag)
	}
	if err := s.findPairs(); err != nil {
		return err
	}
	s.moveBullets()
	s.contacts.update(s.awakePairs(), s.collide)
	s.wakeTouched()
	if err := s.solve(); err != nil {
		return err
	}
	for _, k := range s.sleep.awake {
		b := &s.balls[k]
		b.Center = b.Center.Add(b.velocity.Scale(dt))
	}
	s.sleep.update(s.balls)
	return nil
}

// inside returns the space that the bin holds.
func (s *sim) inside() geom.AABB {
	reach := binReach(len(s.balls))
	return geom.AABB{Min: geom.V(-reach, 0, -reach), Max: geom.V(reach, binHeight, reach)}
}

// hash sums up every bit of the balls and the bullets. Floats print as the
// shortest text that tells them apart.
func (s *sim) hash() uint64 {
	h := fnv.New64a()
	h.Write(fmt.Append(nil, s.balls, s.bullets))
	return h.Sum64()
}
