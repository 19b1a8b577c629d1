package main

import (
	"errors"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
)

const (
	portalRadius = 5
	partySize    = 5
	partyRange   = 40

	dungeonReach  = 50
	dungeonGuards = 12
	visitTicks    = 40 // after which the party is sent home
	lingerTicks   = 70 // after which the dungeon is closed
)

// An empty dungeon runs every fourth tick, and soon not at all.
var dungeonOptions = spatial.RealmOptions{IdlePeriod: 4, DormantAfter: 16}

// A dungeon is one party's private instance.
type dungeon struct {
	realm  realm
	home   *town
	party  []id
	opened uint64
}

// startDungeons opens a dungeon for each portal that a player has walked into, and
// sends the nearest players there.
func (s *server) startDungeons(all snapshot) error {
	v, err := all.Realm(overworld)
	if err != nil {
		return err
	}
	for _, t := range s.towns {
		if entered, _ := t.portal.Update(v, geom.Sphere{Center: t.square, Radius: portalRadius}, players); len(entered) == 0 {
			continue
		}
		d := &dungeon{home: t, opened: s.now}
		for _, near := range v.AppendNearest(nil, t.square, partySize, partyRange, players) {
			d.party = append(d.party, near.Key)
		}
		if err := s.open(d); err != nil {
			return err
		}
	}
	return nil
}

// open builds a dungeon at the origin, where all the others and the first town are
// too. No query crosses from one realm to another.
func (s *server) open(d *dungeon) error {
	s.tally.opened++
	d.realm = realm(s.tally.opened)
	if err := s.realms.Open(d.realm, dungeonOptions); err != nil {
		return err
	}
	s.dungeons = append(s.dungeons, d)
	return errors.Join(
		s.buildHouses(d.realm, geom.Vec3{}, dungeonReach),
		s.postGuards(d.realm, dungeonGuards, geom.Vec3{}, dungeonReach),
		s.teleport(d.party, d.realm, geom.Vec3{}, lotSize),
	)
}

// endDungeons sends home the parties whose time is up, and later closes their dungeons.
func (s *server) endDungeons() (err error) {
	running := s.dungeons[:0]
	for _, d := range s.dungeons {
		switch s.now - d.opened {
		case visitTicks:
			err = errors.Join(err, s.teleport(d.party, overworld, d.home.square, townReach))
		case lingerTicks:
			err = errors.Join(err, s.close(d))
			continue
		}
		running = append(running, d)
	}
	s.dungeons = running
	return err
}

func (s *server) close(d *dungeon) error {
	keys, err := s.realms.AppendKeys(nil, d.realm)
	if err != nil {
		return err
	}
	for _, key := range keys {
		delete(s.actors, key)
	}
	s.tally.closed++
	return errors.Join(s.realms.Clear(d.realm), s.realms.Close(d.realm))
}

// teleport moves those of a party who are still logged in. No reader sees one of
// them in both realms, or in neither.
func (s *server) teleport(party []id, to realm, around geom.Vec3, reach float32) error {
	for _, key := range party {
		if a := s.actors[key]; a != nil {
			a.position = s.onAStreet(around, reach)
			if err := s.realms.Teleport(key, to, a.bounds()); err != nil {
				return err
			}
		}
	}
	return nil
}
