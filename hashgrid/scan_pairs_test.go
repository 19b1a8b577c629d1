package hashgrid_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
)

var lastPair = hashgrid.Pair{A: math.MaxInt32, B: math.MaxInt32}

func TestPairsMatchAScan(t *testing.T) {
	forEachFixture(t, 1, func(t rapid.TB, r gen.Rand, f *fixture) {
		want := f.scan.Pairs()
		for _, g := range f.grids {
			got := appended(t, lastPair, g.AppendPairs)
			if diff := mismatch(oracle.Sorted(got), want); diff != "" {
				t.Fatalf("AppendPairs at cell size %v: %s", g.cellSize, diff)
			}
			if diff := mismatch(slices.Collect(g.Pairs()), got); diff != "" {
				t.Fatalf("Pairs against AppendPairs at cell size %v: %s", g.cellSize, diff)
			}
			n := 1 + r.Below(len(got)+1)
			if diff := mismatch(takeFirst(g.Pairs(), n), firstFew(got, n)); diff != "" {
				t.Fatalf("the first %d of Pairs at cell size %v: %s", n, g.cellSize, diff)
			}
		}
	})
}

func checkPairsWith(t rapid.TB, a, b sizedGrid, want []hashgrid.Pair) {
	t.Helper()
	got := appended(t, lastPair, func(dst []hashgrid.Pair) []hashgrid.Pair { return a.AppendPairsWith(dst, b.Grid) })
	if diff := mismatch(oracle.Sorted(got), want); diff != "" {
		t.Fatalf("%d proxies at cell size %v with %d at %v: %s", a.Len(), a.cellSize, b.Len(), b.cellSize, diff)
	}
	n := len(got)/2 + 1
	for _, diff := range []string{mismatch(slices.Collect(a.PairsWith(b.Grid)), got), mismatch(takeFirst(a.PairsWith(b.Grid), n), firstFew(got, n))} {
		if diff != "" {
			t.Fatalf("PairsWith against AppendPairsWith at cell sizes %v and %v: %s", a.cellSize, b.cellSize, diff)
		}
	}
}

func TestPairsWithAnotherGridMatchAScan(t *testing.T) {
	forEachFixture(t, 1, func(t rapid.TB, r gen.Rand, f *fixture) {
		n := r.Below(min(2*len(f.Proxies), gen.Pick(r, 3000, 30)) + 1)
		other := drawFixture(t, r, gen.Pick(r, r.Beside(f.Scene, n), r.Beside(f.Scene, n), r.Scene(min(n, 200))))
		there, back := f.scan.PairsWith(other.scan), other.scan.PairsWith(f.scan)
		for i, g := range f.grids {
			checkPairsWith(t, g, other.grids[i], there)
			checkPairsWith(t, gen.Pick(r, other.grids...), g, back)
		}
	})
}

func TestAGridPairsWithItselfBothWaysRound(t *testing.T) {
	forEachFixture(t, 1, func(t rapid.TB, r gen.Rand, f *fixture) {
		var want []hashgrid.Pair
		for _, p := range f.scan.Pairs() {
			want = append(want, p, hashgrid.Pair{A: p.B, B: p.A})
		}
		for i := range int32(len(f.scan)) {
			if one := f.scan[i : i+1]; one.PairsWith(one) != nil {
				want = append(want, hashgrid.Pair{A: i, B: i})
			}
		}
		want = oracle.Sorted(want)
		g := gen.Pick(r, f.grids...)
		checkPairsWith(t, g, g, want)
		checkPairsWith(t, g, gen.Pick(r, f.grids...), want)
	})
}

func TestWorkersDoNotChangeAnyOrder(t *testing.T) {
	defer parallel.PretendCores(32)()
	// A second worker starts at 16,384 proxies, so a smaller scene would prove nothing.
	large := []struct {
		seed            uint64
		proxies, others int
		cellSize        float32
		workers         []int
	}{
		{4, 20_000, 20_000, 0, []int{2, 16}},
		{0, 20_000, 500, 0, []int{3}},
		{7, 16_384, 16_385, 0, []int{2}},
		{13, 40_000, 20_000, 0, []int{4, 7}},
		{24, 40_000, 500, 3, []int{2, 13}},
	}
	if testing.Short() {
		large = large[:1]
	}
	for _, c := range large {
		r := gen.Seeded(c.seed)
		s := r.Scene(c.proxies)
		other := buildGrid(t, hashgrid.Options{}, r.Beside(s, c.others).Proxies)
		alone := buildGrid(t, hashgrid.Options{CellSize: c.cellSize}, s.Proxies)
		for _, workers := range c.workers {
			checkSameOrders(t, buildGrid(t, hashgrid.Options{CellSize: c.cellSize, Workers: workers}, s.Proxies), alone, other)
		}
	}
}

// drawPairs returns pairs of any indices, with runs, repeats and negatives.
func drawPairs(r gen.Rand) []hashgrid.Pair {
	index := func() func() int32 {
		base := gen.Pick[int32](r, 0, 0, 0, -5, 1<<26, math.MaxInt32-40, math.MinInt32)
		spread := gen.Pick(r, 1, 4, 300, 70_000, math.MaxInt32)
		return func() int32 { return base + int32(r.Below(spread)) }
	}
	a, b := index(), index()
	pairs := make([]hashgrid.Pair, r.Below(gen.Pick(r, 4, 100, 1000, 10_000)))
	for i := range pairs {
		pairs[i] = hashgrid.Pair{A: a(), B: b()}
	}
	return pairs
}

func TestSortPairsSortsAnyIndices(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		pairs := drawPairs(r)
		if r.OneIn(3) {
			pairs = append(pairs, drawPairs(r)...)
		}
		want := oracle.Sorted(pairs)
		for _, state := range []string{"shuffled", "reversed"} {
			hashgrid.SortPairs(pairs)
			if diff := mismatch(pairs, want); diff != "" {
				t.Fatalf("%s pairs: %s", state, diff)
			}
			slices.Reverse(pairs)
		}
	})
}

func TestMatchesFindEachPairInThePreviousList(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		var prev, cur []hashgrid.Pair
		var want []int32
		for _, p := range slices.Compact(oracle.Sorted(drawPairs(r))) {
			match := int32(-1)
			if !r.OneIn(3) {
				match, prev = int32(len(prev)), append(prev, p)
			}
			if !r.OneIn(3) {
				cur, want = append(cur, p), append(want, match)
			}
		}
		got := appended(t, -7, func(dst []int32) []int32 { return hashgrid.AppendMatches(dst, prev, cur) })
		if diff := mismatch(got, want); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestSortPairsSortsKeysOfEveryWidth(t *testing.T) {
	r := gen.Seeded(1)
	for _, n := range []int{49, 100, 300, 600, 1500, 3000} {
		for width := range 33 {
			pairs := make([]hashgrid.Pair, n)
			for i := range pairs {
				index := func() int32 { return int32(r.Below(1<<16)<<16|r.Below(1<<16)) >> (32 - width) }
				pairs[i] = hashgrid.Pair{A: index(), B: index()}
			}
			want := oracle.Sorted(pairs)
			hashgrid.SortPairs(pairs)
			if diff := mismatch(pairs, want); diff != "" {
				t.Fatalf("%d pairs of %d bits: %s", n, width, diff)
			}
		}
	}
}
