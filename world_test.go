package spatial_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

// worldMachine applies each action to a world and to plain maps.
type worldMachine struct {
	r                 gen.Rand
	scene             *gen.Scene
	world             *spatial.World[int]
	edited, published bodyMap
	holds             []modelHold
	events            eventModel
}

type modelHold struct {
	snapshot spatial.Snapshot[int]
	bodies   bodyMap
}

func TestAWorldMatchesAPlainMap(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		m := worldMachine{r: r, edited: bodyMap{}}
		m.scene = gen.Seeded(uint64(r.Below(1000))).Scene(gen.Pick(r, 4, 12, 24, 300))
		m.world = spatial.NewWorld[int](hashgrid.Options{CellSize: gen.Pick(r, 0, r.CellSize(m.scene))})
		m.sync(t)
		t.Repeat(map[string]func(*rapid.T){
			"set": m.set, "move": m.move, "enclose": m.enclose, "restore": m.restore,
			"optimize": func(*rapid.T) { m.world.Optimize() },
			"remove":   m.remove, "sync": m.sync, "clear": m.clear,
			"tick": m.tick, "tick again": m.tick, "hold": m.hold, "release": m.release, "query": m.query,
			"": m.compareEdits,
		})
	})
}

func (m *worldMachine) key() int { return m.r.Below(len(m.scene.Proxies)) }

func (m *worldMachine) set(t *rapid.T) {
	key, b := m.key(), drawBody(m.r, m.scene)
	wantError(t, m.world.Set(key, b), refusal(b), fmt.Sprint("key ", key))
	if refusal(b) == nil {
		m.edited[key] = b
	}
}

func (m *worldMachine) move(t *rapid.T) {
	key := m.key()
	b, known := m.edited[key]
	b.Bounds = drawBody(m.r, m.scene).Bounds
	want := refusal(b)
	if !known {
		want = spatial.ErrUnknownKey
	}
	wantError(t, m.world.Move(key, b.Bounds), want, fmt.Sprint("key ", key))
	if want == nil {
		m.edited[key] = b
	}
}

func (m *worldMachine) enclose(t *rapid.T) {
	key, margin := m.key(), gen.Pick(m.r, 0, 0.25, 1, 1e30, gen.Inf, -1, gen.NaN)
	b, known := m.edited[key]
	bounds := gen.Pick(m.r, drawBody(m.r, m.scene).Bounds, b.Bounds.Grow(-0.25), b.Bounds)
	var want error
	switch {
	case !known:
		want = spatial.ErrUnknownKey
	case !bounds.Valid() || !(margin >= 0):
		want = hashgrid.ErrInvalidProxy
	default:
		b.Bounds = enclosed(b.Bounds, bounds, margin)
		m.edited[key] = b
	}
	wantError(t, m.world.Enclose(key, bounds, margin), want, fmt.Sprint("key ", key))
}

func (m *worldMachine) restore(t *rapid.T) {
	h := gen.Pick(m.r, append(slices.Clone(m.holds), modelHold{})...)
	m.world.Restore(h.snapshot)
	m.edited, m.published = bodyMap{}, h.bodies
	maps.Copy(m.edited, h.bodies)
	m.compare(t, m.world.Snapshot(), m.published)
}

func (m *worldMachine) remove(*rapid.T) {
	key := m.key()
	m.world.Remove(key)
	delete(m.edited, key)
}

func (m *worldMachine) sync(t *rapid.T) {
	r, named := gen.Seeded(uint64(m.r.Below(1000))), map[int]bool{}
	var want error
	err := m.world.Sync(func(yield func(int, spatial.Body) bool) {
		for range m.scene.Proxies {
			key, b := r.Below(len(m.scene.Proxies)), drawBody(r, m.scene)
			if old, ok := m.edited[key]; ok && r.OneIn(2) {
				b.Bounds = old.Bounds
			}
			if named[key] = true; refusal(b) == nil {
				m.edited[key] = b
			} else {
				want = refusal(b)
			}
			yield(key, b)
		}
	})
	wantError(t, err, want)
	maps.DeleteFunc(m.edited, func(key int, b spatial.Body) bool { return !named[key] && !b.Static })
}

func (m *worldMachine) clear(*rapid.T) {
	if m.r.OneIn(3) {
		m.world.Clear()
		clear(m.edited)
	}
}

// Sometimes it ticks for long enough that the world lets memory go.
func (m *worldMachine) tick(t *rapid.T) {
	for range gen.Pick(m.r, 1, 1, 1, 70) {
		m.world.Tick()
	}
	m.published = maps.Clone(m.edited)
	m.compare(t, m.world.Snapshot(), m.published)
}

func (m *worldMachine) hold(*rapid.T) {
	m.holds = append(m.holds, modelHold{m.world.Snapshot(), m.published})
}

func (m *worldMachine) release(t *rapid.T) {
	if len(m.holds) > 0 {
		i := m.r.Below(len(m.holds))
		s := m.holds[i].snapshot
		m.holds = slices.Delete(m.holds, i, i+1)
		s.Release()
		m.hold(t)
		s.Release()
		wantPanic(t, "after Release", func() { s.Len() })
	}
}

