package main

import (
	"fmt"
	"hash/fnv"
	"time"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/examples/internal/stopwatch"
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

// proxy returns the box that b stays in for the next step.
func (b ball) proxy() hashgrid.Proxy {
	now := geom.Point(b.Center).Grow(b.Radius + margin)
	return hashgrid.Proxy{Bounds: now.Union(now.Translate(b.velocity.Scale(dt))), Layers: solid}
}

type sim struct {
	workers int
	dice    dice.Dice

	balls   []ball
	proxies []hashgrid.Proxy // of balls, index for index
	bullets []bullet

	moving, static             *hashgrid.Grid
	ballPairs, wallPairs       []hashgrid.Pair
	ballContacts, wallContacts contacts

	chunkSize float32
	chunks    chunkmap.Map
	schedule  chunkmap.Schedule

	fired, ballHits, wallHits int
	broadPhase                stopwatch.Laps
}

func newSim(balls, workers int) (*sim, error) {
	s := &sim{
		workers: workers,
		dice:    dice.New(1),
		moving:  hashgrid.New(hashgrid.Options{Workers: workers}),
		static:  hashgrid.New(hashgrid.Options{}),
	}
	s.balls = stackBalls(balls, s.dice)
	for _, b := range s.balls {
		s.proxies = append(s.proxies, b.proxy())
	}
	s.chunkSize = chunkmap.SuggestSize(s.proxies, chunks)
	return s, s.static.Rebuild(buildBin(binReach(balls))) // once: the bin never moves
}

func (s *sim) step() error {
	for i := range s.balls {
		b := &s.balls[i]
		b.velocity = b.velocity.Add(geom.V(0, -gravity*dt, 0)).Scale(drag)
		s.proxies[i] = b.proxy()
	}
	if err := s.findPairs(); err != nil {
		return err
	}
	s.ballContacts.update(s.ballPairs, s.collideBalls)
	s.wallContacts.update(s.wallPairs, s.collideWall)

	s.fire()
	s.moveBullets()

	if err := s.solve(); err != nil {
		return err
	}
	for i := range s.balls {
		b := &s.balls[i]
		b.Center = b.Center.Add(b.velocity.Scale(dt))
	}
	return nil
}

// findPairs is the broad phase.
func (s *sim) findPairs() error {
	defer s.broadPhase.Since(time.Now())
	if err := s.moving.Rebuild(s.proxies); err != nil {
		return err
	}
	s.ballPairs = s.moving.AppendPairs(s.ballPairs[:0])
	s.wallPairs = s.moving.AppendPairsWith(s.wallPairs[:0], s.static)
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
