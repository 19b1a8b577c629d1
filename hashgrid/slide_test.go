package hashgrid_test

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

var walkCount = flag.Int("walks", 120, "how many random walks a sliding box takes")

func TestSlidesMatchAScan(t *testing.T) {
	forEachFixture(t, queriesPerScene/2, func(t rapid.TB, r gen.Rand, f *fixture) {
		s, mask := r.Sweep(f.Scene), r.Mask()
		want, wantMotion := f.scan.Slide(s, mask)
		for _, g := range f.grids {
			v := verdict{t, g, func() string { return fmt.Sprintf("%+v, %v", s, mask) }}
			var motion geom.Vec3
			got := appended(t, hashgrid.Hit{T: gen.Inf}, func(dst []hashgrid.Hit) []hashgrid.Hit {
				dst, motion = g.AppendSlide(dst, s, mask)
				return dst
			})
			v.require("AppendSlide", hitMismatch(got, want))
			v.require("the motion of AppendSlide", mismatch([]geom.Vec3{motion}, []geom.Vec3{wantMotion}))
		}
	})
}

func TestSlidesOfSomeBoxes(t *testing.T) {
	type boxes = []geom.AABB
	type hits = []hashgrid.Hit
	stop := func(index int, t, x, y, z float32) hashgrid.Hit {
		return hashgrid.Hit{ID: uint64(index), Index: index, T: t, Normal: geom.V(x, y, z)}
	}
	rect, v := geom.Rect, geom.V
	hero, floor, wall := rect(0, 0, 1, 1), rect(-9, -1, 9, 0), rect(3, 0, 4, 9)
	tiles, shaft := boxes{rect(0, -1, 2, 0), rect(2, -1, 4, 0)}, boxes{rect(-1, -5, 0, -1), rect(1, -5, 2, -1)}
	for name, c := range map[string]struct {
		scene        boxes
		box          geom.AABB
		motion, want geom.Vec3
		stops        hits
	}{
		"along a floor":          {boxes{floor}, hero, v(-2, 0, 0), v(-2, 0, 0), nil},
		"off a floor":            {boxes{floor}, hero, v(1, 2, 0), v(1, 2, 0), nil},
		"into a floor":           {boxes{floor}, hero, v(2, -1, 0), v(2, 0, 0), hits{stop(0, 0, 0, 1, 0)}},
		"by a hair into a floor": {boxes{floor}, hero, v(0, -1e-9, 0), v(0, 0, 0), hits{stop(0, 0, 0, 1, 0)}},
		"with no motion":         {boxes{floor, hero}, hero, v(0, 0, 0), v(0, 0, 0), nil},
		"over a seam":            {tiles, hero, v(2, 0, 0), v(2, 0, 0), nil},
		"landing at a seam":      {tiles, rect(0, 1, 1, 2), v(2, -2, 0), v(2, -1, 0), hits{stop(0, 0.5, 0, 1, 0)}},
		"just up to a wall":      {boxes{wall}, hero, v(2, 0, 0), v(2, 0, 0), nil},
		"at any speed":           {boxes{wall}, hero, v(0x1p100, 0, 0), v(2, 0, 0), hits{stop(0, 0x1p-99, -1, 0, 0)}},
		"into an inner corner":   {boxes{wall, floor}, rect(0, 1, 1, 2), v(4, -4, 0), v(2, -1, 0), hits{stop(1, 0.25, 0, 1, 0), stop(0, 0.5, -1, 0, 0)}},
		"onto an outer corner":   {boxes{rect(2, 2, 3, 3)}, hero, v(2, 2, 0), v(1, 2, 0), hits{stop(0, 0.5, -1, 0, 0)}},
		"past an outer corner":   {boxes{rect(2, 0, 3, 1)}, hero, v(2, 2, 0), v(2, 2, 0), nil},
		"down a shaft that fits": {shaft, hero, v(0, -9, 0), v(0, -9, 0), nil},
		"sunk by rounding":       {tiles, rect(0, -0.0005, 1, 1), v(2, -1, 0), v(2, 0, 0), hits{stop(0, 0, 0, 1, 0)}},
		"against a low step":     {boxes{rect(2, -1, 4, 0.002)}, hero, v(2, 0, 0), v(1, 0, 0), hits{stop(0, 0.5, -1, 0, 0)}},
		"deeper into a wall":     {boxes{wall}, rect(2.25, 3, 3.25, 4), v(1, 2, 0), v(0, 2, 0), hits{stop(0, 0, -1, 0, 0)}},
		"out of a wall":          {boxes{wall}, rect(2.25, 3, 3.25, 4), v(-1, 2, 0), v(-1, 2, 0), nil},
		"beside another plane":   {boxes{wall.Translate(v(0, 0, 1e-9))}, hero, v(4, 0, 0), v(4, 0, 0), nil},
		"out of its plane":       {boxes{boxOf(-9, -9, 2, 9, 9, 3)}, hero, v(1, 0, 4), v(1, 0, 2), hits{stop(0, 0.5, 0, 0, -1)}},
		"a point over a seam":    {tiles, geom.Point(v(1, 0, 0)), v(2, -1, 0), v(2, 0, 0), hits{stop(0, 0, 0, 1, 0)}},
		"a point at a seam":      {tiles, geom.Point(v(2, 1, 0)), v(0, -2, 0), v(0, -1, 0), hits{stop(0, 0.5, 0, 1, 0)}},
		"on an infinite floor":   {boxes{boxOf(-gen.Inf, -gen.Inf, -gen.Inf, gen.Inf, 0, gen.Inf)}, unitBox, v(1, -1, 1), v(1, 0, 1), hits{stop(0, 0, 0, 1, 0)}},
		"an infinite column":     {boxes{wall}, boxOf(0, -gen.Inf, 0, 1, gen.Inf, 0), v(4, 1, 0), v(2, 1, 0), hits{stop(0, 0.5, -1, 0, 0)}},
		"a NaN motion":           {boxes{floor}, hero, v(1, gen.NaN, 0), v(0, 0, 0), nil},
		"an invalid box":         {boxes{floor}, rect(1, 0, 0, 1), v(1, 0, 0), v(0, 0, 0), nil},
		"into a room's corner": {
			boxes{boxOf(4, -9, -9, 5, 9, 9), boxOf(-9, 3, -9, 9, 4, 9), boxOf(-9, -9, -2, 9, 9, -1)}, unitBox, v(4, 4, -4), v(3, 2, -1),
			hits{stop(2, 0.25, 0, 0, 1), stop(1, 0.5, 0, -1, 0), stop(0, 0.75, -1, 0, 0)},
		},
	} {
		for _, size := range []float32{0, 0.25, 100} {
			g := buildGrid(t, hashgrid.Options{CellSize: size}, proxiesOf(c.scene...))
			stops, motion := g.AppendSlide(nil, shapecast.Sweep{Box: c.box, Motion: c.motion}, layers.All())
			if diff := hitMismatch(stops, c.stops); diff != "" || motion != c.want || oracle.HasNegZero(motion.X, motion.Y, motion.Z) {
				t.Errorf("%s, at cell size %v: moved by %v, want %v; %s", name, size, motion, c.want, diff)
			}
		}
	}
}

