package hashgrid_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// panicking fails by a panic, since only a test's own goroutine may call Fatalf.
type panicking struct{ *testing.T }

func (panicking) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// Under the race detector, this also shows that no query writes to the grid.
func TestManyGoroutinesMayQueryOneGrid(t *testing.T) {
	defer parallel.PretendCores(8)()
	for seed, proxies := range []int{20, 300, 2000} {
		r := gen.Seeded(uint64(seed))
		f := newFixture(t, r.Scene(proxies), 0)
		g := f.grids[0]
		other := sizedGrid{buildGrid(t, hashgrid.Options{CellSize: f.Unit, Workers: 2}, f.Proxies), f.Unit}
		// The expected order comes from a twin, so that g's first queries race too.
		pairs, across := buildGrid(t, hashgrid.Options{}, f.Proxies).AppendPairs(nil), f.scan.PairsWith(f.scan)
		f.grids = append(f.grids, other)

		parallel.Do(8, func(reader int) {
			t, r := panicking{t}, gen.Seeded(uint64(reader))
			for range 5 {
				f.checkAnyQuery(t, r)
			}
			if diff := mismatch(g.AppendPairs(nil), pairs) + mismatch(slices.Collect(g.Pairs()), pairs); diff != "" {
				t.Fatalf("pairs: %s", diff)
			}
			checkPairsWith(t, f.grids[reader%2], f.grids[1-reader%2], across)
			if held := g.Stats().Proxies; held > g.Len() {
				t.Fatalf("Stats counts %d of %d proxies", held, g.Len())
			}
		})
	}
}
