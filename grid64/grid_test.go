package grid64

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

// check tests a property on grids that have been rebuilt before.
func check(t *testing.T, queries int, property func(*rapid.T, *world, *Grid)) {
	if testing.Short() {
		queries = (queries + 7) / 8
	}
	var g Grid
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		w := newWorld(r)
		invalid := slices.ContainsFunc(w.proxies, func(p Proxy) bool { return p != Proxy{} && !p.Bounds.Valid() })
		if err := g.Rebuild(w.proxies); errors.Is(err, hashgrid.ErrInvalidProxy) != invalid {
			t.Fatalf("Rebuild: %v", err)
		}
		for range queries {
			property(t, w, &g)
		}
	})
}

func same[T comparable](t rapid.TB, query any, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%+v:\n got %v\nwant %v", query, got, want)
	}
}

func one[T any](result T, ok bool) []T {
	if !ok {
		return nil
	}
	return []T{result}
}

func first[T any](s []T, n int) []T { return s[:min(n, len(s))] }

func scanPairs(a, b []Proxy) (pairs []Pair) {
	sees := func(p, q Proxy) bool { return q.Layers.Without(p.Ignores) != layers.Mask{} }
	for i, p := range a {
		for k, q := range b {
			if p.Bounds.Overlaps(q.Bounds) && sees(p, q) && sees(q, p) {
				pairs = append(pairs, Pair{A: int32(i), B: int32(k)})
			}
		}
	}
	return pairs
}

// samePairs rebuilds g, and checks its pairs with itself and its own pairs against a scan. It returns its own.
func samePairs(t rapid.TB, scene any, g *Grid, proxies []Proxy) []Pair {
	t.Helper()
	mustRebuild(t, g, proxies)
	want := scanPairs(proxies, proxies)
	got := g.AppendPairsWith(nil, g)
	hashgrid.SortPairs(got)
	same(t, scene, got, want)
	got = g.AppendPairs(nil)
	hashgrid.SortPairs(got)
	same(t, scene, got, slices.DeleteFunc(want, func(p Pair) bool { return p.A >= p.B }))
	return got
}

// sameSequence checks all of a sequence, and that it stops when asked to.
func sameSequence[T comparable](t rapid.TB, w *world, results iter.Seq[T], want []T) {
	t.Helper()
	same(t, "all of a sequence", slices.Collect(results), want)
	var some []T
	n := 1 + w.Below(len(want)+1)
	for result := range results {
		if some = append(some, result); len(some) == n {
			break
		}
	}
	same(t, "some of a sequence", some, first(want, n))
}

// Large regions are joined a batch at a time.
func TestPairsOfLargeClustersMatchAScan(t *testing.T) {
	w := &world{Rand: gen.Seeded(3), clusters: []cluster{{V(1e12, 0, 0), 0.01}, {V(1e12, 0, 0), 0.01}, {V(1e12, 0, 0), 1e4}}}
	w.populate(probeBatch + 500)
	var g, other Grid
	mine := w.proxies
	w.populate(probeBatch + 600)
	_, _ = g.Rebuild(mine), other.Rebuild(w.proxies) // some are invalid
	for _, c := range []struct {
		a, b *Grid
		want []Pair
	}{{&g, &other, scanPairs(mine, w.proxies)}, {&other, &g, scanPairs(w.proxies, mine)}} {
		got := c.a.AppendPairsWith(nil, c.b)
		for range 10 {
			sameSequence(t, w, c.a.PairsWith(c.b), got)
		}
		hashgrid.SortPairs(got)
		same(t, "pairs with", got, c.want)
	}
}

func TestProxiesKeepTheirIndices(t *testing.T) {
	check(t, 1, func(t *rapid.T, w *world, g *Grid) {
		for i, p := range w.proxies {
			if got := g.Proxy(i); got.ID != p.ID || got != p && p.Bounds.Valid() {
				t.Fatalf("index %d: got %v, want %v", i, got, p)
			}
		}
	})
}

