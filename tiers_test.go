package spatial_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/tiers"
)

// A tiers.Map is itself tested against a plain model.
func TestTiersMatchAMapOfTheMovingBodies(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		s := r.Scene(r.Below(gen.Pick(r, 3, 100, 700)))
		o := tiers.Options{ChunkSize: r.CellSize(s), Periods: []int{1, 3, tiers.Never, 4}}
		keyed, plain := spatial.NewTiers[int](o), tiers.New(o)
		var w spatial.World[int]
		for range 3 {
			for _, p := range s.Proxies {
				if key := r.Below(len(s.Proxies)); r.OneIn(3) || p.Check() != nil {
					w.Remove(key)
				} else {
					must(t, w.Set(key, spatial.Body{Bounds: p.Bounds, Layers: p.Layers, Static: r.OneIn(3)}))
				}
			}
			keyed.Reset()
			plain.Reset()
			for range r.Below(10) {
				box, chunk, tier := r.QueryBox(s), chunkmap.CoordOf(r.Position(s), o.ChunkSize), tiers.Tier(r.Below(5))
				wantList(t, "errors", []string{fmt.Sprint(keyed.AddBox(box, tier), keyed.AddChunk(chunk, tier))},
					fmt.Sprint(plain.AddBox(box, tier), plain.AddChunk(chunk, tier)))
			}
			compareTiers(t, keyed, plain, ticked(&w))
		}
	})
}

func compareTiers(t *rapid.T, keyed *spatial.Tiers[int], plain *tiers.Map, s spatial.Snapshot[int]) {
	var moving []hashgrid.Proxy
	for key, b := range s.All() {
		if !b.Static {
			moving = append(moving, hashgrid.Proxy{ID: uint64(key), Bounds: b.Bounds, Layers: b.Layers})
		}
	}
	keyed.Rebuild(s, tiers.IntID)
	must(t, plain.Rebuild(moving))

	keysOf := func(indices []int32) []int {
		keys := []int{-1}
		for _, i := range indices {
			keys = append(keys, int(moving[i].ID))
		}
		return keys
	}
	for n := range 4 {
		wantList(t, "due", keyed.AppendDue([]int{-1}, uint64(n)), keysOf(plain.AppendDue(nil, uint64(n)))...)
		want, err := plain.AppendBodies(nil, tiers.Tier(n))
		must(t, err)
		got, err := keyed.AppendBodies([]int{-1}, tiers.Tier(n))
		must(t, err)
		wantList(t, "bodies", got, keysOf(want)...)
	}
	for key, b := range s.All() {
		got, err := keyed.Of(s, key)
		must(t, err)
		wantList(t, "tier", []tiers.Tier{got}, plain.At(b.Bounds.Center()))
	}
}

func TestABodyKeepsItsTurnWhereverItMovesAndWhateverItsSlot(t *testing.T) {
	const period, wolves = 5, 60
	lod := spatial.NewTiers[string](tiers.Options{ChunkSize: 1, Periods: []int{period}})
	var w spatial.World[string]
	r, turns := gen.Seeded(1), map[string][]int{}
	for tick := range 3 * period {
		w.Clear()
		first := r.Below(wolves)
		for i := range wolves {
			x := r.Whole(99)
			must(t, w.Set(fmt.Sprint("wolf ", (first+i)%wolves), mover(x, x)))
		}
		lod.Rebuild(ticked(&w), tiers.StringID)
		for _, key := range lod.AppendDue(nil, uint64(tick)) {
			turns[key] = append(turns[key], tick)
		}
	}
	starts := map[int]bool{}
	for key, ticks := range turns {
		wantList(t, key, ticks, ticks[0], ticks[0]+period, ticks[0]+2*period)
		starts[ticks[0]] = true
	}
	wantList(t, "wolves and turns", []int{len(turns), len(starts)}, wolves, period)
}

func TestTiersNameUnknownKeysAndTiers(t *testing.T) {
	var lod spatial.Tiers[string]
	_, err := lod.Of(spatial.Snapshot[string]{}, "ghost")
	wantError(t, err, spatial.ErrUnknownKey, "ghost")
	got, err := lod.AppendBodies([]string{"kept"}, 7)
	wantError(t, err, tiers.ErrUnknownTier, "7")
	wantList(t, "dst", got, "kept")
}

