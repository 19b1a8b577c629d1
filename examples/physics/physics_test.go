package main

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/examples/internal/exact"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
)

func simulate(t *testing.T, balls, workers, steps int) *sim {
	t.Helper()
	s, err := newSim(balls, workers)
	for ; err == nil && steps > 0; steps-- {
		if steps%50 == 0 {
			s.fire()
		}
		err = s.step()
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTheFinalStateIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	const balls, steps = 3000, 100
	want := simulate(t, balls, 1, steps)
	if waves := want.solver.schedule.Waves(); len(waves) < 2 || len(waves[0]) < 8 {
		t.Fatal("the scene is too small to share among workers")
	}
	for _, workers := range []int{2, 3, 8} {
		if got := simulate(t, balls, workers, steps).hash(); got != want.hash() {
			t.Errorf("%d workers give %x, and one gives %x", workers, got, want.hash())
		}
	}
}

func TestBallsPileUpInTheBinWithoutSinkingIntoEachOther(t *testing.T) {
	const give = 0.05
	s := simulate(t, 1000, 1, 300)
	for i, a := range s.balls {
		if !s.inside().Grow(give-a.Radius).Contains(a.Center) || a.Center.Y > stories {
			t.Fatalf("ball %d is not in the pile: %v", i, a)
		}
		for j, b := range s.balls[:i] {
			if depth := a.Radius + b.Radius - a.Center.Sub(b.Center).Length(); depth > give {
				t.Fatalf("balls %d and %d overlap by %v", i, j, depth)
			}
		}
	}
}

func TestMostContactsOfAPileAreWarmStarted(t *testing.T) {
	if cs := simulate(t, 1000, 1, 100).contacts; len(cs.list) < 1000 || cs.warm < len(cs.list)*9/10 {
		t.Errorf("%d of %d contacts are warm-started", cs.warm, len(cs.list))
	}
}

func TestAPileFallsAsleepAndABulletWakesALittleOfIt(t *testing.T) {
	const balls = 1000
	s := simulate(t, balls, 1, 1)
	settle := func() (mostAwake int) {
		for steps := 0; len(s.sleep.awake)+len(s.bullets) > 0; steps++ {
			if err := s.step(); err != nil || steps == 2000 {
				t.Fatalf("%d balls are awake after %d steps, with error %v", len(s.sleep.awake), steps, err)
			}
			mostAwake = max(mostAwake, len(s.sleep.awake))
		}
		return mostAwake
	}
	settle()
	for k, a := range s.balls {
		held := a.Center.Y-a.Radius < 2*margin || slices.ContainsFunc(s.balls, func(b ball) bool {
			return b.Center.Y < a.Center.Y && a.Center.Sub(b.Center).Length()-a.Radius-b.Radius < 2*(margin+2*padding)
		})
		if !held {
			t.Fatalf("ball %d sleeps in midair: %v", k, a)
		}
	}

	before := slices.Clone(s.balls)
	s.bullets = []bullet{{geom.V(0, binHeight-1, 0), geom.V(0, -bulletSpeed, 0)}}
	if woken := settle(); woken == 0 || woken > balls/4 || slices.Equal(s.balls, before) {
		t.Errorf("a bullet woke %d of %d balls", woken, balls)
	}
}

func TestBulletsStopAtTheFirstBallOrWallAtAnySpeed(t *testing.T) {
	s := simulate(t, 500, 1, 60)
	if err := s.findPairs(); err != nil {
		t.Fatal(err)
	}
	s.ballHits, s.wallHits = 0, 0
	for _, speed := range []float32{60, bulletSpeed, 60_000} {
		for range 300 {
			aim := ray.Ray{Origin: geom.V(0, binHeight-1, 0), Dir: s.dice.Offset(0.5).Add(geom.V(0, -1, 0))}
			want := slices.Clone(s.balls)
			s.bullets = []bullet{{aim.Origin, aim.Dir.Scale(speed)}}
			if i := firstBall(want, aim); i >= 0 {
				want[i].velocity = want[i].velocity.Add(s.bullets[0].velocity.Scale(bulletMass))
			}

			for len(s.bullets) > 0 {
				if !s.inside().Contains(s.bullets[0].position) {
					t.Fatalf("a bullet along %v at speed %v left the bin", aim, speed)
				}
				s.moveBullets()
			}
			if !slices.Equal(s.balls, want) {
				t.Fatalf("a bullet along %v at speed %v did not strike the first ball", aim, speed)
			}
		}
	}
	if s.ballHits == 0 || s.wallHits == 0 {
		t.Errorf("%d bullets hit a ball and %d the bin, want some of each", s.ballHits, s.wallHits)
	}
}

// firstBall tests every ball against the whole flight. It returns -1 for a miss.
func firstBall(balls []ball, flight ray.Ray) int {
	first, soonest := -1, float32(0)
	for i, b := range balls {
		if at, _, ok := exact.Raycast(flight, b.target()); ok && (first < 0 || at < soonest) {
			first, soonest = i, at
		}
	}
	return first
}
