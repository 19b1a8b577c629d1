//go:build !purego

package kernel

import (
	"math"
	"math/bits"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
)

// The assembly guesses as that for AVX2 does, and asm/oblique.go explains how.

func keepInCapsuleNEON(found *Slots, n int, items []Item, c *geom.Capsule) int {
	n, doubts := guessInCapsuleNEON(found, n, items, c)
	return settleCapsule(found[:n], doubts, items, c)
}

// slabLanes is four slabs, field by field. A lane of zeros with endless reaches passes every box.
type slabLanes struct {
	normal     [3][4]float32
	inner      [4]float32
	magnitudes [3][4]float32
	outer      [4]float32
}

func keepInSlabsNEON(found *Slots, n int, items []Item, o *exact.OrientedBox, slabs exact.SlabSet) int {
	if n == 0 || slabs == 0 {
		return n
	}
	var bounds [2][4]float32 // the center and the extent
	for a := range 3 {
		bounds[0][a], bounds[1][a] = float32(o.Center[a]), float32(min(o.Extent[a], math.MaxFloat32))
	}
	var groups [(exact.MaxSlabs + 3) / 4]slabLanes
	count := uint(0)
	for rest := uint32(slabs); rest != 0 || count%4 != 0; rest, count = rest&(rest-1), count+1 {
		group, lane := &groups[count/4], count%4
		if rest == 0 {
			group.inner[lane], group.outer[lane] = math.MaxFloat32, math.MaxFloat32
			continue
		}
		slab, size := &o.Slabs[bits.TrailingZeros32(rest)], float32(0)
		for a, normal := range &slab.Normal {
			group.normal[a][lane], group.magnitudes[a][lane] = float32(normal), float32(math.Abs(normal))
			size += group.magnitudes[a][lane] * bounds[1][a]
		}
		margin := size*ObliqueError + LeastMargin
		if !(size <= LargestSize) {
			margin = float32(math.NaN())
		}
		group.inner[lane], group.outer[lane] = float32(slab.Reach)-margin, float32(slab.Reach)+margin
	}
	n, doubts := guessInSlabsNEON(found, n, items, &bounds, groups[:count/4])
	return settleSlabs(found[:n], doubts, items, o, slabs)
}

//go:noescape
func guessInCapsuleNEON(found *Slots, n int, items []Item, c *geom.Capsule) (kept, doubts int)

// guessInSlabsNEON needs at least one item and one group.
//
//go:noescape
func guessInSlabsNEON(found *Slots, n int, items []Item, bounds *[2][4]float32, groups []slabLanes) (kept, doubts int)
