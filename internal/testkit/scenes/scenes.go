// Package scenes generates the workloads that tests, benchmarks and the command
// share:
//
//   - the twelve [Standard] scenes are volumes of moving boxes, and [Uniform] is the
//     plainest of them at any size;
//   - [Surfaces] are triangle meshes in empty space, as game levels are, and
//     [OfFaces] asks the same kind of queries of a real mesh;
//   - the [Awkward] layouts are meant to hurt a grid, the [Masked] ones have crowds that
//     ignore each other, and a [Mixture] is a random scene of either sort;
//   - [Recipe.Asleep] puts most bodies of a scene to sleep;
//   - [Particles] are bare points.
//
// A seed fixes a scene on one architecture. The generators use logarithms and
// powers, whose last bit may differ on another, so golden tests must not use them.
package scenes

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

// QueryCount is the number of queries in every scene.
const QueryCount = 20_000

// Recipe builds one kind of scene.
type Recipe struct {
	Name   string
	Size   int // the number of boxes that Build asks for
	stream uint64
	layout func(d dice, n int) layout
}

// Named returns the recipe of that name among [Standard], [Surfaces], [Awkward] and [Masked].
func Named(name string) (Recipe, bool) {
	for _, r := range slices.Concat(Standard(), Surfaces(), Awkward(), Masked()) {
		if r.Name == name {
			return r, true
		}
	}
	return Recipe{}, false
}

// WithSize returns r for n boxes, which must be at least 1. The pile adds its floor.
func (r Recipe) WithSize(n int) Recipe {
	r.Size = n
	return r
}

// Build returns the scene that seed picks.
func (r Recipe) Build(seed uint64) *Scene {
	d := dice{rand.New(rand.NewPCG(seed, r.stream))}
	l := r.layout(d, r.Size)
	s := &Scene{Name: r.Name, Static: len(l.static), bodies: slices.Concat(l.static, l.moving), faces: l.faces, masks: l.masks}
	if l.faces != nil {
		s.Frames, s.Queries = 2, l.queries // a tick needs two frames, though nothing moves
		return s
	}
	s.Frames = max(2, min(mostFrames, mostBoxesInAllFrames/s.Len()))
	s.Queries = make([]Query, QueryCount)
	for i := range s.Queries {
		s.Queries[i] = l.query(d)
	}
	if l.sleep != (sleep{}) {
		s.Script = l.sleep.script(s, d)
		s.Frames = 1
	}
	return s
}

const (
	// mostFrames is enough for a tree that is refitted or padded to show what it costs over time.
	mostFrames = 40
	// mostBoxesInAllFrames keeps the frames of a large scene under a gigabyte.
	mostBoxesInAllFrames = 20_000_000
)

// Scene is boxes in straight motion, and queries to ask of its last frame.
type Scene struct {
	Name    string
	Static  int // the first Static boxes never move
	Frames  int // how many frames a benchmark runs
	Queries []Query
	Script  [][]Edit // only from [Recipe.Asleep]: for each tick after frame 0, the bodies that move
	bodies  []body
	faces   []geom.AABB // a scene has either bodies, or faces that are the same in every frame
	masks   masker
}

// Query is a small box and a ray near one of a scene's moving bodies.
type Query struct {
	Box  geom.AABB
	Ray  ray.Ray // Dir has unit length
	MaxT float32
	Near int // the index of that body
}

// Len returns the number of boxes, static and moving.
func (s *Scene) Len() int { return len(s.bodies) + len(s.faces) }

// AppendFrame appends to dst every box at a frame, which may be past s.Frames.
// Each proxy has its index in the scene as its ID. It is on layer 0, except in [Masked] scenes.
func (s *Scene) AppendFrame(dst []hashgrid.Proxy, frame int) []hashgrid.Proxy {
	dst = slices.Grow(dst, s.Len())
	on := layers.Of(0)
	for i, b := range s.bodies {
		p := hashgrid.Proxy{ID: uint64(i), Bounds: b.at(frame), Layers: on}
		if s.masks != nil {
			p.Layers, p.Ignores = s.masks(i)
		}
		dst = append(dst, p)
	}
	for i, face := range s.faces {
		dst = append(dst, hashgrid.Proxy{ID: uint64(i), Bounds: face, Layers: on})
	}
	return dst
}

// Frame returns every box at a frame, in a new slice.
func (s *Scene) Frame(frame int) []hashgrid.Proxy { return s.AppendFrame(nil, frame) }

// Last returns the frame that the queries are asked of.
func (s *Scene) Last() []hashgrid.Proxy { return s.Frame(s.Frames - 1) }

// Split divides a frame into its static and its moving boxes.
func (s *Scene) Split(frame []hashgrid.Proxy) (static, moving []hashgrid.Proxy) {
	return frame[:s.Static:s.Static], frame[s.Static:]
}

type body struct{ center, half, velocity vec }

func (b body) at(frame int) geom.AABB {
	return box(b.center.add(b.velocity.scale(float64(frame))), b.half)
}

type layout struct {
	static, moving []body
	unit           float64 // a query box is 4 of these wide and a ray 100 long; 0 means the size of the body beside it
	flat           bool    // a ground world, where rays run nearly level
	rayLift        float64 // when set, rays start this high and aim downward
	sleep          sleep   // when set, the scene gets a script
	masks          masker  // when set, not every box pairs with every other

	// A layout of faces has no bodies, and brings its own queries.
	faces   []geom.AABB
	queries []Query
}

// bodies returns the layout of n moving bodies whose unit is 1.
func bodies(n int, at func(i int) body) layout {
	l := layout{unit: 1, moving: make([]body, n)}
	for i := range l.moving {
		l.moving[i] = at(i)
	}
	return l
}

func (l layout) query(d dice) Query {
	index := d.IntN(len(l.moving))
	near := l.moving[index]
	unit := cmp.Or(l.unit, 2*near.half[0])
	at := near.center.add(d.heading(2 * unit))
	origin, direction := at, d.heading(1)
	if l.flat {
		origin[1], direction[1] = 1.5, direction[1]*0.02
	}
	if l.rayLift != 0 {
		origin[1], direction[1] = l.rayLift, -math.Abs(direction[1])
	}
	return Query{
		Box:  box(at, splat(2*unit)),
		Ray:  ray.Ray{Origin: origin.rounded(), Dir: direction.withLength(1).rounded()},
		MaxT: float32(100 * unit),
		Near: len(l.static) + index,
	}
}
