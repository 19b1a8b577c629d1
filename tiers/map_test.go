package tiers_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/tiers"
)

func must(t rapid.TB, errs ...error) {
	if err := errors.Join(errs...); err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

// row returns n points, 1 apart along X, whose IDs are stride apart.
func row(n int, stride uint64) []hashgrid.Proxy {
	proxies := make([]hashgrid.Proxy, n)
	for i := range proxies {
		proxies[i] = hashgrid.Proxy{ID: uint64(i) * stride, Bounds: geom.Point(geom.V(float32(i), 0, 0)), Layers: layers.Of(0)}
	}
	return proxies
}

func TestMapMatchesTheModel(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		s := r.Scene(r.Below(gen.Pick(r, 10, 50, 400)))
		want := newModel(r, s)
		m := tiers.New(want.Options)
		for range 2 {
			want.edit(t, r, s, m)
			must(t, m.Rebuild(s.Proxies))
			want.checkPositions(t, r, s, m)
			checkMapBodies(t, m, want, s.Proxies, gen.Pick[uint64](r, 0, 1<<32-5, math.MaxUint64-cycle))
			s = r.Beside(s, r.Below(300))
		}
	})
}

func checkMapBodies(t *rapid.T, m *tiers.Map, want *model, proxies []hashgrid.Proxy, firstTick uint64) {
	ticks := make([][]int, len(proxies))
	for tick := range cycle {
		due := m.AppendDue(nil, firstTick+uint64(tick))
		if !slices.IsSorted(due) {
			t.Fatalf("out of order: %v", due)
		}
		for _, i := range due {
			ticks[i] = append(ticks[i], tick)
		}
	}
	lists := make([][]int32, len(want.Periods))
	for i, p := range proxies {
		got, err := m.Of(i)
		if p == (hashgrid.Proxy{}) {
			if !errors.Is(err, tiers.ErrUnknownIndex) || ticks[i] != nil {
				t.Fatalf("an empty slot has error %v, and is due at %v", err, ticks[i])
			}
			continue
		}
		tier := want.tierOf(p.Bounds.Center())
		if got != tier || err != nil {
			t.Fatalf("%v is in tier %d with error %v, want %d", p, got, err, tier)
		}
		want.checkTicks(t, ticks[i], tier)
		lists[tier] = append(lists[tier], int32(i))
	}
	for tier, list := range lists {
		if got, err := m.AppendBodies([]int32{-1}, tiers.Tier(tier)); err != nil || got[0] != -1 || !slices.Equal(got[1:], list) {
			t.Fatalf("tier %d lists %v with error %v, want -1 and %v", tier, got, err, list)
		}
	}
}

func TestLoadIsEvenForAnyPatternOfIDs(t *testing.T) {
	const bodies = 12_000
	for _, period := range []int{2, 3, 10, 16} {
		m := tiers.New(tiers.Options{Periods: []int{period}})
		for _, stride := range []uint64{1, uint64(period), 64, 1000, 1 << 32, 1 << 48} {
			must(t, m.Rebuild(row(bodies, stride)))
			for tick := range uint64(period) {
				if got, want := len(m.AppendDue(nil, tick)), bodies/period; got < want*85/100 || got > want*115/100 {
					t.Errorf("period %d, IDs %d apart: %d are due at tick %d, want about %d", period, stride, got, tick, want)
				}
			}
		}
	}
}

func TestABodyThatChangesTierNeverWaitsBeyondTheLongestPeriod(t *testing.T) {
	var m tiers.Map
	r, proxies := gen.Seeded(1), row(200, 1)
	waited := make([]int, len(proxies))
	for tick := range uint64(200) {
		m.Reset()
		must(t, m.AddBox(geom.Rect(0, 0, 200, 0), tiers.Tier(1+r.Below(2))), m.Rebuild(proxies))
		for i := range waited {
			waited[i]++
		}
		for _, i := range m.AppendDue(nil, tick) {
			waited[i] = 0
		}
		if slices.Max(waited) >= 16 {
			t.Fatalf("a body has missed 16 ticks by tick %d", tick)
		}
	}
}

