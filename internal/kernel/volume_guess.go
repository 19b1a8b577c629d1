//go:build (amd64 || arm64) && !purego

package kernel

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
)

// settle gives the exact test to the slots that a guess marked with their top bit.
func settle(slots []int32, items []Item, overlaps func(geom.AABB) bool) (n int) {
	for _, marked := range slots {
		if slot := marked & math.MaxInt32; slot == marked || overlaps(items[slot].Bounds) {
			slots[n] = slot
			n++
		}
	}
	return n
}

// settleCapsule is settle after a guess at a capsule. It does nothing if there were no doubts.
func settleCapsule(slots []int32, doubts int, items []Item, c *geom.Capsule) int {
	if doubts == 0 {
		return len(slots)
	}
	return settle(slots, items, func(b geom.AABB) bool {
		return exact.CapsuleReaches(c.A, c.B, c.Radius, b.Min, b.Max)
	})
}

// settleSlabs is the same for the slabs of an oriented box.
func settleSlabs(slots []int32, doubts int, items []Item, o *exact.OrientedBox, slabs exact.SlabSet) int {
	if doubts == 0 {
		return len(slots)
	}
	return settle(slots, items, func(b geom.AABB) bool {
		_, ok := o.Reaches(slabs, b.Min, b.Max)
		return ok
	})
}
