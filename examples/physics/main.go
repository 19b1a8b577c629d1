// Physics drops 50,000 balls into a bin, lets them settle, and fires bullets at them.
//
// A step (sim.go) follows the pairs of a world (broadphase.go), turns them into
// exact, warm-started contacts (contacts.go), and solves those on several cores
// (solver.go). Bullets are swept (bullets.go). Balls that rest fall asleep
// (sleep.go), and then cost nothing until something wakes them. The final state has
// the same hash on any number of workers.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"time"

	"github.com/spatial/spatial/examples/internal/stopwatch"
)

func main() {
	workers := flag.Int("workers", runtime.GOMAXPROCS(0), "goroutines for the grid and the solver")
	flag.Parse()

	const balls = 50_000
	s, err := newSim(balls, max(1, *workers))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d balls (workers: %d)\n", balls, s.workers)
	run := func(name string, more func(steps int) bool) {
		var laps stopwatch.Laps
		s.broad.laps = nil
		for more(len(laps)) {
			start := time.Now()
			if err := s.step(); err != nil {
				log.Fatal(err)
			}
			laps.Since(start)
		}
		fmt.Printf("%s, for %d steps: %d awake at the last, with %d contacts, %d of them warm-started\n",
			name, len(laps), len(s.sleep.awake), len(s.contacts.list), s.contacts.warm)
		fmt.Printf("  step         %v\n  broad phase  %v\n", laps, s.broad.laps)
	}
	run("falling", func(steps int) bool { return len(s.sleep.awake) > 0 && steps < 2000 })
	run("settled", func(steps int) bool { return steps < 60 })
	s.fire()
	run("under fire", func(steps int) bool { return steps < 60 })

	held := 0
	for _, b := range s.balls {
		if s.inside().Contains(b.Center) {
			held++
		}
	}
	fmt.Printf("bullets: %d fired at %d m/s, %d hit a ball, %d hit the bin\n", s.fired, bulletSpeed, s.ballHits, s.wallHits)
	fmt.Printf("the bin holds %d, and the state hash is %016x\n", held, s.hash())
}
