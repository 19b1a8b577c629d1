package spatial_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

const modelRealms, modelKeys = 4, 24

// realmsMachine applies each action to a set of realms and to plain maps.
type realmsMachine struct {
	r         gen.Rand
	scene     *gen.Scene
	realms    *spatial.Realms[int, int]
	open      map[int]*modelRealm
	names     []int // in the order that they were opened
	observers map[int]bool
	published map[int]bodyMap
	holds     []modelRealmsHold
	events    [modelRealms]eventModel
}

type modelRealm struct {
	options      spatial.RealmOptions
	bodies       bodyMap
	pinned       bool
	idle, behind int // ticks since it had attention, and since it was due
}

type modelRealmsHold struct {
	snapshot spatial.RealmsSnapshot[int, int]
	realms   map[int]bodyMap
}

func TestRealmsMatchPlainMaps(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		m := realmsMachine{
			r: r, scene: gen.Seeded(uint64(r.Below(1000))).Scene(12), realms: spatial.NewRealms[int, int](r.Below(4)),
			open: map[int]*modelRealm{}, observers: map[int]bool{},
		}
		for range modelRealms {
			m.openOne(t)
		}
		for range 2 * modelKeys {
			m.set(t)
		}
		t.Repeat(map[string]func(*rapid.T){
			"open": m.openOne, "close": m.closeOne, "clear": m.clear, "pin": m.pin, "observe": m.observe,
			"set": m.set, "move": m.move, "enclose": m.enclose, "teleport": m.teleport, "remove": m.remove,
			"tick": m.tick, "tick again": m.tick, "query": m.query, "": m.compareEdits,
		})
	})
}

// realm draws a name, and returns its realm or the error for using it.
func (m *realmsMachine) realm() (int, *modelRealm, error) {
	name := m.r.Below(modelRealms)
	if m.open[name] == nil {
		return name, nil, spatial.ErrUnknownRealm
	}
	return name, m.open[name], nil
}

func (m *realmsMachine) find(key int) (name int, b spatial.Body, err error) {
	for name, realm := range m.open {
		if b, ok := realm.bodies[key]; ok {
			return name, b, nil
		}
	}
	return 0, b, spatial.ErrUnknownKey
}

func firstError(errs ...error) error {
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}

// apply checks the error of a call, and makes the same change if there is none.
func apply(t *rapid.T, got, want error, change func()) {
	t.Helper()
	if wantError(t, got, want); want == nil {
		change()
	}
}

func (m *realmsMachine) put(name, key int, b spatial.Body) {
	for _, realm := range m.open {
		delete(realm.bodies, key)
	}
	m.open[name].bodies[key] = b
}

func (m *realmsMachine) openOne(t *rapid.T) {
	name, realm, _ := m.realm()
	o := spatial.RealmOptions{IdlePeriod: m.r.Below(4), DormantAfter: m.r.Below(6)}
	o.Grid.CellSize = gen.Pick(m.r, 0, m.r.CellSize(m.scene))
	var want error
	if realm != nil {
		want = spatial.ErrRealmOpen
	}
	apply(t, m.realms.Open(name, o), want, func() {
		m.open[name] = &modelRealm{options: o, bodies: bodyMap{}}
		m.names = append(m.names, name)
	})
}

func (m *realmsMachine) closeOne(t *rapid.T) {
	name, realm, want := m.realm()
	if want == nil && len(realm.bodies) > 0 {
		want = spatial.ErrRealmNotEmpty
	}
	apply(t, m.realms.Close(name), want, func() {
		delete(m.open, name)
		m.names = without(m.names, []int{name})
	})
}

func (m *realmsMachine) clear(t *rapid.T) {
	name, realm, want := m.realm()
	apply(t, m.realms.Clear(name), want, func() {
		for key := range realm.bodies {
			delete(m.observers, key)
		}
		clear(realm.bodies)
	})
}

func (m *realmsMachine) pin(t *rapid.T) {
	name, realm, want := m.realm()
	pinned := m.r.OneIn(3)
	apply(t, m.realms.Pin(name, pinned), want, func() { realm.pinned = pinned })
}

