// Platformer runs and jumps a character through a level of tiles, at random, and
// draws where it has been.
//
// The tiles and the coins are bodies in a spatial.World (level.go). The character
// slides along the walls with one call of AppendSlide for each frame (move.go).
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/spatial/spatial/examples/internal/dice"
)

func main() {
	const frames = 100_000
	g, err := newGame(cavern)
	if err != nil {
		log.Fatal(err)
	}
	start := time.Now()
	g.playAtRandom(frames, dice.New(1))
	elapsed := time.Since(start)

	fmt.Print(g.level)
	fmt.Printf("%d frames of random play, with a dot where the character has been\n", frames)
	fmt.Printf("jumps  %d\n", g.jumps)
	fmt.Printf("coins  %d of %d\n", g.coins, cavern.count(coin))
	fmt.Printf("frame  %v on average\n", elapsed/frames)
}
