package hashgrid_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

func TestARebuildInsideAQueryMakesItPanic(t *testing.T) {
	crowd := proxiesOf(scattered(gen.Seeded(1), 20_000, 1, 40)...)
	shot := ray.Ray{Origin: geom.V(-1, 20, 20), Dir: geom.V(1, 0, 0)}
	queries := map[string]func(g, other *hashgrid.Grid, body func()){
		"Pairs": func(g, _ *hashgrid.Grid, body func()) {
			for range g.Pairs() {
				body()
			}
		},
		"PairsWith": func(g, other *hashgrid.Grid, body func()) {
			for range g.PairsWith(other) {
				body()
			}
		},
		"PairsWith, as the other grid": func(g, other *hashgrid.Grid, body func()) {
			for range other.PairsWith(g) {
				body()
			}
		},
		"Overlapping": func(g, _ *hashgrid.Grid, body func()) {
			for range g.Overlapping(everywhere, layers.All()) {
				body()
			}
		},
		"RaycastFunc": func(g, _ *hashgrid.Grid, body func()) {
			g.RaycastFunc(shot, 100, layers.All(), func(h hashgrid.Hit) (hashgrid.Hit, bool) { body(); return h, true })
		},
		"ShapecastFunc": func(g, _ *hashgrid.Grid, body func()) {
			sweep := shapecast.Sweep{Box: unitBox, Motion: geom.V(40, 40, 40)}
			g.ShapecastFunc(sweep, layers.All(), func(h hashgrid.Hit) (hashgrid.Hit, bool) { body(); return h, false })
		},
		"RayHits": func(g, _ *hashgrid.Grid, body func()) {
			for range g.RayHits(shot, 100, layers.All()) {
				body()
			}
		},
		"Neighbors": func(g, _ *hashgrid.Grid, body func()) {
			for range g.Neighbors(shot.Origin, 100, layers.All()) {
				body()
			}
		},
		"NearestFunc": func(g, _ *hashgrid.Grid, body func()) {
			g.NearestFunc(shot.Origin, 100, layers.All(), func(hashgrid.Neighbor) bool { body(); return false })
		},
	}
	other := buildGrid(t, hashgrid.Options{}, crowd)
	for name, query := range queries {
		for _, size := range []int{0, 1000, len(crowd)} {
			t.Run(fmt.Sprint(name, "/", size), func(t *testing.T) {
				g, calls := buildGrid(t, hashgrid.Options{}, crowd), 0
				defer func() {
					if message := fmt.Sprint(recover()); calls != 1 || !strings.Contains(message, "rebuild afterwards") {
						t.Errorf("after %d calls, the panic was %s", calls, message)
					}
				}()
				query(g, other, func() {
					calls++
					rebuildGrid(t, g, crowd[:size])
				})
			})
		}
	}
}

func TestALoopMayRebuildAndThenBreak(t *testing.T) {
	g := buildGrid(t, hashgrid.Options{}, proxiesOf(unitBox, unitBox, unitBox))
	for range g.Pairs() {
		rebuildGrid(t, g, proxiesOf(unitBox, unitBox))
		break
	}
	requireEqual(t, "pairs", g.AppendPairs(nil), []hashgrid.Pair{{A: 0, B: 1}})
}

func TestNoLevelHoldsAnIndexThatIsOutOfRange(t *testing.T) {
	for _, n := range []int{0, 3, 500} {
		g := buildGrid(t, hashgrid.Options{}, proxiesOf(scattered(gen.Seeded(1), n, 1, 20)...))
		for _, index := range []int{-1, n, 1000} {
			if level, ok := g.LevelOf(index); ok {
				t.Errorf("of %d proxies, index %d is in level %d", n, index, level)
			}
		}
	}
}
