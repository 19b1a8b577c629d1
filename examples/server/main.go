// Server runs a game for 10,000 players, who join, move and leave.
//
// A tick (server.go) publishes one snapshot. Reader goroutines work out from it what
// each player should be told (interest.go), while the main goroutine moves the
// players, the guards and the missiles (actors.go). Actors far from every player are
// updated less often (detail.go), and parties enter dungeons that are theirs alone
// (dungeon.go).
//
// The overworld and each dungeon are realms: worlds under one set of keys. A game
// with one map would use a spatial.World, whose edits and snapshots work alike.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"

	"github.com/spatial/spatial/examples/internal/stopwatch"
)

func main() {
	readers := flag.Int("readers", runtime.GOMAXPROCS(0), "goroutines that work out areas of interest")
	flag.Parse()

	const townsAcross, ticks = 5, 120
	s, err := newServer(townsAcross, max(1, *readers))
	if err != nil {
		log.Fatal(err)
	}
	laps, err := stopwatch.Repeat(ticks, s.tick)
	if err != nil {
		log.Fatal(err)
	}

	n := s.tally
	fmt.Printf("%d players and %d bodies in all, for %d ticks (readers: %d)\n", len(s.clients), s.realms.Len(), ticks, s.readers)
	fmt.Printf("players   %d joined, %d left\n", n.joined, n.left)
	fmt.Printf("interest  %d bodies came into view, %d went out of it\n", n.appeared, n.vanished)
	fmt.Printf("guards    %d sightings, %d more blocked by a wall\n", n.sightings, n.blocked)
	fmt.Printf("missiles  %d fired, %d hit\n", n.fired, n.hits)
	fmt.Printf("dungeons  %d opened, %d closed\n", n.opened, n.closed)
	fmt.Printf("tiers     %d updates, where every actor at every tick would be %d\n", n.updates, n.possibleUpdates)
	fmt.Printf("tick      %v\n", laps)
}
