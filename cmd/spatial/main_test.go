package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
)

func run(stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errs bytes.Buffer
	status = command{strings.NewReader(stdin), &out, &errs, 0}.run(args)
	return status, out.String(), errs.String()
}

// row is n triangles along X, each a unit wide.
func row(n int, step float64) string {
	var text strings.Builder
	for i := range n {
		x := float64(i) * step
		fmt.Fprintf(&text, "v %g 0 0\nv %g 1 0\nv %g 0 0.5\nf -1 -2 -3\n", x, x+1, x)
	}
	return text.String()
}

func TestReportCountsBoxesAndPairs(t *testing.T) {
	status, stdout, stderr := run(row(2000, 1), "-workers", "2", "-", "-json")
	var got struct{ Boxes, Pairs int }
	if err := json.Unmarshal([]byte(stdout), &got); status != 0 || err != nil || got.Boxes != 2000 || got.Pairs != 1999 {
		t.Errorf("status %d, %v: %s%s", status, err, stdout, stderr)
	}
	if _, stdout, _ := run(row(2000, 1), "-"); !strings.Contains(stdout, " 1,999\n") || strings.Contains(stdout, "\n\n") {
		t.Errorf("want 1,999 pairs and no advice, got\n%s", stdout)
	}
}

func TestReportTimesQueriesBeforeAndAfterOptimize(t *testing.T) {
	_, stdout, _ := run(terrain(0, 0), "-")
	for _, want := range []string{
		`(?m)^ray +[\d.]+ .?s to the first box, or [\d.]+ .?s after Optimize$`,
		`(?m)^nearest +[\d.]+ .?s for the closest 8, or [\d.]+ .?s after Optimize$`,
		`(?m)^optimize +[\d.]+ .?s, and [1-9][\d,]* KiB more memory$`,
	} {
		if !regexp.MustCompile(want).MatchString(stdout) {
			t.Errorf("no line matches %s in\n%s", want, stdout)
		}
	}
}

func TestTheTimedRaysHitSomething(t *testing.T) {
	for _, recipe := range slices.Concat(scenes.Surfaces(), scenes.Standard()) {
		var g hashgrid.Grid
		if err := g.Rebuild(recipe.WithSize(1000).Build(1).Last()); err != nil {
			t.Fatal(err)
		}
		misses := 0
		for _, r := range cameraRays(&g)[:queriesInARun] {
			if !g.RaycastAny(r, math.MaxFloat32, layers.All()) {
				misses++
			}
		}
		if misses > queriesInARun/10 {
			t.Errorf("%s: %d rays of %d miss", recipe.Name, misses, queriesInARun)
		}
	}
}

func TestBadUsageExitsWith2(t *testing.T) {
	for _, args := range []string{
		"-cell -1", "-cell NaN", "-cell Inf", "-cell 1e39", "-cell 1e-60", "-cell big", "-workers -1", "-workers 1.5",
		"-scene none", "-scene pile-100k a.obj", "a.obj b.obj", "-png", "-png=", "-unknown",
	} {
		if status, stdout, stderr := run("", strings.Fields(args)...); status != 2 || stdout != "" || stderr == "" {
			t.Errorf("%s: status %d, output %q, errors %q", args, status, stdout, stderr)
		}
	}
}

func TestBadInputExitsWith1AndNamesIt(t *testing.T) {
	folder := t.TempDir()
	bad := filepath.Join(folder, "bad.obj")
	if err := os.WriteFile(bad, []byte("\nv 1 x 3"), 0o666); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		bad: `bad.obj: line 2: "x"`, "-": "standard input: line 1", folder: folder, filepath.Join(folder, "absent.obj"): "absent.obj",
	} {
		if status, _, stderr := run("", file); status != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %q", file, status, stderr)
		}
	}
}

