//go:build (amd64 || arm64) && !purego

package kernel

import (
	"math"

	"github.com/spatial/spatial/geom"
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
