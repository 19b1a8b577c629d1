package spatial_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

var (
	rowBox   = span(-1000, 1000)
	rowRay   = ray.Ray{Origin: geom.V(-5, 0.5, 0.5), Dir: geom.V(1, 0, 0)}
	rowSweep = shapecast.Sweep{Box: span(-5, -4), Motion: geom.V(256, 0, 0)}
)

// rowWorld returns n bodies in a row, each over the next two. Every third is scenery.
func rowWorld(t failer, n int) *spatial.World[int] {
	w := new(spatial.World[int])
	for key := range n {
		b := mover(float32(key), float32(key+2))
		b.Static = key%3 == 2
		must(t, w.Set(key, b))
	}
	w.Tick()
	return w
}

// callbackQueries returns each query that runs its caller's code, here visit,
// once for each result until that returns false.
func callbackQueries(s spatial.Snapshot[int], visit func() bool) map[string]func() {
	refine := func(h spatial.Hit[int]) (spatial.Hit[int], bool) { return h, !visit() }
	all, moving, pairs, overlapping := s.All(), s.Moving(), s.Pairs(), s.Overlapping(rowBox, layers.All())
	return map[string]func(){
		"All":         func() { all(func(int, spatial.Body) bool { return visit() }) },
		"Moving":      func() { moving(func(int, spatial.Body) bool { return visit() }) },
		"Pairs":       func() { pairs(func(spatial.Pair[int]) bool { return visit() }) },
		"Overlapping": func() { overlapping(func(int) bool { return visit() }) },
		"RayHits":     func() { s.RayHits(rowRay, 99, layers.All())(func(spatial.Hit[int]) bool { return visit() }) },
		"SweepHits":   func() { s.SweepHits(rowSweep, layers.All())(func(spatial.Hit[int]) bool { return visit() }) },
		"Neighbors": func() {
			s.Neighbors(geom.Vec3{}, 99, layers.All())(func(spatial.Neighbor[int]) bool { return visit() })
		},
		"RaycastFunc":   func() { s.RaycastFunc(rowRay, 99, layers.All(), refine) },
		"ShapecastFunc": func() { s.ShapecastFunc(rowSweep, layers.All(), refine) },
		"NearestFunc": func() {
			s.NearestFunc(geom.Vec3{}, 99, layers.All(), func(spatial.Neighbor[int]) bool { return !visit() })
		},
	}
}

// otherQueries returns the rest, each with buffers that it reuses.
func otherQueries(s spatial.Snapshot[int]) map[string]func() {
	var (
		keys      []int
		pairs     []spatial.Pair[int]
		hits      []spatial.Hit[int]
		neighbors []spatial.Neighbor[int]
		trigger   spatial.Trigger[int]
		contacts  spatial.Contacts[int]
	)
	all, radius, rays := layers.All(), float32(9), []ray.Ray{rowRay, {}}
	return map[string]func(){
		"Retain":            func() { s.Retain().Release() },
		"Len":               func() { s.Len() },
		"Get":               func() { s.Get(2) },
		"AppendPairs":       func() { pairs = s.AppendPairs(pairs[:0]) },
		"AppendOverlapping": func() { keys = s.AppendOverlapping(keys[:0], geom.Sphere{Radius: radius}, all) },
		"CountOverlapping":  func() { s.CountOverlapping(geom.Sphere{Radius: radius}, all) },
		"Raycast":           func() { s.Raycast(rowRay, 99, all) },
		"RaycastAny":        func() { s.RaycastAny(rowRay, 99, all) },
		"AppendRaycast":     func() { hits = s.AppendRaycast(hits[:0], rowRay, 99, all) },
		"AppendClosestHits": func() { hits = s.AppendClosestHits(hits[:0], rays, 99, all) },
		"AppendSlide":       func() { hits, _ = s.AppendSlide(hits[:0], rowSweep, all) },
		"Shapecast":         func() { s.Shapecast(rowSweep, all) },
		"AppendShapecast":   func() { hits = s.AppendShapecast(hits[:0], rowSweep, all) },
		"Nearest":           func() { s.Nearest(geom.Vec3{}, 99, all) },
		"AppendNearest":     func() { neighbors = s.AppendNearest(neighbors[:0], geom.Vec3{}, 8, 99, all) },
		"Trigger":           func() { trigger.Update(s, geom.Sphere{Radius: radius}, all) },
		"sticky Trigger":    func() { trigger.UpdateSticky(s, geom.Sphere{Radius: radius}, span(0, radius), all) },
		"Contacts":          func() { contacts.Update(s) },
	}
}