func TestAPointThatAFlatWallStopsCanLeaveIt(t *testing.T) {
	for _, x := range []float32{0, 0.3, 7777.7} {
		g := buildGrid(t, hashgrid.Options{}, proxiesOf(geom.Rect(x, -1, x, 1)))
		p := geom.V(-5, 0, 0)
		for range 50 {
			_, motion := g.AppendSlide(nil, shapecast.Sweep{Box: geom.Point(p), Motion: geom.V(1e4, 0, 0)}, layers.All())
			p = p.Add(motion)
		}
		stops, _ := g.AppendSlide(nil, shapecast.Sweep{Box: geom.Point(p), Motion: geom.V(-1, 0, 0)}, layers.All())
		if p.X >= x || p.X < x-1e-5*x-1e-30 || len(stops) > 0 {
			t.Errorf("a wall at %v left the point at %v, and leaving gave %v", x, p.X, stops)
		}
	}
}

func TestABoxFromFarAwayLandsWithinItsTolerance(t *testing.T) {
	g := buildGrid(t, hashgrid.Options{}, proxiesOf(geom.Rect(-1, -1, 1, 0), geom.Rect(1, -1, 3, 0)))
	gen.CheckMany(t, 10, func(t *rapid.T, r gen.Rand) {
		center, half := geom.V(0, 1e4+1e5*r.Fraction(), 0), geom.V(0.1, 0.1+r.Fraction()/10, 0)
		for _, motion := range []geom.Vec3{{Y: -1e6}, {X: 2, Y: -1}} {
			_, motion = g.AppendSlide(nil, shapecast.Sweep{Box: geom.Box(center, half), Motion: motion}, layers.All())
			center = center.Add(motion)
		}
		if center.X != 2 || math.Abs(float64(center.Y-half.Y)) > 1e-6 {
			t.Fatalf("a box of half size %v ended at %v", half, center)
		}
	})
}

// maze is a closed room of tiles, some of them solid, and a box that walks in it. The
// walker keeps only its center and half size, and makes its box anew for each move.
type maze struct {
	grid         *hashgrid.Grid
	tiles        []geom.AABB
	axes         int // 2 or 3
	origin, tile geom.Vec3
	center, half geom.Vec3
	// A walker may be off by rounding, and may pass over what it overlaps by less than slack.
	rounding, slack [3]float64
}

