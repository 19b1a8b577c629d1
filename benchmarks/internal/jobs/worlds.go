package jobs

import (
	"runtime"
	"slices"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/benchmarks/internal/timing"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
)

type world = spatial.World[uint64]

// fill gives set the body of each proxy, of which the first few are static.
func fill(set func(uint64, spatial.Body) error, proxies []hashgrid.Proxy, static int) {
	for i, p := range proxies {
		Must(set(p.ID, spatial.Body{Bounds: p.Bounds, Layers: p.Layers, Static: i < static}))
	}
}

// newWorld returns a world of proxies, after its first tick.
func newWorld(proxies []hashgrid.Proxy, static int) *world {
	w := new(world)
	fill(w.Set, proxies, static)
	w.Tick()
	return w
}

// keyedTick times moving every body, and then publish, which ticks and finds the pairs.
func (s *Subject) keyedTick(move func(uint64, geom.AABB) error, publish func(dst []spatial.Pair[uint64]) []spatial.Pair[uint64]) Result {
	w := s.load()
	var pairs []spatial.Pair[uint64]
	mean := timing.Ticks(len(w.Played), func(frame int) {
		_, moving := w.Split(w.Played[frame])
		for i := range moving {
			Must(move(moving[i].ID, moving[i].Bounds))
		}
		pairs = publish(pairs[:0])
	})
	return Result{Nanoseconds: mean, Count: len(pairs)}
}

func (s *Subject) worldTick() Result {
	w := newWorld(s.last(), s.Static)
	return s.keyedTick(w.Move, func(dst []spatial.Pair[uint64]) []spatial.Pair[uint64] {
		w.Tick()
		snapshot := w.Snapshot()
		defer snapshot.Release()
		return snapshot.AppendPairs(dst)
	})
}

const realmName = "realm"

// newRealms returns realms of which one holds the scene, after their first tick.
func (s *Subject) newRealms() *spatial.Realms[string, uint64] {
	realms := new(spatial.Realms[string, uint64])
	Must(realms.Open(realmName, spatial.RealmOptions{}))
	Must(realms.Pin(realmName, true))
	fill(func(key uint64, b spatial.Body) error { return realms.Set(realmName, key, b) }, s.last(), s.Static)
	realms.Tick()
	return realms
}

func theRealm(snapshot spatial.RealmsSnapshot[string, uint64]) spatial.Snapshot[uint64] {
	realm, err := snapshot.Realm(realmName)
	Must(err)
	return realm
}

func (s *Subject) realmsTick() Result {
	realms := s.newRealms()
	return s.keyedTick(realms.Move, func(dst []spatial.Pair[uint64]) []spatial.Pair[uint64] {
		realms.Tick()
		snapshot := realms.Snapshot()
		defer snapshot.Release()
		return theRealm(snapshot).AppendPairs(dst)
	})
}

func (s *Subject) moveScript() (r Result) {
	r, s.world = s.playScript(func(w *world, edits []scenes.Edit) {
		for i := range edits {
			Must(w.Move(uint64(edits[i].Index), edits[i].Bounds))
		}
	})
	return r
}

func (s *Subject) encloseScript() Result {
	const margin = 0.05 // Bullet's default
	r, _ := s.playScript(func(w *world, edits []scenes.Edit) {
		for i := range edits {
			Must(w.Enclose(uint64(edits[i].Index), edits[i].Bounds, margin))
		}
	})
	return r
}

// playScript times the ticks of the script: apply, Tick and Contacts.Update. The count
// is that of the contacts, as their events tell them, whose exact boxes overlap at the
// last tick that the peers play. It also returns the world as the script leaves it.
func (s *Subject) playScript(apply func(*world, []scenes.Edit)) (r Result, w *world) {
	exact := s.after(s.Script[:scenes.SharedTicks])
	countExact := func(pairs []spatial.Pair[uint64]) (n int) {
		for _, p := range pairs {
			if exact[p.A].Bounds.Overlaps(exact[p.B].Bounds) {
				n++
			}
		}
		return n
	}
	plays, total := 2, 0.0
	if len(s.Script[0]) == s.Len()-s.Static {
		plays = 1 // with everything awake, the ticks are long and all alike
	}
	least := leastOfPlays(plays, func(record func(nanoseconds float64)) {
		w, r.Count = newWorld(s.Last(), s.Static), 0
		var contacts spatial.Contacts[uint64]
		for tick, edits := range s.Script {
			if tick == scenes.WarmUpTicks/2 {
				runtime.GC() // so that none is under way when the warm-up ends
			}
			var began, ended []spatial.Pair[uint64]
			spent := timing.Once(func() {
				apply(w, edits)
				w.Tick()
				snapshot := w.Snapshot()
				began, ended = contacts.Update(snapshot)
				snapshot.Release()
			})
			if tick < scenes.SharedTicks {
				r.Count += countExact(began) - countExact(ended)
			}
			if tick >= scenes.WarmUpTicks {
				record(spent)
				total += spent
			}
		}
	})
	r.Nanoseconds, r.Slowest = total/float64(plays*len(least)), slices.Max(least)
	return r, w
}

// played returns a world of the boxes that queries are asked of. If the scene has a
// script, it has come to them by playing that.
func (s *Subject) played() *world {
	if s.Script == nil {
		return newWorld(s.last(), s.Static)
	}
	if s.world == nil {
		s.moveScript()
	}
	return s.world
}

// nudge moves one body a little, a different one for each number, and ticks.
func (s *Subject) nudge(w *world, number int) {
	const prime = 7919
	p := &s.last()[number*prime%s.Len()]
	Must(w.Move(p.ID, p.Bounds.Translate(geom.V(float32(1+number/s.Len())/64, 0, 0))))
	w.Tick()
}

// staticEdit times a tick with one edit, in a world that is all scenery. It is the mean
// of enough ticks to include the merging of what they edited.
func (s *Subject) staticEdit() Result {
	const most, enoughNanoseconds = 20_000, 1e9
	w := newWorld(s.last(), s.Len())
	s.nudge(w, 0)
	runtime.GC()
	spent, ticks := 0.0, 0
	for ticks < most && spent < enoughNanoseconds {
		ticks++
		spent += timing.Once(func() { s.nudge(w, ticks) })
	}
	return Result{Nanoseconds: spent / float64(ticks)}
}

// heldSnapshots measures a world that is all scenery, and n snapshots of it that are one edit apart.
func (s *Subject) heldSnapshots(n int) Result {
	type kept struct {
		world     *world
		snapshots []spatial.Snapshot[uint64]
	}
	proxies := s.last()
	return held(s, func() kept {
		k := kept{world: newWorld(proxies, s.Len())}
		for i := range n {
			if i > 0 {
				s.nudge(k.world, i)
			}
			k.snapshots = append(k.snapshots, k.world.Snapshot())
		}
		runtime.GC()
		return k
	})
}

// spawn times filling an empty world: it offers each of the scene's boxes in turn, with
// a tick after each, and lifts a box until a query finds room for it.
func (s *Subject) spawn() Result {
	proxies := s.last()
	return Result{Count: len(proxies), Nanoseconds: timing.Median(func() {
		var w world
		for _, p := range proxies {
			snapshot := w.Snapshot()
			for snapshot.CountOverlapping(p.Bounds, layers.All()) > 0 {
				p.Bounds = p.Bounds.Translate(geom.V(0, 2, 0))
			}
			snapshot.Release()
			Must(w.Set(p.ID, spatial.Body{Bounds: p.Bounds, Layers: p.Layers}))
			w.Tick()
		}
	})}
}