func (m *realmsMachine) observe(t *rapid.T) {
	key, observer := m.r.Below(modelKeys), !m.r.OneIn(3)
	_, _, want := m.find(key)
	apply(t, m.realms.Observe(key, observer), want, func() { m.observers[key] = observer })
}

func (m *realmsMachine) set(t *rapid.T) {
	name, _, unknown := m.realm()
	key, b := m.r.Below(modelKeys), drawBody(m.r, m.scene)
	apply(t, m.realms.Set(name, key, b), firstError(unknown, refusal(b)), func() { m.put(name, key, b) })
}

func (m *realmsMachine) move(t *rapid.T) {
	key := m.r.Below(modelKeys)
	name, b, unknown := m.find(key)
	b.Bounds = drawBody(m.r, m.scene).Bounds
	apply(t, m.realms.Move(key, b.Bounds), firstError(unknown, refusal(b)), func() { m.put(name, key, b) })
}

func (m *realmsMachine) enclose(t *rapid.T) {
	key := m.r.Below(modelKeys)
	name, b, unknown := m.find(key)
	old := b.Bounds
	b.Bounds = gen.Pick(m.r, drawBody(m.r, m.scene).Bounds, old.Grow(-0.25))
	apply(t, m.realms.Enclose(key, b.Bounds, 0.5), firstError(unknown, refusal(b)), func() {
		b.Bounds = enclosed(old, b.Bounds, 0.5)
		m.put(name, key, b)
	})
}

func (m *realmsMachine) teleport(t *rapid.T) {
	key := m.r.Below(modelKeys)
	_, b, unknownKey := m.find(key)
	name, _, unknownRealm := m.realm()
	b.Bounds = drawBody(m.r, m.scene).Bounds
	want := firstError(unknownKey, unknownRealm, refusal(b))
	apply(t, m.realms.Teleport(key, name, b.Bounds), want, func() { m.put(name, key, b) })
}

func (m *realmsMachine) remove(*rapid.T) {
	key := m.r.Below(modelKeys)
	m.realms.Remove(key)
	delete(m.observers, key)
	for _, realm := range m.open {
		delete(realm.bodies, key)
	}
}

func (m *realmsMachine) info(realm *modelRealm) spatial.RealmInfo {
	info := spatial.RealmInfo{Bodies: len(realm.bodies), Pinned: realm.pinned}
	for key := range realm.bodies {
		if m.observers[key] {
			info.Observers++
		}
	}
	if info.Pinned || info.Observers > 0 {
		realm.idle = 0
	}
	info.Dormant = realm.options.DormantAfter > 0 && realm.idle >= realm.options.DormantAfter
	return info
}

func (m *realmsMachine) tick(t *rapid.T) {
	for range gen.Pick(m.r, 1, 1, 1, 5, 200) {
		due := m.realms.Tick()
		m.checkDue(t, due)
		clear(due)
	}
	m.published = map[int]bodyMap{}
	for name, realm := range m.open {
		m.published[name] = maps.Clone(realm.bodies)
	}
	m.holds = append(m.holds, modelRealmsHold{m.realms.Snapshot(), m.published})
	m.compare(t, len(m.holds)-1)
}

func (m *realmsMachine) checkDue(t *rapid.T, due []spatial.Due[int]) {
	ran := 0
	for name, realm := range m.open {
		info := m.info(realm)
		realm.idle++
		realm.behind++
		runs := slices.Contains(due, spatial.Due[int]{Realm: name, Ticks: realm.behind})
		late := realm.behind >= realm.options.IdlePeriod
		if runs && info.Dormant || !runs && !info.Dormant && (late || info.Pinned || info.Observers > 0) {
			t.Fatalf("realm %d is %+v, and %v are due", name, realm, due)
		}
		if runs {
			realm.behind, ran = 0, ran+1
		}
	}
	wantList(t, "realms due", []int{len(due)}, ran)
}

func (m *realmsMachine) query(t *rapid.T) {
	m.holds = append(m.holds, modelRealmsHold{m.realms.Snapshot(), m.published})
	m.compare(t, m.r.Below(len(m.holds)))
}

