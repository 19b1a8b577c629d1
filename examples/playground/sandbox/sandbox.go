// Package sandbox is the logic of the playground. It knows nothing of browsers:
// [Sandbox.Update] takes the state of the page's controls, and returns text to
// show and shapes to draw.
//
// Start with engine_grid.go and engine_world.go, which tick and query the library.
// tools.go makes the queries that follow the pointer, and check.go compares an
// answer with a plain loop. The scenes are in crowd.go, pile.go, tiles.go,
// flock.go and level.go. The other files make the text and the picture.
package sandbox

import (
	"fmt"
	"time"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

// The range of [Input.Bodies].
const (
	MinBodies = 100
	MaxBodies = 100_000
)

// Input is the state of the controls, and what the user has done since the last
// update. Lengths are in pixels, from the top left corner of the view.
type Input struct {
	Scene, Tool   string
	Bodies        int
	Size          float32 // of the tool
	Width, Height float32 // of the view
	Pointer, Walk Point
	Paused        bool
	Show          Overlays

	Restart, Step, Click, Fit bool
	Pan                       Point
	Zoom                      float32 // in doublings of the scale, around ZoomAt
	ZoomAt                    Point
}

// Point is a position or a motion on the screen.
type Point struct{ X, Y float32 }

// Overlays says what to show of the engine's workings.
type Overlays struct{ Cells, Levels, Pairs, Asleep bool }

// Sandbox is a scene and a view of it. The zero Sandbox is ready to use.
type Sandbox struct {
	scene  scene
	name   string // of the scene, as it was asked for
	bodies int
	level  *level // the user's file, if one has been loaded
	camera camera
	anchor geom.Vec3 // where a ray starts, and the other tools that have two ends

	found       []match // the answer to the pointer's query
	loop        plainLoop
	picture     picture
	pairsInView [][2]int

	ticks       int
	ticking     time.Duration // in this update
	tickTime    meter         // since the figures were renewed
	figures     Figures
	figuresTool string
	figuresAt   time.Time
	// The cells are drawn as they were when the figures were renewed. The grid
	// chooses them anew at every tick, and following that would make them flicker.
	levels []hashgrid.LevelStats
}

// Update advances the scene by one tick unless it is paused, and asks the
// pointer's query. The shapes are those that Report.Shapes describes, and last
// until the next update.
func (s *Sandbox) Update(in Input) (r Report, shapes []byte, err error) {
	tool, known := tools[in.Tool]
	if !known {
		return r, nil, fmt.Errorf("there is no tool %q", in.Tool)
	}
	s.ticking = 0
	s.camera.resize(in.Width, in.Height)
	if s.scene == nil || in.Restart || in.Scene != s.name || in.Bodies != s.bodies {
		if err := s.start(in); err != nil {
			return r, nil, err
		}
	}
	stage := s.scene.setting()
	s.camera.steer(in, stage.bounds)
	pointer := s.camera.toWorld(in.Pointer)

	clickMovesAnchor := tool.anchored && stage.walker == nil
	if in.Click && clickMovesAnchor {
		s.anchor = pointer
	}
	if in.Step || !in.Paused && !stage.still {
		s.scene.move(geom.V(in.Walk.X, -in.Walk.Y, 0))
		if err := s.tick(); err != nil {
			return r, nil, err
		}
	}
	if stage.walker != nil {
		s.anchor = stage.walker.box.Center()
		if in.Walk != (Point{}) {
			s.camera.keepInView(s.anchor)
		}
	}

	q := tool.aim(aim{s.anchor, pointer, in.Size / s.camera.scale, in.Size, stage.engine.variable()})
	s.found = q.ask(stage.engine, s.found[:0])
	if in.Click && !clickMovesAnchor && s.scene.poke(s.found, pointer) {
		if err := s.tick(); err != nil {
			return r, nil, err
		}
		s.found = q.ask(stage.engine, s.found[:0])
	}

	r = s.report(in, q, clickMovesAnchor)
	r.PairsNote = s.draw(q, in.Show)
	r.Shapes, shapes = s.picture.encode()
	return r, shapes, nil
}

// start makes a new scene, in the shape of the view.
func (s *Sandbox) start(in Input) error {
	if in.Bodies < MinBodies || in.Bodies > MaxBodies {
		return fmt.Errorf("want %d to %d bodies, but got %d", MinBodies, MaxBodies, in.Bodies)
	}
	switch build, known := scenes[in.Scene]; {
	case known:
		s.scene = build(in.Bodies, s.camera.aspect())
	case in.Scene == "level" && s.level != nil:
		s.scene = s.level
	default:
		return fmt.Errorf("there is no scene %q", in.Scene)
	}
	s.name, s.bodies = in.Scene, in.Bodies
	s.ticks, s.tickTime, s.figuresAt = 0, meter{}, time.Time{}

	stage := s.scene.setting()
	s.camera.fit(stage.bounds)
	s.anchor = s.camera.toWorld(Point{0.3 * in.Width, 0.7 * in.Height})
	if stage.walker != nil {
		s.camera.closeIn(stage.walker.box)
	}
	return s.tick()
}

// tick tells the engine where the bodies are. It times the library's work alone.
func (s *Sandbox) tick() error {
	stage := s.scene.setting()
	stage.engine.prepare(stage.bodies)
	start := time.Now()
	err := stage.engine.tick()
	took := time.Since(start)
	s.ticking += took
	s.tickTime.add(took, 1)
	s.ticks++
	return err
}