func TestEveryUseOfAReleasedSnapshotPanics(t *testing.T) {
	for _, w := range []*spatial.World[int]{new(spatial.World[int]), rowWorld(t, 6)} {
		s := w.Snapshot()
		queries := callbackQueries(s, func() bool { return true })
		s.Release()
		w.Snapshot() // may be given what s gave back
		for _, uses := range []map[string]func(){queries, otherQueries(s), {"Stats": func() { s.Stats() }}} {
			for name, use := range uses {
				t.Run(name, func(t *testing.T) { wantPanic(t, "after Release", use) })
			}
		}
	}
}

func TestAQueryStopsWhenItsCallbackReleasesTheSnapshot(t *testing.T) {
	for name := range callbackQueries(spatial.Snapshot[int]{}, nil) {
		for last := 1; last <= 6; last++ {
			s, calls := rowWorld(t, 6).Snapshot(), 0
			if name == "Moving" {
				s = rowWorld(t, 9).Snapshot() // six of which move
			}
			wantPanic(t, "after Release", callbackQueries(s, func() bool {
				if calls++; calls == last {
					s.Release()
				}
				return true
			})[name])
			wantList(t, name+" calls", []int{calls}, last)
		}
	}
}

func TestAnIteratorStopsWhereItIsTold(t *testing.T) {
	s := rowWorld(t, 60).Snapshot()
	for name, results := range map[string]int{"All": 60, "Overlapping": 60, "Pairs": 117} {
		for last := 1; last <= results; last++ {
			calls := 0
			callbackQueries(s, func() bool { calls++; return calls < last })[name]()
			wantList(t, name+" calls", []int{calls}, last)
		}
	}
}

func TestKeysThatAreLookedUpAreYieldedAsTheyAreAppended(t *testing.T) {
	var w spatial.World[string]
	for i := range 140 {
		must(t, w.Set(fmt.Sprint(i), spatial.Body{Bounds: span(0, 1), Layers: layers.All(), Static: i%2 == 0}))
	}
	w.Tick()
	want := w.Snapshot().AppendOverlapping(nil, span(0, 1), layers.All())
	wantList(t, "count", []int{len(want)}, w.Len())
	for last := 1; last <= len(want); last++ {
		s := w.Snapshot()
		var got []string
		s.Overlapping(span(0, 1), layers.All())(func(key string) bool { got = append(got, key); return len(got) < last })
		wantList(t, "keys", got, want[:last]...)

		got = nil
		wantPanic(t, "after Release", func() {
			for key := range s.Overlapping(span(0, 1), layers.All()) {
				if got = append(got, key); len(got) == last {
					s.Release()
				}
			}
		})
		wantList(t, "keys until the release", got, want[:last]...)
	}
}

// This has a point only under the race detector.
func TestALoopMayReleaseItsSnapshotAndBreak(t *testing.T) {
	var w spatial.World[string]
	for i := range 40 {
		must(t, w.Set(fmt.Sprint(i), mover(0, 1)))
	}
	s := ticked(&w)
	released, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		<-released
		for i := range 2 { // the second tick reuses the memory of s
			w.Remove(fmt.Sprint(i))
			w.Tick()
		}
	}()
	for range s.Overlapping(span(0, 1), layers.All()) {
		s.Release()
		close(released)
		break
	}
	<-done
}

func TestACallbackMayQueryAgain(t *testing.T) {
	s := rowWorld(t, 6).Snapshot()
	want := s.AppendPairs(nil)
	var got []spatial.Pair[int]
	for p := range s.Pairs() {
		wantList(t, "inner pairs", s.AppendPairs(nil), want...)
		got = append(got, p)
	}
	wantList(t, "outer pairs", got, want...)
}

func TestMovingBodiesWinTiesWithScenery(t *testing.T) {
	var w spatial.World[string]
	must(t, w.Set("wall", wall(0, 1)))
	must(t, w.Set("crate", mover(0, 1)))
	s, all := ticked(&w), layers.All()
	byRay, _ := s.Raycast(rowRay, 99, all)
	bySweep, _ := s.Shapecast(rowSweep, all)
	near, _ := s.Nearest(geom.V(9, 0, 0), 99, all)
	wantList(t, "winners", []string{byRay.Key, bySweep.Key, near.Key}, "crate", "crate", "crate")
}

// A hit in one grid bounds the search of the next, even at the ends of the range of float32.
func TestShapecastIsExactAtEveryScale(t *testing.T) {
	r := gen.Seeded(1)
	scale := func() float32 { return gen.Pick[float32](r, 1, 8, 1e-44, 1e-38, 1e-20, 1e20, 1e38) * r.Fraction() }
	for range 3000 {
		var w spatial.World[int]
		for key := range 3 {
			b := spatial.Body{Bounds: geom.Rect(scale(), gen.Pick(r, 0, scale()), gen.Inf, gen.Inf), Layers: layers.All(), Static: key > 0}
			must(t, w.Set(key, b))
		}
		s, sweep := ticked(&w), shapecast.Sweep{Motion: geom.V(scale(), scale(), 0)}
		want := firstOf(s.AppendShapecast(nil, sweep, layers.All()), 1)
		wantList(t, "Shapecast", listOf(s.Shapecast(sweep, layers.All())), want...)
	}
}

