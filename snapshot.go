package spatial

import (
	"iter"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/cow"
)

// Snapshot is a hold on a [World] as one tick left it, and never changes. Any
// number of goroutines may query it, and a callback may query it again. The zero
// Snapshot is empty.
//
// Its queries are those of [hashgrid.Grid], over moving and static bodies
// together, and allocate only to grow dst. Moving bodies win ties with static
// ones. Every other tie and order depends on the world's sequence of edits alone.
//
// Copies of a Snapshot share one hold. A goroutine that may outlast the hold
// needs its own, from [Snapshot.Retain].
type Snapshot[K comparable] struct {
	frame *cow.Shared[frame[K]] // nil if there are no bodies
	hold  hold
}

// Retain returns another, independent hold on the same tick.
func (s Snapshot[K]) Retain() Snapshot[K] {
	s.hold.check()
	return Snapshot[K]{s.frame.Retain(), newHold()}
}

// Release ends the hold, so that the world can reuse its memory. It is optional:
// a snapshot that is forgotten is garbage like any other. Releasing it again
// does nothing, and any other use of it or of a copy panics.
func (s Snapshot[K]) Release() {
	if s.hold.end() {
		releaseFrame(s.frame)
	}
}

// parts is the only way to a snapshot's contents.
func (s Snapshot[K]) parts() []part[K] {
	s.hold.check()
	if s.frame == nil {
		return nil
	}
	return s.frame.Value.parts
}

// Len returns the number of bodies.
func (s Snapshot[K]) Len() int { return bodyCount(s.parts()) }

// Get returns the body of key, in constant time.
func (s Snapshot[K]) Get(key K) (b Body, ok bool) {
	parts := s.parts()
	for i := range parts {
		if slot, ok := parts[i].slot(key); ok {
			p := parts[i].grid.Proxy(slot)
			b.from(&p, parts[i].static)
			return b, true
		}
	}
	return b, false
}

// All yields every body with its key: the moving ones, then the scenery.
func (s Snapshot[K]) All() iter.Seq2[K, Body] {
	return func(yield func(K, Body) bool) { s.eachBody(yield) }
}

func (s Snapshot[K]) eachBody(yield func(K, Body) bool) {
	parts := s.parts()
	for i := range parts {
		for slot, key := range parts[i].keys {
			var b Body
			p := parts[i].grid.Proxy(slot)
			if b.from(&p, parts[i].static); !s.hold.allows(yield(key, b)) {
				return
			}
		}
	}
}

// Stats describes the grid of moving bodies and the grid of scenery.
func (s Snapshot[K]) Stats() (moving, static hashgrid.Stats) {
	var empty hashgrid.Grid
	moving, static = empty.Stats(), empty.Stats()
	for _, p := range s.parts() {
		if p.static {
			static = p.grid.Stats()
		} else {
			moving = p.grid.Stats()
		}
	}
	return moving, static
}
