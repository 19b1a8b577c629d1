// Flock flies 20,000 birds on a torus, a sky whose opposite edges are joined.
//
// At each tick (flock.go) a particles.Cloud lists the birds that each one sees, and they
// steer by Reynolds's rules. The flight is the same on any number of workers.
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
	workers := flag.Int("workers", runtime.GOMAXPROCS(0), "goroutines for the neighbor search")
	flag.Parse()

	const birds, ticks, ticksPerSurvey = 20_000, 201, 50
	f := newFlock(birds, *workers)
	fmt.Printf("%d birds in a sky that wraps around every %.0f m (workers: %d)\n", birds, f.side, max(1, *workers))

	var looking, flying stopwatch.Laps
	for tick := range ticks {
		start := time.Now()
		if err := f.look(); err != nil {
			log.Fatal(err)
		}
		looking.Since(start)

		if tick%ticksPerSurvey == 0 {
			seen, agreement := f.survey()
			fmt.Printf("tick %-6d each sees %.1f others, and their headings agree by %.2f\n", tick, seen, agreement)
		}

		start = time.Now()
		f.fly()
		flying.Since(start)
	}
	fmt.Printf("neighbors   %v\n", looking)
	fmt.Printf("steering    %v\n", flying)
}
