package cell_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/testkit/gen"
)

func cubic(origin, size float32) cell.Frame {
	return cell.NewFrame([3]float32{origin, origin, origin}, [3]float32{size, size, size})
}

func TestQuantizeFloors(t *testing.T) {
	f := cubic(10, cell.Quanta)
	for x, want := range map[float32]int32{10: 0, 10.5: 0, 11: 1, 9.999: -1, 9: -1, 8.5: -2, 138: 128, -118.25: -129} {
		if got := f.Quantize(1, x); got != want {
			t.Errorf("%v is at %d, want %d", x, got, want)
		}
	}
}

func TestQuantizeNeverDecreasesAndStaysInsideTheHorizon(t *testing.T) {
	gen.CheckMany(t, 100, func(t *rapid.T, r gen.Rand) {
		unit := gen.Pick[float32](r, 1, 0.1, 7.3, 1e-20, 1e25)
		size := gen.Pick(r, unit, 3*unit, math.SmallestNonzeroFloat32, math.MaxFloat32, gen.Inf)
		f := cubic(r.Coord(unit), size)
		x := r.Coord(unit)
		y := gen.Pick(r, r.Nudge(x), r.Coord(unit))
		last := int32(-cell.Horizon)
		for _, at := range []float32{-gen.Inf, -math.MaxFloat32, min(x, y), max(x, y), math.MaxFloat32, gen.Inf} {
			q := f.Quantize(2, at)
			if q < last || q >= cell.Horizon {
				t.Fatalf("in %+v, %v is at %d, after %d", f, at, q, last)
			}
			last = q
		}
	})
}

func TestAClampedPositionIsNotWithin(t *testing.T) {
	for _, size := range []float32{math.SmallestNonzeroFloat32, cell.MinSize, 0.1, 1, 7.3, 1e30, math.MaxFloat32} {
		f := cubic(0, size)
		if lo, hi := f.Quantize(0, -gen.Inf), f.Quantize(0, gen.Inf); lo >= -f.Within[0] || hi <= f.Within[0] {
			t.Errorf("at size %v the infinities are at %d and %d, but Within is %d", size, lo, hi, f.Within[0])
		}
	}
}

func TestAnUndividedAxisHasOnePosition(t *testing.T) {
	f := cubic(5, gen.Inf)
	for _, x := range []float32{-gen.Inf, -1e30, 0, 5, 6, gen.Inf} {
		if got := f.Quantize(0, x); got != 0 {
			t.Errorf("%v is at %d", x, got)
		}
	}
}

func TestClipKeepsWhatTouches(t *testing.T) {
	bounds := cell.Box{Min: [3]int32{-10, 0, 0}, Max: [3]int32{10, 0, 300}}
	b := cell.Box{Min: [3]int32{-cell.Horizon, -1, 300}, Max: [3]int32{5, 1, 400}}
	if want := (cell.Box{Min: [3]int32{-10, 0, 300}, Max: [3]int32{5, 0, 300}}); !b.Clip(&bounds) || b != want {
		t.Errorf("got %v, want %v", b, want)
	}
	for a := range 3 {
		b := bounds
		if b.Min[a], b.Max[a] = b.Max[a]+1, b.Max[a]+2; b.Clip(&bounds) {
			t.Errorf("a box past the bounds on axis %d left %v", a, b)
		}
	}
}

func TestCellsCountsAcrossZeroAndPastAnyInteger(t *testing.T) {
	b := cell.Box{Min: [3]int32{-1, 0, -129}, Max: [3]int32{0, 127, 128}}
	if b.Cells() != 2*1*4 || b.Widest() != 4 {
		t.Errorf("%v has %v cells, at most %d across", b, b.Cells(), b.Widest())
	}
	const lo, hi = -cell.Horizon, cell.Horizon - 1
	if all := (cell.Box{Min: [3]int32{lo, lo, lo}, Max: [3]int32{hi, hi, hi}}); all.Cells() != 0x1p69 {
		t.Errorf("the horizon holds %v cells", all.Cells())
	}
}

func TestFloorEqualsMathFloor(t *testing.T) {
	gen.CheckMany(t, 100, func(t *rapid.T, r gen.Rand) {
		scaled := float32(math.Ldexp(float64(r.Signed()), 29-r.Below(180)))
		x := gen.Pick(r, scaled, r.Nudge(r.Whole(1000)), gen.NegZero, -math.SmallestNonzeroFloat32, -0x1p-32, -0x1p-33)
		if got, want := cell.Floor(x), int32(math.Floor(float64(x))); got != want {
			t.Fatalf("%v rounds down to %d, want %d", x, got, want)
		}
	})
}

func TestCoverQuantizesEachFace(t *testing.T) {
	gen.CheckMany(t, 100, func(t *rapid.T, r gen.Rand) {
		unit := gen.Pick[float32](r, 1, 0.1, 1e-20, 1e25)
		f := cubic(r.Coord(unit), gen.Pick(r, unit, unit*0x1p-18, unit*0x1p-22, cell.MinSize, math.MaxFloat32, gen.Inf))
		b := r.Box(unit)
		var got, want cell.Box
		for a := range 3 {
			want.Min[a], want.Max[a] = f.Quantize(a, *gen.Axis(&b.Min, a)), f.Quantize(a, *gen.Axis(&b.Max, a))
		}
		if f.Cover(&got, &b); got != want {
			t.Fatalf("in %+v, %v covers %v, want %v", f, b, got, want)
		}
	})
}
