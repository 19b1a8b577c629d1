package layers_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

func TestMasksBehaveAsSets(t *testing.T) {
	gen.CheckMany(t, 10, func(t *rapid.T, r gen.Rand) {
		var first, second, either, onlyFirst []int
		shared := false
		for i := range 32 {
			a, b := r.OneIn(6), r.OneIn(6)
			for list, holds := range map[*[]int]bool{&first: a, &second: b, &either: a || b, &onlyFirst: a && !b} {
				if holds {
					*list = append(*list, i)
				}
			}
			shared = shared || a && b
		}
		m, o := layers.Of(first...), layers.Of(second...)
		if m.Overlaps(o) != shared || m.Union(o) != layers.Of(either...) || m.Without(o) != layers.Of(onlyFirst...) {
			t.Fatalf("%v and %v: overlap %v, union %b, difference %b", first, second, m.Overlaps(o), m.Union(o), m.Without(o))
		}
	})
}

func TestEachLayerIsOneBit(t *testing.T) {
	for i := range 32 {
		m := layers.Of(i, i)
		if m.Bits() != 1<<i || layers.FromBits(1<<i) != m || !layers.All().Overlaps(m) || m.Overlaps(layers.Mask{}) {
			t.Errorf("layer %d is %b", i, m.Bits())
		}
	}
}

func TestAnIndexOutOfRangePanicsAndIsNamed(t *testing.T) {
	for _, index := range []int{-1, 32, 1 << 30} {
		t.Run(fmt.Sprint(index), func(t *testing.T) {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, fmt.Sprint("index ", index)) {
					t.Errorf("panicked with %q", message)
				}
			}()
			layers.Of(0, index)
		})
	}
}

func TestStringListsTheLayers(t *testing.T) {
	for mask, want := range map[layers.Mask]string{
		{}:                                 "layers()",
		layers.Of(31):                      "layers(31)",
		layers.Of(0, 1, 5, 6, 7, 9):        "layers(0,1,5-7,9)",
		layers.All():                       "layers(0-31)",
		layers.All().Without(layers.Of(7)): "layers(0-6,8-31)",
	} {
		if got := fmt.Sprint(mask); got != want {
			t.Errorf("%#x prints as %s, want %s", mask.Bits(), got, want)
		}
	}
}
