package sandbox

import (
	"cmp"
	"slices"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/shapecast"
)

const (
	walkSpeed       = 0.2
	critterSpeed    = 0.06
	critterShare    = 0.02 // of the bodies
	solidShare      = 0.55 // of the map
	startRoomRadius = 3
)

// walkerCode is what slide does for the character, for the page to show.
const walkerCode = "stops, moved := snapshot.AppendSlide(stops[:0], shapecast.Sweep{Box: box, Motion: keys}, walls)"

// tiles is a cave, seen from above, with a character and some critters in it.
type tiles struct {
	stage
	world  *worldEngine
	movers int // they come first among the bodies
}

func newTiles(bodies int, aspect float32) scene {
	area := field(float32(bodies)/solidShare, aspect)
	columns, rows := int(area.Max.X), int(area.Max.Y)
	t := &tiles{world: new(worldEngine), movers: 1 + int(critterShare*float32(bodies))}
	t.stage = stage{
		bounds: geom.Rect(0, 0, float32(columns), float32(rows)),
		engine: t.world,
		about:  "Each tile is a static body. The character slides along them, and never catches on a seam.",
		hint:   "Walk with the arrows or WASD. Click or tap to dig out what is lit.",
	}

	d := dice.New(1)
	spots := spotsByDensity(d, columns, rows)
	open, solid := spots[:len(spots)-(bodies-t.movers)], spots[len(spots)-(bodies-t.movers):]
	t.bodies = append(t.bodies, body{box: flatBox(open[0], 0.9, 0.9)})
	for len(t.bodies) < t.movers {
		spot := open[d.IntN(len(open))]
		t.bodies = append(t.bodies, body{box: flatBox(spot, 0.6, 0.6), velocity: randomHeading(d).Scale(critterSpeed)})
	}
	for _, spot := range solid {
		t.bodies = append(t.bodies, body{box: flatBox(spot, 1, 1), state: scenery})
	}
	t.walker = &t.bodies[0]
	return t
}

// spotsByDensity returns the center of every square of a map, from the most open
// to the most solid. Density is blurred noise, which makes caves. The middle of
// the map comes first, and its border last.
func spotsByDensity(d dice.Dice, columns, rows int) []geom.Vec3 {
	const blurs = 6
	density := make([]float32, columns*rows)
	for i := range density {
		density[i] = d.Float32()
	}
	for range blurs {
		was := slices.Clone(density)
		for i := columns; i < len(was)-columns; i++ {
			density[i] = (was[i-columns] + was[i-1] + was[i] + was[i+1] + was[i+columns]) / 5
		}
	}
	middle := geom.V(float32(columns/2)+0.5, float32(rows/2)+0.5, 0)
	spots := make([]geom.Vec3, len(density))
	for i := range spots {
		x, y := i%columns, i/columns
		spots[i] = geom.V(float32(x)+0.5, float32(y)+0.5, 0)
		switch distance := spots[i].Sub(middle).Length(); {
		case x == 0 || y == 0 || x == columns-1 || y == rows-1:
			density[i] = 1
		case distance < startRoomRadius:
			density[i] = distance - startRoomRadius
		}
	}
	densityAt := func(spot geom.Vec3) float32 { return density[int(spot.Y)*columns+int(spot.X)] }
	slices.SortFunc(spots, func(a, b geom.Vec3) int { return cmp.Compare(densityAt(a), densityAt(b)) })
	return spots
}

func (t *tiles) move(walk geom.Vec3) {
	t.walker.velocity = walk.Normalize().Scale(walkSpeed)
	for i := range t.movers {
		t.slide(&t.bodies[i])
	}
}

// slide moves a body as far as the walls allow, and bounces it off those that it meets.
func (t *tiles) slide(b *body) {
	e := t.world
	stops, moved := e.view.AppendSlide(e.hits[:0], shapecast.Sweep{Box: b.box, Motion: b.velocity}, walls)
	b.box = b.box.Translate(moved)
	for _, stop := range stops {
		b.velocity = b.velocity.Sub(stop.Normal.Scale(2 * b.velocity.Dot(stop.Normal)))
	}
}

// poke digs, but leaves the border, which keeps everyone in.
func (t *tiles) poke(found []match, _ geom.Vec3) bool {
	inside := t.bounds.Grow(-1)
	for _, m := range found {
		if b := &t.bodies[m.index]; b.state == scenery && inside.Contains(b.box.Center()) {
			b.state = removed
			t.world.doomed = append(t.world.doomed, uint64(m.index))
		}
	}
	return len(t.world.doomed) > 0
}

func (t *tiles) drawBody(p *picture, color paint, index int) {
	p.box(color, t.bodies[index].box.Grow(-seam))
}
