package main

import (
	"math"
	"slices"
	"testing"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/shapecast"
)

func start(t *testing.T, p plan) *game {
	t.Helper()
	g, err := newGame(p)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// randomMotion favors what breaks a character controller: dashes across many tiles,
// steps that are all but lost to rounding, and moves that end exactly on a seam or a face.
func randomMotion(d dice.Dice, lo, hi float32) float32 {
	switch d.IntN(6) {
	case 0:
		return 0
	case 1:
		return d.Between(-1e-4, 1e-4)
	case 2:
		return d.Between(-40, 40)
	case 3:
		edge := []float32{lo, hi}[d.IntN(2)]
		return float32(math.Round(float64(edge+d.Between(-2, 2)))) - edge
	default:
		return d.Between(-1, 1)
	}
}

func TestTheCharacterNeverSnagsSinksOrPassesThroughAWall(t *testing.T) {
	const moves, tolerance = 50_000, 1e-3
	g, d := start(t, cavern), dice.New(1)
	g.world.Tick()
	view, hero := g.world.Snapshot(), &g.hero

	solid := slices.Collect(g.level.tiles(wall))
	goesIntoWall := func(from, to geom.Vec3) bool {
		path := shapecast.Sweep{Box: geom.Box(from, halfSize).Grow(-tolerance), Motion: to.Sub(from)}
		around := path.Box.Union(path.Box.Translate(path.Motion))
		return slices.ContainsFunc(solid, func(t tile) bool {
			if !around.Overlaps(t.bounds()) {
				return false
			}
			_, _, hit := path.Intersect(t.bounds())
			return hit
		})
	}
	stops := 0
	for move := range moves {
		box, at, time := hero.bounds(), hero.position, float32(0)
		motion := geom.V(randomMotion(d, box.Min.X, box.Max.X), randomMotion(d, box.Min.Y, box.Max.Y), 0)
		hero.moveAndSlide(view, motion)

		for _, stop := range hero.stops {
			next := at.Add(motion.Scale(stop.T - time))
			if goesIntoWall(at, next) {
				t.Fatalf("move %d: sank into a wall or crossed one, from %v to %v", move, at, next)
			}
			// A face that has a wall in front of it is at a seam, and must stop nothing.
			if g.level[stop.Key.y+int(stop.Normal.Y)][stop.Key.x+int(stop.Normal.X)] == wall {
				t.Fatalf("move %d: snagged at %v on a hidden face of %v", move, next, stop.Key)
			}
			at, time, motion = next, stop.T, motion.Sub(stop.Normal.Scale(motion.Dot(stop.Normal)))
			stops++
		}
		if end := at.Add(motion.Scale(1 - time)); goesIntoWall(at, end) || end.Sub(hero.position).Length() > tolerance {
			t.Fatalf("move %d: went from %v to %v, and should be at %v and outside the walls", move, at, hero.position, end)
		}
	}
	if stops < moves/10 {
		t.Errorf("walls stopped only %d of %d moves", stops, moves)
	}
}

func TestARunOverSeamsKeepsItsSpeedAndEndsAtTheWall(t *testing.T) {
	g := start(t, `
####################
#@     o      o    #
####################`)
	for frame := range 200 {
		want := min(g.hero.bounds().Max.X+runSpeed, 19)
		g.play(input{run: 1})
		if got := g.hero.bounds().Max.X; math.Abs(float64(got-want)) > 1e-5 {
			t.Fatalf("frame %d: reached %v, want %v", frame, got, want)
		}
	}
	if feet := g.hero.bounds().Max.Y; feet != 2 || !g.hero.grounded || g.coins != 2 {
		t.Errorf("its feet are at %v and grounded is %v, with %d coins; want 2, true and 2", feet, g.hero.grounded, g.coins)
	}
}

func TestRandomPlayCollectsEachCoinOnce(t *testing.T) {
	g := start(t, cavern)
	g.playAtRandom(20_000, dice.New(1))
	left := plan(g.level.String()).count(coin)
	if g.coins == 0 || g.coins+left != cavern.count(coin) {
		t.Errorf("collected %d coins and left %d, of %d", g.coins, left, cavern.count(coin))
	}
}
