package sandbox

import (
	"iter"
	"slices"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// worldEngine suits a scene in which most bodies rest. It makes no call for a
// body that is asleep.
type worldEngine struct {
	world    spatial.World[uint64]
	view     spatial.Snapshot[uint64]
	contacts spatial.Contacts[uint64]
	touching int

	bodies []body
	known  int      // how many of the bodies have been added to the world
	moved  []uint64 // the keys to move at the next tick
	doomed []uint64 // the keys to remove at the next tick

	ids       []uint64
	hits      []spatial.Hit[uint64]
	neighbors []spatial.Neighbor[uint64]
}

func (e *worldEngine) prepare(bodies []body) {
	e.bodies = bodies
	e.moved = e.moved[:0]
	for i := range bodies[:e.known] {
		if bodies[i].state == awake {
			e.moved = append(e.moved, uint64(i))
		}
	}
}

func (e *worldEngine) tick() error {
	for ; e.known < len(e.bodies); e.known++ {
		b := spatial.Body{Bounds: e.bodies[e.known].box, Layers: movers}
		if e.bodies[e.known].state == scenery {
			b.Layers, b.Static = walls, true
		}
		if err := e.world.Set(uint64(e.known), b); err != nil {
			return err
		}
	}
	for _, key := range e.moved {
		if err := e.world.Move(key, e.bodies[key].box); err != nil {
			return err
		}
	}
	for _, key := range e.doomed {
		e.world.Remove(key)
	}
	e.doomed = e.doomed[:0]

	e.view.Release()
	e.world.Tick()
	e.view = e.world.Snapshot()
	began, ended := e.contacts.Update(e.view)
	e.touching += len(began) - len(ended)
	return nil
}

func (e *worldEngine) tickCalls() string { return "Move, Tick, Contacts.Update" }
func (e *worldEngine) variable() string  { return "snapshot" }

func (e *worldEngine) pairs() (int, iter.Seq2[int, int]) {
	return e.touching, func(yield func(a, b int) bool) {
		for p := range e.contacts.Touching() {
			if !yield(int(p.A), int(p.B)) {
				return
			}
		}
	}
}

func (e *worldEngine) levels() ([]hashgrid.LevelStats, int) {
	moving, static := e.view.Stats()
	return slices.Concat(moving.Levels, static.Levels), moving.Oversized + static.Oversized
}

// paintByLevel has one color, since a snapshot does not say which level holds a body.
func (e *worldEngine) paintByLevel(int) paint { return bodyPaint }

func (e *worldEngine) overlapping(dst []match, v geom.Volume) []match {
	e.ids = e.view.AppendOverlapping(e.ids[:0], v, layers.All())
	return appendIDs(dst, e.ids)
}

func (e *worldEngine) raycast(dst []match, r ray.Ray) []match {
	e.hits = e.view.AppendRaycast(e.hits[:0], r, 1, layers.All())
	return e.appendHits(dst)
}

func (e *worldEngine) sweep(dst []match, s shapecast.Sweep) []match {
	e.hits = e.view.AppendShapecast(e.hits[:0], s, layers.All())
	return e.appendHits(dst)
}

func (e *worldEngine) appendHits(dst []match) []match {
	for _, hit := range e.hits {
		dst = append(dst, match{int(hit.Key), hit.T})
	}
	return dst
}

func (e *worldEngine) nearest(dst []match, p geom.Vec3, k int) []match {
	e.neighbors = e.view.AppendNearest(e.neighbors[:0], p, k, anyDistance, layers.All())
	for _, n := range e.neighbors {
		dst = append(dst, match{int(n.Key), n.Distance})
	}
	return dst
}
