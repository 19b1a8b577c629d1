package spatial

import (
	"slices"
	"sync/atomic"

	"github.com/spatial/spatial/internal/cow"
	"github.com/spatial/spatial/internal/keyed"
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
// that they were opened. The slice is the caller's until the next Tick.
//
// A realm that is neither due nor edited costs nothing. At a steady size Tick
// allocates nothing but a few small objects for its workers, provided that
// snapshots are released.
func (rs *Realms[R, K]) Tick() []Due[R] {
	rs.ticks++
	rs.tidy()
	if len(rs.edited) > 0 {
		rs.rebuild()
		rs.publish()
	}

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
			r.tick()
		}
		return
	}
	var taken atomic.Int64
	parallel.Do(workers, func(int) {
		for n := taken.Add(1); n <= int64(len(rs.edited)); n = taken.Add(1) {
			rs.edited[n-1].tick()
		}
	})
}

// fewBodies is the most that a realm scans in spite of its CellSize. Cells would
// double its memory and gain nothing. They come back at twice as many, so that a
// size that wavers allocates nothing.
const fewBodies = 16

func (r *realm[R, K]) tick() {
	if n := r.world.Len(); n <= fewBodies {
		r.world.setCellSize(0)
	} else if n > 2*fewBodies {
		r.world.setCellSize(r.cellSize)
	}
	r.world.Tick()
}

func (rs *Realms[R, K]) publish() {
	for _, r := range rs.edited {
		if r.edited = false; r.closed {
			continue
		}
		again := r.editedAt > 0 // only then can there be an old copy to let go
		busy := again && r.editedAt+1 == rs.ticks
		if r.editedAt = rs.ticks; busy != r.busy {
			rs.framesOf(r).Delete(r.name)
			r.busy = busy
		}
		rs.framesOf(r).Put(r.name, heldFrame[K]{r.world.latest.Retain()})
		if !r.watched && (again || r.world.slack()) {
			r.watched, rs.watched = true, append(rs.watched, r)
		}
	}
	clear(rs.edited)
	rs.edited = rs.edited[:0]

	v := rs.views.Take()
	v.Value = view[R, K]{rs.busy.Version(), rs.quiet.Version(), rs.addresses.Version()}
	rs.latest.Swap(v).Release((*view[R, K]).reset)
}

func (rs *Realms[R, K]) framesOf(r *realm[R, K]) *cow.Map[R, heldFrame[K]] {
	if r.busy {
		return &rs.busy
	}
	return &rs.quiet
}

// tidy looks at a share of the watched realms. One that is no longer edited never
// ticks, so it is put to rest. If it has memory to let go, or is in the busy map,
// it is first made to tick once more.
func (rs *Realms[R, K]) tidy() {
	for range (len(rs.watched) + cow.Patience - 1) / cow.Patience {
		rs.cursor = (rs.cursor + 1) % len(rs.watched)
		if r := rs.watched[rs.cursor]; r.closed || !r.edited && rs.ticks-r.editedAt > cow.Patience {
			r.watched, rs.watched = false, keyed.SwapRemove(rs.watched, rs.cursor)
			switch {
			case r.world.slack():
				r.world.shrink()
				rs.touch(r)
			case r.busy:
				rs.touch(r)
			default:
				r.world.rest()
			}
		}
	}
	rs.realms.Age()
	rs.homes.Age()
	rs.homes.Regroup()
	rs.busy.Age()
	rs.quiet.Age()
	rs.addresses.Age()
	rs.views.Age(0)
}
