package spatial

import (
	"sync"
	"sync/atomic"
)

// hold is the right to read a snapshot. It lasts while its counter stays at its
// number, so all copies end together, and the counter can serve a later hold
// without reviving this one. The zero hold never ends.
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
	if h.counter != nil && h.counter.Load() != h.number {
		panic("spatial: use of a snapshot after Release")
	}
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
