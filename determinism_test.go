package spatial_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/particles"
)

var update = flag.Bool("update", false, "write the hash of today's results to "+goldenFile)

const goldenFile = "testdata/golden.txt"

// A goldenSection prints ordered results to out, as fmt.Fprintln does: it
// prints every bit of a float. What it prints must not depend on workers, on
// testing.Short or on the CPU, so its input comes from internal/testkit/gen or from
// exact arithmetic.
type goldenSection func(t *testing.T, out io.Writer, workers int)

var goldenSections = map[string]goldenSection{}

// golden adds a section to the hash. Call it from the section's own file:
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
