package main

import (
	"errors"
	"slices"
	"time"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/examples/internal/stopwatch"
	"github.com/spatial/spatial/hashgrid"
)

// padding lets a ball jiggle or creep for many steps before the world has to hear of it.
const padding = 0.05

// broadPhase knows which shapes are near each other.
type broadPhase struct {
	world  *spatial.World[key]
	events spatial.Contacts[key]
	near   [][]key // for each ball, the shapes whose boxes overlap its own
	laps   stopwatch.Laps
}

func (s *sim) addBodies() (err error) {
	s.broad.world = spatial.NewWorld[key](hashgrid.Options{Workers: s.workers})
	s.broad.near = make([][]key, len(s.balls))
	for i, wall := range s.walls {
		err = errors.Join(err, s.broad.world.Set(^key(i), spatial.Body{Bounds: wall, Layers: solid, Static: true}))
	}
	for i, b := range s.balls {
		err = errors.Join(err, s.broad.world.Set(key(i), spatial.Body{Bounds: b.reach(), Layers: solid}))
	}
	return err
}

// findPairs tells the world where the awake balls are, and follows the pairs that begin and end.
func (s *sim) findPairs() error {
	defer s.broad.laps.Since(time.Now())
	world := s.broad.world
	for _, k := range s.sleep.awake {
		if err := world.Enclose(k, s.balls[k].reach(), padding); err != nil {
			return err
		}
	}
	world.Tick()
	snapshot := world.Snapshot()
	defer snapshot.Release()

	began, ended := s.broad.events.Update(snapshot)
	for _, p := range began {
		s.meet(p.A, p.B)
		s.meet(p.B, p.A)
	}
	for _, p := range ended {
		s.part(p.A, p.B)
		s.part(p.B, p.A)
	}
	return nil
}

func (s *sim) meet(k, other key) {
	if k >= 0 {
		s.broad.near[k] = append(s.broad.near[k], other)
	}
}

// part also wakes the ball, which may have lost what held it up.
func (s *sim) part(k, other key) {
	if k >= 0 {
		s.broad.near[k] = slices.DeleteFunc(s.broad.near[k], func(near key) bool { return near == other })
		s.sleep.wake(k)
	}
}

// awakePairs lists each pair that has an awake ball, with the lower key first.
func (s *sim) awakePairs() []hashgrid.Pair {
	s.candidates = s.candidates[:0]
	for _, k := range s.sleep.awake {
		for _, other := range s.broad.near[k] {
			if k < other || !s.sleep.isAwake(other) {
				s.candidates = append(s.candidates, hashgrid.Pair{A: min(k, other), B: max(k, other)})
			}
		}
	}
	return s.candidates
}