// compare checks one of the holds, and often releases it.
func (m *realmsMachine) compare(t *rapid.T, hold int) {
	h, homes := m.holds[hold], map[int][]int{}
	all := h.snapshot.Retain()
	defer all.Release()
	if !m.r.OneIn(3) {
		h.snapshot.Release()
		h.snapshot.Release()
		wantPanic(t, "after Release", func() { h.snapshot.RealmOf(0) })
		m.holds = slices.Delete(m.holds, hold, hold+1)
	}
	for name := range modelRealms {
		bodies, open := h.realms[name]
		s, err := all.Realm(name)
		if !open {
			wantError(t, err, spatial.ErrUnknownRealm, fmt.Sprint("realm ", name))
		} else {
			must(t, err)
		}
		r := gen.Seeded(uint64(m.r.Below(1000)))
		bodies.check(t, r, m.scene, s)
		m.events[name].check(t, r, m.scene, s, bodies)
		for key := range bodies {
			homes[key] = []int{name}
			home, _ := all.Home(key)
			wantList(t, "Home", []spatial.Snapshot[int]{home}, s)
		}
	}
	wantList(t, "Len", []int{all.Len()}, len(homes))
	for key := range modelKeys {
		wantList(t, "RealmOf", listOf(all.RealmOf(key)), homes[key]...)
		home, ok := all.Home(key)
		wantList(t, "Home is found and has bodies", []bool{ok, home.Len() > 0}, homes[key] != nil, homes[key] != nil)
	}
}

func (m *realmsMachine) compareEdits(t *rapid.T) {
	wantList(t, "Names", slices.Collect(m.realms.Names()), m.names...)
	bodies := 0
	for name, realm := range m.open {
		info, err := m.realms.Info(name)
		must(t, err)
		wantList(t, "Info", []spatial.RealmInfo{info}, m.info(realm))
		bodies += info.Bodies
	}
	wantList(t, "Len", []int{m.realms.Len()}, bodies)
	for key := range modelKeys {
		name, b, err := m.find(key)
		wantList(t, "RealmOf", listOf(m.realms.RealmOf(key)), listOf(name, err == nil)...)
		wantList(t, "Get", listOf(m.realms.Get(key)), listOf(b, err == nil)...)
	}
}

func TestALentSnapshotEndsWithItsLenderUnlessRetained(t *testing.T) {
	var rs spatial.Realms[string, string]
	must(t, rs.Open("town", spatial.RealmOptions{}))
	must(t, rs.Set("town", "hero", mover(0, 1)))
	rs.Tick()
	all := rs.Snapshot()
	lent, _ := all.Home("hero")
	lent.Release()
	wantList(t, "Len after releasing what was lent", []int{lent.Len(), all.Len()}, 1, 1)

	kept := lent.Retain()
	all.Release()
	wantPanic(t, "after Release", func() { lent.Len() })
	for x := range 8 {
		must(t, rs.Move("hero", span(float32(x), 9)))
		rs.Tick()
	}
	wantList(t, "the retained body", listOf(kept.Get("hero")), mover(0, 1))
	kept.Release()
	wantPanic(t, "after Release", func() { kept.Len() })
}

func TestAppendKeysListsWhatClearRemoves(t *testing.T) {
	var rs spatial.Realms[string, string]
	wall := mover(0, 1)
	wall.Static = true
	must(t, rs.Open("town", spatial.RealmOptions{}))
	must(t, rs.Open("crypt", spatial.RealmOptions{}))
	must(t, rs.Set("crypt", "wall", wall))
	must(t, rs.Set("crypt", "hero", mover(0, 1)))
	rs.Tick()
	must(t, rs.Teleport("hero", "town", span(0, 1)))
	must(t, rs.Set("crypt", "ghoul", mover(0, 1)))

	keys, err := rs.AppendKeys([]string{"kept"}, "crypt")
	must(t, err)
	wantList(t, "keys", keys, "kept", "ghoul", "wall")
	must(t, rs.Clear("crypt"))
	wantList(t, "Len after Clear", []int{rs.Len()}, 1)

	keys, err = rs.AppendKeys(keys[:1], "moon")
	wantError(t, err, spatial.ErrUnknownRealm, "moon")
	wantList(t, "keys after an error", keys, "kept")
}

