// Package refcount shares values that never change between one writer and many
// readers, and recycles a value when its last reader is done. A reader that never
// says so costs the writer an allocation, and the garbage collector takes the value.
//
// Take a [Shared] value from a [Pool], fill it, and publish it in a [Latest].
package refcount

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spatial/spatial/internal/reuse"
)

// Shared is a value and the count of its holders. A nil *Shared may be retained
// and released, to no effect.
type Shared[T any] struct {
	Value T
	holds atomic.Int64
	bytes int64 // as given to Take
	home  *Pool[T]
}

// Retain adds a hold and returns s. The caller must have one already.
func (s *Shared[T]) Retain() *Shared[T] {
	if s != nil {
		s.holds.Add(1)
	}
	return s
}

// TryRetain is Retain for a caller whose own hold may have been released. It fails if
// nobody holds s. If it succeeds, s may still have been recycled in the meantime.
func (s *Shared[T]) TryRetain() bool {
	for s != nil {
		holds := s.holds.Load()
		if holds == 0 {
			return false
		}
		if s.holds.CompareAndSwap(holds, holds+1) {
			break
		}
	}
	return true
}

// Exclusive reports whether the caller's hold is the only one, so that it may change the value.
func (s *Shared[T]) Exclusive() bool { return s != nil && s.holds.Load() == 1 }

// Release drops a hold. If that was the last, it calls reset, which lets go of
// whatever the value refers to, and returns s to its pool. reset may be nil.
func (s *Shared[T]) Release(reset func(*T)) {
	if s == nil || s.holds.Add(-1) > 0 {
		return
	}
	if reset != nil {
		reset(&s.Value)
	}
	s.home.mu.Lock()
	s.home.keep(s)
	s.home.mu.Unlock()
}

// Pool keeps released values for their writer. Unlike a [sync.Pool], it loses
// none to a garbage collection or to another processor. The zero Pool is empty.
type Pool[T any] struct {
	mu         sync.Mutex
	spares     []*Shared[T]
	spareBytes atomic.Int64
	limit      int64 // on spareBytes, from a Trim until the next Take; otherwise 0
	lease      reuse.Lease
}

// Take returns a value with one hold, for a use that needs about so many bytes. It is
// a spare that served a use of the same [reuse.SizeClass], as it was reset, or a zero value.
func (p *Pool[T]) Take(bytes int) *Shared[T] {
	var s *Shared[T]
	p.mu.Lock()
	p.limit = 0
	for i, spare := range slices.Backward(p.spares) {
		if reuse.SizeClass(int(spare.bytes)) == reuse.SizeClass(bytes) {
			s = spare
			p.spares = reuse.SwapRemove(p.spares, i)
			p.spareBytes.Add(-s.bytes)
			break
		}
	}
	p.mu.Unlock()
	if s == nil {
		s = &Shared[T]{home: p}
	}
	s.bytes = max(s.bytes, int64(bytes))
	s.holds.Store(1)
	return s
}

func (p *Pool[T]) keep(s *Shared[T]) {
	if p.limit == 0 || p.spareBytes.Load()+s.bytes <= p.limit {
		p.spares = append(p.spares, s)
		p.spareBytes.Add(s.bytes)
	}
}

// Age ends a round of the writer's work, whose values take so many bytes. It trims the
// pool if its spares have long been far more than that.
func (p *Pool[T]) Age(needed int) {
	if p.lease.Expired(needed, needed+int(p.spareBytes.Load())) {
		p.Trim(needed)
	}
}

// Trim lets go of the spares beyond so many bytes. Until the next Take, it does the same
// to values that are released later, since the writer may have stopped for good.
func (p *Pool[T]) Trim(bytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.limit = max(int64(bytes), 1)
	if spares := p.spares; p.spareBytes.Load() > p.limit {
		p.spares = nil
		p.spareBytes.Store(0)
		for _, s := range spares {
			p.keep(s)
		}
	}
}

// Latest is where a writer publishes and readers look. The zero Latest holds nil.
type Latest[T any] struct {
	mu     sync.Mutex // held for a few instructions
	shared *Shared[T]
}

// Retain returns a new hold on what was published last.
func (l *Latest[T]) Retain() *Shared[T] {
	l.mu.Lock()
	s := l.shared.Retain()
	l.mu.Unlock()
	return s
}

// Swap publishes s. It takes over the caller's hold on s, and gives the caller
// its own on what was there before.
func (l *Latest[T]) Swap(s *Shared[T]) *Shared[T] {
	l.mu.Lock()
	l.shared, s = s, l.shared
	l.mu.Unlock()
	return s
}