func (m *worldMachine) query(t *rapid.T) {
	if len(m.holds) > 0 {
		h := gen.Pick(m.r, m.holds...)
		m.compare(t, h.snapshot.Retain(), h.bodies)
	}
}

// compare releases s.
func (m *worldMachine) compare(t *rapid.T, s spatial.Snapshot[int], want bodyMap) {
	defer s.Release()
	want.check(t, m.r, m.scene, s)
	m.events.check(t, m.r, m.scene, s, want)
}

func (m *worldMachine) compareEdits(t *rapid.T) {
	wantList(t, "Len", []int{m.world.Len()}, len(m.edited))
	if got := maps.Collect(m.world.All()); !maps.Equal(got, m.edited) {
		t.Fatalf("All gives %v, want %v", got, m.edited)
	}
	for key := range m.scene.Proxies {
		want, ok := m.edited[key]
		wantList(t, "Get", listOf(m.world.Get(key)), listOf(want, ok)...)
	}
}

func TestZeroValuesAreEmpty(t *testing.T) {
	var w spatial.World[int]
	r := gen.Seeded(1)
	scene := r.Scene(5)
	bodyMap{}.check(t, r, scene, spatial.Snapshot[int]{}.Retain())
	bodyMap{}.check(t, r, scene, w.Snapshot())
	must(t, w.Set(1, mover(0, 1)))
	bodyMap{}.check(t, r, scene, w.Snapshot())
	bodyMap{1: mover(0, 1)}.check(t, r, scene, ticked(&w))
	spatial.Snapshot[int]{}.Release()
}

func TestNewWorldPanicsOnABadCellSize(t *testing.T) {
	wantPanic(t, "CellSize", func() { spatial.NewWorld[int](hashgrid.Options{CellSize: -1}) })
}

func TestSyncReportsTheFirstRefusalAndTheCount(t *testing.T) {
	var w spatial.World[int]
	err := w.Sync(slices.All([]spatial.Body{mover(0, 1), mover(1, 0), {}, mover(2, 3)}))
	wantError(t, err, hashgrid.ErrInvalidProxy, "key 1", "2 bodies")
	wantList(t, "Len", []int{w.Len()}, 2)
}

func TestAKeyThatHoldsANaNIsRefused(t *testing.T) {
	var w spatial.World[any]
	must(t, w.Set(1, mover(0, 1)))
	for _, key := range []any{math.NaN(), geom.V(0, gen.NaN, 0), [1]any{gen.NaN}} {
		wantError(t, w.Set(key, mover(0, 1)), spatial.ErrInvalidKey, "NaN")
		wantError(t, w.Move(key, span(0, 1)), spatial.ErrUnknownKey, "NaN")
		w.Remove(key)
	}
	wantList(t, "Len", []int{ticked(&w).Len()}, 1)
}

func TestKeysAreEqualAsInAGoMap(t *testing.T) {
	type pair struct {
		name string
		id   any
	}
	var w spatial.World[any]
	keys := []any{nil, 0, uint8(0), "", "a", float32(0), true, false, new(int), pair{"a", 1}, pair{"a", nil}, 1i}
	for i, key := range keys {
		must(t, w.Set(key, mover(float32(i), 99)))
	}
	must(t, w.Set(gen.NegZero, mover(5, 99)))
	s := ticked(&w)
	wantList(t, "Len", []int{s.Len()}, len(keys))
	for i, key := range keys {
		wantList(t, fmt.Sprint("Get of ", key), listOf(s.Get(key)), mover(float32(i), 99))
	}
}

func TestEveryKindOfEditShowsAtTheNextTick(t *testing.T) {
	for _, static := range []bool{false, true} {
		var w spatial.World[int]
		b := mover(0, 1)
		b.Static = static
		for _, edit := range []func(){
			func() {},
			func() { b.Bounds.Max.Z++ },
			func() { b.Layers = layers.Of(1) },
			func() { b.Ignores = layers.Of(2) },
			func() { b.Static = !static },
		} {
			edit()
			must(t, w.Set(7, b))
			wantList(t, "Get", listOf(ticked(&w).Get(7)), b)
		}
	}
}

// A big world gives its awake bodies new indices to suit the order of their edits.
func TestAnyOrderOfEditsKeepsEachBodyWithItsKey(t *testing.T) {
	t.Run("packed", func(t *testing.T) { checkSteadyOrder(t, func(i int) int { return i }) })
	t.Run("strings", func(t *testing.T) { checkSteadyOrder(t, strconv.Itoa) })
}

func checkSteadyOrder[K comparable](t *testing.T, key func(int) K) {
	const bodies = 1100
	var w spatial.World[K]
	var contacts spatial.Contacts[K]
	for tick := range 10 {
		x := func(i int) float32 { return float32(i + tick) }
		for n := range bodies {
			i := n * min(1+6*tick, 7) % bodies
			must(t, w.Set(key(i), mover(x(i), x(i+1))))
		}
		s := ticked(&w)
		if began, ended := contacts.Update(s); tick > 0 && len(began)+len(ended) > 0 {
			t.Fatalf("%v began and %v ended at tick %d", began, ended, tick)
		}
		for i := range bodies {
			wantList(t, "Get", listOf(s.Get(key(i))), mover(x(i), x(i+1)))
			wantList(t, "keys", s.AppendOverlapping(nil, span(x(i)+0.5, x(i)+0.5), layers.All()), key(i))
		}
		s.Release()
	}
}

