package main

import (
	"github.com/spatial/spatial"
	"github.com/spatial/spatial/examples/internal/dice"
)

// Lengths are in tiles, and times in frames.
const (
	runSpeed  = 0.15
	jumpSpeed = 0.42
	gravity   = 0.02
)

type input struct {
	run  float32 // -1 is left and 1 is right
	jump bool
}

type game struct {
	level level
	world *spatial.World[tile]
	hero  character

	jumps, coins int
}

func newGame(p plan) (g *game, err error) {
	g = &game{level: p.level()}
	for t := range g.level.tiles(spawn) {
		g.hero.position = t.bounds().Center()
	}
	g.world, err = g.level.build()
	return g, err
}

// play runs one frame.
func (g *game) play(in input) {
	g.world.Tick()
	view := g.world.Snapshot()
	defer view.Release()

	hero := &g.hero
	hero.velocity.X = in.run * runSpeed
	hero.velocity.Y += gravity
	if in.jump && hero.grounded {
		hero.velocity.Y = -jumpSpeed
		g.jumps++
	}
	hero.moveAndSlide(view, hero.velocity)

	// The world may be edited in this loop, because the snapshot never changes.
	for t := range view.Overlapping(hero.bounds(), coins) {
		g.world.Remove(t)
		g.level[t.y][t.x] = ' '
		g.coins++
	}
	here := tileAt(hero.position)
	g.level[here.y][here.x] = trail
}

func (g *game) playAtRandom(frames int, d dice.Dice) {
	var in input
	for range frames {
		if d.OneIn(40) {
			in.run = float32(d.IntN(3) - 1)
		}
		in.jump = d.OneIn(15)
		g.play(in)
	}
}
