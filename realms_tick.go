package spatial

import (
	"slices"
	"sync/atomic"

	"github.com/spatial/spatial/internal/cow"
	"github.com/spatial/spatial/internal/parallel"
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
// that they were opened. The slice lasts until the next Tick.
//
// A realm that is neither due nor edited costs nothing. At a steady size Tick
// allocates nothing but a few small objects for its workers, provided that
// snapshots are released.
func (rs *Realms[R, K]) Tick() []Due[R] {
	if rs.ticks++; rs.ticks%cow.Patience == 0 {
		rs.shrink()
	}
	if len(rs.edited) > 0 {
		rs.rebuild()
		rs.publish()
	}
	rs.frames.Age()
	rs.addresses.Age()

	truncate(&rs.due, 0)
	rs.rota.Advance(func(name R, ticks int) { rs.due.S = append(rs.due.S, Due[R]{name, ticks}) })
	settle(&rs.due)
	return slices.Clip(rs.due.S)
}

func (rs *Realms[R, K]) touch(r *realm[R, K]) {
	if !r.edited {
		r.edited, rs.edited = true, append(rs.edited, r)
	}
}

func (rs *Realms[R, K]) rebuild() {
	workers := min(rs.workers, len(rs.edited))
	if workers <= 1 {
		for _, r := range rs.edited {
			r.world.Tick()
		}
		return
	}
	var taken atomic.Int64
	parallel.Do(workers, func(int) {
		for n := taken.Add(1); n <= int64(len(rs.edited)); n = taken.Add(1) {
			rs.edited[n-1].world.Tick()
		}
	})
}

func (rs *Realms[R, K]) publish() {
	for _, r := range rs.edited {
		if r.edited, r.editedAt = false, rs.ticks; r.closed {
			continue
		}
		rs.frames.Put(r.name, heldFrame[K]{r.world.latest.Retain()})
		if !r.slack && r.world.slack() {
			r.slack, rs.slack = true, append(rs.slack, r)
		}
	}
	clear(rs.edited)
	rs.edited = rs.edited[:0]

	v := rs.views.Take()
	rs.views.Age(0)
	v.Value = view[R, K]{rs.frames.Version(), rs.addresses.Version()}
	rs.latest.Swap(v).Release((*view[R, K]).reset)
}

// shrink lets go of memory that a bigger population left behind. A world that
// ticks does so itself, but one that is no longer edited never ticks.
func (rs *Realms[R, K]) shrink() {
	rs.slack = slices.DeleteFunc(rs.slack, func(r *realm[R, K]) bool {
		if r.slack = !r.closed && r.world.slack(); r.slack && !r.edited && rs.ticks-r.editedAt > cow.Patience {
			r.world.shrink()
			rs.touch(r)
		}
		return !r.slack
	})
	rs.homes.Age()
	rs.realms.Age()
}
