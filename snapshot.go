package spatial

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/refcount"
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
	version *refcount.Shared[generations.Version[K]] // nil if there are no bodies
	hold    hold
	world   uint64 // the identity of its world, or 0 in the zero Snapshot
	lent    bool   // the hold is that of a RealmsSnapshot
}

// Retain returns another, independent hold on the same tick.
func (s Snapshot[K]) Retain() Snapshot[K] {
	return Snapshot[K]{version: s.retainVersion(), hold: newHold(), world: s.world}
}

// retainVersion keeps the memory of s from being reused, even if another goroutine releases s.
// A call that is long enough not to notice the cost does that for as long as it runs.
func (s Snapshot[K]) retainVersion() *refcount.Shared[generations.Version[K]] {
	return retain(s.version, s.hold, generations.Release)
}

// Release ends the hold, so that the world can reuse its memory. It is optional:
// a snapshot that is forgotten is garbage like any other. Releasing it again
// does nothing, and any other use of it or of a copy panics.
//
// It does nothing to a snapshot that a [RealmsSnapshot] lent, which ends with that.
func (s Snapshot[K]) Release() {
	if !s.lent && s.hold.end() {
		generations.Release(s.version)
	}
}

// contents returns the value that s shares, or nil.
func contents[T any](s *refcount.Shared[T]) *T {
	if s == nil {
		return nil
	}
	return &s.Value
}

// parts returns the generations of s, the moving ones first.
func (s Snapshot[K]) parts() []generations.Part[K] {
	s.hold.check()
	if s.version == nil {
		return nil
	}
	return s.version.Value.Parts
}

// moving returns the parts that are not scenery.
func (s Snapshot[K]) moving() []generations.Part[K] {
	if parts := s.parts(); len(parts) > 0 {
		return parts[:s.version.Value.Moving]
	}
	return nil
}

// list returns the parts as a search takes them.
func (s Snapshot[K]) list() index.List {
	s.hold.check()
	if s.version == nil {
		return nil
	}
	return s.version.Value.List
}

// key returns the key of the proxy that a search found with this ID and position.
func (s Snapshot[K]) key(id uint64, position int) K { return s.version.Value.Key(id, position) }

// Len returns the number of bodies.
func (s Snapshot[K]) Len() int {
	defer s.hold.check()
	return countBodies(s.parts())
}

func countBodies[K comparable](parts []generations.Part[K]) (n int) {
	for i := range parts {
		n += parts[i].Live
	}
	return n
}

// Get returns the body of key, in constant time.
func (s Snapshot[K]) Get(key K) (b Body, ok bool) {
	defer s.hold.check()
	if len(s.parts()) == 0 {
		return b, false
	}
	part, i := s.version.Value.Find(nil, key)
	if part != nil {
		b.from(part.Proxy(i), part.Static())
	}
	return b, part != nil
}

// All yields every body with its key: the moving ones, then the scenery.
func (s Snapshot[K]) All() iter.Seq2[K, Body] { return s.bodies(true) }

// Moving is [Snapshot.All] without the scenery, and costs nothing for it.
func (s Snapshot[K]) Moving() iter.Seq2[K, Body] { return s.bodies(false) }

// bodies reads a batch at a time, so that the cache misses overlap. It is small
// enough to be inlined with the caller's loop, which saves copying each body.
func (s Snapshot[K]) bodies(scenery bool) iter.Seq2[K, Body] {
	return func(yield func(K, Body) bool) {
		var keys [keyBatch]K
		var bodies [keyBatch]Body
		parts := s.parts()
		for n := 0; n < len(parts) && (scenery || !parts[n].Static()); n++ {
			for start := 0; start < len(parts[n].Keys); start += keyBatch {
				for i := range s.readBodies(&keys, &bodies, &parts[n], start) {
					if !yield(keys[i], bodies[i]) {
						return
					}
					s.hold.check()
				}
			}
		}
		s.hold.check()
	}
}

// keyBatch is how many keys or bodies an iterator looks up together, so that their cache
// misses overlap.
const keyBatch = 32

// readBodies reads those of a batch of indices that are alive, and returns how many they are.
func (s Snapshot[K]) readBodies(keys *[keyBatch]K, bodies *[keyBatch]Body, p *generations.Part[K], start int) (n int) {
	defer s.hold.check()
	allAlive := p.Live == len(p.Keys)
	for i := start; i < min(start+keyBatch, len(p.Keys)); i++ {
		if allAlive || p.Alive(int32(i)) {
			keys[n] = p.Keys[i]
			bodies[n].from(p.Proxy(int32(i)), p.Static())
			n++
		}
	}
	return n
}

// Stats describes the moving bodies and the scenery. Each may be held in a few grids, whose
// levels are then listed one after another. Proxies counts the bodies. The other figures
// also count the old boxes of bodies that have since been edited, until those are merged away.
func (s Snapshot[K]) Stats() (moving, static hashgrid.Stats) {
	defer s.hold.check()
	describe := func(from, to int) hashgrid.Stats {
		stats := hashgrid.Stats(index.Describe[hashgrid.LevelStats](s.list()[from:to]))
		stats.Proxies = countBodies(s.parts()[from:to])
		return stats
	}
	firstStatic := len(s.moving())
	return describe(0, firstStatic), describe(firstStatic, len(s.parts()))
}

// hold is the right to read a snapshot. It lasts while its counter equals its number, and
// ending it adds 1 to the counter. So all copies of it end together, and the counter can serve
// a later hold without reviving this one. The zero hold never ends.
type hold struct {
	counter *atomic.Uint64
	number  uint64
}

var holdCounters = sync.Pool{New: func() any { return new(atomic.Uint64) }}

func newHold() hold {
	counter := holdCounters.Get().(*atomic.Uint64)
	return hold{counter, counter.Load()}
}

// check panics if h has ended. Once it has, the world may overwrite what a query is
// reading. So a query checks before it begins, after each call to the caller's code,
// and last of all. It defers that check, which then also replaces any panic that
// overwritten memory caused.
func (h hold) check() {
	if h.ended() {
		panic(useAfterRelease)
	}
}

const useAfterRelease = "spatial: use of a snapshot after Release"

func (h hold) ended() bool { return h.counter != nil && h.counter.Load() != h.number }

// retain adds a count to the value that h is a hold on, or panics if h has ended.
func retain[T any](shared *refcount.Shared[T], h hold, release func(*refcount.Shared[T])) *refcount.Shared[T] {
	if !shared.TryRetain() {
		panic(useAfterRelease)
	}
	if h.ended() {
		release(shared)
		panic(useAfterRelease)
	}
	return shared
}

// allows returns what a loop body returned, and checks h if the loop will go on.
func (h hold) allows(more bool) bool {
	if more {
		h.check()
	}
	return more
}

// end ends h, and reports whether this call was the one to do so.
func (h hold) end() bool {
	if h.counter == nil || !h.counter.CompareAndSwap(h.number, h.number+1) {
		return false
	}
	holdCounters.Put(h.counter)
	return true
}