func TestPairsMatchAScan(t *testing.T) {
	check(t, 1, func(t *rapid.T, w *world, g *Grid) {
		got := g.AppendPairs([]Pair{{A: -1}})
		sameSequence(t, w, g.Pairs(), got[1:])
		hashgrid.SortPairs(got[1:])
		want := slices.DeleteFunc(scanPairs(w.proxies, w.proxies), func(p Pair) bool { return p.A >= p.B })
		same(t, "pairs", got, append([]Pair{{A: -1}}, want...))

		var other Grid
		moving := w.proxies
		w.populate(150)
		_ = other.Rebuild(w.proxies) // some are invalid
		got = g.AppendPairsWith(nil, &other)
		sameSequence(t, w, g.PairsWith(&other), got)
		hashgrid.SortPairs(got)
		same(t, "pairs with", got, scanPairs(moving, w.proxies))
	})
}

func TestVolumesMatchAScan(t *testing.T) {
	check(t, 30, func(t *rapid.T, w *world, g *Grid) {
		p, mask, box := w.position(), w.Mask(), w.box()
		sphere := Sphere{p, w.limit(Point(w.corner()).Distance(p))}
		v := gen.Pick[Volume](w.Rand, box, &box, span(p, w.corner()), sphere, &sphere)
		var want []uint64
		for _, p := range w.proxies {
			if p.Layers.Overlaps(mask) && v.Overlaps(p.Bounds) {
				want = append(want, p.ID)
			}
		}
		got := g.AppendOverlapping(nil, v, mask)
		same(t, v, slices.Sorted(slices.Values(got)), want)
		same(t, v, []int{g.CountOverlapping(v, mask)}, []int{len(want)})
		var some []uint64
		for id := range g.Overlapping(v, mask) {
			if some = append(some, id); len(some) == 20 {
				break
			}
		}
		same(t, v, some, first(got, 20))
	})
}

func TestASphereFindsWhatRoundsOntoIt(t *testing.T) {
	var g Grid
	mustRebuild(t, &g, []Proxy{{ID: 7, Bounds: Point(V(1, 0, 0)), Layers: layers.Of(0)}})
	s := Sphere{V(-1e17, 0, 0), 1e17}
	same(t, s, g.AppendOverlapping(nil, s, layers.All()), []uint64{7})
}

func compareHits(a, b Hit) int { return cmp.Or(cmp.Compare(a.T, b.T), a.Index-b.Index) }

func compareNeighbors(a, b Neighbor) int {
	return cmp.Or(cmp.Compare(a.Distance, b.Distance), a.Index-b.Index)
}

func scanHits(proxies []Proxy, mask layers.Mask, intersect func(AABB) (float64, Vec3, bool)) (hits []Hit) {
	for i, p := range proxies {
		if t, normal, ok := intersect(p.Bounds); ok && p.Layers.Overlaps(mask) {
			hits = append(hits, Hit{p.ID, i, t, normal})
		}
	}
	slices.SortFunc(hits, compareHits)
	return hits
}

// refine rejects some hits, delays some, and reports some too early.
func refine(h Hit) (Hit, bool) {
	return Hit{T: h.T * []float64{1, 1.5, 0.5, math.NaN(), 1}[h.Index%5], Normal: V(1, 2, 3)}, h.Index%7 != 0
}

func closestRefined(hits []Hit, maxT float64) (kept []Hit) {
	for _, h := range hits {
		if exact, ok := refine(h); ok && max(h.T, exact.T) <= finite(maxT) {
			kept = append(kept, Hit{h.ID, h.Index, max(h.T, exact.T), exact.Normal})
		}
	}
	slices.SortFunc(kept, compareHits)
	return first(kept, 1)
}

// checkRefined checks the result of a cast with refine, and that refine sees the hits in
// order, and just those that are not beaten by one that it has accepted.
func checkRefined(t rapid.TB, query any, hits []Hit, maxT float64, cast func(func(Hit) (Hit, bool)) (Hit, bool)) {
	t.Helper()
	var seen []Hit
	got := one(cast(func(h Hit) (Hit, bool) {
		seen = append(seen, h)
		return refine(h)
	}))
	want := closestRefined(hits, maxT)
	same(t, query, got, want)
	same(t, query, seen, slices.DeleteFunc(slices.Clone(hits), func(h Hit) bool { return len(want) > 0 && compareHits(h, want[0]) > 0 }))
}

