package chunkset

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/hashtable"
)

// Coord is a chunkmap.Coord.
type Coord struct{ X, Y, Z int32 }

// CoordOf is chunkmap.CoordOf.
func CoordOf(p geom.Vec3, size float32) Coord {
	return Coord{clampedFloor(p.X / size), clampedFloor(p.Y / size), clampedFloor(p.Z / size)}
}

// locateCenters fills coords with CoordOf the center of each proxy, and hashes with the
// hash of that. A float32 sum that does not overflow gives the same center as
// [geom.AABB.Center], and one test of all three quotients finds the few proxies that
// need more care. It reports whether there were any.
func locateCenters(coords []Coord, hashes []uint32, proxies []hashgrid.Proxy, size float32) (unusual bool) {
	const safeLength = 1 << 30 // no component of a shorter vector overflows an int32
	coords, hashes = coords[:len(proxies)], hashes[:len(proxies)]
	for i := range proxies {
		b := &proxies[i].Bounds
		q := geom.V((b.Min.X+b.Max.X)/2/size, (b.Min.Y+b.Max.Y)/2/size, (b.Min.Z+b.Max.Z)/2/size)
		var c Coord
		if q.Dot(q) < safeLength*safeLength {
			c = Coord{floor(q.X), floor(q.Y), floor(q.Z)}
		} else {
			c, unusual = CoordOf(b.Center(), size), true
		}
		coords[i] = c
		hashes[i] = hashtable.Hash3(c.X, c.Y, c.Z)
	}
	return unusual
}

// clampedFloor settles the cases in which CPUs convert differently.
func clampedFloor(q float32) int32 {
	switch {
	case q >= 1<<31:
		return math.MaxInt32
	case q >= -1<<31:
		return floor(q)
	case q < 0:
		return math.MinInt32
	}
	return 0
}

// floor needs q to be within int32.
func floor(q float32) int32 { return int32(math.Floor(float64(q))) }