const mazeSide = 7

func newMaze(t *testing.T, r gen.Rand) *maze {
	m := &maze{axes: 2 + r.Below(2)}
	unit := gen.Pick[float32](r, 1, 0.1, 0.3, 1.0/3, 0.7, 16, 37.7, 1e-3)
	distance := gen.Pick[float32](r, 0, -3, 100, -1000, 5000, 40_000) * unit
	share := gen.Pick[float32](r, 1, 1, 0.75, 0.3, 0.999)
	for axis := range m.axes {
		size := unit * gen.Pick[float32](r, 1, 1, 1.3)
		*gen.Axis(&m.tile, axis), *gen.Axis(&m.half, axis) = size, size*share/2
		*gen.Axis(&m.origin, axis) = distance * gen.Pick(r, 1, r.Signed())
		m.rounding[axis] = 0x1p-22 * (math.Abs(along(m.origin, axis)) + mazeSide*float64(size))
		m.slack[axis] = max(along(m.half, axis)/500, 2*m.rounding[axis])
	}
	for i := range int(math.Pow(mazeSide, float64(m.axes))) {
		cell, border := [3]int{i % mazeSide, i / mazeSide % mazeSide, i / mazeSide / mazeSide}, false
		center := m.origin
		for axis, n := range cell[:m.axes] {
			border = border || n == 0 || n == mazeSide-1
			*gen.Axis(&center, axis) += float32(float32(n) * *gen.Axis(&m.tile, axis))
		}
		if cell[0] == 3 && cell[1] == 3 && !border {
			m.center = center
		} else if border || r.OneIn(4) {
			m.tiles = append(m.tiles, geom.Box(center, m.tile.Scale(0.5)))
		}
	}
	m.grid = buildGrid(t, hashgrid.Options{}, proxiesOf(m.tiles...))
	return m
}

func along(v geom.Vec3, axis int) float64 { return float64(*gen.Axis(&v, axis)) }

// motion favors what breaks a character controller: dashes, steps smaller than the
// tolerance, and moves that end in line with the tiles.
func (m *maze) motion(r gen.Rand) (motion geom.Vec3) {
	for axis := range m.axes {
		size, offset := *gen.Axis(&m.tile, axis), along(m.origin, axis)-along(m.center, axis)
		inLine := float32(math.Remainder(offset, float64(size))) + r.Whole(1)*size
		*gen.Axis(&motion, axis) = gen.Pick(r, 0, 0, inLine, inLine, r.Whole(2)*size,
			r.Signed()*size*gen.Pick[float32](r, 1, 1, 0.1, 1e-3, 1e-6, 20, 1e9))
	}
	return motion
}

// depth returns how far a box, moved by an offset, overlaps a tile on one axis.
func depth(box geom.AABB, offset [3]float64, tile geom.AABB, axis int) float64 {
	return min(along(box.Max, axis)-along(tile.Min, axis)+offset[axis], along(tile.Max, axis)-along(box.Min, axis)-offset[axis])
}

// sinksInto reports whether a box that goes straight from one offset to another is ever
// deeper in a tile than the slack.
func (m *maze) sinksInto(tile, box geom.AABB, from, to [3]float64) bool {
	enter, leave := 0.0, 1.0
	for axis := range m.axes {
		margin, speed := m.slack[axis]+m.rounding[axis], to[axis]-from[axis]
		lo := along(tile.Min, axis) - along(box.Max, axis) + margin - from[axis]
		hi := along(tile.Max, axis) - along(box.Min, axis) - margin - from[axis]
		if speed != 0 {
			enter, leave = max(enter, min(lo/speed, hi/speed)), min(leave, max(lo/speed, hi/speed))
		} else if lo > 0 || hi < 0 {
			return false
		}
	}
	return enter <= leave
}

