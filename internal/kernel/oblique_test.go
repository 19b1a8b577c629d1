package kernel_test

import (
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

// inBounds drops the slots whose items are outside a box, and returns how many are left.
func (c *keepCase) inBounds(b geom.AABB) int {
	return kernel.Portable{}.Filter(c.found[:c.n], c.items, &kernel.Region{Box: b, Mask: layers.All()})
}

func TestKeepInCapsuleEqualsItsTwin(t *testing.T) {
	checkKeep(t, gen.Rand.Capsule, func(k passes, capsule geom.Capsule, c *keepCase) int {
		return k.KeepInCapsule(&c.found, c.inBounds(capsule.Bounds()), c.items, &capsule)
	})
}

func TestKeepInSlabsEqualsItsTwin(t *testing.T) {
	checkKeep(t, gen.Rand.OrientedBox, func(k passes, box geom.OrientedBox, c *keepCase) int {
		var o exact.OrientedBox
		o.Place(box.Center, box.Half, box.Axes[0], box.Axes[1], box.Axes[2])
		lo, hi := o.Bounds()
		return k.KeepInSlabs(&c.found, c.inBounds(geom.AABB{Min: lo, Max: hi}), c.items, &o, o.Cut())
	})
}
