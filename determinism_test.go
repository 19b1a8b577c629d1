package spatial_test

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/grid64"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/particles"
	"github.com/spatial/spatial/tiers"
)

var update = flag.Bool("update", false, "write the hash of today's results to "+goldenFile)

const goldenFile = "testdata/golden.txt"

// A goldenSection prints ordered results to out, as fmt.Fprintln does: it
// prints every bit of a float. What it prints must not depend on workers, on
// testing.Short or on the CPU, so its input comes from internal/testkit/gen or from
// exact arithmetic.
type goldenSection func(t *testing.T, out io.Writer, workers int)

var goldenSections = map[string]goldenSection{}

// golden adds a section to the hash. Call it at the top level:
//
//	var _ = golden("name", func(t *testing.T, out io.Writer, workers int) { … })
func golden(name string, section goldenSection) bool {
	if goldenSections[name] != nil {
		panic("two golden sections are named " + name)
	}
	goldenSections[name] = section
	return true
}

// One hash stands for every ordered result, on every build. After a deliberate
// change of order, run: go test -run Golden . -update
func TestGoldenHashIsTheSameEverywhere(t *testing.T) {
	defer parallel.PretendCores(16)()
	var listing strings.Builder
	for _, name := range slices.Sorted(maps.Keys(goldenSections)) {
		hash := hashSection(t, name, 0)
		if got := hashSection(t, name, 3); got != hash {
			t.Errorf("section %s changes with 3 workers", name)
		}
		fmt.Fprintln(&listing, hash, name)
	}
	t.Logf("compare these between builds to find the section that differs:\n%s", &listing)

	got := fmt.Sprintf("%x\n", sha256.Sum256([]byte(listing.String())))
	if *update && !t.Failed() {
		if err := os.WriteFile(goldenFile, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(goldenFile)
	if err != nil {
		t.Fatal(err)
	}
	if strings.TrimSpace(got) != strings.TrimSpace(string(want)) {
		t.Errorf("the hash is %sbut %s has %sIf the order was meant to change, run again with -update.", got, goldenFile, want)
	}
}

func hashSection(t *testing.T, name string, workers int) string {
	hash := sha256.New()
	goldenSections[name](t, hash, workers)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

var _ = golden("particles", func(t *testing.T, out io.Writer, workers int) {
	r := gen.Seeded(17)
	for _, scene := range []struct {
		points       int
		side, radius float32
		period       geom.Vec3
		runaway      float32
	}{
		{points: 33_000, side: 20, radius: 1}, // enough for a rebuild to use workers
		{points: 2000, side: 5, radius: 1, runaway: 1e30},
		{points: 2000, side: 30, radius: 1, period: geom.V(9, 2, 0)},
		{points: 2000, side: 5, radius: 1, period: geom.V(1e4, 1e4, 7)},
		{points: 500, side: 3e-30, radius: 1e-30},
		{points: 500, side: 1e-44, radius: 0},
	} {
		points := make([]geom.Vec3, scene.points)
		for i := range points {
			points[i] = gen.Vec(r.Signed).Scale(scene.side)
		}
		points[0].X = scene.runaway
		cloud := particles.New(particles.Options{Period: scene.period, Workers: workers})
		must(t, cloud.Rebuild(points, scene.radius))
		var lists particles.Lists
		cloud.Fill(&lists)
		_, err := fmt.Fprintln(out, cloud.AppendPairs(nil))
		must(t, err)
		for i := 0; i < len(points); i += 1 + len(points)/1000 {
			_, err := fmt.Fprintln(out, lists.Of(i), cloud.Offset(points[0], points[i]))
			must(t, err)
		}
	}
})

var _ = golden("hashgrid", func(t *testing.T, out io.Writer, workers int) {
	// The largest scene is for workers to start on.
	for seed, proxies := range []int{10, 50, 200, 300, 20_000, 400, 500, 700, 1000, 1500, 2000, 3000} {
		r := gen.Seeded(uint64(seed))
		s := r.Scene(proxies)
		scenery := r.Beside(s, min(proxies, 1000))
		for _, size := range []float32{0, r.CellSize(s)} {
			o := hashgrid.Options{CellSize: size, Workers: workers}
			printGridResults(t, out, r, s, goldenGrid(t, o, s), goldenGrid(t, o, scenery))
		}
	}
})

// goldenGrid indexes s. With workers, it does so in a grid that has held
// something else, so that history would change the hash too.
func goldenGrid(t *testing.T, o hashgrid.Options, s *gen.Scene) *hashgrid.Grid {
	g := hashgrid.New(o)
	history := []*gen.Scene{s}
	if o.Workers > 0 {
		history = []*gen.Scene{gen.Seeded(uint64(len(s.Proxies))).Scene(2500), s}
	}
	for _, scene := range history {
		if err := g.Rebuild(scene.Proxies); err != nil && !errors.Is(err, hashgrid.ErrInvalidProxy) {
			t.Fatal(err)
		}
	}
	return g
}

func printGridResults(t *testing.T, out io.Writer, r gen.Rand, s *gen.Scene, g, scenery *hashgrid.Grid) {
	show := func(results ...any) {
		if _, err := fmt.Fprintln(out, results...); err != nil {
			t.Fatal(err)
		}
	}
	show(hashgrid.SuggestCellSize(s.Proxies), g.Stats().Levels)
	show(foldPairs(g.AppendPairs(nil)), foldPairs(slices.Collect(g.Pairs())), foldPairs(g.AppendPairsWith(nil, scenery)))

	// The order in which a callback sees its candidates is a result too.
	refine := func(h hashgrid.Hit) (hashgrid.Hit, bool) {
		show(h.Index)
		h.T *= 1.25
		return h, h.Index%3 != 0
	}
	accept := func(n hashgrid.Neighbor) bool {
		show(n.Index)
		return n.Index%3 != 0
	}
	for range 20 {
		mask := r.Mask()
		volume := r.Volume(s)
		show(g.AppendOverlapping(nil, volume, mask), g.CountOverlapping(volume, mask))

		cast, maxT := r.Ray(s)
		show(g.AppendRaycast(nil, cast, maxT, mask), g.RaycastAny(cast, maxT, mask))
		show(g.Raycast(cast, maxT, mask))
		show(g.RaycastFunc(cast, maxT, mask, refine))

		sweep := r.Sweep(s)
		hits := g.AppendShapecast(nil, sweep, mask)
		show(len(hits), hits[:min(len(hits), 100)])
		show(g.Shapecast(sweep, mask))
		show(g.ShapecastFunc(sweep, mask, refine))
		show(g.AppendSlide(nil, sweep, mask))
		show(firstYielded(g.RayHits(cast, maxT, mask)), firstYielded(g.SweepHits(sweep, mask)))

		around := r.Sphere(s)
		show(g.AppendNearest(nil, around.Center, 8, around.Radius, mask))
		show(g.Nearest(around.Center, gen.Inf, mask))
		show(g.NearestFunc(around.Center, gen.Inf, mask, accept))
		show(firstYielded(g.Neighbors(around.Center, gen.Inf, mask)))
	}
}

// firstYielded returns enough of a sequence to take its search through more than one round.
func firstYielded[T any](seq iter.Seq[T]) (first []T) {
	for x := range seq {
		first = append(first, x)
		if len(first) == 20 {
			break
		}
	}
	return first
}

// foldPairs stands in for a list that is too long to print.
func foldPairs(pairs []hashgrid.Pair) (sum uint64) {
	for _, p := range pairs {
		sum = (sum ^ sum>>29 + uint64(p.A)<<32 + uint64(p.B) + 1) * 0x9e3779b97f4a7c15
	}
	return sum
}

var _ = golden("chunkmap", func(t *testing.T, out io.Writer, workers int) {
	var m chunkmap.Map
	var schedule chunkmap.Schedule
	for seed, bodies := range []int{10, 200, 700, 1500} {
		r := gen.Seeded(uint64(seed))
		s := r.Scene(bodies)
		scan := oracle.Scan(s.Proxies)
		moving, static := scan.Pairs(), scan.PairsWith(r.Beside(s, 50).Proxies)
		for _, size := range []float32{chunkmap.SuggestSize(s.Proxies, 64), r.CellSize(s)} {
			must(t, m.Rebuild(s.Proxies, size))
			for chunk := range m.Len() {
				_, err := fmt.Fprintln(out, m.Coord(chunk), m.Members(chunk))
				must(t, err)
			}

			// Any two pairs of a body give other bits in the other order.
			speeds := make([]float32, len(s.Proxies))
			for i := range speeds {
				speeds[i] = r.Signed()
			}
			schedule.Rebuild(&m, moving, static)
			schedule.Run(workers, func(_ int, b chunkmap.Batch) {
				for _, i := range b.Moving {
					u, v := &speeds[moving[i].A], &speeds[moving[i].B]
					impulse := (*u - *v + 1) / 3
					*u, *v = *u-impulse, *v+impulse
				}
				for _, i := range b.Static {
					speeds[static[i].A] = (float32(static[i].B) - speeds[static[i].A]) / 3
				}
			})
			_, err := fmt.Fprintln(out, size, len(schedule.Waves()), speeds)
			must(t, err)
		}
	}
})

var _ = golden("tiers", func(t *testing.T, out io.Writer, workers int) {
	for seed, bodies := range []int{10, 300, 1000} {
		r := gen.Seeded(uint64(seed))
		s := r.Scene(bodies)
		o := tiers.Options{ChunkSize: 4 * s.Unit, Periods: []int{1, 3, tiers.Never, 8}}
		byIndex, byKey := tiers.New(o), spatial.NewTiers[string](o)
		for range 30 {
			box, tier := r.QueryBox(s), tiers.Tier(r.Below(3))
			if box.Valid() && box.Min.Sub(box.Max).Finite() {
				must(t, byIndex.AddBox(box, tier))
				must(t, byKey.AddBox(box, tier))
			}
		}
		w := spatial.NewWorld[string](hashgrid.Options{Workers: workers})
		for _, p := range s.Proxies {
			if p.Check() == nil {
				must(t, w.Set(fmt.Sprint("body ", p.ID), spatial.Body{Bounds: p.Bounds, Layers: p.Layers}))
			}
		}
		must(t, byIndex.Rebuild(s.Proxies))
		byKey.Rebuild(ticked(w), tiers.StringID)
		for tier := range tiers.Tier(4) {
			listed, err := byIndex.AppendBodies(nil, tier)
			must(t, err)
			tick := 1<<40 + uint64(tier)
			_, err = fmt.Fprintln(out, listed, byIndex.AppendDue(nil, tick), byKey.AppendDue(nil, tick), byKey.At(r.Position(s)))
			must(t, err)
		}
	}
})

var _ = golden("grid64", func(t *testing.T, out io.Writer, workers int) {
	r, g := gen.Seeded(64), grid64.New(grid64.Options{Workers: workers})
	vec := func(scale float64) grid64.Vec3 {
		return grid64.V(float64(r.Signed()), float64(r.Signed()), float64(r.Signed())).Scale(scale)
	}
	for _, unit := range []float64{0.01, 1e-200, 1e250} {
		centers := []grid64.Vec3{{}, vec(1e6 * unit), vec(1e14 * unit), vec(1e14 * unit)}
		point := func() grid64.Vec3 { return gen.Pick(r, centers...).Add(vec(8 * unit)) }
		proxies := make([]grid64.Proxy, 1000)
		for i := range proxies {
			proxies[i] = grid64.Proxy{ID: uint64(i), Bounds: grid64.Point(point()).Grow(unit), Layers: r.Layers()}
		}
		proxies[0].Bounds = proxies[0].Bounds.Grow(1e14 * unit)
		proxies[1].Bounds.Max.Y = math.Inf(1)
		must(t, g.Rebuild(proxies))
		_, err := fmt.Fprintln(out, g.AppendPairs(nil), g.AppendPairsWith(nil, g))
		must(t, err)
		for range 30 {
			p, q, mask := point(), point(), r.Mask()
			_, err := fmt.Fprintln(out,
				g.AppendOverlapping(nil, grid64.Sphere{Center: p, Radius: 3 * unit}, mask),
				g.AppendRaycast(nil, grid64.Ray{Origin: p, Dir: q.Sub(p)}, math.Inf(1), mask),
				g.AppendShapecast(nil, grid64.Sweep{Box: grid64.Point(p).Grow(unit), Motion: q.Sub(p)}, mask),
				g.AppendNearest(nil, p, 5, math.Inf(1), mask))
			must(t, err)
		}
	}
})

var _ = golden("world", func(t *testing.T, out io.Writer, workers int) {
	for seed, bodies := range []int{20, 150, 500} {
		r := gen.Seeded(uint64(seed))
		scene := r.Scene(bodies)
		w := spatial.NewWorld[string](hashgrid.Options{Workers: workers})
		key := func() string { return fmt.Sprint("k", r.Below(bodies)) }
		var reader goldenReader[string]
		for tick := range 6 {
			refused := 0
			if tick%3 == 0 && w.Sync(func(yield func(string, spatial.Body) bool) {
				for range bodies {
					yield(key(), drawBody(r, scene))
				}
			}) != nil {
				refused++
			}
			for range bodies / 5 {
				w.Remove(key())
				refused += countErrors(w.Set(key(), drawBody(r, scene)), w.Move(key(), drawBody(r, scene).Bounds))
			}
			printLine(t, out, refused)
			s := ticked(w)
			reader.print(t, out, r, scene, s)
			if workers > 0 { // so that the reuse of memory would change the hash too
				s.Release()
			}
		}
	}
})

func countErrors(errs ...error) (n int) {
	for _, err := range errs {
		if err != nil {
			n++
		}
	}
	return n
}

func printLine(t *testing.T, out io.Writer, results ...any) {
	_, err := fmt.Fprintln(out, results...)
	must(t, err)
}

// goldenReader prints every ordered result of a snapshot, events included.
type goldenReader[K comparable] struct {
	trigger  spatial.Trigger[K]
	contacts spatial.Contacts[K]
}

func (g *goldenReader[K]) print(t *testing.T, out io.Writer, r gen.Rand, scene *gen.Scene, s spatial.Snapshot[K]) {
	for key := range s.All() {
		printLine(t, out, key)
	}
	began, ended := g.contacts.Update(s)
	printLine(t, out, s.AppendPairs(nil), began, ended)
	for range 5 {
		mask, sweep, p := r.Mask(), r.Sweep(scene), r.Position(scene)
		line, maxT := r.Ray(scene)
		entered, left := g.trigger.UpdateSticky(s, r.Volume(scene), r.Volume(scene), mask)
		printLine(t, out, entered, left, g.trigger.Inside(), s.AppendOverlapping(nil, r.Volume(scene), mask),
			listOf(s.Raycast(line, maxT, mask)), s.AppendRaycast(nil, line, maxT, mask),
			listOf(s.Shapecast(sweep, mask)), s.AppendShapecast(nil, sweep, mask),
			listOf(s.Nearest(p, gen.Inf, mask)), s.AppendNearest(nil, p, 8, gen.Inf, mask))
	}
}

var _ = golden("realms", func(t *testing.T, out io.Writer, workers int) {
	const realms, bodies = 20, 300
	r := gen.Seeded(1)
	scene := r.Scene(bodies)
	rs := spatial.NewRealms[int, int](workers)
	name := func() int { return r.Below(1 + r.Below(realms)) } // low names are crowded
	var readers [3]goldenReader[int]
	for range 30 {
		closing := r.Below(realms)
		refused := countErrors(rs.Clear(closing), rs.Close(closing), rs.Pin(name(), r.OneIn(3)))
		for range 4 {
			refused += countErrors(rs.Open(name(), spatial.RealmOptions{IdlePeriod: r.Below(5), DormantAfter: r.Below(9)}))
		}
		for range 30 {
			refused += countErrors(
				rs.Set(name(), r.Below(bodies), drawBody(r, scene)),
				rs.Teleport(r.Below(bodies), name(), drawBody(r, scene).Bounds),
				rs.Observe(r.Below(bodies), r.OneIn(30)))
		}
		rs.Remove(r.Below(bodies))
		printLine(t, out, refused, rs.Tick())
		all := rs.Snapshot()
		for name := range readers {
			s, err := all.Realm(name)
			printLine(t, out, err == nil)
			readers[name].print(t, out, r, scene, s)
		}
		all.Release()
	}
})
