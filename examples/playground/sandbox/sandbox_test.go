package sandbox

import (
	"slices"
	"strings"
	"testing"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
)

func inputFor(scene string, bodies int) Input {
	return Input{
		Scene: scene, Tool: "sphere", Bodies: bodies, Size: 60, Width: 900, Height: 500,
		Pointer: Point{450, 250}, Show: Overlays{true, true, true, true},
	}
}

func update(t *testing.T, s *Sandbox, in Input) Report {
	t.Helper()
	r, shapes, err := s.Update(in)
	if err != nil {
		t.Fatal(err)
	}
	numbers := 0
	for _, batch := range r.Shapes {
		numbers += batch.Count
	}
	if !r.Agrees || 4*numbers != len(shapes) {
		t.Fatalf("%s: agreement is %v, with %d numbers in %d bytes, for\n%s", in.Scene, r.Agrees, numbers, len(shapes), r.Code)
	}
	return r
}

// useAtRandom points, clicks, zooms and walks with one tool, and returns how many bodies it found.
func useAtRandom(t *testing.T, s *Sandbox, in Input) (found int) {
	t.Helper()
	d := dice.New(7)
	for range 30 {
		in.Pointer, in.Walk = Point{d.Between(0, in.Width), d.Between(0, in.Height)}, Point{d.Between(-1, 1), d.Between(-1, 1)}
		in.Click, in.Paused, in.Fit = d.OneIn(4), d.OneIn(3), d.OneIn(3)
		in.Zoom, in.ZoomAt = d.Between(-1, 1), in.Pointer
		update(t, s, in)
		found += len(s.found)
	}
	return found
}

func TestEveryToolAgreesWithTheLoopInEveryScene(t *testing.T) {
	for name := range scenes {
		for tool := range tools {
			in := inputFor(name, 500)
			in.Tool = tool
			if useAtRandom(t, new(Sandbox), in) == 0 {
				t.Errorf("%s, %s: nothing was ever found", name, tool)
			}
		}
	}
}

func TestAScenesBodiesAreAsManyAsAsked(t *testing.T) {
	for name, build := range scenes {
		for _, bodies := range []int{MinBodies, MaxBodies} {
			for _, aspect := range []float32{0.6, 2.4} {
				if got := len(build(bodies, aspect).setting().bodies); got != bodies {
					t.Errorf("%s has %d bodies, want %d", name, got, bodies)
				}
			}
		}
	}
}

func TestTheCheckNoticesAWrongAnswer(t *testing.T) {
	bodies := []body{{box: geom.Rect(0, 0, 1, 1)}, {box: geom.Rect(0, 0, 1, 1)}, {box: geom.Rect(9, 9, 9, 9)}}
	q := sphereQuery(aim{size: 2})
	for _, c := range []struct {
		answer []match
		want   bool
	}{
		{[]match{{1, 0}, {0, 0}}, true},
		{[]match{{0, 0}}, false},
		{[]match{{0, 0}, {0, 0}}, false},
		{[]match{{0, 0}, {2, 0}}, false},
		{[]match{{0, 0}, {1, 0.5}}, false},
	} {
		if got := new(plainLoop).agrees(q, bodies, c.answer); got != c.want {
			t.Errorf("%v: got %v", c.answer, got)
		}
	}
}

func TestThePileFallsAsleepAndAClickWakesIt(t *testing.T) {
	var s Sandbox
	in := inputFor("pile", 500)
	in.Pointer.Y = 450
	anyAwake := func() bool {
		return slices.ContainsFunc(s.scene.setting().bodies, func(b body) bool { return b.state == awake })
	}
	for range 2 {
		update(t, &s, in)
		if !anyAwake() {
			t.Fatal("nothing is awake")
		}
		in.Click = false
		for start := s.ticks; anyAwake(); update(t, &s, in) {
			if s.ticks > start+2000 {
				t.Fatal("it is still awake")
			}
		}
		in.Click = true
	}
	stage := s.scene.setting()
	count, pairs := stage.engine.pairs()
	held := make([]bool, len(stage.bodies))
	for a, b := range pairs {
		held[a] = held[a] || stage.bodies[b].box.Min.Y < stage.bodies[a].box.Min.Y
		held[b] = held[b] || stage.bodies[a].box.Min.Y < stage.bodies[b].box.Min.Y
		count--
	}
	if floating := slices.Index(held[1:], false); floating >= 0 || count != 0 {
		t.Errorf("crate %d rests on nothing, or the count of pairs is off by %d", floating+1, count)
	}
}

