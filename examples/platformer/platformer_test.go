package main

import (
	"math"
	"slices"
	"testing"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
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
// steps smaller than the skin, and moves that end exactly on a seam or a face.
func randomMotion(d dice.Dice, lo, hi float32) float32 {
	switch d.IntN(6) {
	case 0:
		return 0
	case 1:
		return d.Between(-2*skin, 2*skin)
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
	const moves, rounding = 100_000, 1e-4
	g, d := start(t, cavern), dice.New(1)
	g.world.Tick()
	view, hero := g.world.Snapshot(), &g.hero

	solid := slices.Collect(g.level.tiles(wall))
	touchesWall := func(box geom.AABB) bool {
		return slices.ContainsFunc(solid, func(t tile) bool { return t.bounds().Overlaps(box) })
	}
	stops := 0
	checkLeg := func(move int, from, to character, wanted geom.Vec3) {
		direction, moved := wanted.Normalize(), to.position.Sub(from.position)
		short := wanted.Sub(moved).Length() > rounding
		switch {
		case touchesWall(from.bounds().Union(to.bounds())):
			t.Fatalf("move %d: sank into a wall or crossed one, from %v to %v", move, from.position, to.position)
		case moved.Dot(direction) < 0 || moved.Length() > wanted.Length()+rounding:
			t.Fatalf("move %d: moved by %v, and wanted %v", move, moved, wanted)
		case short && !touchesWall(to.bounds().Translate(direction.Scale(skin+rounding))):
			t.Fatalf("move %d: snagged at %v, on the way along %v", move, to.position, wanted)
		case short:
			stops++
		}
	}

	for move := range moves {
		before, box := *hero, hero.bounds()
		motion := geom.V(randomMotion(d, box.Min.X, box.Max.X), randomMotion(d, box.Min.Y, box.Max.Y), 0)
		hero.moveAndSlide(view, motion)

		corner := character{position: geom.V(hero.position.X, before.position.Y, 0)}
		checkLeg(move, before, corner, geom.V(motion.X, 0, 0))
		checkLeg(move, corner, *hero, geom.V(0, motion.Y, 0))
	}
	if stops < moves/10 {
		t.Errorf("walls stopped only %d of %d moves", stops, moves)
	}
}

func TestARunOverSeamsKeepsItsSpeedAndEndsASkinFromTheWall(t *testing.T) {
	g := start(t, `
####################
#@     o      o    #
####################`)
	for frame := range 200 {
		want := min(g.hero.bounds().Max.X+runSpeed, 19-skin)
		g.play(input{run: 1})
		if got := g.hero.bounds().Max.X; math.Abs(float64(got-want)) > 1e-4 {
			t.Fatalf("frame %d: reached %v, want %v", frame, got, want)
		}
	}
	if !g.hero.grounded || g.coins != 2 {
		t.Errorf("grounded is %v with %d coins, want true with 2", g.hero.grounded, g.coins)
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
