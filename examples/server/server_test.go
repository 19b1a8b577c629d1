package main

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, townsAcross, readers int) *server {
	t.Helper()
	s, err := newServer(townsAcross, readers)
	check(t, err)
	return s
}

func run(t *testing.T, s *server, ticks int) {
	t.Helper()
	for range ticks {
		check(t, s.tick())
	}
}

// place spawns an actor that faces +X.
func place(t *testing.T, s *server, k kind, layer layers.Mask, x, z float32) *actor {
	t.Helper()
	a, err := s.spawn(overworld, k, layer, geom.V(x, 0, z))
	check(t, err)
	a.heading = geom.V(1, 0, 0)
	return a
}

// viewOf returns what the last tick published of the realm that key was in.
func viewOf(t *testing.T, s *server, key id) view {
	t.Helper()
	v, ok := s.realms.Snapshot().Home(key)
	if !ok {
		t.Fatalf("body %d is in no realm", key)
	}
	return v
}

func TestEachClientIsToldWhatAScanOfItsRealmFinds(t *testing.T) {
	s := start(t, 1, 3)
	check(t, s.open(&dungeon{home: s.towns[0], party: []id{s.clients[0].actor.id, s.clients[1].actor.id}}))
	told := map[*client]map[id]bool{}
	for _, c := range s.clients[:60] {
		told[c] = map[id]bool{}
	}

	for range lingerTicks {
		run(t, s, 1)
		for c, known := range told {
			if s.actors[c.actor.id] == nil {
				continue
			}
			v, want := viewOf(t, s, c.actor.id), map[id]bool{}
			eye := positionOf(c.actor.id, v)
			for key, body := range v.All() {
				if d := body.Bounds.Distance(eye); !body.Static && (d <= enterRadius || known[key] && d <= leaveRadius) {
					want[key] = true
				}
			}
			for _, key := range c.appeared {
				known[key] = true
			}
			for _, key := range c.vanished {
				delete(known, key)
			}
			if !maps.Equal(known, want) {
				t.Fatalf("tick %d: player %d knows of %v, want %v", s.now, c.actor.id, known, want)
			}
		}
	}
}

func TestTheGameIsTheSameWithAnyNumberOfReaders(t *testing.T) {
	one, many := start(t, 2, 1), start(t, 2, 4)
	run(t, one, lingerTicks+20)
	run(t, many, lingerTicks+20)
	if one.tally != many.tally || !maps.EqualFunc(one.actors, many.actors, func(a, b *actor) bool { return *a == *b }) {
		t.Errorf("one reader gives %+v, and four give %+v", one.tally, many.tally)
	}
	n := one.tally
	if slices.Contains([]int{n.left, n.appeared, n.vanished, n.sightings, n.blocked, n.hits, n.closed}, 0) {
		t.Errorf("part of the game never ran: %+v", n)
	}
	for key := range one.actors {
		if _, ok := one.realms.Get(key); !ok {
			t.Fatalf("actor %d has outlived its body", key)
		}
	}
}

func TestAGuardSeesWhatIsInItsConeAndBehindNoWall(t *testing.T) {
	for name, c := range map[string]struct {
		x, z               float32
		sightings, blocked int
	}{
		"in the open":   {x: 12, z: -5, sightings: 1},
		"behind a wall": {x: 12, z: 5, blocked: 1},
		"before a wall": {x: 4, z: 2, sightings: 1},
		"to the side":   {x: 1, z: -12},
		"too far":       {x: guardRange + 1},
	} {
		s := start(t, 0, 1)
		check(t, s.buildWall(overworld, geom.Box(geom.V(8, 0, 4), geom.V(1, 4, 3))))
		g := place(t, s, guard, guards, 0, 0)
		place(t, s, player, teams[0], c.x, c.z)
		s.realms.Tick()
		s.watch(g, viewOf(t, s, g.id))
		if s.tally.sightings != c.sightings || s.tally.blocked != c.blocked {
			t.Errorf("%s: got %+v", name, s.tally)
		}
	}
}

func TestAMissileHitsTheNearestEnemyAndNoFriend(t *testing.T) {
	s := start(t, 0, 1)
	shooter := place(t, s, player, teams[0], 0, 0)
	place(t, s, player, teams[0], 5, 0)
	place(t, s, player, teams[1], 30, 0)
	nearest := place(t, s, player, teams[1], -10, 20)
	check(t, s.fire(shooter, overworld))

	m := s.actors[s.lastID]
	for range missileTicks {
		if s.realms.Tick(); s.actors[m.id] != nil {
			check(t, s.seek(m, viewOf(t, s, m.id), missileSpeed))
		}
	}
	if gap := nearest.bounds().Distance(m.position); s.tally.hits != 1 || gap > missileSpeed {
		t.Errorf("%d hits, and the missile ended %v from the nearest enemy", s.tally.hits, gap)
	}
}

func TestWhatAPlayerSeesIsUpdatedEveryTickAndTheWildernessSeldom(t *testing.T) {
	s := start(t, 1, 1)
	hermit, updates := place(t, s, guard, guards, 5000, 0), 0
	for range 32 {
		run(t, s, 1)
		if hermit.updated == s.now {
			updates++
		}
		for _, c := range s.clients {
			for _, key := range c.interest.Inside() {
				if a := s.actors[key]; a != nil && a.updated != s.now {
					t.Fatalf("tick %d: player %d sees %+v, which is out of date", s.now, c.actor.id, a)
				}
			}
		}
	}
	if want := 5000 + guardSpeed*float32(hermit.updated); updates != 2 || geom.V(want, 0, 0).Sub(hermit.position).Length() > 0.01 {
		t.Errorf("the far guard reached %v in %d updates, want %v in 2", hermit.position.X, updates, want)
	}
}

func TestADungeonIsPrivateThenSleepsThenCloses(t *testing.T) {
	s := start(t, 1, 1)
	leader := s.clients[0]
	leader.actor.position = s.towns[0].square
	check(t, s.realms.Move(leader.actor.id, leader.actor.bounds()))
	run(t, s, 2)

	d := s.dungeons[0]
	if len(d.party) != partySize || d.party[0] != leader.actor.id {
		t.Fatalf("the party is %v, want %d led by %d", d.party, partySize, leader.actor.id)
	}
	for _, key := range leader.interest.Inside() {
		if r, ok := s.realms.RealmOf(key); ok && r != d.realm {
			t.Errorf("the leader sees body %d of realm %d", key, r)
		}
	}

	run(t, s, lingerTicks-2)
	if info, err := s.realms.Info(d.realm); err != nil || !info.Dormant || info.Observers != 0 {
		t.Errorf("after the party left, the dungeon is %+v, %v", info, err)
	}
	run(t, s, 1)
	if _, err := s.realms.Info(d.realm); !errors.Is(err, spatial.ErrUnknownRealm) {
		t.Errorf("the dungeon was not closed: %v", err)
	}
}
