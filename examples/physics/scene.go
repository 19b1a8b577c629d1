package main

import (
	"math"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
)

// Lengths are in meters.
const (
	binHeight = 20
	thickness = 0.1 // of the walls and the floor
	stories   = 8   // of balls, at the start
	spacing   = 1.25
)

// binReach returns the distance from the middle to a wall, in a bin for n balls.
func binReach(n int) float32 { return float32(ballsAcross(n)) * spacing / 2 }

func ballsAcross(n int) int { return int(math.Ceil(math.Sqrt(float64(n) / stories))) }

// buildBin returns a floor whose top is at Y = 0, and four walls.
func buildBin(reach float32) []geom.AABB {
	in, out := reach, reach+thickness
	return []geom.AABB{
		{Min: geom.V(-out, -thickness, -out), Max: geom.V(out, 0, out)},
		{Min: geom.V(-out, 0, -out), Max: geom.V(-in, binHeight, out)},
		{Min: geom.V(in, 0, -out), Max: geom.V(out, binHeight, out)},
		{Min: geom.V(-out, 0, -out), Max: geom.V(out, binHeight, -in)},
		{Min: geom.V(-out, 0, in), Max: geom.V(out, binHeight, out)},
	}
}

// stackBalls returns n balls in a loose lattice above the floor.
func stackBalls(n int, d dice.Dice) []ball {
	across := ballsAcross(n)
	corner := geom.V(spacing/2-binReach(n), 2, spacing/2-binReach(n))
	balls := make([]ball, n)
	for i := range balls {
		slot := geom.V(float32(i%across), float32(i/across/across), float32(i/across%across))
		balls[i] = ball{
			Sphere:   geom.Sphere{Center: corner.Add(slot.Scale(spacing)), Radius: d.Between(0.4, 0.5)},
			velocity: d.Offset(1),
		}
	}
	return balls
}
