package spatial_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

// versus runs two jobs in turn, and reports the median time of each, for one of
// its ops, and the ratio of ours to the baseline.
func versus(b *testing.B, ops int, ours, baseline func()) {
	var times [2][]float64
	for range 8 {
		ours()
		baseline()
	}
	for b.Loop() {
		for i, job := range []func(){ours, baseline} {
			start := time.Now()
			job()
			times[i] = append(times[i], float64(time.Since(start))/float64(ops))
		}
	}
	median := func(s []float64) float64 { slices.Sort(s); return s[len(s)/2] }
	b.ReportMetric(median(times[0]), "ns/op")
	b.ReportMetric(median(times[1]), "base-ns/op")
	b.ReportMetric(median(times[0])/median(times[1]), "x-base")
}

// film is the frames of a scene, to be played forward and backward.
type film struct {
	static []hashgrid.Proxy
	moving [][]hashgrid.Proxy
}

func filmOf(recipe scenes.Recipe) (f film) {
	scene := recipe.Build(1)
	for i := range 4 {
		static, moving := scene.Split(scene.Frame(i))
		f.static, f.moving = static, append(f.moving, moving)
	}
	f.moving = append(f.moving, f.moving[2], f.moving[1])
	return f
}

func (f film) player() func() []hashgrid.Proxy {
	frame := 0
	return func() []hashgrid.Proxy { frame++; return f.moving[frame%len(f.moving)] }
}

// gridTick returns the plain grids' tick of f.
func (f film) gridTick(b *testing.B) func() {
	var moving, static hashgrid.Grid
	var pairs []hashgrid.Pair
	must(b, static.Rebuild(f.static))
	next := f.player()
	return func() {
		must(b, moving.Rebuild(next()))
		pairs = moving.AppendPairsWith(moving.AppendPairs(pairs[:0]), &static)
	}
}

// worldOf returns a world with the first frame of f, and the keys of its moving bodies.
func worldOf[K comparable](b *testing.B, f film, newKey func() K) (*spatial.World[K], []K) {
	w := new(spatial.World[K])
	for _, p := range f.static {
		must(b, w.Set(newKey(), spatial.Body{Bounds: p.Bounds, Layers: p.Layers, Static: true}))
	}
	var keys []K
	for i, p := range f.moving[0] {
		keys = append(keys, newKey())
		must(b, w.Set(keys[i], spatial.Body{Bounds: p.Bounds, Layers: p.Layers}))
	}
	w.Tick()
	return w, keys
}

func stringKey() string { return fmt.Sprintf("player-%x", rand.Uint64()) }

func named(b *testing.B, name string) scenes.Recipe {
	recipe, ok := scenes.Named(name)
	if !ok {
		b.Fatal("no scene is named", name)
	}
	return recipe
}

// tickPlan is how a benchmark's caller treats its keys.
type tickPlan struct {
	orders   int // shuffled orders to visit in turn; 0 is the order of insertion
	replaced int // keys replaced at each tick
	sync     bool
}

// The baseline is Rebuild and AppendPairs on plain grids. An op is one moving body.
func BenchmarkWorldTick(b *testing.B) {
	gas := filmOf(named(b, "uniform-100k"))
	level := filmOf(named(b, "level-100k"))
	b.Run("steady", func(b *testing.B) { benchTick(b, gas, rand.Uint64, tickPlan{}) })
	b.Run("steady-permuted", func(b *testing.B) { benchTick(b, gas, rand.Uint64, tickPlan{orders: 1}) })
	b.Run("shuffled", func(b *testing.B) { benchTick(b, gas, rand.Uint64, tickPlan{orders: 3}) })
	b.Run("strings", func(b *testing.B) { benchTick(b, gas, stringKey, tickPlan{}) })
	b.Run("churn", func(b *testing.B) { benchTick(b, gas, rand.Uint64, tickPlan{replaced: 1000}) })
	b.Run("sync", func(b *testing.B) { benchTick(b, gas, rand.Uint64, tickPlan{sync: true}) })
	b.Run("level", func(b *testing.B) { benchTick(b, level, rand.Uint64, tickPlan{}) })
	b.Run("level-churn", func(b *testing.B) { benchTick(b, level, rand.Uint64, tickPlan{replaced: 100}) })
	b.Run("1k", func(b *testing.B) { benchTick(b, filmOf(scenes.Uniform(1000)), rand.Uint64, tickPlan{}) })
	b.Run("10", func(b *testing.B) { benchTick(b, filmOf(scenes.Uniform(10)), rand.Uint64, tickPlan{}) })
}

