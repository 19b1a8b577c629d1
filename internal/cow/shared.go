// Package cow shares values that never change between one writer and many
// readers, and recycles them when the last reader is done. A reader that never
// says so costs the writer an allocation, and the value is left to the garbage
// collector.
//
// Take a [Shared] value from a [Pool], fill it, and publish it in a [Latest].
// A [Map] is made of such values, so that its versions share most of their memory.
package cow

import (
	"sync"
	"sync/atomic"
)

// Patience is how many rounds of work a spare value may go unused.
const Patience = 64

// Shared is a value and the count of its holders. A nil *Shared may be retained
// and released, to no effect.
type Shared[T any] struct {
	Value T
	holds atomic.Int64
	home  *Pool[T]
}

// Retain adds a hold and returns s. The caller must have one already.
func (s *Shared[T]) Retain() *Shared[T] {
	if s != nil {
		s.holds.Add(1)
	}
	return s
}

// Release drops a hold. If that was the last, it calls reset, which lets go of
// whatever the value refers to, and returns s to its pool. reset may be nil.
func (s *Shared[T]) Release(reset func(*T)) {
	if s == nil || s.holds.Add(-1) > 0 {
		return
	}
	if reset != nil {
		reset(&s.Value)
	}
	p := s.home
	p.mu.Lock()
	if !p.resting || len(p.spare) == 0 {
		p.spare = append(p.spare, s)
	}
	p.mu.Unlock()
}

// Pool keeps released values for their writer. Unlike a [sync.Pool], it loses
// none to a garbage collection or to another processor. The zero Pool is empty.
type Pool[T any] struct {
	mu      sync.Mutex
	spare   []*Shared[T]
	unused  int // how many spares no Take has reached since rounds was 0
	rounds  int32
	resting bool // from Rest to the next Take
}

// Take returns a value with one hold: a spare as it was reset, or a zero one.
func (p *Pool[T]) Take() *Shared[T] {
	var s *Shared[T]
	p.mu.Lock()
	p.resting = false
	if last := len(p.spare) - 1; last >= 0 {
		s, p.spare[last] = p.spare[last], nil
		p.spare, p.unused = p.spare[:last], min(p.unused, last)
	}
	p.mu.Unlock()
	if s == nil {
		s = &Shared[T]{home: p}
	}
	s.holds.Store(1)
	return s
}

// Age ends a round of the writer's work. It lets go of the spares that
// [Patience] rounds have not needed, except for margin of them. It never lets go
// of the last, so a value that is seldom replaced costs no allocation.
func (p *Pool[T]) Age(margin int) {
	if p.rounds++; p.rounds < Patience {
		return
	}
	p.mu.Lock()
	p.drop(p.unused - margin)
	p.mu.Unlock()
}

// Rest is for a writer that will end no more rounds for now. Until the next
// Take, p keeps only one spare, however many values come back.
func (p *Pool[T]) Rest() {
	p.mu.Lock()
	p.resting = true
	p.drop(len(p.spare))
	p.mu.Unlock()
}

// drop lets go of the n oldest spares, but never the last, and starts the count
// of rounds again.
func (p *Pool[T]) drop(n int) {
	if n = min(n, len(p.spare)-1); n > 0 {
		p.spare = append([]*Shared[T](nil), p.spare[n:]...)
	}
	p.unused, p.rounds = len(p.spare), 0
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