func TestRealmErrorsNameTheirCause(t *testing.T) {
	var rs spatial.Realms[any, any]
	must(t, rs.Open("town", spatial.RealmOptions{}))
	must(t, rs.Set("town", "hero", mover(0, 1)))
	wantError(t, rs.Open("town", spatial.RealmOptions{}), spatial.ErrRealmOpen, "town")
	wantError(t, rs.Open(math.NaN(), spatial.RealmOptions{}), spatial.ErrInvalidKey, "realm NaN")
	wantError(t, rs.Set("town", math.NaN(), mover(0, 1)), spatial.ErrInvalidKey, "key NaN")
	wantError(t, rs.Close("town"), spatial.ErrRealmNotEmpty, "town", "bodies: 1")
	wantError(t, rs.Teleport("hero", "moon", span(0, 1)), spatial.ErrUnknownRealm, "moon")
	wantError(t, rs.Teleport("ghost", "town", span(0, 1)), spatial.ErrUnknownKey, "ghost")
	_, err := rs.Info("moon")
	wantError(t, err, spatial.ErrUnknownRealm, "moon")

	for word, o := range map[string]spatial.RealmOptions{
		"IdlePeriod": {IdlePeriod: -1}, "DormantAfter": {DormantAfter: -1}, "CellSize": {Grid: hashgrid.Options{CellSize: -1}},
	} {
		wantPanic(t, word, func() { must(t, rs.Open("moon", o)) })
	}
	wantList(t, "due", rs.Tick(), spatial.Due[any]{Realm: "town", Ticks: 1})
	wantList(t, "Len", []int{rs.Snapshot().Len()}, 1)
}

func TestARealmUsesItsCellSizeWhileItHasEnoughBodies(t *testing.T) {
	var rs spatial.Realms[int, int]
	must(t, rs.Open(0, spatial.RealmOptions{Grid: hashgrid.Options{CellSize: 8}}))
	for _, bodies := range []int{5, 5, 40, 40, 40, 5, 5, 40} {
		must(t, rs.Clear(0))
		for key := range bodies {
			must(t, rs.Set(0, key, mover(float32(key), float32(key))))
		}
		rs.Tick()
		all := rs.Snapshot()
		s, err := all.Realm(0)
		must(t, err)
		moving, _ := s.Stats()
		sizes := mapped(moving.Levels, func(l hashgrid.LevelStats) float32 { return l.CellSize })
		wantList(t, "cell sizes", sizes, listOf[float32](8, bodies > 5)...)
		all.Release()
	}
}

func TestReadersSeeATeleportedBodyInOneRealm(t *testing.T) {
	const realms, bodies = 20, 50
	rs := spatial.NewRealms[int, int](2)
	for name := range realms {
		must(t, rs.Open(name, spatial.RealmOptions{DormantAfter: 1}))
	}
	for key := range bodies {
		must(t, rs.Set(key%realms, key, mover(0, 1)))
	}
	rs.Tick()
	r := gen.Seeded(1)
	whileReading(func(int) {
		for range 5 {
			must(t, rs.Teleport(r.Below(bodies), r.Below(realms), span(0, 1)))
		}
		rs.Tick()
	}, func() func() {
		return func() {
			all, seen := rs.Snapshot(), 0
			defer all.Release()
			for name := range realms {
				s, err := all.Realm(name)
				for key := range s.Overlapping(span(0, 1), layers.All()) {
					if home, _ := all.RealmOf(key); home == name && err == nil {
						seen++
					} else {
						t.Errorf("key %d is found in realm %d, but is in %d", key, name, home)
					}
				}
			}
			if seen != bodies {
				t.Errorf("saw %d bodies, want %d", seen, bodies)
			}
		}
	})
}

func TestALoopOverNamesMayCloseRealms(t *testing.T) {
	var rs spatial.Realms[int, int]
	for name := range 6 {
		must(t, rs.Open(name, spatial.RealmOptions{}))
	}
	var seen []int
	for name := range rs.Names() {
		seen = append(seen, name)
		if name%3 == 0 {
			must(t, rs.Close(name))
			must(t, rs.Close(name+1))
		}
	}
	wantList(t, "seen", seen, 0, 2, 3, 5)
	wantList(t, "open", slices.Collect(rs.Names()), 2, 5)
}
