package spatial

import (
	"iter"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/cow"
	"github.com/spatial/spatial/internal/index"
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
	lent  bool // the hold is that of a RealmsSnapshot
}

// Retain returns another, independent hold on the same tick.
func (s Snapshot[K]) Retain() Snapshot[K] {
	s.hold.check()
	return Snapshot[K]{frame: s.frame.Retain(), hold: newHold()}
}

// Release ends the hold, so that the world can reuse its memory. It is optional:
// a snapshot that is forgotten is garbage like any other. Releasing it again
// does nothing, and any other use of it or of a copy panics.
//
// It does nothing to a snapshot that a [RealmsSnapshot] lent, which ends with that.
func (s Snapshot[K]) Release() {
	if !s.lent && s.hold.end() {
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

// list returns the grids of the parts, for a search.
func (s Snapshot[K]) list() index.List {
	if parts := s.parts(); len(parts) > 0 {
		return s.frame.Value.grids[:len(parts)]
	}
	return nil
}

// key returns the key of the proxy that a search found with this ID and position.
func (s Snapshot[K]) key(id uint64, position int) K {
	part, _ := index.Split(position)
	return s.frame.Value.parts[part].key(id)
}

// Len returns the number of bodies.
func (s Snapshot[K]) Len() int { return bodyCount(s.parts()) }

// Get returns the body of key, in constant time.
func (s Snapshot[K]) Get(key K) (b Body, ok bool) {
	defer s.hold.check()
	parts := s.parts()
	for i := range parts {
		if slot, ok := parts[i].slot(key); ok {
			b.from(parts[i].grid.Proxy(slot), parts[i].static)
			return b, true
		}
	}
	return b, false
}

// All yields every body with its key: the moving ones, then the scenery.
func (s Snapshot[K]) All() iter.Seq2[K, Body] { return s.bodies(true) }

// Moving is [Snapshot.All] without the scenery, and costs nothing for it.
func (s Snapshot[K]) Moving() iter.Seq2[K, Body] { return s.bodies(false) }

// bodies reads a batch at a time, so that the cache misses overlap. It is small
// enough to be inlined with the caller's loop, which saves copying each body.
func (s Snapshot[K]) bodies(scenery bool) iter.Seq2[K, Body] {
	return func(yield func(K, Body) bool) {
		var batch [32]Body
		for _, p := range s.parts() {
			for start := 0; start < len(p.keys) && (scenery || !p.static); start += len(batch) {
				for i, key := range p.read(batch[:], start) {
					if !yield(key, batch[i]) {
						return
					}
					s.hold.check()
				}
			}
		}
	}
}

// Stats describes the grid of moving bodies and the grid of scenery.
func (s Snapshot[K]) Stats() (moving, static hashgrid.Stats) {
	defer s.hold.check()
	list, firstStatic := s.list(), 0
	if part, _ := s.pairing(); part != nil {
		firstStatic = 1
	}
	describe := index.Describe[hashgrid.LevelStats]
	return hashgrid.Stats(describe(list[:firstStatic])), hashgrid.Stats(describe(list[firstStatic:]))
}
