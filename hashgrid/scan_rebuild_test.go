package hashgrid_test

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

func TestRebuildKeepsACopyOfEveryProxy(t *testing.T) {
	forEachFixture(t, 1, func(t rapid.TB, r gen.Rand, f *fixture) {
		given := slices.Clone(f.Proxies)
		g := buildGrid(t, hashgrid.Options{CellSize: gen.Pick(r, f.grids...).cellSize}, given)
		if !slices.EqualFunc(given, f.Proxies, sameProxy) {
			t.Fatal("Rebuild changed the caller's slice")
		}
		clear(given)
		if g.Len() != len(f.Proxies) {
			t.Fatalf("Len is %d, want %d", g.Len(), len(f.Proxies))
		}
		for i, want := range f.Proxies {
			if got := g.Proxy(i); !sameProxy(got, want) {
				t.Fatalf("Proxy(%d) is %+v, want %+v", i, got, want)
			}
		}
		if got, want := g.Stats().Proxies, len(f.scan.Overlapping(everywhere, layers.All())); got != want {
			t.Fatalf("Stats counts %d proxies, want %d", got, want)
		}
	})
}

// sameProxy is ==, but takes a NaN to equal itself.
func sameProxy(p, q hashgrid.Proxy) bool { return p == q || fmt.Sprint(p) == fmt.Sprint(q) }

func TestRebuildErrorGivesTheCountAndTheFirstOffender(t *testing.T) {
	forEachFixture(t, 1, func(t rapid.TB, r gen.Rand, f *fixture) {
		var offenders []int
		for i, p := range f.Proxies {
			if p != (hashgrid.Proxy{}) && (!p.Bounds.Valid() || p.Layers == layers.Mask{}) {
				offenders = append(offenders, i)
			}
		}
		err := hashgrid.New(hashgrid.Options{Workers: r.Below(5)}).Rebuild(f.Proxies)
		if len(offenders) == 0 {
			if err != nil {
				t.Fatalf("valid proxies and empty slots gave the error %q", err)
			}
			return
		}
		if !errors.Is(err, hashgrid.ErrInvalidProxy) {
			t.Fatalf("the error is %v, want ErrInvalidProxy", err)
		}
		first := f.Proxies[offenders[0]]
		numbers := regexp.MustCompile(`\d+`).FindAllString(err.Error(), -1)
		for _, want := range []uint64{uint64(len(offenders)), uint64(offenders[0]), first.ID} {
			if !slices.Contains(numbers, fmt.Sprint(want)) {
				t.Fatalf("%q should name %d offenders, index %d and ID %d", err, len(offenders), offenders[0], first.ID)
			}
		}
		if !strings.Contains(err.Error(), first.Check().Error()) {
			t.Fatalf("%q does not give the fault, %q", err, first.Check())
		}
	})
}

func TestARebuildLeavesNoTraceOfTheLast(t *testing.T) {
	forEachFixture(t, 1, func(t rapid.TB, r gen.Rand, f *fixture) {
		fresh := gen.Pick(r, f.grids...)
		g := hashgrid.New(hashgrid.Options{CellSize: fresh.cellSize})
		for range 2 {
			rebuildGrid(t, g, r.Scene(r.Below(gen.Pick(r, 10, min(3*len(f.Proxies)+1, 3000)))).Proxies)
			g.AppendPairs(nil)
		}
		rebuildGrid(t, g, f.Proxies)
		checkSameOrders(t, g, fresh.Grid, buildGrid(t, hashgrid.Options{}, r.Beside(f.Scene, 100).Proxies))
	})
}

func TestSuggestedCellSizeIsPositiveAndFinite(t *testing.T) {
	forEachFixture(t, 1, func(t rapid.TB, _ gen.Rand, f *fixture) {
		if size := hashgrid.SuggestCellSize(f.Proxies); !(size > 0 && size <= math.MaxFloat32) {
			t.Fatalf("SuggestCellSize gave %v for %d proxies", size, len(f.Proxies))
		}
	})
}

