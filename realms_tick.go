package spatial

import (
	"slices"

	"github.com/spatial/spatial/internal/hashtrie"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/reuse"
)

// Due is a realm that the caller should simulate now.
type Due[R comparable] struct {
	Realm R
	// Ticks is the number since the realm was last due, or was opened. It is 1
	// for one that runs every tick, and counts the whole of a dormancy.
	Ticks int
}

// Tick publishes all edits since the last Tick, to every realm at once, whether
// it is due, idle or dormant. It returns the realms that are due, in the order
// that they were opened. The slice is the caller's until the next Tick.
//
// A realm that is neither due nor edited costs nothing, and one that is edited costs
// what a [World] does. At a steady size Tick
// allocates nothing but a few small objects for its workers, provided that
// snapshots are released.
func (rs *Realms[R, K]) Tick() []Due[R] {
	rs.ticks++
	rs.age()
	if len(rs.edited) > 0 {
		rs.rebuild()
		rs.publish()
	}

	rs.due.Empty()
	rs.schedule.Advance(func(name R, ticks int) { rs.due.S = append(rs.due.S, Due[R]{name, ticks}) })
	return slices.Clip(rs.due.S)
}

// touch has the next tick publish r.
func (rs *Realms[R, K]) touch(r *realm[R, K]) {
	if !r.edited {
		r.edited = true
		rs.edited = append(rs.edited, r)
	}
}

func (rs *Realms[R, K]) rebuild() {
	workers := min(rs.workers, len(rs.edited))
	if workers <= 1 {
		for _, r := range rs.edited {
			r.tick()
		}
		return
	}
	team := parallel.Start(workers)
	defer team.Stop()
	team.Do(len(rs.edited), func(i int) { rs.edited[i].tick() })
}

// fewBodies is the most that a realm scans in spite of its CellSize. Cells would
// double its memory and gain nothing.
const fewBodies = 32

func (r *realm[R, K]) tick() {
	options := r.world.options
	if r.world.Len() <= fewBodies {
		options.CellSize = 0
	}
	r.world.tick(options)
}

// viewBytes is roughly the size of a view, for its pool.
const viewBytes = 512

func (rs *Realms[R, K]) publish() {
	for _, r := range rs.edited {
		r.edited = false
		if r.closed {
			r.trim()
			continue
		}
		if busy := r.editedAt > 0 && r.editedAt+1 == rs.ticks; busy != r.busy {
			rs.versionsOf(r).Delete(r.name)
			r.busy = busy
		}
		r.editedAt = rs.ticks
		rs.versionsOf(r).Put(r.name, heldVersion[K]{r.world.latest.Retain()})
		if !r.watched {
			r.watched = true
			rs.watched = append(rs.watched, r)
		}
	}
	clear(rs.edited)
	rs.edited = rs.edited[:0]

	v := rs.views.Take(viewBytes)
	v.Value = view[R, K]{rs.busy.Version(), rs.quiet.Version(), rs.addresses.Version()}
	releaseView(rs.latest.Swap(v))
}

func (rs *Realms[R, K]) versionsOf(r *realm[R, K]) *hashtrie.Map[R, heldVersion[K]] {
	if r.busy {
		return &rs.busy
	}
	return &rs.quiet
}

// age lets go of memory that has long been unused. A realm that is no longer edited never
// ticks, so its own leases never run out. Each tick therefore looks at a share of the realms that
// were edited lately, and trims those that have been left alone for as long as a lease lasts.
func (rs *Realms[R, K]) age() {
	for range (len(rs.watched) + reuse.Patience - 1) / reuse.Patience {
		rs.cursor = (rs.cursor + 1) % len(rs.watched)
		if r := rs.watched[rs.cursor]; r.closed || !r.edited && rs.ticks-r.editedAt > reuse.Patience {
			r.watched = false
			rs.watched = reuse.SwapRemove(rs.watched, rs.cursor)
			r.trim()
			if r.busy {
				rs.touch(r) // which moves it to the quiet map
			}
		}
	}
	rs.realms.Age()
	rs.homes.Age()
	rs.busy.Age()
	rs.quiet.Age()
	rs.addresses.Age()
	rs.views.Age(viewBytes)
}

func (r *realm[R, K]) trim() {
	if r.world.Len() == 0 {
		r.world.writer = nil
	} else {
		r.world.writer.Trim()
	}
}
