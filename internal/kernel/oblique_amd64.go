//go:build !purego

package kernel

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
)

// As for a sphere, the assembly only guesses, and marks the items that it is not sure of.

func keepInCapsuleAVX2(found *Slots, n int, items []Item, c *geom.Capsule) int {
	n, doubts := guessInCapsuleAVX2(found, n, items, c)
	return settleCapsule(found[:n], doubts, items, c)
}

func keepInSlabsAVX2(found *Slots, n int, items []Item, o *exact.OrientedBox, slabs exact.SlabSet) int {
	n, doubts := guessInSlabsAVX2(found, n, items, o, uint64(slabs))
	return settleSlabs(found[:n], doubts, items, o, slabs)
}

//go:noescape
func guessInCapsuleAVX2(found *Slots, n int, items []Item, c *geom.Capsule) (kept, doubts int)

//go:noescape
func guessInSlabsAVX2(found *Slots, n int, items []Item, o *exact.OrientedBox, slabs uint64) (kept, doubts int)
