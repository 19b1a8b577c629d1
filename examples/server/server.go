package main

import (
	"errors"
	"slices"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

type (
	id    uint32 // of a body, in any realm; never used twice
	realm int

	snapshot = spatial.RealmsSnapshot[realm, id] // of every realm, at one tick
	view     = spatial.Snapshot[id]              // of one realm, at one tick
)

const overworld realm = 0

var (
	walls    = layers.Of(0)
	guards   = layers.Of(1)
	missiles = layers.Of(2)
	teams    = [2]layers.Mask{layers.Of(3), layers.Of(4)}
	players  = teams[0].Union(teams[1])
)

type server struct {
	realms spatial.Realms[realm, id]
	tiers  *spatial.Tiers[id]
	dice   dice.Dice
	now    uint64 // in ticks
	lastID id

	actors   map[id]*actor
	clients  []*client
	towns    []*town
	dungeons []*dungeon
	readers  int

	due   []id // scratch
	tally tally
}

// tally counts what has happened, for the report.
type tally struct {
	joined, left, appeared, vanished int
	sightings, blocked, fired, hits  int
	opened, closed                   int
	updates, possibleUpdates         int
}

func newServer(townsAcross, readers int) (*server, error) {
	s := &server{tiers: spatial.NewTiers[id](tierOptions), dice: dice.New(1), actors: map[id]*actor{}, readers: readers}
	if err := s.realms.Open(overworld, spatial.RealmOptions{}); err != nil {
		return nil, err
	}
	return s, s.buildOverworld(townsAcross)
}

func (s *server) tick() error {
	s.now++
	if err := s.churn(); err != nil {
		return err
	}
	s.tally.possibleUpdates += len(s.actors)
	due := s.realms.Tick()
	all := s.realms.Snapshot()
	defer all.Release()

	// The snapshot never changes, so the readers need no lock while the edits
	// for the next tick are made.
	wait := s.startReaders(all)
	defer wait()
	return s.simulate(all, due)
}

// simulate updates the realms that are due. A dungeon with no player in it seldom is.
func (s *server) simulate(all snapshot, due []spatial.Due[realm]) error {
	for _, d := range due {
		if err := s.updateRealm(all, d.Realm); err != nil {
			return err
		}
	}
	return errors.Join(s.startDungeons(all), s.endDungeons())
}

func (s *server) updateRealm(all snapshot, r realm) error {
	v, err := all.Realm(r)
	if err != nil {
		return err
	}
	if s.due, err = s.appendDue(s.due[:0], v, r); err != nil {
		return err
	}
	s.tally.updates += len(s.due)
	for _, key := range s.due {
		if err := s.update(s.actors[key], v, r); err != nil {
			return err
		}
	}
	return nil
}

// churn logs one player in a thousand out, and as many in.
func (s *server) churn() error {
	for range (len(s.clients) + 999) / 1000 {
		s.leave(s.dice.IntN(len(s.clients)))
		if err := s.join(s.towns[s.dice.IntN(len(s.towns))]); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) join(t *town) error {
	a, err := s.spawn(overworld, player, teams[s.dice.IntN(2)], s.onAStreet(t.square, townReach))
	if err != nil {
		return err
	}
	s.clients = append(s.clients, &client{actor: a})
	s.tally.joined++
	return s.realms.Observe(a.id, true) // a realm runs at every tick while a player is in it
}

func (s *server) leave(index int) {
	s.despawn(s.clients[index].actor)
	s.clients = slices.Delete(s.clients, index, index+1)
	s.tally.left++
}

func (s *server) spawn(r realm, k kind, layer layers.Mask, position geom.Vec3) (*actor, error) {
	s.lastID++
	a := &actor{id: s.lastID, kind: k, layer: layer, position: position, heading: s.anyHeading(), born: s.now, updated: s.now}
	s.actors[a.id] = a
	return a, s.realms.Set(r, a.id, spatial.Body{Bounds: a.bounds(), Layers: layer})
}

func (s *server) despawn(a *actor) {
	delete(s.actors, a.id)
	s.realms.Remove(a.id)
}