func TestAdviceNamesTheCause(t *testing.T) {
	for _, c := range []struct{ mesh, cell, want string }{
		{row(1000, 1), "5000", "times the suggested"},
		{row(1000, 1), "0.001", "times smaller"},
		{row(1000, 0), "0", "Many boxes overlap at one spot"},
		{row(10_000, 1) + row(600, 0), "0", "Many boxes overlap at one spot"},
	} {
		if _, stdout, _ := run(c.mesh, "-json", "-cell", c.cell, "-"); !strings.Contains(stdout, c.want) {
			t.Errorf("want %q in %s", c.want, stdout)
		}
	}
	if got := advise(report{Boxes: 1e5, Oversized: 2000}, collapse{}, 0, nil); len(got) != 1 || !strings.HasPrefix(got[0], "2,000 boxes are oversized") {
		t.Errorf("got %q", got)
	}
}

// terrain is a bumpy square of triangles with sides of 2 cm, and a corner at (x, z).
func terrain(x, z float64) string {
	const side = 60
	var text strings.Builder
	for i := range side * side {
		fmt.Fprintf(&text, "v %.2f %.3f %.2f\n", x+0.02*float64(i%side), 0.001*float64(i%7), z+0.02*float64(i/side))
		if i > side && i%side > 0 {
			fmt.Fprintf(&text, "f -1 -2 %d\nf -2 %[1]d %d\n", -1-side, -2-side)
		}
	}
	return text.String()
}

func adviceFor(t *testing.T, mesh string) []string {
	t.Helper()
	_, stdout, stderr := run(mesh, "-json", "-")
	var r report
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		t.Fatal(err, stderr)
	}
	return r.Advice
}

func TestFacesThatCollapseInFloat32AreExplained(t *testing.T) {
	if advice := adviceFor(t, terrain(0, 0)); len(advice) > 0 {
		t.Errorf("at the origin: %q", advice)
	}
	advice := adviceFor(t, terrain(5e5, 5.4e6))
	for _, want := range []string{"collapse in float32", "5400001)", "0.5 apart", "origin", "grid64"} {
		if len(advice) != 1 || !strings.Contains(advice[0], want) {
			t.Errorf("want one piece of advice, with %q, got %q", want, advice)
		}
	}
}

func TestAdviceForAFanNamesItsHub(t *testing.T) {
	for _, angle := range []float64{1, 2 * math.Pi} {
		const blades = 2000
		var fan strings.Builder
		fan.WriteString("v 30 5 -70\nv 130 5 -70\n")
		for i := range blades {
			sin, cos := math.Sincos(angle * float64(i+1) / blades)
			fmt.Fprintf(&fan, "v %g 5 %g\nf 1 -1 -2\n", 30+100*cos, -70+100*sin)
		}
		advice := strings.Join(adviceFor(t, fan.String()), " ")
		if !strings.Contains(advice, "near (30, 5, -70)") || !strings.Contains(advice, "fan") {
			t.Errorf("a fan of %.1f radians: %s", angle, advice)
		}
	}
}

func TestTimesAreWrittenInAFittingUnit(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0 ns", 70: "70 ns", 999: "999 ns", 1234: "1.23 µs", 999_600: "1 ms", 19_150_001: "19.2 ms", 2_500_000_000: "2.5 s", time.Hour: "3600 s",
	} {
		if got := formatTime(d); got != want {
			t.Errorf("%v: got %s, want %s", d, got, want)
		}
	}
}

func TestCrowdingIsBlamedOnTheBoxesOnlyAtAGoodCellSize(t *testing.T) {
	const crowding = "without touching"
	if _, stdout, _ := run(row(3000, 1), "-json", "-cell", "1e6", "-"); strings.Contains(stdout, crowding) {
		t.Errorf("the cell size is the only cause, got %s", stdout)
	}
	var needles strings.Builder
	for i := range 76_800 {
		// They cross on all three axes, in lanes that never meet.
		var from [3]int
		axis := i % 3
		from[(axis+1)%3], from[(axis+2)%3] = i/3%160*2, i/480*2+1
		from[axis] = i * 37 % 150
		to := from
		to[axis] += 170
		fmt.Fprintf(&needles, "v %d %d %d\nv %d %d %d\nf -1 -2 -2\n", from[0], from[1], from[2], to[0], to[1], to[2])
	}
	if _, stdout, _ := run(needles.String(), "-json", "-"); !strings.Contains(stdout, crowding) {
		t.Errorf("want %q in %s", crowding, stdout)
	}
}