func TestEditsShowAtTheNextRebuild(t *testing.T) {
	var m tiers.Map
	expect := func(when string, want tiers.Tier) {
		if got := m.At(geom.V(31, 0, 0)); got != want {
			t.Errorf("%s: tier %d, want %d", when, got, want)
		}
	}
	must(t, m.AddChunk(chunkmap.Coord{}, 0))
	expect("before a rebuild", 2)
	must(t, m.Rebuild(nil))
	m.Reset()
	must(t, m.AddChunk(chunkmap.Coord{}, 1))
	expect("after edits", 0)
	must(t, m.Rebuild(nil))
	expect("after a second rebuild", 1)
}

func TestUnknownTiersAndIndicesAreNamed(t *testing.T) {
	var m tiers.Map
	must(t, m.Rebuild(row(5, 1)))
	for _, n := range []int{-1, 5, 77} {
		if _, err := m.Of(n); !errors.Is(err, tiers.ErrUnknownIndex) || !strings.Contains(err.Error(), fmt.Sprint(n)) {
			t.Errorf("index %d: got error %v", n, err)
		}
		got, err := m.AppendBodies([]int32{9}, tiers.Tier(n))
		if !errors.Is(err, tiers.ErrUnknownTier) || !strings.Contains(err.Error(), fmt.Sprint(n)) || len(got) != 1 {
			t.Errorf("tier %d: got %v and error %v", n, got, err)
		}
	}
}

func TestWrongOptionsPanicByName(t *testing.T) {
	for want, o := range map[string]tiers.Options{
		"ChunkSize -1":        {ChunkSize: -1},
		"ChunkSize NaN":       {ChunkSize: gen.NaN},
		"ChunkSize +Inf":      {ChunkSize: gen.Inf},
		"period 0 of tier 1":  {Periods: []int{1, 0}},
		"period -2 of tier 0": {Periods: []int{-2}},
		"33 Periods":          {Periods: slices.Repeat([]int{1}, 33)},
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("panicked with %q", got)
				}
			}()
			tiers.New(o)
		})
	}
}

func TestNewCopiesThePeriods(t *testing.T) {
	periods := []int{1}
	m := tiers.New(tiers.Options{Periods: periods})
	periods[0] = tiers.Never
	must(t, m.Rebuild(row(3, 1)))
	if got := m.AppendDue(nil, 0); len(got) != 3 {
		t.Errorf("due: %v", got)
	}
}

func TestQueriesRunConcurrently(t *testing.T) {
	var m tiers.Map
	must(t, m.AddBox(geom.Rect(0, 0, 100, 0), 0), m.Rebuild(row(1000, 1)))
	want := m.AppendDue(nil, 7)
	var readers sync.WaitGroup
	for range 4 {
		readers.Add(1)
		go func() {
			defer readers.Done()
			if !slices.Equal(m.AppendDue(nil, 7), want) || m.At(geom.V(50, 0, 0)) != 0 {
				t.Error("a reader got another answer")
			}
		}()
	}
	readers.Wait()
}

func TestABodyHasTheTierOfItsCenterWhateverItsBox(t *testing.T) {
	for _, c := range []struct {
		lo, hi float32
		want   tiers.Tier
	}{
		{gen.NaN, 1, 2}, {0, gen.NaN, 2}, {-gen.Inf, gen.Inf, 0}, {0, gen.Inf, 1}, {3e38, 3e38, 1}, {1, -1, 0},
	} {
		var m tiers.Map
		box := geom.AABB{Min: geom.V(0, c.lo, 0), Max: geom.V(0, c.hi, 0)}
		everywhere := geom.AABB{}.Grow(gen.Inf)
		must(t, m.AddBox(geom.AABB{}, 0), m.AddBox(everywhere, 1), m.Rebuild([]hashgrid.Proxy{{ID: 1, Bounds: box}}))
		of, ofErr := m.Of(0)
		listed, listErr := m.AppendBodies(nil, c.want)
		must(t, ofErr, listErr)
		if at := m.At(box.Center()); of != c.want || at != c.want || len(listed) != 1 {
			t.Errorf("%v: Of gives %d and At %d, want %d, which lists %v", box, of, at, c.want, listed)
		}
	}
}