func TestTheCharacterStaysOutOfWallsAndDigsAsFarAsTheBorder(t *testing.T) {
	var s Sandbox
	in := inputFor("tiles", 500)
	in.Walk, in.Size = Point{1, 1}, 2000
	for tick := range 300 {
		in.Click = tick == 100
		update(t, &s, in)
		stage := s.scene.setting()
		for _, b := range stage.bodies {
			if b.state == scenery && b.box.Overlaps(stage.walker.box.Grow(-0.01)) {
				t.Fatalf("at tick %d, the character is in the tile %v", tick, b.box)
			}
		}
	}
	stage := s.scene.setting()
	if corner := geom.V(stage.bounds.Max.X-1, 1, 0); stage.walker.box.Distance(corner) > 0.01 {
		t.Errorf("the character is at %v, want the corner %v", stage.walker.box, corner)
	}
}

func TestBordersAreThoseOfTheCellsThatCanBeSeen(t *testing.T) {
	for side, want := range map[float32][]float32{4: {-3, 1, 5, 9}, 0.5: nil, anyDistance: nil} {
		if got := borders(1, side, -4, 10, 10); !slices.Equal(got, want) {
			t.Errorf("cells of %v: got %v, want %v", side, got, want)
		}
	}
}

func TestZoomHoldsThePointUnderThePointer(t *testing.T) {
	c, bounds := camera{width: 900, height: 500}, geom.Rect(0, 0, 90, 50)
	c.fit(bounds)
	at := Point{300, 200}
	before, scale := c.toWorld(at), c.scale
	c.steer(Input{Zoom: 1, ZoomAt: at}, bounds)
	if c.scale != 2*scale || c.toWorld(at).Sub(before).Length() > 1e-4 {
		t.Errorf("from %v at scale %v, to %v at %v", before, scale, c.toWorld(at), c.scale)
	}
}

func TestALevelIsSeenAlongItsThinnestAxisAtAnySize(t *testing.T) {
	for vertices, along := range map[string]string{
		"v 0 0 0\nv 1 5 0\nv 0 0 5":                        "X",
		"v 0 0 0\nv 5 1 0\nv 0 0 5":                        "Y",
		"v 0 0 0\nv 5 0 1\nv 0 5 0":                        "Z",
		"v 7 7 7\nv 7 7 7\nv 7 7 7":                        "Z",
		"v 0 0 0\nv 1e-40 0 0\nv 0 1e-40 0":                "Z",
		"v -3e38 -3e38 0\nv 3e38 0 0\nv 0 3e38 0":          "Z",
		"v 5e5 0 5.4e6\nv 500001 0 5.4e6\nv 5e5 0 5400001": "Y",
	} {
		var s Sandbox
		if err := s.Load("a.obj", 0, strings.NewReader(vertices+"\nf 1 2 3")); err != nil {
			t.Fatal(err)
		}
		in := inputFor("level", MinBodies)
		if r := update(t, &s, in); r.Found != "1" || !strings.Contains(r.About, "along "+along) {
			t.Errorf("%q: found %s in: %s", vertices, r.Found, r.About)
		}
		for in.Tool = range tools {
			useAtRandom(t, &s, in)
		}
	}
}

func TestALevelPastALimitIsRefusedAndTheLastOneStays(t *testing.T) {
	const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
	var s Sandbox
	if err := s.Load("good.obj", 0, strings.NewReader(triangle)); err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{
		"limit of 100 MiB":          s.Load("a.obj", MaxFileBytes+1, nil),
		"limit of 300,000":          s.Load("a.obj", 0, strings.NewReader(triangle+strings.Repeat("f 1 2 3\n", maxFaces))),
		"limit of 20,000,000 pairs": s.Load("a.obj", 0, strings.NewReader(triangle+strings.Repeat("f 1 2 3\n", 7000))),
	} {
		if err == nil || !strings.HasPrefix(err.Error(), "a.obj: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if r := update(t, &s, inputFor("level", MinBodies)); !strings.HasPrefix(r.About, "good.obj") {
		t.Error(r.About)
	}
}
