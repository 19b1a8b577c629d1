// Physics drops 50,000 balls into a bin and fires bullets at them.
//
// A step (sim.go) finds pairs in a moving and a static grid, turns them into
// exact, warm-started contacts (contacts.go), and solves those on several cores
// (solver.go). Bullets are swept (bullets.go). The final state has the same hash
// on any number of workers.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"

	"github.com/spatial/spatial/examples/internal/stopwatch"
)

func main() {
	workers := flag.Int("workers", runtime.GOMAXPROCS(0), "goroutines for the grid and the solver")
	flag.Parse()

	const balls, steps = 50_000, 150
	s, err := newSim(balls, max(1, *workers))
	if err != nil {
		log.Fatal(err)
	}
	laps, err := stopwatch.Repeat(steps, s.step)
	if err != nil {
		log.Fatal(err)
	}

	held := 0
	for _, b := range s.balls {
		if s.inside().Contains(b.Center) {
			held++
		}
	}
	fmt.Printf("%d balls fell for %d steps, and the bin holds %d (workers: %d)\n", balls, steps, held, s.workers)
	fmt.Printf("contacts     %d at the last step, %d of them warm-started\n",
		len(s.ballContacts.list)+len(s.wallContacts.list), s.ballContacts.warm+s.wallContacts.warm)
	fmt.Printf("bullets      %d fired at %d m/s, %d hit a ball, %d hit the bin\n", s.fired, bulletSpeed, s.ballHits, s.wallHits)
	fmt.Printf("step         %v\n", laps)
	fmt.Printf("broad phase  %v\n", s.broadPhase)
	fmt.Printf("state hash   %016x\n", s.hash())
}
