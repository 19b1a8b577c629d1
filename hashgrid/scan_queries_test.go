package hashgrid_test

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

const queriesPerScene = 60

func TestVolumesMatchAScan(t *testing.T) {
	forEachFixture(t, queriesPerScene, func(t rapid.TB, r gen.Rand, f *fixture) {
		f.checkVolume(t, r.Volume(f.Scene), r.Mask())
	})
}

func TestRaysMatchAScan(t *testing.T) {
	forEachFixture(t, queriesPerScene, func(t rapid.TB, r gen.Rand, f *fixture) {
		cast, maxT := r.Ray(f.Scene)
		f.checkRay(t, cast, maxT, r.Mask())
	})
}

func TestSweepsMatchAScan(t *testing.T) {
	forEachFixture(t, queriesPerScene, func(t rapid.TB, r gen.Rand, f *fixture) {
		f.checkSweep(t, r.Sweep(f.Scene), r.Mask())
	})
}

func TestNearestMatchesAScan(t *testing.T) {
	forEachFixture(t, queriesPerScene/2, func(t rapid.TB, r gen.Rand, f *fixture) {
		s := r.Sphere(f.Scene)
		k := gen.Pick(r, 1, 2, 3, 8, 8, 8, 17, 33, 100, r.Below(300), math.MaxInt, 0, -1)
		f.checkNearest(t, s.Center, k, gen.Pick(r, s.Radius, gen.Inf), r.Mask())
	})
}

// A few proxies over many cells make the smallest hashed table, in which a long
// query meets cells that share both bucket and tag.
func TestBucketCollisionsNeverRepeatAnAnswer(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		boxes := make([]geom.AABB, 20)
		for i := range boxes {
			boxes[i] = r.WholeBox(1).Translate(r.WholeVec(60))
		}
		f := newFixture(t, &gen.Scene{Proxies: proxiesOf(boxes...), Unit: 1}, 1)
		for range 20 {
			from, along := r.Corner(gen.Pick(r, boxes...)), r.WholeVec(gen.Pick(r, 20, 100))
			*r.Component(&along) = r.Whole(1)
			*r.Component(&along) = r.Whole(8)
			f.checkVolume(t, geom.Point(from).Union(geom.Point(from.Add(along))), layerZero)
			f.checkRay(t, ray.Ray{Origin: from, Dir: along}, gen.Inf, layerZero)
			f.checkSweep(t, shapecast.Sweep{Box: unitBox.Translate(from), Motion: along}, layerZero)
		}
	})
}

// verdict fails a test in terms of the query that was asked.
type verdict struct {
	t     rapid.TB
	grid  sizedGrid
	query func() string
}

// require fails if there is a diff.
func (v verdict) require(method, diff string) {
	if diff != "" {
		v.t.Helper()
		v.t.Fatalf("%s(%s) among %d proxies at cell size %v: %s", method, v.query(), v.grid.Len(), v.grid.cellSize, diff)
	}
}

func (f *fixture) checkVolume(t rapid.TB, volume geom.Volume, mask layers.Mask) {
	want := f.scan.Overlapping(volume, mask)
	for _, g := range f.grids {
		v := verdict{t, g, func() string { return fmt.Sprintf("%T%+v, %x", volume, volume, mask) }}
		got := appended(t, math.MaxUint64, func(dst []uint64) []uint64 { return g.AppendOverlapping(dst, volume, mask) })
		v.require("AppendOverlapping", mismatch(slices.Sorted(slices.Values(got)), want))
		v.require("CountOverlapping", mismatch([]int{g.CountOverlapping(volume, mask)}, []int{len(want)}))

		checkIterator(f, v, "Overlapping", g.Overlapping(volume, mask), got)
	}
}

// checkIterator breaks out of seq halfway, and then runs it again with other queries inside.
func checkIterator[T comparable](f *fixture, v verdict, method string, seq iter.Seq[T], want []T) {
	half := len(want)/2 + 1
	v.require("breaking out of "+method, mismatch(takeFirst(seq, half), firstFew(want, half)))
	var yielded []T
	for result := range seq {
		if yielded = append(yielded, result); len(yielded) == half {
			f.queryAgain(v.grid)
		}
	}
	v.require(method, mismatch(yielded, want))
}

// queryAgain is what a callback does to disturb any scratch that queries share.
func (f *fixture) queryAgain(g sizedGrid) {
	box := f.Proxies[len(f.Proxies)/2].Bounds
	motion := geom.V(1, -2, 3).Scale(f.Unit)
	g.AppendOverlapping(nil, box, layers.All())
	g.AppendRaycast(nil, ray.Ray{Origin: box.Min, Dir: motion}, 3, layers.All())
	g.Shapecast(shapecast.Sweep{Box: box, Motion: motion}, layers.All())
	g.AppendNearest(nil, box.Max, 3, f.Unit, layers.All())
}

// watcher checks that a callback is shown only true candidates, once each.
type watcher[T comparable] struct {
	verdict
	fixture *fixture
	unseen  map[T]bool
	calls   int
}

func newWatcher[T comparable](v verdict, f *fixture, candidates []T) *watcher[T] {
	w := &watcher[T]{verdict: v, fixture: f, unseen: make(map[T]bool, len(candidates))}
	for _, c := range candidates {
		w.unseen[c] = true
	}
	return w
}

func (w *watcher[T]) see(candidate T) {
	if !w.unseen[candidate] {
		w.require("the callback of a query", fmt.Sprintf("saw %+v, which is no candidate or was seen before", candidate))
	}
	w.unseen[candidate] = false
	if w.calls++; w.calls == 2 {
		w.fixture.queryAgain(w.grid)
	}
}