func TestSteadyTiersAllocateNothing(t *testing.T) {
	var w spatial.World[string]
	for i := range 300 {
		must(t, w.Set(fmt.Sprintf("%040d", i), mover(float32(i), float32(i))))
	}
	s := ticked(&w)
	var lod spatial.Tiers[string]
	var keys []string
	wantNoAllocs(t, func() {
		lod.Reset()
		must(t, lod.AddBox(span(0, 50), 0))
		lod.Rebuild(s, tiers.StringID)
		keys = lod.AppendDue(keys[:0], 3)
		tier, err := lod.Of(s, keys[0])
		must(t, err)
		keys, err = lod.AppendBodies(keys, tier)
		must(t, err)
	})
}

func TestABigTiersAmongManySmallOnesAllocatesNothing(t *testing.T) {
	var big, small spatial.Tiers[int]
	big.Rebuild(rowWorld(t, 3000).Snapshot(), tiers.IntID)
	small.Rebuild(rowWorld(t, 10).Snapshot(), tiers.IntID)
	var keys []int
	tick := uint64(0)
	wantNoAllocs(t, func() {
		tick++
		keys = big.AppendDue(keys[:0], tick)
		for range 100 {
			keys = small.AppendDue(keys[:0], tick)
		}
	})
}

// The baseline is a tick of the world, and an op is one body. Each of 1,000
// observers gives tier 0 to all within one chunk size, and tier 1 within three.
func BenchmarkTiers(b *testing.B) {
	for _, c := range []struct {
		scene string
		size  float32
	}{{"uniform-100k", 4}, {"crowd-100k", 64}, {"space-100k", 256}} {
		b.Run(c.scene, func(b *testing.B) {
			f := filmOf(named(b, c.scene))
			w, keys := worldOf(b, f, rand.Uint64)
			lod := spatial.NewTiers[uint64](tiers.Options{ChunkSize: c.size})
			var due []uint64
			var pairs []spatial.Pair[uint64]
			next, tick := f.player(), uint64(0)
			versus(b, len(keys), func() {
				lod.Reset()
				for _, p := range f.moving[0][:1000] {
					eye := geom.Point(p.Bounds.Center())
					must(b, lod.AddBox(eye.Grow(c.size), 0))
					must(b, lod.AddBox(eye.Grow(3*c.size), 1))
				}
				s := w.Snapshot()
				defer s.Release()
				lod.Rebuild(s, tiers.IntID)
				due, tick = lod.AppendDue(due[:0], tick), tick+1
			}, func() {
				frame := next()
				for i, key := range keys {
					must(b, w.Move(key, frame[i].Bounds))
				}
				s := ticked(w)
				defer s.Release()
				pairs = s.AppendPairs(pairs[:0])
			})
		})
	}
}

func TestTiersStayAsTheyWereIfIDPanics(t *testing.T) {
	snapshotOf := func(keys ...string) spatial.Snapshot[string] {
		var world spatial.World[string]
		for _, key := range keys {
			if err := world.Set(key, spatial.Body{Bounds: geom.Rect(0, 0, 1, 1), Layers: layers.Of(0)}); err != nil {
				t.Fatal(err)
			}
		}
		world.Tick()
		return world.Snapshot()
	}
	lod := spatial.NewTiers[string](tiers.Options{Periods: []int{1}})
	lod.Rebuild(snapshotOf("cat", "dog"), tiers.StringID)
	func() {
		defer func() {
			if got := recover(); got != "no ID" {
				t.Errorf("Rebuild panicked with %v, want the panic of id", got)
			}
		}()
		lod.Rebuild(snapshotOf("ant", "bee", "fly"), func(string) uint64 { panic("no ID") })
	}()
	if got := fmt.Sprint(lod.AppendDue(nil, 0)); got != "[cat dog]" {
		t.Errorf("due: %s, want [cat dog]", got)
	}
}

func TestRebuildingTiersFromInsideIDPanics(t *testing.T) {
	var lod spatial.Tiers[int]
	big, small := rowWorld(t, 30).Snapshot(), rowWorld(t, 6).Snapshot()
	wantPanic(t, "rebuild afterwards", func() {
		lod.Rebuild(big, func(key int) uint64 {
			lod.Rebuild(small, tiers.IntID)
			return tiers.IntID(key)
		})
	})
}
