package tiers_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/gen"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/tiers"
)

func TestKeyedMatchesTheModel(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		s := r.Scene(r.Below(gen.Pick(r, 10, 100, 700)))
		want := newModel(r, s)
		k := tiers.NewKeyed[int](want.Options)
		var world spatial.World[int]
		for range 3 {
			for _, p := range s.Proxies {
				if key := r.Below(len(s.Proxies)); r.OneIn(3) || p.Check() != nil {
					world.Remove(key)
				} else {
					must(t, world.Set(key, spatial.Body{Bounds: p.Bounds, Layers: p.Layers, Static: r.OneIn(5)}))
				}
			}
			world.Tick()
			want.edit(t, r, s, k)
			must(t, k.Rebuild(world.Snapshot(), tiers.IntID))
			want.checkPositions(t, r, s, k.At)
			checkKeyedBodies(t, k, want, world.Snapshot())
		}
	})
}

func checkKeyedBodies(t *rapid.T, k *tiers.Keyed[int], want *model, s spatial.Snapshot[int]) {
	ticks := map[int][]int{}
	for tick := range cycle {
		for _, key := range k.AppendDue(nil, uint64(tick)) {
			ticks[key] = append(ticks[key], tick)
		}
	}
	lists := make([][]int, len(want.Periods))
	for key, b := range s.All() {
		tier := want.tierOf(b.Bounds.Center())
		if got, err := k.Of(s, key); got != tier || err != nil {
			t.Fatalf("%v is in tier %d with error %v, want %d", b, got, err, tier)
		}
		if !b.Static {
			want.checkTicks(t, ticks[key], tier)
			delete(ticks, key)
			lists[tier] = append(lists[tier], key)
		}
	}
	if len(ticks) > 0 {
		t.Fatalf("due, but not moving bodies: %v", ticks)
	}
	for tier, list := range lists {
		if got, err := k.AppendBodies(nil, tiers.Tier(tier)); err != nil || !slices.Equal(got, list) {
			t.Fatalf("tier %d lists %v with error %v, want %v", tier, got, err, list)
		}
	}
}

func TestABodyKeepsItsTurnWhereverItMovesAndWhateverItsIndex(t *testing.T) {
	const period, bodies = 5, 60
	k := tiers.NewKeyed[string](tiers.Options{ChunkSize: 1, Periods: []int{period}})
	var world spatial.World[string]
	r, times, first := gen.Seeded(1), map[string]int{}, map[string]int{}
	for tick := range 4 * period {
		world.Clear()
		start := r.Below(bodies)
		for i := range bodies {
			must(t, world.Set(fmt.Sprint("wolf ", (start+i)%bodies), spatial.Body{Bounds: geom.Point(r.WholeVec(99)), Layers: layers.All()}))
		}
		world.Tick()
		must(t, k.Rebuild(world.Snapshot(), tiers.StringID))
		for _, key := range k.AppendDue(nil, uint64(tick)) {
			if tick < period {
				first[key] = tick
			}
			if tick != first[key]+times[key]*period {
				t.Fatalf("%s was first due at tick %d, and is due again at %d", key, first[key], tick)
			}
			times[key]++
		}
	}
	for i := range bodies {
		if got := times[fmt.Sprint("wolf ", i)]; got != 4 {
			t.Errorf("wolf %d was due %d times in 4 periods", i, got)
		}
	}
}

func TestUnknownKeysAndTiersAreNamed(t *testing.T) {
	var k tiers.Keyed[string]
	if _, err := k.Of(spatial.Snapshot[string]{}, "ghost"); !errors.Is(err, spatial.ErrUnknownKey) || !strings.Contains(err.Error(), "ghost") {
		t.Errorf("got error %v", err)
	}
	if got, err := k.AppendBodies([]string{"kept"}, 3); !errors.Is(err, tiers.ErrUnknownTier) || len(got) != 1 {
		t.Errorf("got %v and error %v", got, err)
	}
}