// refineByIndex does all that a refine function may, and some that it should not.
func refineByIndex(h hashgrid.Hit) (hashgrid.Hit, bool) {
	t := [...]float32{h.T, h.T * 1.5, h.T + 0.25, h.T / 2, gen.NaN, gen.Inf, gen.NegZero, 1, h.T * 4}[h.Index%9]
	return hashgrid.Hit{ID: 1, Index: -1, T: t, Normal: geom.V(float32(h.Index), 2, 3)}, h.Index%4 != 0
}

func rejectHit(h hashgrid.Hit) (hashgrid.Hit, bool) { return h, false }

// castMethods is a ray or a sweep, bound to the methods of one grid.
type castMethods struct {
	closest func() (hashgrid.Hit, bool)
	all     func([]hashgrid.Hit) []hashgrid.Hit
	each    iter.Seq[hashgrid.Hit]
	refined func(func(hashgrid.Hit) (hashgrid.Hit, bool)) (hashgrid.Hit, bool)
}

func (f *fixture) checkCast(v verdict, cast castMethods, maxT float32, want []hashgrid.Hit) {
	v.require("all hits", hitMismatch(appended(v.t, hashgrid.Hit{T: gen.Inf}, cast.all), want))
	v.require("closest hit", hitMismatch(found(cast.closest()), firstFew(want, 1)))
	checkIterator(f, v, "the iterator of hits", cast.each, want)
	for _, refine := range []func(hashgrid.Hit) (hashgrid.Hit, bool){refineByIndex, rejectHit} {
		w := newWatcher(v, f, want)
		got := found(cast.refined(func(h hashgrid.Hit) (hashgrid.Hit, bool) {
			w.see(h)
			return refine(h)
		}))
		v.require("refined hit", hitMismatch(got, firstFew(oracle.Refined(want, maxT, refine), 1)))
	}
}

// hitMismatch is mismatch, and also minds the -0 that == takes for 0.
func hitMismatch(got, want []hashgrid.Hit) string {
	for _, h := range got {
		if oracle.HasNegZero(h.T, h.Normal.X, h.Normal.Y, h.Normal.Z) {
			return fmt.Sprintf("%+v has a -0", h)
		}
	}
	return mismatch(got, want)
}

func (f *fixture) checkRay(t rapid.TB, r ray.Ray, maxT float32, mask layers.Mask) {
	want := f.scan.Raycast(r, maxT, mask)
	for _, g := range f.grids {
		v := verdict{t, g, func() string { return fmt.Sprintf("%+v, %v, %x", r, maxT, mask) }}
		f.checkCast(v, castMethods{
			closest: func() (hashgrid.Hit, bool) { return g.Raycast(r, maxT, mask) },
			all:     func(dst []hashgrid.Hit) []hashgrid.Hit { return g.AppendRaycast(dst, r, maxT, mask) },
			each:    g.RayHits(r, maxT, mask),
			refined: func(refine func(hashgrid.Hit) (hashgrid.Hit, bool)) (hashgrid.Hit, bool) {
				return g.RaycastFunc(r, maxT, mask, refine)
			},
		}, maxT, want)
		v.require("RaycastAny", mismatch([]bool{g.RaycastAny(r, maxT, mask)}, []bool{len(want) > 0}))
	}
}

func (f *fixture) checkSweep(t rapid.TB, s shapecast.Sweep, mask layers.Mask) {
	want := f.scan.Shapecast(s, mask)
	for _, g := range f.grids {
		f.checkCast(verdict{t, g, func() string { return fmt.Sprintf("%+v, %x", s, mask) }}, castMethods{
			closest: func() (hashgrid.Hit, bool) { return g.Shapecast(s, mask) },
			all:     func(dst []hashgrid.Hit) []hashgrid.Hit { return g.AppendShapecast(dst, s, mask) },
			each:    g.SweepHits(s, mask),
			refined: func(refine func(hashgrid.Hit) (hashgrid.Hit, bool)) (hashgrid.Hit, bool) {
				return g.ShapecastFunc(s, mask, refine)
			},
		}, 1, want)
	}
}

func (f *fixture) checkNearest(t rapid.TB, p geom.Vec3, k int, maxDistance float32, mask layers.Mask) {
	want := f.scan.Nearest(p, maxDistance, mask)
	accept := func(n hashgrid.Neighbor) bool { return k > 0 && n.Index%k == k-1 }
	accepted := slices.DeleteFunc(slices.Clone(want), func(n hashgrid.Neighbor) bool { return !accept(n) })
	for _, g := range f.grids {
		v := verdict{t, g, func() string { return fmt.Sprintf("%+v, k = %d, %v, %x", p, k, maxDistance, mask) }}
		got := appended(t, hashgrid.Neighbor{Distance: gen.Inf}, func(dst []hashgrid.Neighbor) []hashgrid.Neighbor {
			return g.AppendNearest(dst, p, k, maxDistance, mask)
		})
		v.require("AppendNearest", mismatch(got, firstFew(want, k)))
		if slices.ContainsFunc(got, func(n hashgrid.Neighbor) bool { return oracle.HasNegZero(n.Distance) }) {
			v.require("AppendNearest", "a distance is -0")
		}
		v.require("Nearest", mismatch(found(g.Nearest(p, maxDistance, mask)), firstFew(want, 1)))
		if k > 0 {
			v.require("Neighbors", mismatch(takeFirst(g.Neighbors(p, maxDistance, mask), k), got))
		}

		w := newWatcher(v, f, want)
		got = found(g.NearestFunc(p, maxDistance, mask, func(n hashgrid.Neighbor) bool {
			w.see(n)
			return accept(n)
		}))
		v.require("NearestFunc", mismatch(got, firstFew(accepted, 1)))
	}
}
