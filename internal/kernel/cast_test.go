package kernel_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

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

// drawTag returns a tag that drawn words have, placed as it is in a BeamCell's Offsets.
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

func TestMatchBeamEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, items := drawItems(r, 10)
		l, _ := drawLayout(r, s, items)
		var b kernel.Beam
		if c := drawCast(r, s); !(kernel.Portable{}).Aim(&b, &c, &l, 0) || b.Start > b.End {
			return nil
		}
		b.Limit = int64(r.Below(gen.Pick(r, 1, cell.Quanta, 32*cell.Quanta)))*kernel.MinPulses + 3
		e, farthest := drawEntries(r, n), gen.Pick(r, 1, 2, 3, 40)
		cells := times(r.Below(9), func() (beamCell kernel.BeamCell) {
			beamCell.Offsets = uint32(r.Below(farthest)|r.Below(farthest)<<8|r.Below(farthest)<<16) | drawTag(r)
			beamCell.From, beamCell.To = drawRange(r, n)
			return beamCell
		})
		return func(k passes, m *memory) (all []uint32) {
			out, e, cells, b := &output[[kernel.CastBatch]int32](m, 1)[0], guardedEntries(m, e), guarded(m, cells), guardedOne(m, b)
			for more := true; more; more = len(cells) > 0 {
				n, done := k.MatchBeam(out, e, cells, b)
				all, cells = append(all, view(out[:n])...), cells[done:]
			}
			return all
		}
	})
}

func TestIntersectEqualsItsTwin(t *testing.T) {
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

// passesEveryTest makes the tests of a beam one at a time.
func passesEveryTest(b *kernel.Beam, w cell.Word, offsets uint32) bool {
	for test, picks := range b.Picks {
		margin := b.Bounds[test]
		if test == kernel.LimitTest {
			margin += int32(b.Limit>>kernel.LimitShift) + 1
		}
		for side, pick := range picks {
			if pick < kernel.NoByte {
				margin += int32(uint8(offsets>>(8*(pick%4)))) * int32(b.Slopes[test][side])
				margin -= int32(uint8(w>>(8*pick))) * int32(b.Weights[test][side])
			}
		}
		if margin < 0 {
			return false
		}
	}
	return true
}

func TestMatchBeamMakesEveryTestOfTheBeam(t *testing.T) {
	var l cell.Layout
	l.Frame = cell.NewFrame([3]float32{}, [3]float32{1, 1, 1})
	l.Enclose(&geom.AABB{Min: geom.V(-50, -50, -50), Max: geom.V(50, 50, 50)})
	gen.CheckMany(t, 20, func(t *rapid.T, r gen.Rand) {
		half := gen.Pick(r, 0, r.Fraction())
		c := kernel.Cast{Box: geom.Box(gen.Vec(r.Signed), geom.V(half, half, half)), Motion: gen.Pick(r, gen.Vec(r.Signed), r.WholeVec(1))}
		var b kernel.Beam
		if !(kernel.Portable{}).Aim(&b, &c, &l, 0) {
			t.Fatalf("%v has no beam", c)
		}
		b.Limit = gen.Pick[int64](r, int64(r.Below(4*cell.Quanta))*kernel.MinPulses, math.MaxUint32)
		e := drawEntries(r, 60)
		cells := []kernel.BeamCell{{To: 30}, {Offsets: uint32(r.Below(3)|r.Below(3)<<8|r.Below(3)<<16) | drawTag(r), From: 30, To: 60}}
		var got, want []int32
		for i, w := range e.Words[:60] {
			offsets := cells[i/30].Offsets
			if tag := uint8(offsets >> kernel.TagShift); passesEveryTest(&b, w, offsets) && (tag == 0 || tag == uint8(w>>56)) {
				want = append(want, e.Slots[i])
			}
		}
		for len(cells) > 0 {
			var out [kernel.CastBatch]int32
			n, done := kernel.Portable{}.MatchBeam(&out, &e, cells, &b)
			got, cells = append(got, out[:n]...), cells[done:]
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%+v matches %v, want %v", b, got, want)
		}
	})
}