func benchTick[K comparable](b *testing.B, f film, newKey func() K, plan tickPlan) {
	w, keys := worldOf(b, f, newKey)
	// The bodies of a gas are alike, so a key may be given another's box.
	orders := [][]K{keys}
	for range plan.orders {
		order := slices.Clone(keys)
		rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		orders = append(orders, order)
	}
	orders = orders[min(plan.orders, 1):]

	var pairs []spatial.Pair[K]
	next, tick := f.player(), 0
	versus(b, len(keys), func() {
		tick++
		keys, frame := orders[tick%len(orders)], next()
		for range plan.replaced {
			i := rand.IntN(len(keys))
			w.Remove(keys[i])
			keys[i] = newKey()
			must(b, w.Set(keys[i], spatial.Body{Bounds: frame[i].Bounds, Layers: frame[i].Layers}))
		}
		if plan.sync {
			must(b, w.Sync(func(yield func(K, spatial.Body) bool) {
				for i := 0; i < len(keys) && yield(keys[i], spatial.Body{Bounds: frame[i].Bounds, Layers: frame[i].Layers}); {
					i++
				}
			}))
		} else {
			for i, key := range keys {
				if err := w.Move(key, frame[i].Bounds); err != nil {
					b.Fatal(err)
				}
			}
		}
		w.Tick()
		s := w.Snapshot()
		pairs = s.AppendPairs(pairs[:0])
		s.Release()
	}, f.gridTick(b))
}

// The baseline is AppendPairs, on a snapshot and on a plain grid. An op is one body.
func BenchmarkContactsUpdate(b *testing.B) {
	f := filmOf(named(b, "uniform-100k"))
	w, keys := worldOf(b, f, rand.Uint64)
	var ticks []spatial.Snapshot[uint64]
	var grids []*hashgrid.Grid
	for _, frame := range f.moving {
		for i, key := range keys {
			must(b, w.Move(key, frame[i].Bounds))
		}
		w.Tick()
		ticks, grids = append(ticks, w.Snapshot()), append(grids, new(hashgrid.Grid))
		must(b, grids[len(grids)-1].Rebuild(frame))
	}
	var contacts spatial.Contacts[uint64]
	var keyPairs []spatial.Pair[uint64]
	var pairs []hashgrid.Pair
	tick := 0
	update := func() { tick++; contacts.Update(ticks[tick%len(ticks)]) }
	b.Run("snapshot", func(b *testing.B) {
		versus(b, len(keys), update, func() { keyPairs = ticks[(tick+3)%len(ticks)].AppendPairs(keyPairs[:0]) })
	})
	b.Run("grid", func(b *testing.B) {
		versus(b, len(keys), update, func() { pairs = grids[(tick+3)%len(ticks)].AppendPairs(pairs[:0]) })
	})
}

// An op is one awake body: its edit, and its share of Tick and Contacts.Update. Bodies that
// jiggle stay within the margin of Enclose, and those that drift leave it every 40 ticks or so.
func BenchmarkAsleep(b *testing.B) {
	move := (*spatial.World[uint64]).Move
	enclose := func(w *spatial.World[uint64], key uint64, bounds geom.AABB) error {
		return w.Enclose(key, bounds, 0.05)
	}
	for _, awake := range []float64{0.1, 0.01, 0.001} {
		for _, c := range []struct {
			name, scene string
			waking      bool
			frames      int // to go back and forth over, or 0 to follow the script
			edit        func(*spatial.World[uint64], uint64, geom.AABB) error
		}{
			{"steady", "uniform-100k", false, 0, move},
			{"waking", "uniform-100k", true, 0, move},
			{"waking-crowd", "crowd-100k", true, 0, move},
			{"jiggling", "pile-100k", false, 10, enclose},
			{"drifting", "pile-100k", false, 0, enclose},
		} {
			b.Run(fmt.Sprint(c.name, "/awake=", awake), func(b *testing.B) {
				scene := named(b, c.scene).Asleep(awake, c.waking).Build(1)
				script := scene.Script[scenes.WarmUpTicks:]
				if c.frames > 0 {
					script = script[:c.frames]
				}
				benchScript(b, scene, script, c.edit)
			})
		}
	}
}