// whileReading calls tick with 1, 2 and so on, while other goroutines call read
// over and over. Each reader gets a function of its own from newReader.
func whileReading(tick func(n int), newReader func() (read func())) {
	var done atomic.Bool
	var readers sync.WaitGroup
	for range 3 {
		read := newReader()
		readers.Add(1)
		go func() {
			defer readers.Done()
			for !done.Load() {
				read()
				runtime.Gosched()
			}
		}()
	}
	defer readers.Wait()
	defer done.Store(true)
	for n := 1; n <= 300; n++ {
		tick(n)
		runtime.Gosched()
	}
}

func TestReadersSeeWholeTicksWhileTheWriterRuns(t *testing.T) {
	// At tick n the keys run from n, and each body is at x = n.
	const bodies = 80
	var w spatial.World[int]
	tick := func(n int) {
		w.Remove(n - 1)
		for key := n; key < n+bodies; key++ {
			b := mover(float32(n), float32(n))
			b.Static = key%8 != 0
			must(t, w.Set(key, b))
		}
		w.Tick()
	}
	tickOf := func(s spatial.Snapshot[int]) int {
		keys := s.AppendOverlapping(nil, rowBox, layers.All())
		n := slices.Min(keys)
		if b, _ := s.Get(n + bodies - 1); len(keys) != bodies || b.Bounds.Min.X != float32(n) ||
			s.CountOverlapping(b.Bounds, layers.All()) != bodies {
			t.Errorf("a snapshot mixes tick %d with another", n)
		}
		return n
	}
	tick(0)
	whileReading(tick, func() func() {
		held, heldTick, reads := w.Snapshot(), 0, 0
		return func() {
			s := w.Snapshot()
			n := tickOf(s)
			if again := tickOf(held); again != heldTick || n < heldTick {
				t.Errorf("a hold on tick %d shows %d, and the latest is %d", heldTick, again, n)
			}
			if reads++; reads%5 == 0 {
				held.Release()
				held, heldTick = s.Retain(), n
			}
			if reads%7 != 0 { // the others are forgotten
				go s.Release()
				s.Release()
			}
		}
	})
}

func TestCallbacksSeeMovingBodiesAndSceneryNearestFirst(t *testing.T) {
	var w spatial.World[string]
	must(t, w.Set("enemy", mover(9, 10)))
	must(t, w.Set("wall", wall(2, 3)))
	must(t, w.Set("friend", mover(1, 1.5)))
	s, from := ticked(&w), geom.V(0, 0.5, 0.5)

	var seen []string
	refine := func(h spatial.Hit[string]) (spatial.Hit[string], bool) {
		seen = append(seen, h.Key)
		return h, h.Key != "friend"
	}
	s.RaycastFunc(ray.Ray{Origin: from, Dir: geom.V(1, 0, 0)}, 20, layers.All(), refine)
	s.ShapecastFunc(shapecast.Sweep{Box: geom.Point(from), Motion: geom.V(20, 0, 0)}, layers.All(), refine)
	s.NearestFunc(from, 20, layers.All(), func(n spatial.Neighbor[string]) bool {
		seen = append(seen, n.Key)
		return n.Key != "friend"
	})
	wantList(t, "candidates", seen, "friend", "wall", "friend", "wall", "friend", "wall")
}

func TestANilVolumePanicsHoweverFewBodiesThereAre(t *testing.T) {
	for _, s := range []spatial.Snapshot[int]{{}, rowWorld(t, 0).Snapshot(), rowWorld(t, 6).Snapshot()} {
		for _, v := range []geom.Volume{nil, (*geom.Sphere)(nil)} {
			var trigger spatial.Trigger[int]
			wantPanic(t, "Volume is", func() { s.AppendOverlapping(nil, v, layers.All()) })
			wantPanic(t, "Volume is", func() { s.CountOverlapping(v, layers.All()) })
			wantPanic(t, "Volume is", func() { s.Overlapping(v, layers.All())(func(int) bool { return true }) })
			wantPanic(t, "Volume is", func() { trigger.Update(s, v, layers.All()) })
		}
	}
}

func TestAWorldMayTickInsideALoopOverItsSnapshot(t *testing.T) {
	w := rowWorld(t, 300)
	s := w.Snapshot()
	want := s.AppendPairs(nil)
	var got []spatial.Pair[int]
	for p := range s.Pairs() {
		got = append(got, p)
		w.Remove(p.A)
		w.Tick()
	}
	wantList(t, "pairs", got, want...)
}
