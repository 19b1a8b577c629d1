// Package rota decides whose turn it is at each tick, at a cost that follows
// the turns taken and not the members. A [Member] that has attention takes a turn
// at every tick. The others take one every so many ticks, spread evenly, and may
// stop altogether. Start with [Rota.Join], and call [Rota.Advance] at each tick.
package rota

import (
	"cmp"
	"math"
	"slices"

	"github.com/spatial/spatial/internal/keyed"
)

// Rota schedules members that each stand for a T. The zero Rota is empty.
type Rota[T any] struct {
	now    uint64 // the number of calls to Advance
	joined uint64
	wheel  wheel[T]
	due    []*Member[T]
	shifts map[int]*shift[T] // by period
}

// Member is a place in a [Rota].
type Member[T any] struct {
	value      T
	serial     uint64
	shift      *shift[T]
	sleepAfter uint64

	attention  int
	idleSince  uint64
	last, next uint64 // its turns
	rank       int    // in shift.idle, or -1

	link  **Member[T] // what points to it in the wheel, or nil
	after *Member[T]
}

// shift is the members that share a period. An idle one takes its turn when the
// tick equals its rank, modulo the period. Ranks are dense, so the loads of two
// ticks differ by one at most.
type shift[T any] struct {
	period  int
	members int
	idle    []*Member[T]
}

// Join makes m, which is new, stand for value. While it has no attention it
// takes a turn every period ticks, and none after sleepAfter ticks unless that is 0.
func (r *Rota[T]) Join(m *Member[T], value T, period, sleepAfter int) {
	s := r.shifts[period]
	if s == nil {
		if r.shifts == nil {
			r.shifts = make(map[int]*shift[T])
		}
		s = &shift[T]{period: period}
		r.shifts[period] = s
	}
	s.members++
	r.joined++
	*m = Member[T]{
		value: value, serial: r.joined, shift: s, sleepAfter: uint64(sleepAfter),
		idleSince: r.now, last: r.now, rank: -1,
	}
	r.schedule(m)
}

// Leave removes m.
func (r *Rota[T]) Leave(m *Member[T]) {
	r.wheel.remove(m)
	m.dropRank()
	if m.shift.members--; m.shift.members == 0 {
		delete(r.shifts, m.shift.period)
	}
}

// Attend adds change to the number of reasons for m to take every turn.
func (r *Rota[T]) Attend(m *Member[T], change int) {
	was := m.attention
	if m.attention += change; (was == 0) != (m.attention == 0) {
		m.idleSince = r.now
		r.schedule(m)
	}
}

// Asleep reports whether m has been without attention for its sleepAfter ticks.
func (r *Rota[T]) Asleep(m *Member[T]) bool { return m.asleepAt(r.now + 1) }

func (m *Member[T]) asleepAt(tick uint64) bool {
	return m.attention == 0 && m.sleepAfter > 0 && tick-m.idleSince > m.sleepAfter
}

// Advance begins the next tick. It calls turn for each member that is due, in
// the order that they joined, with the ticks since its last turn or since it joined.
func (r *Rota[T]) Advance(turn func(value T, ticks int)) {
	r.now++
	r.due = r.wheel.appendDue(r.due[:0], r.now)
	slices.SortFunc(r.due, func(a, b *Member[T]) int { return cmp.Compare(a.serial, b.serial) })
	for _, m := range r.due {
		turn(m.value, int(min(r.now-m.last, math.MaxInt)))
		m.last = r.now
		r.schedule(m)
	}
	clear(r.due)
}

func (r *Rota[T]) schedule(m *Member[T]) {
	r.wheel.remove(m)
	m.next = r.now + 1
	if m.attention > 0 {
		m.dropRank()
	} else {
		if m.rank < 0 {
			m.rank, m.shift.idle = len(m.shift.idle), append(m.shift.idle, m)
		}
		period := uint64(m.shift.period)
		wait := (uint64(m.rank) + period - r.now%period) % period
		// Attention that came and went between two ticks gave a new rank, but no turn.
		m.next = max(m.next, min(m.next+wait, m.last+period))
	}
	if m.asleepAt(m.next) {
		m.dropRank()
	} else {
		r.wheel.add(m)
	}
}

// dropRank gives m's rank to the last of its shift. That one keeps the turn it
// has, so no member ever waits longer than its period.
func (m *Member[T]) dropRank() {
	if m.rank < 0 {
		return
	}
	s := m.shift
	s.idle[len(s.idle)-1].rank = m.rank
	s.idle, m.rank = keyed.SwapRemove(s.idle, m.rank), -1
}
