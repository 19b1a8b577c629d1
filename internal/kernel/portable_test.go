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
	"github.com/spatial/spatial/layers"
)

// These check the shortcuts of the portable passes, also where they have no twin.

func TestClassifyIsExactAtTheEdgeOfFitting(t *testing.T) {
	gen.CheckMany(t, 200, func(t *rapid.T, r gen.Rand) {
		size := gen.Pick[float32](r, 1, 0.1, 7.3, 1e-20, 1e33, 1e36, 1e37)
		quantum, origin := size/cell.Quanta, float32(r.Signed()*size)
		s := kernel.Classifier{
			Frame: cell.NewFrame([3]float32{origin, origin, origin}, [3]float32{size, size, size}),
			Reach: gen.Pick[int32](r, 1, 7) * cell.Quanta,
			Shift: kernel.MinBlockShift,
		}
		a, p := r.Below(3), kernel.Proxy{Layers: layers.All()}
		from := float32(gen.Pick(r, r.Signed()*1000, r.Signed()*0x1p25, r.Signed()*0x1p29, float32(s.Within[a]-s.Reach)+r.Whole(20)) * quantum)
		to := from + float32((float32(s.Reach)+float32(r.Signed()*12))*quantum)
		*gen.Axis(&p.Bounds.Min, a), *gen.Axis(&p.Bounds.Max, a) = from, to

		var got [1]kernel.Block
		kernel.Portable{}.Classify(got[:], []kernel.Proxy{p}, &s)
		if !p.Indexable() {
			if got[0] != kernel.Invalid {
				t.Fatalf("the invalid %v is in block %x", p.Bounds, got[0])
			}
			return
		}
		lo, hi := s.Quantize(a, from), s.Quantize(a, to)
		if unfit := hi-lo > s.Reach || max(-lo, hi) > s.Within[a]; unfit != (got[0] == kernel.Unfit) {
			t.Fatalf("in %+v, the quanta from %d to %d are in block %x", s, lo, hi, got[0])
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

func TestPierceMakesEveryTestOfTheBeam(t *testing.T) {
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
		stops := []kernel.BeamCell{{To: 30}, {Offsets: uint32(r.Below(3)|r.Below(3)<<8|r.Below(3)<<16) | drawTag(r), From: 30, To: 60}}
		var got, want []int32
		for i, w := range e.Words[:60] {
			offsets := stops[i/30].Offsets
			if tag := uint8(offsets >> kernel.TagShift); passesEveryTest(&b, w, offsets) && (tag == 0 || tag == uint8(w>>56)) {
				want = append(want, e.Slots[i])
			}
		}
		for len(stops) > 0 {
			var out [kernel.CastBatch]int32
			n, done := kernel.Portable{}.MatchBeam(&out, &e, stops, &b)
			got, stops = append(got, out[:n]...), stops[done:]
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%+v pierces %v, want %v", b, got, want)
		}
	})
}