func TestACrowdThatIgnoresItselfNeedsNoAdvice(t *testing.T) {
	if _, stdout, _ := run("", "-json", "-scene", "bullets"); !strings.Contains(stdout, `"advice": []`) {
		t.Errorf("got %s", stdout)
	}
}

func TestDrawnCellsHoldAboutTheGridsEntries(t *testing.T) {
	for _, recipe := range scenes.Awkward() {
		var g hashgrid.Grid
		if err := g.Rebuild(recipe.WithSize(1000).Build(1).Last()); err != nil {
			t.Fatal(err)
		}
		drawn := 0
		for _, c := range occupiedCells(&g) {
			drawn += c.boxes
		}
		if entries := g.Stats().Entries; drawn > entries*21/20 || drawn < entries*19/20 {
			t.Errorf("%s: %d boxes in the cells, but the grid has %d entries", recipe.Name, drawn, entries)
		}
	}
}

func TestCountingStopsAtItsCap(t *testing.T) {
	in, err := readMesh("heap", strings.NewReader(row(10, 0)))
	var g hashgrid.Grid
	if err != nil || g.Rebuild(in.atTick(0)) != nil {
		t.Fatal("no grid", err)
	}
	for most, wantCapped := range map[int]bool{44: true, 45: false} {
		if count, capped := countPairs(&g, most); count != most || capped != wantCapped {
			t.Errorf("at most %d: got %d, %v", most, count, capped)
		}
	}
}

func TestPictureIsAPNG(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.PNG")
	if err := os.WriteFile(path, []byte("an earlier picture"), 0o666); err != nil {
		t.Fatal(err)
	}
	if status, _, stderr := run("v 1 1 1\nf 1 1 1", "-png", path, "-"); status != 0 {
		t.Fatal(stderr)
	}
	file, _ := os.ReadFile(path)
	if _, err := png.Decode(bytes.NewReader(file)); err != nil {
		t.Error(err)
	}
}

func TestAPictureNeverReplacesTheLevel(t *testing.T) {
	t.Chdir(t.TempDir())
	level := row(3, 1)
	if err := errors.Join(os.WriteFile("level.obj", []byte(level), 0o666), os.Link("level.obj", "link.png")); err != nil {
		t.Fatal(err)
	}
	stdin, err := os.Open("level.obj")
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	for _, args := range []string{
		"-png level.obj", "-png -json level.obj", "-png picture level.obj", "-png a.png.obj level.obj",
		"-png link.png link.png", "-png ./link.png level.obj", "-png link.png -",
	} {
		var stdout, stderr bytes.Buffer
		status := command{stdin, &stdout, &stderr, 0}.run(strings.Fields(args))
		if status != 2 || stdout.Len() > 0 || !strings.Contains(stderr.String(), "picture") {
			t.Errorf("%s: status %d, output %q, errors %q", args, status, &stdout, &stderr)
		}
		files, _ := os.ReadDir(".")
		if now, _ := os.ReadFile("level.obj"); string(now) != level || len(files) != 2 {
			t.Fatalf("%s: the folder holds %v, and the level is %.20q", args, files, now)
		}
	}
}

func TestEveryAwkwardLayoutShowsInThePicture(t *testing.T) {
	for _, recipe := range scenes.Awkward() {
		var g hashgrid.Grid
		if err := g.Rebuild(recipe.WithSize(1000).Build(1).Last()); err != nil {
			t.Fatal(err)
		}
		v := newView(&g)
		boxes, hidden, _ := drawBoxes(v, &g, g.Stats().Oversized > 0)
		if hidden > g.Len()/20 || !painted(boxes) || len(g.Stats().Levels) > 0 && !painted(drawCells(v, occupiedCells(&g))) {
			t.Errorf("%s: a blank panel, or %d boxes hidden", recipe.Name, hidden)
		}
	}
}

func painted(c canvas) bool {
	return bytes.Count(c.Pix, []byte{paper.R}) != len(c.Pix)
}