func TestRaysMatchAScan(t *testing.T) {
	check(t, 30, func(t *rapid.T, w *world, g *Grid) {
		s, mask, maxT := w.sweep(), w.Mask(), w.limit(1)
		r := Ray{s.Box.Min, s.Motion}
		want := scanHits(w.proxies, mask, func(b AABB) (float64, Vec3, bool) { return r.Intersect(b, maxT) })
		same(t, r, g.AppendRaycast(nil, r, maxT, mask), want)
		same(t, r, one(g.Raycast(r, maxT, mask)), first(want, 1))
		sameSequence(t, w, g.RayHits(r, maxT, mask), want)
		checkRefined(t, r, want, maxT, func(f func(Hit) (Hit, bool)) (Hit, bool) { return g.RaycastFunc(r, maxT, mask, f) })
		same(t, r, []bool{g.RaycastAny(r, maxT, mask)}, []bool{len(want) > 0})
		if len(want) > 0 {
			same(t, r, one(g.Raycast(r, want[0].T, mask)), want[:1])
		}
	})
}

func TestSweepsMatchAScan(t *testing.T) {
	check(t, 30, func(t *rapid.T, w *world, g *Grid) {
		s, mask := w.sweep(), w.Mask()
		want := scanHits(w.proxies, mask, s.Intersect)
		same(t, s, g.AppendShapecast(nil, s, mask), want)
		same(t, s, one(g.Shapecast(s, mask)), first(want, 1))
		sameSequence(t, w, g.SweepHits(s, mask), want)
		checkRefined(t, s, want, 1, func(f func(Hit) (Hit, bool)) (Hit, bool) { return g.ShapecastFunc(s, mask, f) })
	})
}

func TestNeighborsMatchAScan(t *testing.T) {
	check(t, 20, func(t *rapid.T, w *world, g *Grid) {
		p, mask, k := w.position(), w.Mask(), gen.Pick(w.Rand, 1, 0, 2, 7, 50, math.MaxInt)
		limit := w.limit(Point(w.corner()).Distance(p))
		var want []Neighbor
		for i, q := range w.proxies {
			if d := q.Bounds.Distance(p); d <= limit && q.Layers.Overlaps(mask) {
				want = append(want, Neighbor{q.ID, i, d})
			}
		}
		slices.SortFunc(want, compareNeighbors)
		same(t, p, g.AppendNearest(make([]Neighbor, 1), p, k, limit, mask)[1:], first(want, k))
		same(t, p, one(g.Nearest(p, limit, mask)), first(want, 1))
		sameSequence(t, w, g.Neighbors(p, limit, mask), want)

		var seen []Neighbor
		taken := w.Below(len(want) + 1)
		got := one(g.NearestFunc(p, limit, mask, func(n Neighbor) bool {
			seen = append(seen, n)
			return len(seen) > taken
		}))
		same(t, p, got, first(want[taken:], 1))
		same(t, p, seen, first(want, taken+1))
	})
}

// From afar, a corner of a region's near face is closer than a point just behind
// the opposite corner. From where the float32 search starts, it is farther.
func TestAFarSearchFindsTheCornerOffToItsSide(t *testing.T) {
	const edge = 0.999
	var g Grid
	var proxies []Proxy
	for _, p := range []Vec3{V(-edge+1e-4, -edge, -edge), V(-edge+1.5e-3, -edge, -edge), V(-edge, edge, edge), V(edge, 0, 0)} {
		proxies = append(proxies, Proxy{Bounds: Point(p), Layers: layers.Of(0)})
	}
	for range fewEntries { // so that the float32 grid is searched
		proxies = append(proxies, proxies[3])
	}
	mustRebuild(t, &g, proxies)
	p := V(-1e9, -edge, -edge)
	same(t, p, one(g.Nearest(p, inf, layers.All())), []Neighbor{{Index: 2, Distance: proxies[2].Bounds.Distance(p)}})
}

