//go:build !race

// Under the race detector, pools drop what they hold.

package spatial_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

// bytesHeldBy returns how much the heap grows by while build runs, with what it
// returns still alive.
func bytesHeldBy[T any](build func() T) int {
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := live()
	built := build()
	defer runtime.KeepAlive(built)
	return live() - before
}

func wantBelow(t *testing.T, what string, got, limit int) {
	t.Helper()
	if t.Log(what, got); got >= limit {
		t.Errorf("%s: %d, want under %d", what, got, limit)
	}
}

func TestQueriesAllocateNothing(t *testing.T) {
	for _, bodies := range []int{6, 300} {
		s := rowWorld(t, bodies).Snapshot()
		for _, queries := range []map[string]func(){otherQueries(s), callbackQueries(s, func() bool { return true })} {
			for name, query := range queries {
				t.Run(name, func(t *testing.T) { wantNoAllocs(t, query) })
			}
		}
		count := 0
		wantNoAllocs(t, func() {
			for range s.All() {
				count++
			}
			for range s.Moving() {
				count++
			}
			for range s.Pairs() {
				count++
			}
			for range s.Overlapping(geom.Sphere{Radius: float32(count)}, layers.All()) {
				count++
			}
			refine := func(h spatial.Hit[int]) (spatial.Hit[int], bool) { count++; return h, true }
			s.RaycastFunc(rowRay, 99, layers.All(), refine)
			s.ShapecastFunc(rowSweep, layers.All(), refine)
			s.NearestFunc(geom.Vec3{}, 9, layers.All(), func(spatial.Neighbor[int]) bool { return count > 0 })
		})
	}
}

func TestASteadyWorldAllocatesNothing(t *testing.T) {
	type key struct {
		kind string
		id   int
	}
	var (
		w        spatial.World[key]
		trigger  spatial.Trigger[key]
		contacts spatial.Contacts[key]
		history  [5]spatial.Snapshot[key]
		n        int
	)
	wantNoAllocs(t, func() {
		n++
		must(t, w.Sync(func(yield func(key, spatial.Body) bool) {
			for id := n; id < n+100; id++ {
				yield(key{"unit", id}, mover(float32(id-n), float32(id-n+1)))
			}
		}))
		must(t, w.Move(key{"unit", n}, span(-1, 1)))
		w.Remove(key{"wall", n - 1})
		must(t, w.Set(key{"wall", n}, wall(3, 9)))
		s := ticked(&w)
		trigger.Update(s, span(0, 20), layers.All())
		contacts.Update(s)
		history[n%len(history)].Release()
		history[n%len(history)] = s
	})
}

func TestAnOrderThatDriftsFromTheIndicesAllocatesNothing(t *testing.T) {
	const bodies = 1100
	w, n := new(spatial.World[int]), 0
	wantNoAllocs(t, func() {
		n++
		for i := range bodies {
			must(t, w.Set(i*(1+6*(n/20%2))%bodies, mover(float32(i), float32(i+n%2))))
		}
		w.Tick()
	})
}

func TestAMillionKeysThatComeAndGoLeaveMemoryFlat(t *testing.T) {
	keys := 1_000_000
	if testing.Short() {
		keys = 50_000
	}
	wantBelow(t, "bytes held", bytesHeldBy(func() *spatial.World[int] {
		w := new(spatial.World[int])
		for key := range keys {
			w.Remove(key - 100)
			must(t, w.Set(key, mover(float32(key), float32(key))))
			if key%100 == 0 {
				if s := ticked(w); key%300 != 0 { // the others are forgotten
					s.Release()
				}
			}
		}
		return w
	}), 200_000)
}

func TestTheMemoryOfABurstIsLetGo(t *testing.T) {
	wantBelow(t, "bytes held", bytesHeldBy(func() any {
		var trigger spatial.Trigger[int]
		var contacts spatial.Contacts[int]
		w := rowWorld(t, 20_000)
		var held []spatial.Snapshot[int]
		for n := range 200 {
			must(t, w.Move(0, span(0, float32(n%2))))
			s := ticked(w)
			trigger.Update(s, span(0, 1e9), layers.All())
			contacts.Update(s)
			held = append(held, s)
			if n == 3 {
				for key := 10; key < 20_000; key++ {
					w.Remove(key)
				}
			}
		}
		for _, s := range held {
			s.Release()
		}
		for n := range 200 {
			must(t, w.Move(0, span(0, float32(n%2))))
			w.Tick()
		}
		return []any{w, &trigger, &contacts}
	}), 40_000)
}

