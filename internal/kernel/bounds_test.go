package kernel_test

import (
	"math"
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// The passes here have closer tests of their results beside them. These run them
// between guard pages.

type seeker interface {
	Estimate(*kernel.Estimates, *kernel.Entries, []kernel.NearCell, kernel.Square) int
	Cutoff(*kernel.Estimates, int) kernel.Square
	Select(*[kernel.EstimateBatch]int32, *kernel.Estimates, kernel.Square, kernel.Square) int
	Measure([]kernel.Ranked, []int32, []kernel.Item, *kernel.Target, uint64, uint64) int
	Order([]kernel.Ranked) int
}

func TestKeepPassesStayInBounds(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, 1+r.Below(30))
		sphere, cone, frustum, mask := r.Sphere(s), r.Cone(s), r.Frustum(s), r.Mask()
		slots := drawSlots(r, min(n, kernel.SlotBatch), items)
		everywhere := geom.AABB{Min: geom.V(-gen.Inf, -gen.Inf, -gen.Inf), Max: geom.V(gen.Inf, gen.Inf, gen.Inf)}
		return func(k passes, m *memory) (all []uint32) {
			items := guarded(m, items)
			keep := func(bounds geom.AABB, pass func(found *kernel.Slots, n int) int) {
				if found := &output[kernel.Slots](m, 1)[0]; bounds.Valid() {
					n := kernel.Portable{}.Filter(found[:copy(found[:], slots)], items, &kernel.Region{Box: bounds, Mask: mask})
					all = append(all, view(found[:pass(found, n)])...)
				}
			}
			keep(sphere.Bounds(), func(found *kernel.Slots, n int) int {
				return k.KeepInSphere(found, n, items, guardedOne(m, sphere), mask)
			})
			keep(cone.Bounds(), func(found *kernel.Slots, n int) int { return k.KeepInCone(found, n, items, guardedOne(m, cone), mask) })
			keep(frustum.Bounds(), func(found *kernel.Slots, n int) int {
				return k.KeepInFrustum(found, n, items, guardedOne(m, frustum), guardedOne(m, everywhere))
			})
			return all
		}
	})
}

func TestEstimateStaysInBounds(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		e, start := drawEntries(r, n), gen.Pick(r, 0, kernel.EstimateBatch-r.Below(40))
		patches := times(r.Below(12), func() (p kernel.NearCell) {
			p.Point = drawWord(r, 1)
			p.From, p.To = drawRange(r, n)
			return p
		})
		return func(k passes, m *memory) (all []uint32) {
			out, e, patches := &output[kernel.Estimates](m, 1)[0], guardedEntries(m, e), guarded(m, patches)
			for from, more := start, true; more; from, more = 0, len(patches) > 0 {
				out.Len = from
				patches = patches[k.Estimate(out, e, patches, kernel.Endless):]
				for i := from; i < out.Len; i++ {
					all = append(all, uint32(out.Squares[i]), uint32(out.Slots[i]))
				}
			}
			return all
		}
	})
}

func TestCutoffAndSiftStayInBounds(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		e, count := drawEstimates(r), 1+r.Below(kernel.MaxCutoff)
		e.Len = gen.Pick(r, n, kernel.EstimateBatch-n)
		return func(k passes, m *memory) []uint32 {
			out, e := &output[[kernel.EstimateBatch]int32](m, 1)[0], guardedOne(m, *e)
			return slices.Concat(bitsOf(k.Cutoff(e, count)), view(out[:k.Select(out, e, -1, kernel.Endless)]))
		}
	})
}

func TestMeasureAndOrderStayInBounds(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, 1+r.Below(100))
		slots, target := drawSlots(r, n, items), kernel.Target{Point: r.Point(s.Unit), Mask: r.Mask()}
		return func(k passes, m *memory) []uint32 {
			out := output[kernel.Ranked](m, n)
			out = out[:k.Measure(out, guarded(m, slots), guarded(m, items), guardedOne(m, target), 0, math.MaxInt64)]
			ordered := guarded(m, out)
			return slices.Concat(bitsOf(out...), bitsOf(ordered[:k.Order(ordered)]...))
		}
	})
}
