package kernel

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
)

// The passes here sort the points of package particles into cells.

// Particles holds points as one array for each field, with Padding elements to spare.
type Particles struct {
	X, Y, Z []float32
	Index   []int32 // in the caller's slice
}

// ParticleHorizon is the distance from the origin, in cells, at which cells stop
// being numbered in order. From half as far, two different float32 values are over
// a cell apart.
const ParticleHorizon = 1 << 26

// ParticleTable gives each point a bucket.
type ParticleTable struct {
	Scale [3]float64 // cells for each unit of length
	cell.Table
	Mask    uint32 // the bits of a key that are its bucket
	Buckets uint32 // how many there are, and the bucket of a point that is not finite
}

// The odd multipliers of MurmurHash3, which mix the bits of a coordinate.
const (
	ParticleMix1 = 0x85ebca6b
	ParticleMix2 = 0xc2b2ae35
)

// ParticleCell returns the cell of a finite coordinate, and whether it is within the
// horizon. There, cells count up from 0 at -ParticleHorizon, with an error of at most
// 2^-25 of a cell. Beyond it, only an equal coordinate can be near, so the cell is a
// hash. A clamp, as in [cell.Frame.Quantize], would heap distant points together.
func ParticleCell(x float32, scale float64) (number int32, ordered bool) {
	position := float64(float64(x)*scale) + ParticleHorizon
	if position >= 1 && position < 2*ParticleHorizon {
		return int32(position), true
	}
	hash := math.Float32bits(x) * ParticleMix1
	hash = (hash ^ hash>>16) * ParticleMix2
	return int32(hash ^ hash>>16), false
}

// BoundParticles grows box to hold the finite points. It takes a negative zero for a
// positive one, and box must have none.
func (Portable) BoundParticles(box *geom.AABB, points []geom.Vec3) {
	lo, hi := box.Min, box.Max
	for _, p := range points {
		inside := p.X >= lo.X && p.X <= hi.X && p.Y >= lo.Y && p.Y <= hi.Y && p.Z >= lo.Z && p.Z <= hi.Z
		if !inside && p.Finite() {
			lo = geom.V(min(lo.X, p.X), min(lo.Y, p.Y), min(lo.Z, p.Z))
			hi = geom.V(max(hi.X, p.X), max(hi.Y, p.Y), max(hi.Z, p.Z))
		}
	}
	box.Min, box.Max = lo.Add(geom.Vec3{}), hi.Add(geom.Vec3{})
}

// LocateParticles writes the bucket of each point.
func (Portable) LocateParticles(buckets []uint32, points []geom.Vec3, t *ParticleTable) {
	buckets = buckets[:len(points)]
	for i, p := range points {
		x, orderedX := ParticleCell(p.X, t.Scale[0])
		y, orderedY := ParticleCell(p.Y, t.Scale[1])
		z, orderedZ := ParticleCell(p.Z, t.Scale[2])
		if orderedX && orderedY && orderedZ || p.Finite() {
			buckets[i] = t.Key(x, y, z) & t.Mask
		} else {
			buckets[i] = t.Buckets
		}
	}
}
