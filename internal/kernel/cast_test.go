package kernel_test

import (
	"math"
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

type caster interface {
	Aim(*kernel.Beam, *kernel.Cast, *cell.Layout, float64) bool
	MatchBeam(*[kernel.CastBatch]int32, *kernel.Entries, []kernel.BeamCell, *kernel.Beam) (int, int)
	Intersect([]kernel.Ranked, []int32, []kernel.Item, *kernel.Cast, float32) (int, int)
}

// drawCast returns a ray or a moving box.
func drawCast(r gen.Rand, s *gen.Scene) kernel.Cast {
	for {
		ray, _ := r.Ray(s)
		sweep := r.Sweep(s)
		c := gen.Pick(r, kernel.Cast{Box: geom.AABB{Min: ray.Origin, Max: ray.Origin}, Motion: ray.Dir}, kernel.Cast{Box: sweep.Box, Motion: sweep.Motion})
		if c.Mask = r.Mask(); c.Box.Valid() && c.Motion.Finite() {
			return c
		}
	}
}

// drawTag returns a stop's part of a tag that drawn words have.
func drawTag(r gen.Rand) uint32 { return uint32(drawWord(r, cell.Quanta)>>56) << kernel.TagShift }

func TestAimEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, n%40+1)
		l, _ := drawLayout(r, s, items)
		casts, from := times(8, func() kernel.Cast { return drawCast(r, s) }), gen.Pick(r, 0, 0, float64(r.Fraction()))
		return func(k passes, m *memory) (all []uint32) {
			l := guardedOne(m, l)
			for _, c := range casts {
				b := &output[kernel.Beam](m, 1)[0]
				ok := k.Aim(b, guardedOne(m, c), l, from)
				if all = append(all, flag(ok)...); ok && b.Start <= b.End {
					all = append(all, bitsOf(*b)...)
				}
			}
			return all
		}
	})
}

func TestPierceEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, 10)
		l, _ := drawLayout(r, s, items)
		var b kernel.Beam
		if c := drawCast(r, s); !(kernel.Portable{}).Aim(&b, &c, &l, 0) || b.Start > b.End {
			return nil
		}
		b.Limit = int64(r.Below(gen.Pick(r, 1, cell.Quanta, 32*cell.Quanta)))*kernel.MinPulses + 3
		e, farthest := drawEntries(r, n), gen.Pick(r, 1, 2, 3, 40)
		stops := times(r.Below(9), func() (stop kernel.BeamCell) {
			stop.Offsets = uint32(r.Below(farthest)|r.Below(farthest)<<8|r.Below(farthest)<<16) | drawTag(r)
			stop.From, stop.To = drawRange(r, n)
			return stop
		})
		return func(k passes, m *memory) (all []uint32) {
			out, e, stops, b := &output[[kernel.CastBatch]int32](m, 1)[0], guardedEntries(m, e), guarded(m, stops), guardedOne(m, b)
			for more := true; more; more = len(stops) > 0 {
				n, done := k.MatchBeam(out, e, stops, b)
				all, stops = append(all, view(out[:n])...), stops[done:]
			}
			return all
		}
	})
}

func TestStrikeEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, 1+r.Below(30))
		slots, c, maxT := drawSlots(r, n, items), drawCast(r, s), gen.Pick(r, 0, 1, r.Fraction(), math.MaxFloat32)
		return func(k passes, m *memory) []uint32 {
			out := output[kernel.Ranked](m, n)
			n, closest := k.Intersect(out, guarded(m, slots), guarded(m, items), guardedOne(m, c), maxT)
			return slices.Concat(bitsOf(out[:n]...), bitsOf(closest))
		}
	})
}
