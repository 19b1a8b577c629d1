package spatial

import (
	"errors"
	"fmt"
	"iter"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/hashtrie"
	"github.com/spatial/spatial/internal/keymap"
	"github.com/spatial/spatial/internal/realmschedule"
	"github.com/spatial/spatial/internal/refcount"
	"github.com/spatial/spatial/internal/reuse"
)

var (
	// ErrUnknownRealm is wrapped by the error for a name that no open realm has.
	ErrUnknownRealm = errors.New("unknown realm")
	// ErrRealmOpen is wrapped by the error for opening a realm twice.
	ErrRealmOpen = errors.New("already open")
	// ErrRealmNotEmpty is wrapped by the error for closing a realm that holds bodies.
	ErrRealmNotEmpty = errors.New("not empty")
)

// Realms is many isolated worlds under one set of keys: planets, interiors,
// instanced dungeons. R names a realm and K a body. A body is in exactly one
// realm, and no query or pair crosses from one to another.
//
// As in a [World], one goroutine edits and ticks, [Realms.Tick] publishes all
// edits at once, and any goroutine may call [Realms.Snapshot]. A call that
// returns an error changes nothing.
//
// The zero Realms has no realms and starts no goroutines. It must not be copied.
type Realms[R, K comparable] struct {
	workers     int
	realms      keymap.Map[R, *realm[R, K]]
	first, last *realm[R, K] // the open realms are a list, in the order that they were opened
	homes       keymap.Map[K, home[R, K]]

	schedule realmschedule.Schedule[R]
	due      reuse.Of[Due[R]]
	edited   []*realm[R, K] // since the last tick
	watched  []*realm[R, K] // to be trimmed once they have been left alone
	cursor   int            // in watched
	ticks    uint64

	// What readers will see at the next tick, and what they see now.
	busy, quiet hashtrie.Map[R, heldVersion[K]]
	addresses   hashtrie.Map[K, address[R]]
	views       refcount.Pool[view[R, K]]
	latest      refcount.Latest[view[R, K]]
}

type realm[R, K comparable] struct {
	name           R
	world          World[K]
	previous, next *realm[R, K] // a closed realm keeps its next, for a loop over Names
	member         realmschedule.Member[R]
	observers      int
	pinned         bool
	closed         bool

	edited, watched, busy bool   // whether its Realms has it in the list or the map of that name
	editedAt              uint64 // the last tick that published it
}

type home[R, K comparable] struct {
	realm    *realm[R, K]
	observer bool
}

// RealmOptions configures one realm. With the zero value it is due at every tick.
type RealmOptions struct {
	// Grid is as for [NewWorld], but a realm of a few bodies is scanned whatever
	// the CellSize, to keep it small.
	Grid hashgrid.Options

	// IdlePeriod makes the realm due only every so many ticks while it is idle,
	// that is, neither observed nor pinned. 0 means 1.
	//
	// Idle realms of one period are spread evenly over its ticks. To keep them
	// so when one stops being idle, another may be due early, but never late.
	IdlePeriod int

	// DormantAfter is the number of idle ticks after which the realm is not due
	// at all, until it is observed or pinned. 0 means never.
	DormantAfter int
}

// RealmInfo describes a realm, with the edits since the last tick.
type RealmInfo struct {
	Bodies, Observers int
	Pinned, Dormant   bool
}

// NewRealms returns a set of no realms, whose ticks rebuild up to workers of them
// at once. 0 or 1 starts no goroutines. The results are the same for any count.
func NewRealms[R, K comparable](workers int) *Realms[R, K] {
	return &Realms[R, K]{workers: workers}
}

