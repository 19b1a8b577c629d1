package main

import (
	"sync"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

// A body comes into view at one radius and goes out of it at a larger one, so that
// one on the edge does not flicker.
const enterRadius, leaveRadius = 30, 35

var interesting = layers.All().Without(walls)

// A client is a player's connection.
type client struct {
	actor    *actor // a reader may use only its id: the rest is being edited
	interest spatial.Trigger[id]

	appeared, vanished []id // at this tick: what a real server would send
}

// startReaders shares the clients among goroutines, and returns a function that
// waits for them.
func (s *server) startReaders(all snapshot) (wait func()) {
	var group sync.WaitGroup
	for i := range s.readers {
		share := s.clients[len(s.clients)*i/s.readers : len(s.clients)*(i+1)/s.readers]
		group.Add(1)
		go func() {
			defer group.Done()
			for _, c := range share {
				c.look(all)
			}
		}()
	}
	return func() {
		group.Wait()
		for _, c := range s.clients {
			s.tally.appeared += len(c.appeared)
			s.tally.vanished += len(c.vanished)
		}
	}
}

// look updates the player's area of interest. Events go by key, so one trigger
// serves in every realm: after a teleport, what was left behind vanishes.
func (c *client) look(all snapshot) {
	v, _ := all.Home(c.actor.id)
	eye := positionOf(c.actor.id, v)
	enter, stay := geom.Sphere{Center: eye, Radius: enterRadius}, geom.Sphere{Center: eye, Radius: leaveRadius}
	c.appeared, c.vanished = c.interest.UpdateSticky(v, enter, stay, interesting)
}