func benchScript(b *testing.B, scene *scenes.Scene, script [][]scenes.Edit, edit func(*spatial.World[uint64], uint64, geom.AABB) error) {
	var w spatial.World[uint64]
	for i, p := range scene.Last() {
		must(b, w.Set(p.ID, spatial.Body{Bounds: p.Bounds, Layers: p.Layers, Static: i < scene.Static}))
	}
	w.Tick()
	var contacts spatial.Contacts[uint64]
	ticks := 0
	tick := func() {
		for _, e := range script[ticks%len(script)] {
			if err := edit(&w, uint64(e.Index), e.Bounds); err != nil {
				b.Fatal(err)
			}
		}
		s := ticked(&w)
		contacts.Update(s)
		s.Release()
		ticks++
	}
	for range 100 {
		tick()
	}
	for b.Loop() {
		tick()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(script[0])), "ns/op")
}

// The keys are uint64, or strings where the name says so.
// The baseline is the same query on a plain grid of the moving bodies, and then
// on one of the scenery if there is any. An op is one query.
func BenchmarkSnapshot(b *testing.B) {
	tiny := scenes.Uniform(10)
	tiny.Name = "uniform-10"
	for _, recipe := range []scenes.Recipe{tiny, named(b, "uniform-1k"), named(b, "uniform-100k"), named(b, "level-100k")} {
		b.Run(recipe.Name, func(b *testing.B) {
			scene := recipe.Build(1)
			static, moving := scene.Split(scene.Last())
			f := film{static, [][]hashgrid.Proxy{moving}}
			w, keys := worldOf(b, f, rand.Uint64)
			var grids []*hashgrid.Grid
			for _, proxies := range [][]hashgrid.Proxy{moving, static} {
				if len(proxies) > 0 {
					grids = append(grids, new(hashgrid.Grid))
					must(b, grids[len(grids)-1].Rebuild(proxies))
				}
			}
			queries := scene.Queries[:5000]
			benchQueries(b, w.Snapshot(), grids, queries)
			b.Run("strings", func(b *testing.B) {
				w, _ := worldOf(b, f, stringKey)
				benchQueries(b, w.Snapshot(), grids, queries)
			})
			benchWholeWorld(b, w, grids, keys)
		})
	}
}

var sink int

func benchQueries[K comparable](b *testing.B, s spatial.Snapshot[K], grids []*hashgrid.Grid, queries []scenes.Query) {
	type (
		query = *scenes.Query
		grid  = *hashgrid.Grid
	)
	run := func(name string, ours func(query), baseline func(grid, query)) {
		b.Run(name, func(b *testing.B) {
			versus(b, len(queries), func() {
				for i := range queries {
					ours(&queries[i])
				}
			}, func() {
				for i := range queries {
					for _, g := range grids {
						baseline(g, &queries[i])
					}
				}
			})
		})
	}
	var (
		all           = layers.All()
		keys          []K
		ids           []uint64
		hits          []spatial.Hit[K]
		gridHits      []hashgrid.Hit
		neighbors     []spatial.Neighbor[K]
		gridNeighbors []hashgrid.Neighbor
		trigger       spatial.Trigger[K]
	)
	sweep := func(q query) shapecast.Sweep { return shapecast.Sweep{Box: q.Box, Motion: q.Ray.Dir.Scale(q.MaxT)} }
	refine := func(h spatial.Hit[K]) (spatial.Hit[K], bool) { return h, true }
	gridRefine := func(h hashgrid.Hit) (hashgrid.Hit, bool) { return h, true }
	appendOverlapping := func(g grid, q query) { ids = g.AppendOverlapping(ids[:0], &q.Box, all) }

	run("AppendOverlapping", func(q query) { keys = s.AppendOverlapping(keys[:0], &q.Box, all) }, appendOverlapping)
	run("Overlapping", func(q query) {
		for range s.Overlapping(&q.Box, all) {
			sink++
		}
	}, func(g grid, q query) {
		for range g.Overlapping(&q.Box, all) {
			sink++
		}
	})
	run("CountOverlapping", func(q query) { s.CountOverlapping(&q.Box, all) },
		func(g grid, q query) { g.CountOverlapping(&q.Box, all) })
	run("Raycast", func(q query) { s.Raycast(q.Ray, q.MaxT, all) },
		func(g grid, q query) { g.Raycast(q.Ray, q.MaxT, all) })
	run("RaycastAny", func(q query) { s.RaycastAny(q.Ray, q.MaxT, all) },
		func(g grid, q query) { g.RaycastAny(q.Ray, q.MaxT, all) })
	run("AppendRaycast", func(q query) { hits = s.AppendRaycast(hits[:0], q.Ray, q.MaxT, all) },
		func(g grid, q query) { gridHits = g.AppendRaycast(gridHits[:0], q.Ray, q.MaxT, all) })
	run("RaycastFunc", func(q query) { s.RaycastFunc(q.Ray, q.MaxT, all, refine) },
		func(g grid, q query) { g.RaycastFunc(q.Ray, q.MaxT, all, gridRefine) })
	run("Shapecast", func(q query) { s.Shapecast(sweep(q), all) },
		func(g grid, q query) { g.Shapecast(sweep(q), all) })
	run("AppendShapecast", func(q query) { hits = s.AppendShapecast(hits[:0], sweep(q), all) },
		func(g grid, q query) { gridHits = g.AppendShapecast(gridHits[:0], sweep(q), all) })
	run("ShapecastFunc", func(q query) { s.ShapecastFunc(sweep(q), all, refine) },
		func(g grid, q query) { g.ShapecastFunc(sweep(q), all, gridRefine) })
	run("Nearest", func(q query) { s.Nearest(q.Ray.Origin, q.MaxT, all) },
		func(g grid, q query) { g.Nearest(q.Ray.Origin, q.MaxT, all) })
	run("NearestFunc", func(q query) {
		s.NearestFunc(q.Ray.Origin, q.MaxT, all, func(n spatial.Neighbor[K]) bool { return n.Distance > 0 })
	}, func(g grid, q query) {
		g.NearestFunc(q.Ray.Origin, q.MaxT, all, func(n hashgrid.Neighbor) bool { return n.Distance > 0 })
	})
	run("AppendNearest", func(q query) { neighbors = s.AppendNearest(neighbors[:0], q.Ray.Origin, 8, q.MaxT, all) },
		func(g grid, q query) {
			gridNeighbors = g.AppendNearest(gridNeighbors[:0], q.Ray.Origin, 8, q.MaxT, all)
		})
	run("Trigger-all-new", func(q query) { trigger.Update(s, &q.Box, all) }, appendOverlapping)
}

