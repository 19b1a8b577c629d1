package generations

import (
	"flag"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/refcount"
	"github.com/spatial/spatial/layers"
)

var soak = flag.Int("soak", 20_000, "the ticks of the soak test; try 1000000, with -v")

// world counts the work of its ticks. The root package tests what they find.
type world struct {
	*Writer[int]
	latest *refcount.Shared[Version[int]]
	built  int // proxies, in all the generations that were published
}

func newWorld(bodies int, static bool) *world {
	w := &world{Writer: NewWriter[int]()}
	for key := range bodies {
		w.set(key, 0, static)
	}
	w.tick()
	w.built = 0
	return w
}

func boxOf(key int, lift float32) geom.AABB {
	return geom.Box(geom.V(float32(key%100), lift, float32(key/100)), geom.V(0.4, 0.4, 0.4))
}

func (w *world) set(key int, lift float32, static bool) {
	old, box := w.Visit(key), boxOf(key, lift)
	if old == nil {
		w.Add(key, static)
	}
	w.Replace(old, &box, layers.Of(0), layers.Mask{})
}

func (w *world) tick() {
	if w.Changed() {
		before := newStamp()
		Release(w.latest)
		w.latest = w.Publish(index.Options{})
		for _, p := range w.latest.Value.Parts {
			if p.ID() > before {
				w.built += len(p.Keys)
			}
		}
	}
	w.Age()
}

func TestATickBuildsAboutWhatWasEdited(t *testing.T) {
	const bodies = 10_000
	for _, c := range []struct {
		name                   string
		awake, waking, ticks   int
		builtPerEdit, endParts int
	}{
		{"everything awake", bodies, 0, 3, 1, 1},
		{"a steady set", 100, 0, 100, 1, 2},
		{"waking and sleeping", 100, 5, 2000, 3, MaxParts},
		{"single edits", 1, 1, 10_000, 40, MaxParts},
	} {
		w := newWorld(bodies, false)
		for tick := range c.ticks {
			for i := range c.awake {
				w.set((c.waking*tick+i)*7919%bodies, float32(tick+1), false)
			}
			w.tick()
		}
		perEdit, parts := float64(w.built)/float64(c.awake*c.ticks), len(w.latest.Value.Parts)
		if t.Log(c.name, perEdit); perEdit > float64(c.builtPerEdit) || parts > c.endParts {
			t.Errorf("%s: %v proxies built for each edit, and %d parts", c.name, perEdit, parts)
		}
	}
}

func TestAnEditThatChangesNothingIsNone(t *testing.T) {
	w := newWorld(1000, false)
	w.set(5, 1, false)
	w.tick()
	for key := range 1000 {
		box := boxOf(key, 0)
		if key == 5 {
			box = boxOf(key, 1)
		}
		w.set(key, box.Center().Y, false)
		w.Move(key, &box)
		w.Enclose(key, box.Grow(-0.1), 0.05)
	}
	if w.Changed() {
		t.Error("the world has changed")
	}
}

func TestAWorldThatCalmsDownBecomesOneColdPartAndOneHot(t *testing.T) {
	w := newWorld(5000, false)
	for tick := range 1000 {
		for i := range 100 {
			w.set(5*min(tick, 130)+i, float32(tick+1), false)
		}
		w.tick()
	}
	if parts := w.latest.Value.Parts; len(parts) != 2 || len(parts[1].Keys) != 100 {
		t.Errorf("%d parts, the last of %d proxies", len(parts), len(parts[len(parts)-1].Keys))
	}
}

func TestOptimizeLastsUntilAGoodPartHasBeenEdited(t *testing.T) {
	const bodies = 5000
	w := newWorld(bodies, true)
	w.Optimize()
	w.tick()
	edits := 0
	for ; w.latest.Value.Parts[0].optimized && edits < bodies; edits++ {
		w.set(edits, 1, true)
		w.tick()
	}
	if edits < bodies/6 || edits > bodies/3 {
		t.Errorf("it lasted for %d edits of %d bodies", edits, bodies)
	}
}

func TestRemovalsAloneLeaveFewTombstones(t *testing.T) {
	const bodies = 4000
	w := newWorld(bodies, true)
	w.Optimize()
	w.tick()
	for key := range bodies / 2 {
		w.Visit(key)
		w.Remove(w.Current())
		w.tick()
		if p := w.latest.Value.Parts[0]; p.buried > bodies/4 || !p.optimized && p.buried > bodies/8 {
			t.Fatalf("%d tombstones after %d removals", p.buried, key+1)
		}
	}
}

func TestAHeapThatHasMovedAwayLeavesItsGrid(t *testing.T) {
	const sleepers, heap = 15_000, 1500
	w := newWorld(sleepers, false)
	for key := range sleepers + heap {
		w.set(key, 1, false)
		if box := boxOf(0, 9); key >= sleepers {
			w.Move(key, &box)
		}
	}
	w.tick()
	for key := sleepers; key < sleepers+heap; key++ {
		w.set(key, 2, false)
	}
	w.tick()
	if cold := w.latest.Value.List[0]; cold.Dead != nil || cold.Grid.FullestBucket() >= heap {
		t.Errorf("a bucket still has %d entries", cold.Grid.FullestBucket())
	}
}

func TestKeysThatComeAndGoBetweenTicksLeaveTheTableSmall(t *testing.T) {
	w := newWorld(1000, false)
	for key := 1000; key < 50_000; key++ {
		w.set(key, 0, false)
		w.Remove(w.Current())
	}
	if n := w.halves[0].table.len(); n > 3000 {
		t.Errorf("the table has %d entries", n)
	}
}

func TestASoakOfRandomEditsKeepsTheWorldFlat(t *testing.T) {
	const bodies, periods = 5000, 10
	const mostBytesPerBody = 1200 // with a spare of every size, and the test's own heap
	r, w := rand.New(rand.NewPCG(1, 2)), newWorld(bodies, false)
	keys := make([]int, bodies)
	for i := range keys {
		keys[i] = i
	}
	for period := range periods {
		mostParts, mostProxies := 0, 0
		for range *soak / periods {
			for range 1 + r.IntN(4) {
				i := r.IntN(bodies)
				if r.IntN(4) == 0 { // a new key, at the same spot
					w.Visit(keys[i])
					w.Remove(w.Current())
					keys[i] += bodies
				}
				old, box := w.Visit(keys[i]), boxOf(i, r.Float32())
				if old == nil {
					w.Add(keys[i], i%2 == 0)
				}
				w.Replace(old, &box, layers.Of(0), layers.Mask{})
			}
			w.tick()
			mostParts, mostProxies = max(mostParts, len(w.latest.Value.Parts)), max(mostProxies, w.latest.Value.List.Len())
		}

		start, found := time.Now(), 0
		for i := range bodies {
			found += w.latest.Value.List.Count(boxOf(i, 0.5), layers.All())
		}
		query := time.Since(start) / bodies
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		t.Logf("at most %d parts and %d proxies; %d KB; %v a query", mostParts, mostProxies, memory.HeapAlloc>>10, query)
		if found != bodies || mostParts > 2*MaxParts || mostProxies > 2*bodies || memory.HeapAlloc > bodies*mostBytesPerBody {
			t.Fatalf("period %d is not like the others, and found %d bodies", period, found)
		}
	}
}
