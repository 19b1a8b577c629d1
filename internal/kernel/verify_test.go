package kernel_test

import (
	"testing"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

type verifier interface {
	Verify([]kernel.Pair, []int32, []int32, []kernel.Item, []kernel.Item, bool) int
	Filter([]int32, []kernel.Item, *kernel.Region) int
	Scan([]int32, []kernel.Item, int, int, *kernel.Region) int
}

func drawRegion(r gen.Rand, s *gen.Scene) kernel.Region {
	for {
		if box := r.QueryBox(s); box.Valid() {
			return kernel.Region{Box: box, Mask: r.Mask()}
		}
	}
}

func TestVerifyEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		_, items := drawItems(r, 2+r.Below(30))
		for i := range items {
			if r.OneIn(3) {
				items[i].Layers, items[i].Ignores = r.Layers(), r.Mask()
			}
		}
		itemsA, itemsB := items[1:], items[:len(items)-1]
		a, b, lowFirst := drawSlots(r, n, itemsA), drawSlots(r, n, itemsB), r.OneIn(2)
		return func(k passes, m *memory) []uint32 {
			out := output[kernel.Pair](m, n)
			return bitsOf(out[:k.Verify(out, guarded(m, a), guarded(m, b), guarded(m, itemsA), guarded(m, itemsB), lowFirst)]...)
		}
	})
}

func TestFilterEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, 1+r.Below(30))
		slots, region := drawSlots(r, n, items), drawRegion(r, s)
		return func(k passes, m *memory) []uint32 {
			slots := guarded(m, slots)
			return bitsOf(slots[:k.Filter(slots, guarded(m, items), guardedOne(m, region))]...)
		}
	})
}

func TestScanEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		from := gen.Pick(r, 0, 3)
		s, items := drawItems(r, from+n)
		region := drawRegion(r, s)
		return func(k passes, m *memory) []uint32 {
			out := output[int32](m, n)
			return bitsOf(out[:k.Scan(out, guarded(m, items), from, from+n, guardedOne(m, region))]...)
		}
	})
}
