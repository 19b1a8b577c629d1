package keyed

import (
	"slices"

	"github.com/spatial/spatial/internal/reuse"
)

// Directory is an [Index] that can be edited. It also learns the order in which
// its keys are visited: a program walks its objects the same way at every tick,
// and checking a guess costs far less than hashing. The zero Directory is empty.
type Directory[K comparable] struct {
	Index[K]
	next  []int32 // for each slot, the one that was visited after it
	last  int32   // the slot of the last visit
	guess int32   // next[last]; like the others, it may be out of range
	jumps uint64  // expected visits that were not to the following slot

	// peak stands in for the capacity, which differs between architectures and
	// so must not decide when hints are forgotten or grids rebuilt.
	peak int
}

// Expects reports whether key is the one that came next the last time, and if
// so returns its slot.
func (d *Directory[K]) Expects(key K) (slot int, ok bool) {
	slot = int(d.guess)
	return slot, uint(slot) < uint(len(d.keys)) && d.keys[slot] == key
}

// Advance records a visit to the slot that [Directory.Expects] gave.
func (d *Directory[K]) Advance() {
	if d.guess != d.last+1 {
		d.jumps++
	}
	d.last, d.guess = d.guess, d.next[d.guess]
}

// Find returns the slot of key, and writes nothing.
func (d *Directory[K]) Find(key K) (slot int, ok bool) {
	if slot, ok = d.Expects(key); ok {
		return slot, true
	}
	return d.Slot(key)
}

// Visit returns the slot of key, and records that it came next.
func (d *Directory[K]) Visit(key K) (slot int, ok bool) {
	if slot, ok = d.Expects(key); ok {
		d.Advance()
	} else if slot, ok = d.Slot(key); ok && slot != int(d.last) {
		d.learn(slot)
	}
	return slot, ok
}

func (d *Directory[K]) learn(slot int) {
	if int(d.last) < len(d.next) {
		d.next[d.last] = int32(slot)
	}
	d.last, d.guess = int32(slot), d.next[slot]
}

// Add gives key, which must be new and equal to itself, the slot after the last.
func (d *Directory[K]) Add(key K) (slot int) {
	slot = len(d.keys)
	d.add(key)
	d.next, d.peak = append(d.next, 0), max(d.peak, slot+1)
	d.learn(slot)
	return slot
}

// Remove removes the key in slot, and moves the last key there.
func (d *Directory[K]) Remove(slot int) {
	d.remove(slot)
	d.next = SwapRemove(d.next, slot)
}

// Clear removes every key, and keeps the memory.
func (d *Directory[K]) Clear() {
	clear(d.keys)
	clear(d.cells)
	d.keys, d.next = d.keys[:0], d.next[:0]
}

// Slack reports whether d is far bigger than its keys need, or is empty and
// holds any memory at all.
func (d *Directory[K]) Slack() bool {
	return len(d.keys) < d.peak/4 || len(d.keys) == 0 && d.peak > 0
}

// Expired ends a round of work, and reports whether d has long been far too big.
func (d *Directory[K]) Expired(lease *reuse.Lease) bool {
	const bytesPerKey = 32 // roughly, with its cells
	return lease.Expired(len(d.keys)*bytesPerKey, d.peak*bytesPerKey)
}

// Shrink lets go of the memory that d's keys do not need.
func (d *Directory[K]) Shrink() {
	if len(d.keys) == 0 {
		*d = Directory[K]{}
		return
	}
	d.keys, d.next = slices.Clone(d.keys), slices.Clone(d.next)
	d.peak = len(d.keys)
	d.rehash()
}