// At some hundreds of times a region's size, float32 distances are coarse.
func TestANeighborAtExactlyTheRangeIsFound(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		point := func(scale float64) Vec3 { return vec(func() float64 { return float64(r.Signed()) * scale / 3 }) }
		var g Grid
		proxies := []Proxy{{Bounds: Point(point(1)), Layers: layers.Of(0)}}
		for range fewEntries {
			proxies = append(proxies, Proxy{Bounds: Point(point(1)), Layers: layers.Of(1)})
		}
		mustRebuild(t, &g, proxies)
		for range 20 {
			p := point(300)
			distance := g.Proxy(0).Bounds.Distance(p)
			same(t, p, one(g.Nearest(p, distance, layers.Of(0))), []Neighbor{{Distance: distance}})
		}
	})
}

func TestRebuildNamesTheFirstInvalidProxyAndKeepsTheRest(t *testing.T) {
	good := Proxy{Bounds: Point(V(1e300, 0, 0)), Layers: layers.Of(0)}
	for fault, bad := range map[string]Proxy{
		"no layer":    {ID: 7, Bounds: good.Bounds},
		"NaN":         {ID: 7, Bounds: Point(V(0, math.NaN(), 0)), Layers: good.Layers},
		"inverted":    {ID: 7, Bounds: AABB{Min: V(5e-324, 0, 0)}, Layers: good.Layers},
		"at infinity": {ID: 7, Bounds: Point(V(0, 0, inf)), Layers: good.Layers},
	} {
		var g Grid
		err := g.Rebuild([]Proxy{good, {}, bad, good, bad})
		if !errors.Is(err, hashgrid.ErrInvalidProxy) || !strings.Contains(err.Error(), fault) ||
			!strings.Contains(err.Error(), "2 of 5 proxies; the first is index 2 (ID 7)") {
			t.Errorf("%s: got %v", fault, err)
		}
		same(t, fault, g.AppendPairs(nil), []Pair{{A: 0, B: 3}})
		same(t, fault, []int{g.Len(), int(g.Proxy(2).ID)}, []int{5, 7})
	}
}

// ask runs a query of each kind, and returns how many results there were.
func ask(g *Grid, p Vec3) int {
	var ids [64]uint64
	var hits [64]Hit
	var neighbors [16]Neighbor
	r, all := Ray{V(0, 0, 0), p}, layers.All()
	hit, _ := g.Raycast(r, inf, all)
	return hit.Index + len(g.AppendOverlapping(ids[:0], Sphere{p, 0.01}, all)) +
		len(g.AppendRaycast(hits[:0], r, inf, all)) + len(g.AppendNearest(neighbors[:0], p, 8, inf, all))
}

func TestTheZeroGridIsEmpty(t *testing.T) {
	var g Grid
	if n := ask(&g, V(1, 2, 3)) + len(g.AppendPairs(nil)) + len(g.AppendPairsWith(nil, &g)); n != 0 {
		t.Errorf("found %d", n)
	}
}

func TestQueriesRunConcurrently(t *testing.T) {
	g, proxies := New(Options{Workers: 2}), clusters(3, 300, 1e12)
	mustRebuild(t, g, proxies)
	p := proxies[400].Bounds.Min
	want := ask(g, p) + len(g.AppendPairs(nil))
	var group sync.WaitGroup
	for range 4 {
		group.Add(1)
		go func() {
			defer group.Done()
			if got := ask(g, p) + len(g.AppendPairs(nil)); got != want {
				t.Errorf("got %d, want %d", got, want)
			}
		}()
	}
	group.Wait()
}

func TestSpareRegionsAreLetGo(t *testing.T) {
	var g Grid
	proxies := clusters(20, 200, 1e12)
	mustRebuild(t, &g, proxies)
	for range 100 {
		mustRebuild(t, &g, proxies[:10])
	}
	if cap(g.regions.S) > 4 || len(g.builder.shelves[8].grids) > 0 || cap(g.proxies.S) > 100 {
		t.Error("the memory of the big scene is still held")
	}
}