func TestTheZeroGridIsEmptyAndReady(t *testing.T) {
	var g hashgrid.Grid
	check := func(proxies []hashgrid.Proxy) {
		f := &fixture{Scene: &gen.Scene{Proxies: proxies, Unit: 1}, scan: proxies, grids: []sizedGrid{{Grid: &g}}}
		for r, i := gen.Seeded(1), 0; i < 20; i++ {
			f.checkAnyQuery(t, r)
		}
		checkPairsWith(t, f.grids[0], f.grids[0], f.scan.PairsWith(f.scan))
		if diff := mismatch(slices.Collect(g.Pairs()), f.scan.Pairs()); diff != "" || g.Len() != len(proxies) {
			t.Fatalf("Len is %d, want %d; pairs: %s", g.Len(), len(proxies), diff)
		}
	}
	check(nil)
	for _, proxies := range [][]hashgrid.Proxy{proxiesOf(unitBox, unitBox), nil} {
		rebuildGrid(t, &g, proxies)
		check(proxies)
	}
}

// checkAnyQuery compares one query of each kind with the scan.
func (f *fixture) checkAnyQuery(t rapid.TB, r gen.Rand) {
	cast, maxT := r.Ray(f.Scene)
	f.checkRay(t, cast, maxT, r.Mask())
	f.checkSweep(t, r.Sweep(f.Scene), r.Mask())
	f.checkVolume(t, r.Volume(f.Scene), r.Mask())
	f.checkNearest(t, r.Position(f.Scene), 8, gen.Inf, r.Mask())
}

func TestIDsNeedNotBeUnique(t *testing.T) {
	r := gen.Seeded(1)
	s := r.Scene(300)
	for i := range s.Proxies {
		s.Proxies[i].ID = uint64(i%3) << 63
	}
	f := drawFixture(t, r, s)
	for range 30 {
		f.checkAnyQuery(t, r)
	}
}

func TestAWrongCellSizePanicsAndIsNamed(t *testing.T) {
	for _, size := range []float32{-1, -math.SmallestNonzeroFloat32, gen.NaN, gen.Inf, -gen.Inf} {
		message := panicOf(func() { hashgrid.New(hashgrid.Options{CellSize: size}) })
		if !strings.Contains(message, "CellSize") || !strings.Contains(message, fmt.Sprint(size)) {
			t.Errorf("CellSize %v panicked with %q", size, message)
		}
	}
}

func panicOf(f func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestAVolumeOfAnotherTypePanics(t *testing.T) {
	type wrapped struct{ geom.Sphere }
	for _, v := range []geom.Volume{nil, wrapped{}} {
		if message := panicOf(func() { new(hashgrid.Grid).CountOverlapping(v, layerZero) }); !strings.Contains(message, "Volume") {
			t.Errorf("%T panicked with %q", v, message)
		}
	}
}

func TestStatsAccountForEveryProxy(t *testing.T) {
	forEachFixture(t, 1, func(t rapid.TB, _ gen.Rand, f *fixture) {
		for _, g := range f.grids {
			stats := g.Stats()
			members := make([]int, len(stats.Levels))
			for i := range g.Len() {
				if level, ok := g.LevelOf(i); ok {
					members[level]++
				}
			}
			proxies, entries := stats.Oversized, 0
			for i, level := range stats.Levels {
				if level.Proxies != members[i] || level.Entries < level.Proxies {
					t.Fatalf("LevelOf puts %d proxies in level %d of %+v", members[i], i, stats)
				}
				proxies, entries = proxies+level.Proxies, entries+level.Entries
			}
			scanned := proxies == 0 && g.cellSize == 0
			if proxies != stats.Proxies && !scanned || entries != stats.Entries || stats.FullestCell > entries {
				t.Fatalf("%+v does not add up", stats)
			}
		}
	})
}
