package main

import "github.com/spatial/spatial/geom"

const (
	// A ball falls asleep once it has stayed within restDistance of one spot for restSteps. Its
	// speed would not do, because one that is wedged may tremble for ever.
	restDistance, restSteps = 0.05, 20
	// A ball that is faster than wakeSpeed wakes those that it touches. Gravity alone adds 0.16
	// at each step, which must not be enough.
	wakeSpeed = 0.8
)

// sleep knows which balls are awake. One that sleeps is as fixed as a wall.
type sleep struct {
	awake    []key
	position []int32 // of each ball in awake, or -1
	rested   []int   // the steps for which each ball has stayed near its spot
	spot     []geom.Vec3
	woken    []key // at this step
}

func newSleep(balls int) sleep {
	z := sleep{position: make([]int32, balls), rested: make([]int, balls), spot: make([]geom.Vec3, balls)}
	for k := range key(balls) {
		z.awake = append(z.awake, k)
		z.position[k] = k
	}
	return z
}

func (z *sleep) isAwake(k key) bool { return k >= 0 && z.position[k] >= 0 }

// wake has a shape awake from the next step on, if it is a ball that sleeps.
func (z *sleep) wake(k key) {
	if k >= 0 && z.rested[k] >= restSteps {
		z.rested[k] = 0
		z.woken = append(z.woken, k)
	}
}

// wakeTouched wakes what the fast balls touch.
func (s *sim) wakeTouched() {
	for _, c := range s.contacts.list {
		if !s.sleep.isAwake(c.b) && s.balls[c.a].velocity.Length() > wakeSpeed {
			s.sleep.wake(c.b)
		}
	}
}

// update ends a step. It puts the balls that have rested to sleep, and adds those that were woken.
func (z *sleep) update(balls []ball) {
	awake := z.awake[:0]
	for _, k := range z.awake {
		z.rested[k]++
		if balls[k].Center.Sub(z.spot[k]).Length() > restDistance {
			z.rested[k], z.spot[k] = 0, balls[k].Center
		}
		if z.rested[k] < restSteps {
			awake = append(awake, k)
		} else {
			balls[k].velocity, z.position[k] = geom.Vec3{}, -1
		}
	}
	z.awake, z.woken = append(awake, z.woken...), z.woken[:0]
	for i, k := range z.awake {
		z.position[k] = int32(i)
	}
}
