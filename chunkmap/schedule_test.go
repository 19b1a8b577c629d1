package chunkmap_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
)

func pairsOf(t testing.TB, proxies []hashgrid.Proxy) []hashgrid.Pair {
	t.Helper()
	var g hashgrid.Grid
	if err := g.Rebuild(proxies); err != nil {
		t.Fatal(err)
	}
	return g.AppendPairs(nil)
}

func schedule(m *chunkmap.Map, moving, static []hashgrid.Pair) *chunkmap.Schedule {
	s := new(chunkmap.Schedule)
	s.Rebuild(m, moving, static)
	return s
}

// parallelism is all the pairs over the sum of each wave's largest batch.
func parallelism(s *chunkmap.Schedule) float64 {
	all, span := 0, 0
	for _, wave := range s.Waves() {
		largest := 0
		for _, b := range wave {
			all += len(b.Moving) + len(b.Static)
			largest = max(largest, len(b.Moving)+len(b.Static))
		}
		span += largest
	}
	return float64(all) / float64(max(span, 1))
}

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func checkSchedule(t rapid.TB, s *chunkmap.Schedule, m *chunkmap.Map, moving, static []hashgrid.Pair) {
	t.Helper()
	if len(s.Waves()) > 32 {
		t.Fatalf("%d waves", len(s.Waves()))
	}
	times := make([]int, len(moving)+len(static))
	for w, wave := range s.Waves() {
		owners := map[int32]int{}
		for n, b := range wave {
			var bodies []int32
			for _, i := range b.Moving {
				times[i]++
				bodies = append(bodies, moving[i].A, moving[i].B)
				if w > 0 && m.ChunkOf(int(moving[i].A)) == m.ChunkOf(int(moving[i].B)) {
					t.Fatalf("pair %d is inside a chunk, but in wave %d", i, w)
				}
			}
			for _, i := range b.Static {
				times[len(moving)+int(i)]++
				bodies = append(bodies, static[i].A)
			}
			for _, body := range bodies {
				if owner, taken := owners[body]; taken && owner != n {
					t.Fatalf("body %d is in batches %d and %d of wave %d", body, owner, n, w)
				}
				owners[body] = n
			}
			if len(bodies) == 0 {
				t.Fatalf("batch %d of wave %d is empty", n, w)
			}
		}
		if len(wave) == 0 {
			t.Fatalf("wave %d is empty", w)
		}
	}
	if i := slices.IndexFunc(times, func(n int) bool { return n != 1 }); i >= 0 {
		t.Fatalf("pair %d is in %d batches", i, times[i])
	}
}

// anyPairs returns pairs that ignore the boxes, with repeats and bodies paired with themselves.
func anyPairs(r gen.Rand, bodies int) []hashgrid.Pair {
	pairs := make([]hashgrid.Pair, r.Below(gen.Pick(r, 3, 50, 1500)))
	for i := range pairs {
		pairs[i] = hashgrid.Pair{A: int32(r.Below(bodies)), B: int32(r.Below(bodies))}
	}
	return pairs
}

func TestEveryPairIsInOneBatchAndNoWaveSharesABody(t *testing.T) {
	var s chunkmap.Schedule // reused, so that history would show
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		scene := r.Scene(1 + r.Below(gen.Pick(r, 10, 50, 150)))
		m := mustMap(t, scene.Proxies, r.CellSize(scene))
		moving, static := oracle.Scan(scene.Proxies).Pairs(), anyPairs(r, len(scene.Proxies))
		if r.OneIn(2) {
			moving = anyPairs(r, len(scene.Proxies))
		}
		for i := range static {
			static[i].B += 1 << 20
		}
		s.Rebuild(m, moving, static)
		checkSchedule(t, &s, m, moving, static)
		if !reflect.DeepEqual(s.Waves(), schedule(m, moving, static).Waves()) {
			t.Fatal("a new schedule differs from a used one")
		}
	})
}

func TestBodiesThatAllTouchTakeAtMost32Waves(t *testing.T) {
	proxies := lattice(100, 1, 1)
	for i := range proxies {
		proxies[i].Bounds = proxies[i].Bounds.Grow(100)
	}
	m, pairs := mustMap(t, proxies, 1), pairsOf(t, proxies)
	checkSchedule(t, schedule(m, pairs, nil), m, pairs, nil)
}

func TestAPileIsParallelInFewWaves(t *testing.T) {
	pile := lattice(48, 4, 48)
	slab := hashgrid.Proxy{Bounds: geom.AABB{Min: geom.V(0, 3.5, 0), Max: geom.V(48, 99, 48)}, Layers: pile[0].Layers}
	for _, c := range []struct {
		name    string
		proxies []hashgrid.Proxy
		want    float64
	}{
		{"alone", pile, 32},
		{"under a body far larger than a chunk", append(slices.Clone(pile), slab), 16},
	} {
		m, pairs := mustMap(t, c.proxies, chunkmap.SuggestSize(c.proxies, 64)), pairsOf(t, c.proxies)
		s := schedule(m, pairs, nil)
		checkSchedule(t, s, m, pairs, nil)
		if got := parallelism(s); got < c.want || len(s.Waves()) > 16 {
			t.Errorf("%s: parallelism %.1f in %d waves, want %v in at most 16", c.name, got, len(s.Waves()), c.want)
		}
	}
}

func TestPairOutsideTheMapPanicsAndChangesNothing(t *testing.T) {
	proxies := lattice(3, 2, 1)
	m, pairs := mustMap(t, proxies, 2), pairsOf(t, proxies)
	s := schedule(m, pairs, pairs)
	for want, bad := range map[string]struct{ moving, static []hashgrid.Pair }{
		"moving pair 1, {6 0}, names body 6":   {moving: []hashgrid.Pair{{A: 0, B: 1}, {A: 6, B: 0}}},
		"moving pair 0, {2 -1}, names body -1": {moving: []hashgrid.Pair{{A: 2, B: -1}}},
		"static pair 0, {77 0}, names body 77": {moving: pairs[:1], static: []hashgrid.Pair{{A: 77, B: 0}}},
	} {
		if got := fmt.Sprint(panicOf(func() { s.Rebuild(m, bad.moving, bad.static) })); !strings.Contains(got, want) {
			t.Errorf("panicked with %q, want %q", got, want)
		}
		checkSchedule(t, s, m, pairs, pairs)
	}
}

func TestZeroValuesAreEmpty(t *testing.T) {
	var m chunkmap.Map
	for _, s := range []*chunkmap.Schedule{{}, schedule(&m, nil, nil)} {
		s.Run(4, func(int, chunkmap.Batch) { t.Error("solved a batch") })
		if m.Len() != 0 || len(s.Waves()) != 0 {
			t.Errorf("%d chunks and %d waves", m.Len(), len(s.Waves()))
		}
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	proxies := lattice(12, 12, 12)
	pairs := pairsOf(t, proxies)
	var m chunkmap.Map
	var s chunkmap.Schedule
	solve := func(int, chunkmap.Batch) {}
	allocs := testing.AllocsPerRun(1, func() {
		if err := m.Rebuild(proxies, 3); err != nil {
			t.Fatal(err)
		}
		s.Rebuild(&m, pairs, pairs[:100])
		s.Run(1, solve)
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
