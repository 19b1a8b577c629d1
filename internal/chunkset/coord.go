package chunkset

import (
	"math"

	"github.com/spatial/spatial/geom"
)

// Coord is the position of a chunk. It has the fields of chunkmap.Coord.
type Coord struct{ X, Y, Z int32 }

// CoordOf returns the chunk that holds p, as chunkmap.CoordOf documents.
func CoordOf(p geom.Vec3, size float32) Coord {
	return Coord{clampedFloor(p.X / size), clampedFloor(p.Y / size), clampedFloor(p.Z / size)}
}

// clampedFloor settles the cases in which CPUs convert differently.
func clampedFloor(q float32) int32 {
	switch {
	case q >= 1<<31:
		return math.MaxInt32
	case q >= -1<<31:
		return int32(math.Floor(float64(q)))
	case q < 0:
		return math.MinInt32
	}
	return 0
}
