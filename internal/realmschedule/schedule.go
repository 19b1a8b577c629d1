// Package realmschedule decides which realms are due at each tick, at a cost that
// follows the turns taken and not the number of realms. A [Member] that has attention
// (an observer or a pin) takes a turn at every tick. The others are idle: they take one
// every so many ticks, spread evenly, and may stop altogether.
//
// Start with [Schedule.Join], and call [Schedule.Advance] at each tick.
package realmschedule

import (
	"container/heap"
	"math"

	"github.com/spatial/spatial/internal/reuse"
)

// Schedule has members that each stand for a T. The zero Schedule is empty.
type Schedule[T any] struct {
	now    uint64 // the number of calls to Advance
	joined uint64 // the number of calls to Join
	queue  queue[T]
	groups map[int]*group[T] // by period
}

// Member is a place in a [Schedule].
type Member[T any] struct {
	value      T
	serial     uint64 // its number in the order of joining
	group      *group[T]
	sleepAfter uint64

	attention  int
	idleSince  uint64
	last, next uint64 // the ticks of its last and its next turn
	rank       int    // its position in group.idle, or -1
	queued     int    // its position in the queue, or -1
}

// group is the members that share a period. An idle one takes its turn when the tick
// equals its rank, modulo the period. The ranks have no gaps, so the numbers of turns at
// any two ticks differ by one at most.
type group[T any] struct {
	period  int
	members int
	idle    []*Member[T]
}

// Join makes m, which is new, stand for value. While it has no attention it
// takes a turn every period ticks, and none after sleepAfter ticks unless that is 0.
func (s *Schedule[T]) Join(m *Member[T], value T, period, sleepAfter int) {
	g := s.groups[period]
	if g == nil {
		if s.groups == nil {
			s.groups = make(map[int]*group[T])
		}
		g = &group[T]{period: period}
		s.groups[period] = g
	}
	g.members++
	s.joined++
	*m = Member[T]{
		value: value, serial: s.joined, group: g, sleepAfter: uint64(sleepAfter),
		idleSince: s.now, last: s.now, rank: -1, queued: -1,
	}
	s.plan(m)
}

// Leave removes m.
func (s *Schedule[T]) Leave(m *Member[T]) {
	s.suspend(m)
	m.group.members--
	if m.group.members == 0 {
		delete(s.groups, m.group.period)
	}
}

// Attend adds change to the number of reasons for m to take every turn.
func (s *Schedule[T]) Attend(m *Member[T], change int) {
	wasIdle := m.attention == 0
	m.attention += change
	if wasIdle != (m.attention == 0) {
		m.idleSince = s.now
		s.plan(m)
	}
}

// Asleep reports whether m has been without attention for its sleepAfter ticks.
func (s *Schedule[T]) Asleep(m *Member[T]) bool { return m.asleepAt(s.now + 1) }

func (m *Member[T]) asleepAt(tick uint64) bool {
	return m.attention == 0 && m.sleepAfter > 0 && tick-m.idleSince > m.sleepAfter
}

// Advance begins the next tick. It calls turn for each member that is due, in
// the order that they joined, with the ticks since its last turn or since it joined.
func (s *Schedule[T]) Advance(turn func(value T, ticks int)) {
	s.now++
	for len(s.queue) > 0 && s.queue[0].next == s.now {
		m := s.queue[0]
		turn(m.value, int(min(s.now-m.last, math.MaxInt)))
		m.last = s.now
		s.plan(m)
	}
}

// plan chooses the next turn of m, if it is to have one.
func (s *Schedule[T]) plan(m *Member[T]) {
	m.next = s.now + 1
	if m.attention > 0 {
		m.dropRank()
	} else {
		if m.rank < 0 {
			m.rank = len(m.group.idle)
			m.group.idle = append(m.group.idle, m)
		}
		period := uint64(m.group.period)
		wait := (uint64(m.rank) + period - s.now%period) % period
		// If attention came and went between two ticks, m has a new rank but has had no
		// turn. It must still not wait longer than its period.
		m.next = max(m.next, min(m.next+wait, m.last+period))
	}
	switch {
	case m.asleepAt(m.next):
		s.suspend(m)
	case m.queued < 0:
		heap.Push(&s.queue, m)
	default:
		heap.Fix(&s.queue, m.queued)
	}
}

// suspend leaves m with no next turn.
func (s *Schedule[T]) suspend(m *Member[T]) {
	m.dropRank()
	if m.queued >= 0 {
		heap.Remove(&s.queue, m.queued)
	}
}

// dropRank gives m's rank to the last of its group. That one keeps the turn it
// has, so no member ever waits longer than its period.
func (m *Member[T]) dropRank() {
	if g := m.group; m.rank >= 0 {
		g.idle[len(g.idle)-1].rank = m.rank
		g.idle = reuse.SwapRemove(g.idle, m.rank)
		m.rank = -1
	}
}

// queue is a [heap.Interface] of members, by their next turn and then by when they joined.
type queue[T any] []*Member[T]

func (q *queue[T]) Len() int { return len(*q) }

func (q *queue[T]) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.next < b.next || a.next == b.next && a.serial < b.serial
}

func (q *queue[T]) Swap(i, j int) {
	a, b := (*q)[i], (*q)[j]
	(*q)[i], (*q)[j] = b, a
	a.queued, b.queued = j, i
}

func (q *queue[T]) Push(member any) {
	m, _ := member.(*Member[T])
	m.queued = len(*q)
	*q = append(*q, m)
}

func (q *queue[T]) Pop() any {
	m := (*q)[len(*q)-1]
	m.queued = -1
	*q = reuse.SwapRemove(*q, len(*q)-1)
	return m
}