// benchWholeWorld times the calls that take no query. An op is one moving body.
func benchWholeWorld(b *testing.B, w *spatial.World[uint64], grids []*hashgrid.Grid, keys []uint64) {
	run := func(name string, ours, baseline func()) {
		repeats := 1 + 10_000/len(keys)
		repeated := func(job func()) func() {
			return func() {
				for range repeats {
					job()
				}
			}
		}
		b.Run(name, func(b *testing.B) { versus(b, repeats*len(keys), repeated(ours), repeated(baseline)) })
	}
	var keyPairs []spatial.Pair[uint64]
	var pairs []hashgrid.Pair
	s, moving := w.Snapshot(), grids[0]
	withScenery := func() {
		for _, static := range grids[1:] {
			pairs = moving.AppendPairsWith(pairs, static)
		}
	}
	eachProxy := func(grids ...*hashgrid.Grid) {
		for _, g := range grids {
			for i := range g.Len() {
				sink += int(g.Proxy(i).Layers.Bits())
			}
		}
	}
	run("AppendPairs", func() { keyPairs = s.AppendPairs(keyPairs[:0]) },
		func() { pairs = moving.AppendPairs(pairs[:0]); withScenery() })
	run("Pairs", func() {
		for p := range s.Pairs() {
			sink += int(p.A ^ p.B)
		}
	}, func() {
		for p := range moving.Pairs() {
			sink += int(p.A ^ p.B)
		}
		pairs = pairs[:0]
		withScenery()
	})
	run("All", func() {
		for _, body := range s.All() {
			sink += int(body.Layers.Bits())
		}
	}, func() { eachProxy(grids...) })

	// A grid has no keys, so the baseline finds the index in a Go map.
	indices := map[uint64]int{}
	for i, key := range keys {
		indices[key] = i
	}
	run("Get", func() {
		for _, key := range keys {
			body, _ := s.Get(key)
			sink += int(body.Layers.Bits())
		}
	}, func() {
		for _, key := range keys {
			sink += int(moving.Proxy(indices[key]).Layers.Bits())
		}
	})
}

func BenchmarkSnapshotAndRelease(b *testing.B) {
	w := rowWorld(b, 10)
	for b.Loop() {
		w.Snapshot().Release()
	}
}

const busyRealms = 10

