package geom_test

import (
	"math"
	"testing"

	"github.com/spatial/spatial/geom"
)

func TestLengthAndNormalizeAreExactAtAnyScale(t *testing.T) {
	for _, scale := range []float32{math.SmallestNonzeroFloat32, 0x1p-100, 1, 0x1p100} {
		v := geom.V(2, -3, 6).Scale(scale)
		if got := v.Length(); got != 7*scale {
			t.Errorf("%v has length %v, want %v", v, got, 7*scale)
		}
		if got, want := v.Normalize(), geom.V(2.0/7, -3.0/7, 6.0/7); got != want {
			t.Errorf("%v normalizes to %v, want %v", v, got, want)
		}
	}
}

func TestNormalizeTakesTheShortestAndLongestVectors(t *testing.T) {
	if got := (geom.Vec3{}).Normalize(); got != (geom.Vec3{}) {
		t.Errorf("the zero vector normalizes to %v", got)
	}
	huge := geom.V(math.MaxFloat32, 0, -math.MaxFloat32)
	if got, want := huge.Normalize(), geom.V(math.Sqrt2/2, 0, -math.Sqrt2/2); got != want {
		t.Errorf("%v normalizes to %v, want %v", huge, got, want)
	}
}

func TestCrossIsRightHandedAndNeverFused(t *testing.T) {
	if got, want := geom.V(1, 2, 3).Cross(geom.V(-4, 5, 7)), geom.V(-1, -19, 13); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	// The square of x needs 25 bits, so a fused difference would leave the last.
	const x = 1 + 0x1p-12
	if got := geom.V(x, x, x).Cross(geom.V(x, x, x)); got != (geom.Vec3{}) {
		t.Errorf("a vector crossed with itself is %v", got)
	}
}