// The time of a tick follows the number of regions and of candidate pairs.
func TestFiltersStaySharp(t *testing.T) {
	for name, proxies := range layouts(4000) {
		var g Grid
		mustRebuild(t, &g, proxies)
		if n, pairs := candidates(&g), len(g.AppendPairs(nil)); n > 2*pairs+len(proxies) || len(g.regions.S) > len(proxies)/crowd {
			t.Errorf("%s: %d candidates in %d regions for %d pairs", name, n, len(g.regions.S), pairs)
		}
	}
}

func TestAppendPairsKeepsNoFalseCandidates(t *testing.T) {
	proxies := columns(sliverCrowd) // too few for regions of their own
	for i := range proxies {        // sheets, which only X tells apart
		proxies[i].Bounds.Min.Z, proxies[i].Bounds.Max.Z = -1e10, 1e10
	}
	want := (len(scanPairs(proxies, proxies)) - len(proxies)) / 2
	for _, workers := range []int{1, 2} {
		g := New(Options{Workers: workers})
		mustRebuild(t, g, proxies)
		if pairs := g.AppendPairs(nil); len(pairs) != want || cap(pairs) > 3*want {
			t.Errorf("%d workers: %d pairs in room for %d, want %d", workers, len(pairs), cap(pairs), want)
		}
	}
}

func TestAQueryPanicsIfItsLoopOrCallbackRebuilds(t *testing.T) {
	proxies, all := clusters(3, 400, 1e12), layers.All()
	p := proxies[0].Bounds.Center()
	ray, sweep := Ray{p, V(1, 0, 0)}, Sweep{Point(p), V(1, 0, 0)}
	var g, other Grid
	for _, left := range []int{0, 100, len(proxies)} {
		rebuild := func() bool { return g.Rebuild(proxies[:left]) == nil }
		refine := func(h Hit) (Hit, bool) { return h, rebuild() }
		for name, query := range map[string]func(){
			"Pairs":         func() { g.Pairs()(func(Pair) bool { return rebuild() }) },
			"PairsWith":     func() { g.PairsWith(&other)(func(Pair) bool { return rebuild() }) },
			"the other":     func() { other.PairsWith(&g)(func(Pair) bool { return rebuild() }) },
			"Overlapping":   func() { g.Overlapping(Sphere{p, 1}, all)(func(uint64) bool { return rebuild() }) },
			"RayHits":       func() { g.RayHits(ray, inf, all)(func(Hit) bool { return rebuild() }) },
			"SweepHits":     func() { g.SweepHits(sweep, all)(func(Hit) bool { return rebuild() }) },
			"Neighbors":     func() { g.Neighbors(p, inf, all)(func(Neighbor) bool { return rebuild() }) },
			"RaycastFunc":   func() { g.RaycastFunc(ray, inf, all, refine) },
			"ShapecastFunc": func() { g.ShapecastFunc(sweep, all, refine) },
			"NearestFunc":   func() { g.NearestFunc(p, inf, all, func(Neighbor) bool { return rebuild() }) },
		} {
			mustRebuild(t, &g, proxies)
			mustRebuild(t, &other, proxies)
			if got := panicOf(query); !strings.Contains(got, "rebuild afterwards") {
				t.Errorf("%s, with %d proxies left: panicked with %s", name, left, got)
			}
		}

		// A loop that ends there never resumes its query.
		mustRebuild(t, &g, proxies)
		g.Pairs()(func(Pair) bool { return !rebuild() })
		mustRebuild(t, &g, proxies)
		g.Neighbors(p, inf, all)(func(Neighbor) bool { return !rebuild() })
	}
}

