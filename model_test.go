package spatial_test

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

// failer is a *testing.T, a *testing.B or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	if err != nil {
		t.Helper()
		t.Fatalf("%v", err)
	}
}

// wantError fails unless err wraps target, which may be nil, and mentions each of words.
func wantError(t failer, err, target error, words ...string) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Fatalf("got error %v, want %v", err, target)
	}
	for _, word := range words {
		if err != nil && !strings.Contains(err.Error(), word) {
			t.Fatalf("error %q does not mention %q", err, word)
		}
	}
}

func wantPanic(t failer, word string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, word) {
			t.Fatalf("got panic %s, want one that mentions %q", got, word)
		}
	}()
	f()
}

func wantList[T comparable](t failer, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// wantSet fails unless got has each of want once, in any order, and nothing else.
func wantSet[T comparable](t failer, what string, got, want []T) {
	t.Helper()
	missing := setOf(want)
	for _, x := range got {
		delete(missing, x)
	}
	if len(got) != len(want) || len(missing) > 0 {
		t.Fatalf("%s: got %v, want %v in any order", what, got, want)
	}
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, x := range items {
		set[x] = true
	}
	return set
}

// wantNoAllocs fails if tick still allocates once it has warmed up. It counts
// over all the runs, so that a rare allocation is not rounded away.
func wantNoAllocs(t *testing.T, tick func()) {
	t.Helper()
	info, _ := debug.ReadBuildInfo()
	if info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("pools drop items under the race detector")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	if n := testing.AllocsPerRun(1, func() {
		for range 200 {
			tick()
		}
	}); n > 0 {
		t.Errorf("%v allocations in 200 ticks", n)
	}
}

// span returns the unit cube, with x from lo to hi.
func span(lo, hi float32) geom.AABB { return geom.AABB{Min: geom.V(lo, 0, 0), Max: geom.V(hi, 1, 1)} }

func mover(lo, hi float32) spatial.Body {
	return spatial.Body{Bounds: span(lo, hi), Layers: layers.Of(0)}
}

func wall(lo, hi float32) spatial.Body {
	return spatial.Body{Bounds: span(lo, hi), Layers: layers.Of(0), Static: true}
}

func ticked[K comparable](w *spatial.World[K]) spatial.Snapshot[K] {
	w.Tick()
	return w.Snapshot()
}

// bodyMap is the specification of a world, and of a snapshot.
type bodyMap map[int]spatial.Body

// refusal returns what the error for setting b wraps, or nil.
func refusal(b spatial.Body) error {
	if !b.Bounds.Valid() || b.Layers == (layers.Mask{}) {
		return hashgrid.ErrInvalidProxy
	}
	return nil
}

// enclosed returns the box of a body after Enclose.
func enclosed(box, bounds geom.AABB, margin float32) geom.AABB {
	if loose := bounds.Grow(4 * margin); box.Union(bounds) == box && loose.Union(box) == loose {
		return box
	}
	return bounds.Grow(margin)
}

// drawBody returns one of the proxies of scene, a few of which are invalid.
func drawBody(r gen.Rand, scene *gen.Scene) spatial.Body {
	p := gen.Pick(r, scene.Proxies...)
	return spatial.Body{Bounds: p.Bounds, Layers: p.Layers, Ignores: p.Ignores, Static: r.OneIn(3)}
}

// scanOf returns the bodies of s as proxies, with keys for IDs, once it has
// checked them against m. They are in the order of All, which is that of ties.
func (m bodyMap) scanOf(t failer, s spatial.Snapshot[int]) (scan oracle.Scan) {
	if got := maps.Collect(s.All()); !maps.Equal(got, m) {
		t.Fatalf("All gives %v, want %v", got, m)
	}
	for key, b := range s.All() {
		if got, ok := s.Get(key); !ok || got != b {
			t.Fatalf("Get(%d) = %v, %v, want %v", key, got, ok, b)
		}
		scan = append(scan, hashgrid.Proxy{ID: uint64(key), Bounds: b.Bounds, Layers: b.Layers, Ignores: b.Ignores})
	}
	var wantMoving, gotMoving []int
	for _, p := range scan {
		if !m[int(p.ID)].Static {
			wantMoving = append(wantMoving, int(p.ID))
		}
	}
	for key, b := range s.Moving() {
		wantList(t, "a body of Moving", []spatial.Body{b}, m[key])
		gotMoving = append(gotMoving, key)
	}
	wantList(t, "Moving", gotMoving, wantMoving...)
	_, stranger := s.Get(-1)
	moving, static := s.Stats()
	wantList(t, "counts", []int{s.Len(), len(scan), moving.Proxies + static.Proxies}, len(m), len(m), len(m))
	wantList(t, "Get of an unknown key", []bool{stranger}, false)
	return scan
}

// pairs returns every pair, with the lower key first.
func (m bodyMap) pairs() (pairs []spatial.Pair[int]) {
	keys := slices.Sorted(maps.Keys(m))
	var scan oracle.Scan
	for _, key := range keys {
		scan = append(scan, hashgrid.Proxy{Bounds: m[key].Bounds, Layers: m[key].Layers, Ignores: m[key].Ignores})
	}
	for _, p := range scan.Pairs() {
		if a, b := keys[p.A], keys[p.B]; !m[a].Static || !m[b].Static {
			pairs = append(pairs, spatial.Pair[int]{A: a, B: b})
		}
	}
	return pairs
}

func (m bodyMap) overlapping(v geom.Volume, mask layers.Mask) (keys []int) {
	for key, b := range m {
		if b.Layers.Overlaps(mask) && v.Overlaps(b.Bounds) {
			keys = append(keys, key)
		}
	}
	return keys
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, x := range items {
		out[i] = f(x)
	}
	return out
}

func lowerFirst(p spatial.Pair[int]) spatial.Pair[int] {
	return spatial.Pair[int]{A: min(p.A, p.B), B: max(p.A, p.B)}
}

func keyedHit(h hashgrid.Hit) spatial.Hit[int] {
	return spatial.Hit[int]{Key: int(h.ID), T: h.T, Normal: h.Normal}
}

// listOf turns an optional result into a list of one or none.
func listOf[T any](x T, ok bool) []T {
	if ok {
		return []T{x}
	}
	return nil
}

func firstOf[T any](items []T, n int) []T { return items[:min(len(items), max(n, 0))] }

// appended returns what a query appends, once it has checked that it kept dst.
func appended[T comparable](t failer, query func(dst []T) []T) []T {
	var zero T
	got := query([]T{zero})
	wantList(t, "the start of dst", got[:1], zero)
	return got[1:]
}

// check compares every query of s with m.
func (m bodyMap) check(t failer, r gen.Rand, scene *gen.Scene, s spatial.Snapshot[int]) {
	scan := m.scanOf(t, s)
	pairs := appended(t, s.AppendPairs)
	wantSet(t, "AppendPairs", mapped(pairs, lowerFirst), m.pairs())
	wantList(t, "Pairs", slices.Collect(s.Pairs()), pairs...)
	withScenery := func(p spatial.Pair[int]) bool { return m[p.B].Static }
	if first := slices.IndexFunc(pairs, withScenery); first >= 0 && len(slices.DeleteFunc(slices.Clone(pairs[first:]), withScenery)) > 0 {
		t.Fatalf("a pair of moving bodies comes after one with scenery in %v", pairs)
	}
	if slices.ContainsFunc(pairs, func(p spatial.Pair[int]) bool { return m[p.A].Static }) {
		t.Fatalf("scenery is A in one of %v", pairs)
	}

	v, mask := r.Volume(scene), r.Mask()
	keys := appended(t, func(dst []int) []int { return s.AppendOverlapping(dst, v, mask) })
	wantSet(t, "AppendOverlapping", keys, m.overlapping(v, mask))
	wantList(t, "Overlapping", slices.Collect(s.Overlapping(v, mask)), keys...)
	wantList(t, "CountOverlapping", []int{s.CountOverlapping(v, mask)}, len(keys))

	checkCasts(t, r, scene, s, scan)
	checkNearest(t, r, scene, s, scan)
}

// exactTest rejects some hits, delays some, and tries to hasten others.
func exactTest(h hashgrid.Hit) (hashgrid.Hit, bool) {
	h.T += []float32{0, 0.25, -1, gen.NaN, 0}[h.ID%5]
	h.Normal = geom.V(float32(h.ID), 0, 0)
	return h, h.ID%3 != 0
}

// keyedExactTest is exactTest for one query of a snapshot.
func keyedExactTest(t failer) func(spatial.Hit[int]) (spatial.Hit[int], bool) {
	see := seeOnce(t)
	return func(h spatial.Hit[int]) (spatial.Hit[int], bool) {
		see(h.Key)
		exact, ok := exactTest(hashgrid.Hit{ID: uint64(h.Key), T: h.T})
		return spatial.Hit[int]{Key: -1, T: exact.T, Normal: exact.Normal}, ok
	}
}

func seeOnce(t failer) func(key int) {
	seen := map[int]bool{}
	return func(key int) {
		if seen[key] {
			t.Fatalf("a callback saw key %d twice", key)
		}
		seen[key] = true
	}
}

func checkCasts(t failer, r gen.Rand, scene *gen.Scene, s spatial.Snapshot[int], scan oracle.Scan) {
	type hits = []spatial.Hit[int]
	mask := r.Mask()
	line, maxT := r.Ray(scene)
	boxes := scan.Raycast(line, maxT, mask)
	want, refined := mapped(boxes, keyedHit), mapped(oracle.Refined(boxes, maxT, exactTest), keyedHit)
	wantList(t, "AppendRaycast", appended(t, func(dst hits) hits { return s.AppendRaycast(dst, line, maxT, mask) }), want...)
	wantList(t, "Raycast", listOf(s.Raycast(line, maxT, mask)), firstOf(want, 1)...)
	wantList(t, "RayHits", slices.Collect(s.RayHits(line, maxT, mask)), want...)
	closest := append(slices.Clone(want), spatial.Hit[int]{T: gen.Inf})[0]
	wantList(t, "AppendClosestHits", appended(t, func(dst hits) hits {
		return s.AppendClosestHits(dst, []ray.Ray{line, line}, maxT, mask)
	}), closest, closest)
	wantList(t, "RaycastAny", []bool{s.RaycastAny(line, maxT, mask)}, len(want) > 0)
	wantList(t, "RaycastFunc", listOf(s.RaycastFunc(line, maxT, mask, keyedExactTest(t))), firstOf(refined, 1)...)

	sweep := r.Sweep(scene)
	boxes = scan.Shapecast(sweep, mask)
	want, refined = mapped(boxes, keyedHit), mapped(oracle.Refined(boxes, 1, exactTest), keyedHit)
	wantList(t, "AppendShapecast", appended(t, func(dst hits) hits { return s.AppendShapecast(dst, sweep, mask) }), want...)
	wantList(t, "Shapecast", listOf(s.Shapecast(sweep, mask)), firstOf(want, 1)...)
	wantList(t, "SweepHits", slices.Collect(s.SweepHits(sweep, mask)), want...)
	stops, wantMotion := scan.Slide(sweep, mask)
	got, motion := s.AppendSlide(nil, sweep, mask)
	wantList(t, "AppendSlide", got, mapped(stops, keyedHit)...)
	wantList(t, "the motion of AppendSlide", []geom.Vec3{motion}, wantMotion)
	wantList(t, "ShapecastFunc", listOf(s.ShapecastFunc(sweep, mask, keyedExactTest(t))), firstOf(refined, 1)...)
}

func checkNearest(t failer, r gen.Rand, scene *gen.Scene, s spatial.Snapshot[int], scan oracle.Scan) {
	type neighbor = spatial.Neighbor[int]
	p, mask := r.Spoil(r.Position(scene)), r.Mask()
	reach, k := r.Reach(scene, p), gen.Pick(r, 1, 2, 8, 0, -1, 1<<30)
	want := mapped(scan.Nearest(p, reach, mask), func(n hashgrid.Neighbor) neighbor {
		return neighbor{Key: int(n.ID), Distance: n.Distance}
	})
	got := appended(t, func(dst []neighbor) []neighbor { return s.AppendNearest(dst, p, k, reach, mask) })
	wantList(t, "AppendNearest", got, firstOf(want, k)...)
	wantList(t, "Neighbors", slices.Collect(s.Neighbors(p, reach, mask)), want...)
	wantList(t, "Nearest", listOf(s.Nearest(p, reach, mask)), firstOf(want, 1)...)

	see := seeOnce(t)
	got = listOf(s.NearestFunc(p, reach, mask, func(n neighbor) bool { see(n.Key); return n.Key%2 == 0 }))
	want = slices.DeleteFunc(want, func(n neighbor) bool { return n.Key%2 != 0 })
	wantList(t, "NearestFunc", got, firstOf(want, 1)...)
}

// eventModel is a trigger and contacts, with the specification of each.
type eventModel struct {
	trigger  spatial.Trigger[int]
	inside   []int
	contacts spatial.Contacts[int]
	touching []spatial.Pair[int] // each the way round that it began
}

func without[T comparable](items, others []T) []T {
	drop := setOf(others)
	return slices.DeleteFunc(slices.Clone(items), func(x T) bool { return drop[x] })
}

// check updates from s, and compares the events with what m says they are.
func (e *eventModel) check(t failer, r gen.Rand, scene *gen.Scene, s spatial.Snapshot[int], m bodyMap) {
	enter, mask := r.Volume(scene), r.Mask()
	found := m.overlapping(enter, mask)
	wantEntered, wantLeft := without(found, e.inside), without(e.inside, found)
	var entered, left []int
	switch r.Below(3) {
	case 0:
		entered, left = e.trigger.UpdateKeys(slices.Concat(found, found[:len(found)/2]))
	case 1:
		stay := r.Volume(scene)
		wantLeft = without(wantLeft, m.overlapping(stay, mask))
		entered, left = e.trigger.UpdateSticky(s, enter, stay, mask)
	default:
		entered, left = e.trigger.Update(s, enter, mask)
	}
	wantSet(t, "entered", entered, wantEntered)
	wantSet(t, "left", left, wantLeft)
	e.inside = append(without(e.inside, left), entered...)
	wantSet(t, "Inside", e.trigger.Inside(), e.inside)
	clear(entered)
	clear(left)
	clear(e.trigger.Inside())
	wantSet(t, "Inside, after it was overwritten", e.trigger.Inside(), e.inside)

	pairs := m.pairs()
	began, ended := e.contacts.Update(s)
	wantSet(t, "began", mapped(began, lowerFirst), without(pairs, mapped(e.touching, lowerFirst)))
	if slices.ContainsFunc(began, func(p spatial.Pair[int]) bool { return m[p.A].Static }) {
		t.Fatalf("scenery is A in one of %v", began)
	}
	still := setOf(pairs)
	wantSet(t, "ended", ended, slices.DeleteFunc(slices.Clone(e.touching), func(p spatial.Pair[int]) bool { return still[lowerFirst(p)] }))
	e.touching = append(without(e.touching, ended), began...)
	wantSet(t, "Touching", slices.Collect(e.contacts.Touching()), e.touching)
	clear(began)
	clear(ended)
}