// A ring of snapshots keeps a copy of what each tick changed.
func TestOldCopiesAreLetGoOnceEditsStop(t *testing.T) {
	oneCopy := bytesHeldBy(func() *spatial.World[int] { return rowWorld(t, 3000) })
	wantBelow(t, "bytes held", bytesHeldBy(func() *spatial.World[int] {
		w := rowWorld(t, 3000)
		var ring [30]spatial.Snapshot[int]
		for n := range 300 {
			if n < len(ring) {
				must(t, w.Set(-1-n, wall(0, 1)))
				must(t, w.Set(-1000-n, mover(0, 1)))
			}
			ring[n%len(ring)].Release()
			ring[n%len(ring)] = ticked(w)
		}
		return w
	}), 3*oneCopy)
}

func TestSceneryThatSeldomChangesAllocatesNothing(t *testing.T) {
	w, n := rowWorld(t, 300), 0
	wantNoAllocs(t, func() {
		n++
		w.Remove(-n)
		must(t, w.Set(-n-1, wall(0, 1)))
		for range 200 {
			w.Tick()
		}
	})
}

func TestARemovedPointerKeyCanBeCollected(t *testing.T) {
	type entity struct{ _ [64]byte }
	type world = spatial.World[*entity]
	for name, remove := range map[string]func(*world, *entity){
		"Remove": (*world).Remove,
		"Clear":  func(w *world, _ *entity) { w.Clear() },
		"Sync":   func(w *world, _ *entity) { must(t, w.Sync(func(func(*entity, spatial.Body) bool) {})) },
	} {
		var w world
		var trigger spatial.Trigger[*entity]
		var contacts spatial.Contacts[*entity]
		tick := func() {
			s := ticked(&w)
			defer s.Release()
			trigger.Update(s, span(0, 1), layers.All())
			contacts.Update(s)
		}
		key := new(entity)
		watch := weak.Make(key)
		must(t, w.Set(key, mover(0, 1)))
		for range 3 {
			must(t, w.Set(new(entity), mover(0, 1)))
			tick()
		}
		remove(&w, key)
		tick() // reports the key as having left
		tick()
		if runtime.GC(); watch.Value() != nil {
			t.Errorf("a key is still held after %s", name)
		}
		runtime.KeepAlive([]any{&w, &trigger, &contacts})
	}
}

// The release is a data race, so this cannot run under the race detector.
func TestAQueryThatIsReleasedMidwayIsRightOrPanics(t *testing.T) {
	const bodies = 3000
	w := rowWorld(t, bodies)
	queries := []func(spatial.Snapshot[int]) int{
		func(s spatial.Snapshot[int]) int { return len(s.AppendPairs(nil)) },
		func(s spatial.Snapshot[int]) int {
			return slices.Max(s.AppendOverlapping(nil, span(0, bodies), layers.All()))
		},
		func(s spatial.Snapshot[int]) int { return len(s.AppendRaycast(nil, rowRay, bodies, layers.All())) },
		func(s spatial.Snapshot[int]) int {
			return len(s.AppendNearest(nil, geom.Vec3{}, bodies, bodies, layers.All()))
		},
	}
	for round := range 200 {
		query, s := queries[round%len(queries)], w.Snapshot()
		want := query(s)
		place := func(x float32) {
			for key := range bodies {
				must(t, w.Move(key, span(x+float32(key), x+float32(key+2))))
			}
			w.Tick()
		}
		place(-1e5)
		done := make(chan string)
		go func() {
			defer func() { done <- fmt.Sprint(recover()) }()
			for {
				if got := query(s); got != want {
					panic(fmt.Sprint("got ", got, ", want ", want))
				}
				runtime.Gosched()
			}
		}()
		runtime.Gosched()
		query(s)
		s.Release()
		place(1e5) // overwrites the memory of s
		if got := <-done; !strings.Contains(got, "after Release") {
			t.Fatal(got)
		}
		place(0)
	}
}

func TestAWorldWhoseBodiesWakeAndSleepAllocatesNothing(t *testing.T) {
	const bodies, awake, waking = 1000, 100, 10
	w := rowWorld(t, bodies)
	var contacts spatial.Contacts[int]
	n := 0
	tick := func() {
		n++
		for i := range awake {
			key := (waking*n + i) % bodies
			x := float32(key) + float32(n%2)/2
			must(t, w.Move(key, span(x, x+2)))
		}
		s := ticked(w)
		contacts.Update(s)
		s.Release()
	}
	for range 3000 { // each size of grid needs a few merges to reach its largest
		tick()
	}
	wantNoAllocs(t, tick)
}