func panicOf(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestANilVolumePanicsOnAnyGrid(t *testing.T) {
	var empty, full Grid
	mustRebuild(t, &full, clusters(1, 100, 0))
	for _, v := range []Volume{nil, (*AABB)(nil), (*Sphere)(nil), struct{ AABB }{}} {
		for _, g := range []*Grid{&empty, &full} {
			if got := panicOf(func() { g.CountOverlapping(v, layers.All()) }); !strings.Contains(got, "Volume") {
				t.Errorf("%#v among %d proxies: panicked with %s", v, g.Len(), got)
			}
		}
	}
}

func TestWorkersDoNotChangeTheOrderOfPairs(t *testing.T) {
	defer parallel.PretendCores(4)()
	proxies := clusters(1, 2*index.LeastShared, 0)
	for _, speck := range clusters(1, 100, 0) { // an inner region, in the middle of the pairs
		speck.Bounds = Box(speck.Bounds.Min.Scale(1e-6).Add(V(0.1, 0.1, 0.1)), V(1e-8, 1e-8, 1e-8))
		proxies = append(proxies, speck)
	}
	proxies[0].Bounds = Point(V(0.1, 0.1, 0.1)).Grow(0.005)
	var alone Grid
	shared := New(Options{Workers: 4})
	mustRebuild(t, &alone, proxies)
	mustRebuild(t, shared, proxies)
	same(t, "regions", []int{len(shared.regions.S)}, []int{2})
	if !slices.Equal(shared.AppendPairs(nil), alone.AppendPairs(nil)) {
		t.Error("the pairs differ")
	}
}

func TestSliversGetRegionsOfTheirOwnAndMatchAScan(t *testing.T) {
	w := &world{Rand: gen.Seeded(5)}
	for name, half := range map[string]Vec3{
		"columns": V(0.5, 1e10, 0.5), "segments": V(0, 1e10, 0), "sheets": V(0.01, 1e10, 1e10), "flat sheets": V(0, 1e10, 1e10),
	} {
		proxies := columns(3 * sliverCrowd)
		for i := range proxies {
			proxies[i].Bounds = Box(proxies[i].Bounds.Center(), half)
		}
		proxies = append(proxies, proxies[0], Proxy{Bounds: Box(V(1e12, 0, 0), V(1e9, 1, 30)), Layers: layers.Of(0)})
		var g Grid
		got := samePairs(t, name, &g, proxies)
		if n := candidates(&g); n > len(got)+len(proxies) {
			t.Errorf("%s: %d candidates for %d pairs", name, n, len(got))
		}
		r := Ray{V(1e12-1, 5, 0), V(1, 0, 1)}
		sameSequence(t, w, g.RayHits(r, inf, layers.All()),
			scanHits(proxies, layers.All(), func(b AABB) (float64, Vec3, bool) { return r.Intersect(b, inf) }))
	}
}

// A float32 grid would propose the boxes of a clump in no useful order, over several rounds.
func TestSmallClumpsAreScannedWithoutAGrid(t *testing.T) {
	for _, each := range []int{crowd/clumpWeight + 1, 10, fewEntries} {
		var g Grid
		mustRebuild(t, &g, clusters(10, each, 1e12))
		same(t, each, []int{len(g.regions.S), g.region(root).entries}, []int{11, 10})
		if slices.ContainsFunc(g.regions.S[1:], func(r region) bool { return r.grid != nil }) {
			t.Errorf("a clump of %d has a grid", each)
		}
	}
}

func TestTheTilesOfFloorsAreNoCrowd(t *testing.T) {
	var proxies []Proxy
	for i := range 4 * sliverCrowd {
		proxies = append(proxies, Proxy{Bounds: Box(V(float64(i/2), float64(i%2), 0), V(1, 0, 1)), Layers: layers.Of(0)})
	}
	var g Grid
	mustRebuild(t, &g, proxies)
	same(t, "regions", []int{len(g.regions.S)}, []int{1})
}

// candidates returns how many pairs the float32 grids of g propose.
func candidates(g *Grid) (n int) {
	for _, r := range g.regions.S {
		own := index.Part{Grid: r.grid}
		if r.grid != nil {
			n += len(own.AppendPairs(nil))
		}
		if r.inner != nil {
			n += len(index.Part{Grid: r.inner}.AppendPairs(nil)) + len(own.AppendPairsWith(nil, index.Part{Grid: r.kinds}))
		}
	}
	return n
}
