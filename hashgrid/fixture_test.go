package hashgrid_test

import (
	"errors"
	"flag"
	"fmt"
	"iter"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/layers"
)

var sceneCount = flag.Int("scenes", 40, "how many seeded scenes each property is checked on")

// fixture is one scene, as a scan and as grids of several cell sizes. The last is optimized.
type fixture struct {
	*gen.Scene
	scan  oracle.Scan
	grids []sizedGrid
}

type sizedGrid struct {
	*hashgrid.Grid
	cellSize float32
}

func newFixture(t rapid.TB, s *gen.Scene, cellSizes ...float32) *fixture {
	f := &fixture{Scene: s, scan: s.Proxies}
	for _, size := range cellSizes {
		g := buildGrid(t, hashgrid.Options{CellSize: size}, s.Proxies)
		f.grids = append(f.grids, sizedGrid{g, size})
		f.Levels = append(f.Levels, g.Stats().Levels...)
	}
	optimized := buildGrid(t, hashgrid.Options{CellSize: cellSizes[0]}, s.Proxies)
	optimized.Optimize()
	f.grids = append(f.grids, sizedGrid{optimized, cellSizes[0]})
	return f
}

// drawFixture indexes s at the automatic cell size and at two others.
func drawFixture(t rapid.TB, r gen.Rand, s *gen.Scene) *fixture {
	return newFixture(t, s, 0, r.CellSize(s), r.CellSize(s))
}

// buildGrid returns a grid of proxies, some of which may be invalid.
func buildGrid(t rapid.TB, o hashgrid.Options, proxies []hashgrid.Proxy) *hashgrid.Grid {
	g := hashgrid.New(o)
	rebuildGrid(t, g, proxies)
	return g
}

func rebuildGrid(t rapid.TB, g *hashgrid.Grid, proxies []hashgrid.Proxy) {
	if err := g.Rebuild(proxies); err != nil && !errors.Is(err, hashgrid.ErrInvalidProxy) {
		t.Fatalf("Rebuild: %v", err)
	}
}

// forEachFixture checks a property, up to repeats times each, on small scenes
// that rapid shrinks and on seeded ones that are large enough for several levels.
func forEachFixture(t *testing.T, repeats int, property func(rapid.TB, gen.Rand, *fixture)) {
	run := func(t rapid.TB, r gen.Rand, proxies int) {
		f := drawFixture(t, r, r.Scene(proxies))
		for range min(repeats, 1+200_000/(proxies+1)) {
			property(t, r, f)
		}
	}
	t.Run("small", func(t *testing.T) {
		gen.Check(t, func(t *rapid.T, r gen.Rand) { run(t, r, r.Below(gen.Pick(r, 8, 25, 100))) })
	})
	scenes := *sceneCount
	if testing.Short() {
		scenes /= 5
	}
	for seed := range scenes {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			r := gen.Seeded(uint64(seed))
			proxies := 200 + r.Below(gen.Pick(r, 200, 1000, 1000, 4800))
			if seed%40 == 39 {
				proxies = 40_000
			}
			run(t, r, proxies)
		})
	}
}

// mismatch describes the first difference between two lists, or returns "".
func mismatch[T comparable](got, want []T) string {
	if slices.Equal(got, want) {
		return ""
	}
	i := 0
	for i < len(got) && i < len(want) && got[i] == want[i] {
		i++
	}
	return fmt.Sprintf("got %d results, want %d; from position %d,\n got %+v\nwant %+v",
		len(got), len(want), i, firstFew(got[i:], 3), firstFew(want[i:], 3))
}

func firstFew[T any](list []T, n int) []T { return list[:max(0, min(n, len(list)))] }

// found turns a query's one optional result into a list.
func found[T any](result T, ok bool) []T {
	if !ok {
		return nil
	}
	return []T{result}
}

// appended returns what appendTo adds to a slice, which it must leave intact.
func appended[T comparable](t rapid.TB, sentinel T, appendTo func([]T) []T) []T {
	t.Helper()
	all := appendTo(append(make([]T, 0, 4), sentinel))
	if len(all) == 0 || all[0] != sentinel {
		t.Fatalf("appending to [%+v] gave %+v", sentinel, firstFew(all, 3))
	}
	return all[1:]
}

// proxiesOf puts boxes on layer 0, with their indices as IDs.
func proxiesOf(boxes ...geom.AABB) []hashgrid.Proxy {
	proxies := make([]hashgrid.Proxy, len(boxes))
	for i, b := range boxes {
		proxies[i] = hashgrid.Proxy{ID: uint64(i), Bounds: b, Layers: layers.Of(0)}
	}
	return proxies
}

// boxOf returns the box between two corners.
func boxOf(x0, y0, z0, x1, y1, z1 float32) geom.AABB {
	return geom.AABB{Min: geom.V(x0, y0, z0), Max: geom.V(x1, y1, z1)}
}

// alongX returns the unit box with x from lo to hi.
func alongX(lo, hi float32) geom.AABB { return boxOf(lo, 0, 0, hi, 1, 1) }

var (
	unitBox    = alongX(0, 1)
	everywhere = unitBox.Grow(gen.Inf)
)

// takeFirst returns up to n > 0 values of seq, and breaks out of it.
func takeFirst[T any](seq iter.Seq[T], n int) (values []T) {
	for v := range seq {
		if values = append(values, v); len(values) == n {
			break
		}
	}
	return values
}

// checkSameOrders requires of two grids the same results in the same order.
func checkSameOrders(t rapid.TB, got, want, other *hashgrid.Grid) {
	t.Helper()
	for _, c := range []struct{ query, diff string }{
		{"AppendPairs", mismatch(got.AppendPairs(nil), want.AppendPairs(nil))},
		{"AppendPairsWith", mismatch(got.AppendPairsWith(nil, other), want.AppendPairsWith(nil, other))},
		{"AppendPairsWith, as the other grid", mismatch(other.AppendPairsWith(nil, got), other.AppendPairsWith(nil, want))},
		{"AppendOverlapping", mismatch(got.AppendOverlapping(nil, everywhere, layers.All()), want.AppendOverlapping(nil, everywhere, layers.All()))},
		{"Stats.Levels", mismatch(got.Stats().Levels, want.Stats().Levels)},
	} {
		if c.diff != "" {
			t.Fatalf("%s, with %d proxies: %s", c.query, got.Len(), c.diff)
		}
	}
}