// Open adds an empty, idle realm. The error wraps [ErrRealmOpen] or
// [ErrInvalidKey]. It panics on a negative option, and on those that
// [hashgrid.New] panics on.
func (rs *Realms[R, K]) Open(name R, o RealmOptions) error {
	switch {
	case o.IdlePeriod < 0:
		panic(fmt.Sprintf("spatial: IdlePeriod %d is negative", o.IdlePeriod))
	case o.DormantAfter < 0:
		panic(fmt.Sprintf("spatial: DormantAfter %d is negative", o.DormantAfter))
	case !findable(name):
		return realmError(name, ErrInvalidKey)
	case rs.realms.Find(name) != nil:
		return realmError(name, ErrRealmOpen)
	}
	r := &realm[R, K]{name: name, previous: rs.last, world: World[K]{options: checkOptions(o.Grid)}}
	if rs.last == nil {
		rs.first = r
	} else {
		rs.last.next = r
	}
	rs.last = r
	rs.realms.Add(name, r)
	rs.quiet.Put(name, heldVersion[K]{})
	rs.schedule.Join(&r.member, name, max(o.IdlePeriod, 1), o.DormantAfter)
	rs.touch(r)
	return nil
}

// Close removes an empty realm, and frees its name. Snapshots that have it keep
// it. The error wraps [ErrUnknownRealm] or [ErrRealmNotEmpty]: teleport the
// bodies out first, or call [Realms.Clear].
func (rs *Realms[R, K]) Close(name R) error {
	r, err := rs.realm(name)
	if err != nil {
		return err
	}
	if n := r.world.Len(); n > 0 {
		return realmError(name, fmt.Errorf("%w (bodies: %d)", ErrRealmNotEmpty, n))
	}
	rs.unlink(r)
	rs.realms.Remove(name)
	rs.versionsOf(r).Delete(name)
	rs.schedule.Leave(&r.member)
	r.closed = true
	rs.touch(r)
	return nil
}

func (rs *Realms[R, K]) unlink(r *realm[R, K]) {
	if r.previous == nil {
		rs.first = r.next
	} else {
		r.previous.next = r.next
	}
	if r.next == nil {
		rs.last = r.previous
	} else {
		r.next.previous = r.previous
	}
}

// Names yields the names of the open realms, in the order that they were opened. The loop
// may close any realm. One that it opens may be yielded or not.
func (rs *Realms[R, K]) Names() iter.Seq[R] {
	return func(yield func(R) bool) {
		for r := rs.first; r != nil; r = r.next {
			if !r.closed && !yield(r.name) {
				return
			}
		}
	}
}

// Pin makes a realm due at every tick whether it is observed or not, or undoes
// that. The error wraps [ErrUnknownRealm].
func (rs *Realms[R, K]) Pin(name R, pinned bool) error {
	r, err := rs.realm(name)
	if err == nil && r.pinned != pinned {
		r.pinned = pinned
		rs.schedule.Attend(&r.member, plusOrMinus(pinned))
	}
	return err
}

// Observe makes a body an observer, as a player is, or undoes that. A realm is
// due at every tick while it holds an observer. A body stays one wherever it
// goes, until it is removed. The error wraps [ErrUnknownKey].
func (rs *Realms[R, K]) Observe(key K, observer bool) error {
	h := rs.homes.Find(key)
	if h == nil {
		return keyError(key, ErrUnknownKey)
	}
	if h.observer != observer {
		h.observer = observer
		rs.addObservers(h.realm, plusOrMinus(observer))
	}
	return nil
}

// Info describes a realm. The error wraps [ErrUnknownRealm].
func (rs *Realms[R, K]) Info(name R) (RealmInfo, error) {
	r, err := rs.realm(name)
	if err != nil {
		return RealmInfo{}, err
	}
	return RealmInfo{Bodies: r.world.Len(), Observers: r.observers, Pinned: r.pinned, Dormant: rs.schedule.Asleep(&r.member)}, nil
}

func (rs *Realms[R, K]) addObservers(r *realm[R, K], n int) {
	r.observers += n
	rs.schedule.Attend(&r.member, n)
}

func plusOrMinus(plus bool) int {
	if plus {
		return 1
	}
	return -1
}

func (rs *Realms[R, K]) realm(name R) (*realm[R, K], error) {
	if r := rs.realms.Find(name); r != nil {
		return *r, nil
	}
	return nil, realmError(name, ErrUnknownRealm)
}

func realmError[R comparable](name R, cause error) error {
	return fmt.Errorf("spatial: realm %v: %w", name, cause)
}