func TestKeysOfAnySizeAnswerAlike(t *testing.T) {
	checkKeys(t, "a", "b", "c")
	checkKeys[int8](t, -1, 0, 1)
	checkKeys[uint64](t, 1<<64-1, 0, 1<<32)
	checkKeys(t, [2]uint32{1, 2}, [2]uint32{2, 1}, [2]uint32{})
	checkKeys(t, new(int), new(int), nil)
}

func checkKeys[K comparable](t *testing.T, gone, crate, floor K) {
	var w spatial.World[K]
	must(t, w.Set(gone, mover(0, 1)))
	must(t, w.Set(crate, mover(1, 2)))
	must(t, w.Set(floor, wall(2, 3)))
	w.Remove(gone)
	s, all := ticked(&w), layers.All()
	wantList(t, "AppendOverlapping", s.AppendOverlapping([]K{gone}, rowBox, all), gone, crate, floor)
	wantList(t, "Overlapping", slices.Collect(s.Overlapping(rowBox, all)), crate, floor)
	wantList(t, "AppendPairs", s.AppendPairs(nil), spatial.Pair[K]{A: crate, B: floor})
	wantList(t, "AppendRaycast", mapped(s.AppendRaycast(nil, rowRay, 99, all), func(h spatial.Hit[K]) K { return h.Key }), crate, floor)
	wantList(t, "Nearest", listOf(s.Nearest(geom.V(4, 0, 0), 9, all)), spatial.Neighbor[K]{Key: floor, Distance: 1})
}

func TestEncloseEditsOnlyABodyThatEscapesOrShrinks(t *testing.T) {
	var w spatial.World[int]
	must(t, w.Set(0, mover(0, 1)))
	for _, step := range []struct{ bounds, want geom.AABB }{
		{span(0, 1), span(0, 1)},
		{span(0, 9), span(0, 9).Grow(1)},
		{span(1, 10), span(0, 9).Grow(1)},
		{span(3, 6), span(0, 9).Grow(1)},
		{span(3, 5), span(3, 5).Grow(1)},
	} {
		must(t, w.Enclose(0, step.bounds, 1))
		b, _ := ticked(&w).Get(0)
		wantList(t, fmt.Sprint("the box for ", step.bounds), []geom.AABB{b.Bounds}, step.want)
	}
}

func TestRestoreRefusesASnapshotThatIsNotItsOwn(t *testing.T) {
	w := rowWorld(t, 6)
	var rs spatial.Realms[int, int]
	must(t, rs.Open(0, spatial.RealmOptions{}))
	rs.Tick()
	lent, err := rs.Snapshot().Realm(0)
	must(t, err)
	for _, s := range []spatial.Snapshot[int]{rowWorld(t, 6).Snapshot().Retain(), rowWorld(t, 0).Snapshot(), lent, lent.Retain()} {
		wantPanic(t, "another world", func() { w.Restore(s) })
	}
	released := w.Snapshot()
	released.Release()
	wantPanic(t, "after Release", func() { w.Restore(released) })
	wantList(t, "Len", []int{w.Len(), w.Snapshot().Len()}, 6, 6)
}

func TestALoopOverAllMayEditTheWorld(t *testing.T) {
	const bodies = 300
	w := rowWorld(t, bodies)
	var seen, want []int
	for key := range w.All() {
		if key%10 != 1 {
			want = append(want, key)
		}
	}
	for key, b := range w.All() {
		wantList(t, "the body", listOf(w.Get(key)), b)
		seen = append(seen, key)
		if key%10 == 0 {
			w.Remove(key + 1)
		}
		must(t, w.Set(-1-key, mover(0, 1)))
		must(t, w.Move(bodies-1, span(0, float32(key))))
		must(t, w.Move(key, span(0, 1)))
		w.Tick()
	}
	wantList(t, "keys", slices.DeleteFunc(seen, func(key int) bool { return key%10 == 1 }), want...)
}

// A sequence that ticks the world, or replaces many keys, makes it move bodies between grids.
func TestSyncKeepsWhatItNamedWhileBodiesChangePlace(t *testing.T) {
	const bodies = 600
	w := rowWorld(t, bodies)
	must(t, w.Sync(func(yield func(int, spatial.Body) bool) {
		for key := 0; key < bodies; key += 2 {
			yield(key, mover(float32(key), float32(key+2+key%4)))
			if key%7 == 0 {
				w.Tick()
			}
		}
	}))
	for key := range bodies {
		_, got := w.Get(key)
		wantList(t, fmt.Sprint("whether key ", key, " stayed"), []bool{got}, key%2 == 0 || key%3 == 2)
	}
}
