package chunkmap

import (
	"cmp"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/chunkset"
)

// Coord is the position of a chunk, counted in chunks from the origin.
type Coord struct{ X, Y, Z int32 }

// CoordOf returns the chunk that holds p, among chunks of a positive size: the
// floor of the float32 quotient p / size. A quotient beyond int32 is clamped,
// and a NaN counts as 0.
func CoordOf(p geom.Vec3, size float32) Coord { return Coord(chunkset.CoordOf(p, size)) }

// Compare orders chunks by Z, then Y, then X. It returns -1, 0 or +1.
func (c Coord) Compare(o Coord) int {
	return cmp.Or(cmp.Compare(c.Z, o.Z), cmp.Compare(c.Y, o.Y), cmp.Compare(c.X, o.X))
}
