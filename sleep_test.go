package spatial_test

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

// game plays a large world in which most bodies sleep. What it does at a tick follows from its
// seed, the tick's number and the bodies, so it can be rolled back.
type game[K comparable] struct {
	t      failer
	world  *spatial.World[K]
	keyOf  func(int) K
	bodies bodyMap
	keys   int
	seed   uint64
}

// body returns a box on a lattice, so that ties are common.
func (g *game[K]) body(r gen.Rand, key int) spatial.Body {
	x, y := float32(r.Below(g.keys/30)), float32(r.Below(100))
	b := spatial.Body{Bounds: geom.Rect(x, y, x+1, y+float32(r.Below(2))), Layers: layers.Of(r.Below(2)), Static: key%3 == 0 != r.OneIn(20)}
	if r.OneIn(10) {
		b.Ignores = layers.Of(0)
	}
	if r.OneIn(500) {
		b.Bounds = geom.Rect(-1, y, 1000, y)
	}
	return b
}

func (g *game[K]) set(r gen.Rand, key int) {
	g.bodies[key] = g.body(r, key)
	must(g.t, g.world.Set(g.keyOf(key), g.bodies[key]))
}

func (g *game[K]) remove(key int) {
	delete(g.bodies, key)
	g.world.Remove(g.keyOf(key))
}

// nudge moves a body, or adds it if there is none. Sometimes that is no edit.
func (g *game[K]) nudge(r gen.Rand, key int) {
	b, ok := g.bodies[key]
	if !ok {
		g.set(r, key)
		return
	}
	b.Bounds = b.Bounds.Translate(geom.V(float32(r.Below(3)-1), float32(r.Below(3)-1), 0))
	g.bodies[key] = b
	must(g.t, g.world.Move(g.keyOf(key), b.Bounds))
}

// play makes the edits of one tick. Each stretch of 60 ticks has its own kind.
func (g *game[K]) play(tick int) spatial.Snapshot[K] {
	const stretch = 60
	r := gen.Seeded(g.seed<<32 | uint64(tick))
	window := func(start, n, step int) {
		for i := range n {
			g.nudge(r, (start+i*step)%g.keys)
		}
	}
	switch kind := (tick/stretch + int(g.seed)) % 8; {
	case tick == 0 || kind == 0 && tick%20 < 2: // everything is awake
		window(0, g.keys, 1)
	case kind <= 2: // single edits
		g.set(r, r.Below(g.keys))
	case kind == 3: // a steady set is awake, and is visited out of order
		window(0, 100, 7)
	case kind == 4: // bodies wake and sleep
		window(5*tick, 100, 1)
	case kind == 5: // keys come and go, some of them within the tick
		for range gen.Pick(r, 3, 3, 30, 300) {
			key := r.Below(g.keys)
			g.set(r, key)
			g.remove(gen.Pick(r, key, key, r.Below(g.keys)))
		}
	case kind == 6: // the world empties
		for i := range g.keys/stretch + 1 {
			g.remove((tick*(g.keys/stretch+1) + i) % g.keys)
		}
		g.nudge(r, 1)
	default: // and fills
		window(40*tick, 40, 1)
	}
	if r.OneIn(70) {
		g.world.Optimize()
	}
	return ticked(g.world)
}

type pastTick struct {
	snapshot spatial.Snapshot[int]
	bodies   bodyMap
}

func TestALargeWorldMatchesAPlainMapThroughEveryMerge(t *testing.T) {
	for seed, keys := range []int{2400, 600} {
		r := gen.Seeded(uint64(seed))
		world := spatial.NewWorld[int](hashgrid.Options{CellSize: float32(4 * seed)})
		g := game[int]{t, world, func(key int) int { return key }, bodyMap{}, keys, uint64(seed)}
		scene := r.Scene(1)
		var past []pastTick
		var hopping eventModel
		var contacts spatial.Contacts[int]
		touching := map[spatial.Pair[int]]bool{}
		for tick := range 520 {
			s := g.play(tick)
			followEvents(t, touching, &contacts, s)
			if !r.OneIn(keys / 120) {
				s.Release()
				continue
			}
			wantSet(t, "contacts", mapped(slices.Collect(maps.Keys(touching)), lowerFirst), g.bodies.pairs())
			past = append(past, pastTick{s, maps.Clone(g.bodies)})
			scene.Proxies = g.bodies.scanOf(t, s)
			then := past[len(past)-1-r.Below(min(len(past), 3))]
			then.bodies.check(t, r, scene, then.snapshot)
			hopping.check(t, r, scene, then.snapshot, then.bodies)
			if r.OneIn(4) {
				g.nudge(r, 0)
				g.world.Restore(then.snapshot)
				g.bodies = maps.Clone(then.bodies)
			}
			if len(past) > 3 {
				past[0].snapshot.Release()
				past = past[1:]
			}
		}
	}
}