func TestHeldSnapshotsShareWhatDidNotChange(t *testing.T) {
	const bodies = 30_000
	held := func(snapshots int) int {
		return bytesHeldBy(func() (all []spatial.Snapshot[int]) {
			w := rowWorld(t, bodies)
			for n := range snapshots {
				w.Remove(1000 * n)
				all = append(all, ticked(w))
			}
			return all
		})
	}
	wantBelow(t, "bytes that 20 snapshots hold", held(20), held(1)*11/10)
}

func TestRealmsAreSmall(t *testing.T) {
	const count = 500
	for _, c := range []struct {
		before, after, limit int
		cell                 float32
	}{
		{0, 0, 1000, 0},
		{10, 10, 8000, 0},
		{10, 10, 8000, 4},
		{10, 0, 1000, 0},
		{100, 10, 8000, 0},
	} {
		wantBelow(t, fmt.Sprintf("bytes a realm for %+v", c), bytesHeldBy(func() *spatial.Realms[int, int] {
			rs := new(spatial.Realms[int, int])
			for name := range count {
				must(t, rs.Open(name, spatial.RealmOptions{Grid: hashgrid.Options{CellSize: c.cell}, DormantAfter: 1}))
			}
			for tick := range 4 {
				for key := range count * c.before {
					b := mover(float32(key/count), float32(key/count+tick))
					b.Static = key/count%3 == 0
					must(t, rs.Set(key%count, key, b))
				}
				rs.Tick()
			}
			for key := count * c.after; key < count*c.before; key++ {
				rs.Remove(key)
			}
			if c.after < c.before {
				for range 400 {
					rs.Tick()
				}
			}
			return rs
		})/count, c.limit)
	}
}

func TestARealmThatIsLeftAloneLetsItsOldCopiesGo(t *testing.T) {
	const count, bodies = 100, 10
	for _, period := range []int{1, 4} {
		wantBelow(t, fmt.Sprintf("bytes a realm that was edited every %d ticks", period), bytesHeldBy(func() *spatial.Realms[int, int] {
			rs := new(spatial.Realms[int, int])
			for name := range count {
				must(t, rs.Open(name, spatial.RealmOptions{DormantAfter: 1}))
			}
			var ring [200]spatial.RealmsSnapshot[int, int]
			for tick := range 600 {
				for key := 0; key < count*bodies && tick < 40 && tick%period == 0; key++ {
					must(t, rs.Set(key%count, key, mover(0, float32(tick))))
				}
				rs.Tick()
				ring[tick%len(ring)].Release()
				ring[tick%len(ring)] = rs.Snapshot()
			}
			return rs
		})/count, 8000)
	}
}

func TestRealmsThatOpenAndCloseLeaveMemoryFlat(t *testing.T) {
	wantBelow(t, "bytes held", bytesHeldBy(func() *spatial.Realms[int, int] {
		rs := new(spatial.Realms[int, int])
		for name := range 10_000 {
			must(t, rs.Open(name, spatial.RealmOptions{IdlePeriod: name}))
			must(t, rs.Set(name, name, mover(0, 1)))
			if name >= 10 {
				must(t, rs.Clear(name-10))
				must(t, rs.Close(name-10))
			}
			rs.Tick()
			if s := rs.Snapshot(); name%3 != 0 { // the others are forgotten
				s.Release()
			}
		}
		return rs
	}), 100_000)
}

func TestSteadyRealmsAllocateNothing(t *testing.T) {
	const realms, bodies = 40, 200
	rs := new(spatial.Realms[int, int])
	for name := range realms {
		must(t, rs.Open(name, spatial.RealmOptions{IdlePeriod: 4}))
	}
	for key := range bodies {
		must(t, rs.Set(key%realms, key, mover(0, 1)))
	}
	must(t, rs.Observe(0, true))
	n := 0
	wantNoAllocs(t, func() {
		n++
		for key := range bodies {
			must(t, rs.Move(key, span(0, float32(n))))
		}
		must(t, rs.Teleport(0, n%realms, span(0, 1)))
		rs.Tick()
		all := rs.Snapshot()
		defer all.Release()
		if _, ok := all.Home(0); !ok {
			t.Fatal("body 0 has no home")
		}
	})
}

func TestAKeyRemovedFromARealmCanBeCollected(t *testing.T) {
	type entity struct{ _ [64]byte }
	var rs spatial.Realms[int, *entity]
	key := new(entity)
	watch := weak.Make(key)
	for name := range 30 {
		must(t, rs.Open(name, spatial.RealmOptions{}))
		must(t, rs.Set(name, new(entity), mover(0, 1)))
		must(t, rs.Set(name, key, mover(0, 1)))
		rs.Tick()
	}
	rs.Remove(key)
	rs.Tick()
	if runtime.GC(); watch.Value() != nil {
		t.Error("the key is still held")
	}
	runtime.KeepAlive(&rs)
}