// check returns what is wrong with a slide, judged by its path alone.
func (m *maze) check(s shapecast.Sweep, stops []hashgrid.Hit, motion geom.Vec3) error {
	var at [3]float64
	advance := func(t float64) error {
		from := at
		for axis := range m.axes {
			wanted := along(s.Motion, axis)
			at[axis] = math.Copysign(min(math.Abs(wanted*t), math.Abs(along(motion, axis))), wanted)
		}
		for _, tile := range m.tiles {
			if m.sinksInto(tile, s.Box, from, at) {
				return fmt.Errorf("it sinks into %v or tunnels through it", tile)
			}
		}
		return nil
	}
	unstopped, before := s.Motion, float32(0)
	for _, stop := range stops {
		if err := advance(float64(stop.T)); err != nil {
			return err
		}
		axis := int(math.Abs(float64(stop.Normal.Dot(geom.V(0, 1, 2)))))
		wanted, made, tile := along(s.Motion, axis), along(motion, axis), m.tiles[stop.Index]
		switch {
		case stop.T < before || stop.T > 1 || along(stop.Normal, axis)*wanted >= 0 || made*wanted < 0 || math.Abs(made-wanted*float64(stop.T)) > m.rounding[axis]:
			return fmt.Errorf("%+v does not agree with the motion", stop)
		case math.Abs(depth(s.Box, at, tile, axis)) > m.slack[axis]+m.rounding[axis]:
			return fmt.Errorf("%+v leaves it away from the face of %v", stop, tile)
		case !m.blocks(tile, s, at, unstopped, axis):
			return fmt.Errorf("%+v catches on %v", stop, tile)
		}
		before, *gen.Axis(&unstopped, axis) = stop.T, 0
	}
	for axis := range 3 {
		if rest := along(unstopped, axis); along(motion, axis) != rest && (rest != 0 || along(s.Motion, axis) == 0) {
			return fmt.Errorf("axis %d changed without a stop", axis)
		}
	}
	return advance(1)
}

// blocks reports whether a tile is in the way on one axis: on each other axis, the box
// overlaps it by more than rounding, or is still moving and may come to.
func (m *maze) blocks(tile geom.AABB, s shapecast.Sweep, at [3]float64, velocity geom.Vec3, stopped int) bool {
	for axis := range m.axes {
		toward := along(velocity, axis) * (along(tile.Center(), axis) - along(s.Box.Center(), axis) - at[axis])
		if axis != stopped && toward <= 0 && depth(s.Box, at, tile, axis) < along(m.half, axis)/600 {
			return false
		}
	}
	return true
}

func TestARandomWalkNeverCatchesSinksOrTunnels(t *testing.T) {
	const moves = 500
	stopped := 0
	for seed := range *walkCount {
		r := gen.Seeded(uint64(seed))
		m := newMaze(t, r)
		for move := range moves {
			s := shapecast.Sweep{Box: geom.Box(m.center, m.half), Motion: m.motion(r)}
			stops, motion := m.grid.AppendSlide(nil, s, layers.All())
			if err := m.check(s, stops, motion); err != nil {
				t.Fatalf("seed %d, move %d: %+v gave %v and %+v: %v", seed, move, s, motion, stops, err)
			}
			m.center, stopped = m.center.Add(motion), stopped+len(stops)
		}
	}
	if stopped < *walkCount*moves/4 {
		t.Errorf("there were only %d stops", stopped)
	}
}

// A corridor is exactly as high as the box, and as wide in 3D. The box is pressed against
// its sides all the way, and must neither slow down nor drift.
func TestABoxRunsDownACorridorOfItsOwnSize(t *testing.T) {
	const length = 40
	gen.CheckMany(t, 2, func(t *rapid.T, r gen.Rand) {
		size := gen.Pick(r, 1, 0.1, 0.3, 37.7, 0.05+r.Fraction())
		tile := geom.V(size, size, gen.Pick(r, 0, size))
		origin := gen.Vec(r.Signed).Scale(size * gen.Pick[float32](r, 0, 10, 1000, 40_000))
		var tiles []geom.AABB
		for x := range length + 1 {
			for _, side := range []geom.Vec3{{Y: -1}, {Y: 1}, {Z: -1}, {Z: 1}, {X: length - float32(x)}} {
				if side.Z == 0 || tile.Z != 0 {
					tiles = append(tiles, geom.Box(origin.Add(side.Add(geom.V(float32(x), 0, 0)).Scale(size)), tile.Scale(0.5)))
				}
			}
		}
		g, end := buildGrid(t, hashgrid.Options{}, proxiesOf(tiles...)), tiles[len(tiles)-1].Min.X
		center, rounding := origin, 0x1p-21*(origin.Length()+length*size)
		for range 300 {
			press := func() float32 { return r.Signed() * gen.Pick[float32](r, 0, 1e-6, 0.01, 1, 100) }
			s := shapecast.Sweep{Box: geom.Box(center, tile.Scale(0.5)), Motion: geom.V(size*r.Fraction()/2, tile.Y*press(), tile.Z*press())}
			stops, motion := g.AppendSlide(nil, s, layers.All())
			center = center.Add(motion)
			drift := geom.V(0, center.Y-origin.Y, center.Z-origin.Z).Length()
			if motion.X < min(s.Motion.X, end-s.Box.Max.X-rounding) || center.X+size/2 > end+rounding || drift > rounding {
				t.Fatalf("%+v gave %v and %+v, and it has drifted by %v", s, motion, stops, drift)
			}
		}
	})
}