// followEvents updates contacts, and applies the events to a set of pairs.
func followEvents(t failer, touching map[spatial.Pair[int]]bool, contacts *spatial.Contacts[int], s spatial.Snapshot[int]) {
	began, ended := contacts.Update(s)
	for _, p := range began {
		if touching[p] || touching[spatial.Pair[int]{A: p.B, B: p.A}] {
			t.Fatalf("%v began again", p)
		}
		touching[p] = true
	}
	for _, p := range ended {
		if !touching[p] {
			t.Fatalf("%v ended, but had not begun that way round", p)
		}
		delete(touching, p)
	}
}

// witness prints every ordered result of a game's ticks.
type witness struct {
	contacts spatial.Contacts[string]
	trigger  spatial.Trigger[string]
}

func (w *witness) print(t *testing.T, out io.Writer, s spatial.Snapshot[string]) {
	eitherWayRound := func(p spatial.Pair[string]) string { return min(p.A, p.B) + max(p.A, p.B) }
	began, ended := w.contacts.Update(s)
	entered, left := w.trigger.Update(s, geom.Rect(0, 0, 9, 30), layers.All())
	printLine(t, out, began, mapped(ended, eitherWayRound), mapped(slices.Collect(w.contacts.Touching()), eitherWayRound),
		entered, left, w.trigger.Inside(), s.AppendPairs(nil), s.AppendNearest(nil, geom.V(5, 50, 0), 30, 99, layers.All()))
}

func stringGame(t *testing.T, workers int) *game[string] {
	world := spatial.NewWorld[string](hashgrid.Options{Workers: workers})
	return &game[string]{t, world, func(key int) string { return fmt.Sprint("k", key) }, bodyMap{}, 600, 0}
}

func TestAReplayAfterRestoreRepeatsEveryOrder(t *testing.T) {
	const ticks = 20
	g := stringGame(t, 0)
	var w witness
	for start := 0; start < 500; start += ticks {
		saved, bodies := g.world.Snapshot(), maps.Clone(g.bodies)
		play := func(w *witness) string {
			var out strings.Builder
			for tick := start; tick < start+ticks; tick++ {
				s := g.play(tick)
				w.print(t, &out, s)
				s.Release()
			}
			return out.String()
		}
		want := play(&w)

		// One witness has seen the future, and one has seen nothing before.
		for _, replaying := range []*witness{new(witness), &w} {
			g.play(start + 77).Release()
			g.set(gen.Seeded(1), 1)
			g.world.Restore(saved)
			g.bodies = maps.Clone(bodies)
			replaying.print(t, io.Discard, saved)
			if play(replaying) != want {
				t.Fatalf("the replay from tick %d differs", start)
			}
		}
		saved.Release()
	}
}

var _ = golden("world-asleep", func(t *testing.T, out io.Writer, workers int) {
	g := stringGame(t, workers)
	var w witness
	for tick := range 480 {
		s := g.play(tick)
		if tick%12 < 2 {
			w.print(t, out, s)
		}
		s.Release()
	}
})

func TestHeldSnapshotsOfASleepingWorldStayExactWhileItRuns(t *testing.T) {
	g := stringGame(t, 0)
	g.play(0).Release()
	whileReading(func(tick int) { g.play(tick + 100).Release() }, func() func() {
		held := g.world.Snapshot()
		want := held.AppendOverlapping(nil, rowBox.Grow(200), layers.All())
		reads := 0
		return func() {
			got := held.AppendOverlapping(nil, rowBox.Grow(200), layers.All())
			if !slices.Equal(got, want) || len(got) != held.Len() {
				t.Errorf("a snapshot of %d bodies found %d, and later %d", held.Len(), len(want), len(got))
			}
			if reads++; reads%10 == 0 {
				held.Release()
				held = g.world.Snapshot()
				want = held.AppendOverlapping(nil, rowBox.Grow(200), layers.All())
			}
		}
	})
}