// realmsTick returns a tick in which every body of the busy realms plays f. The
// idle realms have ten bodies each.
func realmsTick(b *testing.B, f film, workers, idle int, o spatial.RealmOptions) func() {
	rs, size := spatial.NewRealms[int, int](workers), len(f.moving[0])
	for name := range busyRealms + idle {
		must(b, rs.Open(name, o))
		must(b, rs.Pin(name, name < busyRealms))
		for i, p := range f.moving[0] {
			if name < busyRealms || i < 10 {
				must(b, rs.Set(name, name*size+i, spatial.Body{Bounds: p.Bounds, Layers: p.Layers}))
			}
		}
	}
	rs.Tick()
	next := f.player()
	return func() {
		frame := next()
		for name := range busyRealms {
			for i := range frame {
				must(b, rs.Move(name*size+i, frame[i].Bounds))
			}
		}
		rs.Tick()
		rs.Snapshot().Release()
	}
}

// worldsTick is the busy realms of realmsTick as separate worlds.
func worldsTick(b *testing.B, f film) func() {
	var worlds [busyRealms]*spatial.World[int]
	for i := range worlds {
		key := -1
		worlds[i], _ = worldOf(b, f, func() int { key++; return key })
	}
	next := f.player()
	return func() {
		frame := next()
		for _, w := range worlds {
			for key := range frame {
				must(b, w.Move(key, frame[key].Bounds))
			}
			w.Tick()
			w.Snapshot().Release()
		}
	}
}

// Ten busy realms among 10,000, against a baseline of those ten alone. An op is a tick.
func BenchmarkRealmsTick(b *testing.B) {
	const idle = 10_000 - busyRealms
	dormant, slow := spatial.RealmOptions{DormantAfter: 1}, spatial.RealmOptions{IdlePeriod: 1000}
	for _, bodies := range []int{10, 100, 1000} {
		f := filmOf(scenes.Uniform(bodies))
		b.Run(fmt.Sprintf("bodies=%d/dormant", bodies), func(b *testing.B) {
			versus(b, 1, realmsTick(b, f, 0, idle, dormant), realmsTick(b, f, 0, 0, dormant))
		})
		b.Run(fmt.Sprintf("bodies=%d/ten-more-due", bodies), func(b *testing.B) {
			versus(b, 1, realmsTick(b, f, 0, idle, slow), realmsTick(b, f, 0, 0, slow))
		})
		b.Run(fmt.Sprintf("bodies=%d/against-worlds", bodies), func(b *testing.B) {
			versus(b, 1, realmsTick(b, f, 0, idle, dormant), worldsTick(b, f))
		})
	}
}

// Two workers, against a baseline of one. An op is a tick.
func BenchmarkRealmsWorkers(b *testing.B) {
	f := filmOf(scenes.Uniform(10_000))
	versus(b, 1, realmsTick(b, f, 2, 0, spatial.RealmOptions{}), realmsTick(b, f, 1, 0, spatial.RealmOptions{}))
}

// A fifth of the bodies are bullets at one spot, on a layer that they ignore, and half of those
// are asleep. The baseline has them scattered like the rest. An op is one body.
func BenchmarkIgnoredOverlaps(b *testing.B) {
	f := filmOf(named(b, "uniform-100k"))
	tick := func(heaped bool) func() {
		var w spatial.World[int]
		var contacts spatial.Contacts[int]
		var pairs []spatial.Pair[int]
		next, first := f.player(), true
		return func() {
			for key, p := range next() {
				body := spatial.Body{Bounds: p.Bounds, Layers: layers.Of(0)}
				if key%5 == 0 {
					body.Layers, body.Ignores = layers.Of(1), layers.Of(1)
					if heaped {
						body.Bounds = geom.Point(geom.V(p.Bounds.Min.X/1e4, 0, 0)).Grow(0.05)
					}
				}
				if first || key%2 == 0 {
					must(b, w.Set(key, body))
				}
			}
			first = false
			s := ticked(&w)
			contacts.Update(s)
			pairs = s.AppendPairs(pairs[:0])
			s.Release()
		}
	}
	versus(b, len(f.moving[0]), tick(true), tick(false))
}

// The same as BenchmarkRealmsWorkers, while other goroutines keep every core busy.
func BenchmarkRealmsWorkersInABusyProgram(b *testing.B) {
	var done atomic.Bool
	defer done.Store(true)
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for spins := 0; !done.Load(); {
				spins++
			}
		}()
	}
	BenchmarkRealmsWorkers(b)
}
