package spatial

import (
	"fmt"
	"iter"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/cow"
	"github.com/spatial/spatial/layers"
)

// World keeps bodies by key. Edits collect unseen until [World.Tick] publishes
// them all at once, and readers query a [Snapshot].
//
// One goroutine edits and ticks a world, and any may call [World.Snapshot].
// Every order and every tie depends on the sequence of edits alone. Edits are
// fastest when they visit the keys in the same order at each tick.
//
// The zero World is empty and has the default options. It must not be copied.
type World[K comparable] struct {
	options        hashgrid.Options
	moving, static table[K]
	sync           *syncState[K]

	frames *cow.Pool[frame[K]]
	latest cow.Latest[frame[K]]
}

// NewWorld returns an empty world whose grids have the given options. It panics
// on those that [hashgrid.New] panics on.
func NewWorld[K comparable](o hashgrid.Options) *World[K] {
	return &World[K]{options: checkOptions(o)}
}

// checkOptions panics now on the options that a later tick would.
func checkOptions(o hashgrid.Options) hashgrid.Options {
	hashgrid.New(o)
	return o
}

// Len returns the number of bodies, with the edits since the last tick.
func (w *World[K]) Len() int { return len(w.moving.proxies) + len(w.static.proxies) }

// Get returns the body of key, with the edits since the last tick.
func (w *World[K]) Get(key K) (b Body, ok bool) {
	for _, t := range [...]*table[K]{&w.moving, &w.static} {
		if slot, ok := t.Find(key); ok {
			b.from(&t.proxies[slot], t == &w.static)
			return b, true
		}
	}
	return b, false
}

// visit returns where the body of key is, or a nil table.
func (w *World[K]) visit(key K) (*table[K], int) {
	if slot, ok := w.static.Expects(key); ok {
		w.static.Advance()
		return &w.static, slot
	}
	if slot, ok := w.moving.Visit(key); ok {
		return &w.moving, slot
	}
	if slot, ok := w.static.Visit(key); ok {
		return &w.static, slot
	}
	return nil, 0
}

// Set adds a body or replaces it. An error names the key and changes nothing. It
// wraps [hashgrid.ErrInvalidProxy] for an invalid body, [ErrInvalidKey] or [ErrFull].
func (w *World[K]) Set(key K, b Body) error {
	if !b.Bounds.Valid() || b.Layers == (layers.Mask{}) {
		return bodyError(key, b)
	}
	to := &w.moving
	if b.Static {
		to = &w.static
	}
	from, slot := w.visit(key)
	switch {
	case from == to:
		to.set(slot, &b)
		return nil
	case !findable(key):
		return keyError(key, ErrInvalidKey)
	case len(to.proxies) >= hashgrid.MaxProxies:
		return keyError(key, ErrFull)
	case from != nil:
		from.remove(slot)
	}
	to.add(key, &b)
	return nil
}

// Move gives a body a new box and keeps its other fields. An error names the key
// and changes nothing. It wraps [ErrUnknownKey] or [hashgrid.ErrInvalidProxy].
//
// Moving a static body has all the scenery indexed again at the next tick.
func (w *World[K]) Move(key K, bounds geom.AABB) error {
	if !bounds.Valid() {
		return w.moveError(key, bounds)
	}
	t := &w.moving
	slot, ok := t.Expects(key)
	if ok {
		t.Advance()
	} else if t, slot = w.visit(key); t == nil {
		return keyError(key, ErrUnknownKey)
	}
	t.move(slot, &bounds)
	return nil
}

func (w *World[K]) moveError(key K, bounds geom.AABB) error {
	b, ok := w.Get(key)
	if !ok {
		return keyError(key, ErrUnknownKey)
	}
	b.Bounds = bounds
	return bodyError(key, b)
}

// Remove removes the body of key, if there is one.
func (w *World[K]) Remove(key K) {
	if slot, ok := w.moving.Find(key); ok {
		w.moving.remove(slot)
	} else if slot, ok := w.static.Find(key); ok {
		w.static.remove(slot)
	}
}

// Clear removes every body, scenery included. Like any edit, it shows at the
// next tick.
func (w *World[K]) Clear() {
	w.moving.clear()
	w.static.clear()
}

// syncState outlives a call of Sync because whatever is passed to an iterator
// escapes, and would be allocated each time.
type syncState[K comparable] struct {
	yield   func(K, Body) bool
	first   error
	refused int
}

// Sync sets each of bodies, then removes every moving body that was not named.
// Scenery stays whether it is named or not, and costs no rebuild if it is the same.
//
// A body that [World.Set] refuses keeps its old state, and all the others are
// applied. Sync then returns the first such error, with the count if there are more.
//
// The order of bodies decides later orders and ties, so ranging over a Go map
// gives up exact replays.
func (w *World[K]) Sync(bodies iter.Seq2[K, Body]) error {
	if w.sync == nil {
		w.sync = &syncState[K]{yield: w.syncOne}
	}
	s := w.sync
	s.first, s.refused = nil, 0
	clear(w.moving.named)
	bodies(s.yield)
	for slot := len(w.moving.named) - 1; slot >= 0; slot-- {
		if !w.moving.named[slot] {
			w.moving.remove(slot)
		}
	}
	if s.refused > 1 {
		return fmt.Errorf("%w (the first of %d bodies refused)", s.first, s.refused)
	}
	return s.first
}

func (w *World[K]) syncOne(key K, b Body) bool {
	if err := w.Set(key, b); err != nil {
		if w.sync.refused++; w.sync.first == nil {
			w.sync.first = err
		}
		if slot, ok := w.moving.Find(key); ok {
			w.moving.named[slot] = true
		}
	}
	return true
}

// Tick publishes all edits since the last Tick, at once. It indexes the moving
// bodies if any changed, and the scenery if any of that did, so a tick with no
// edits does no work. Readers carry on meanwhile.
//
// At a steady size it allocates nothing, provided that snapshots are released.
// Memory that stays far too big for many ticks is let go.
func (w *World[K]) Tick() {
	w.moving.age()
	w.static.age()
	if w.frames != nil {
		w.frames.Age(0)
	}
	if !w.moving.edited && !w.static.edited {
		return
	}
	w.moving.rebuild(w.options)
	w.static.rebuild(w.options)
	var f *cow.Shared[frame[K]]
	if w.Len() > 0 {
		if w.frames == nil {
			w.frames = new(cow.Pool[frame[K]])
		}
		f = w.frames.Take()
		f.Value.include(&w.moving, false)
		f.Value.include(&w.static, true)
	}
	releaseFrame(w.latest.Swap(f))
}

func (w *World[K]) slack() bool { return w.moving.Slack() || w.static.Slack() }

// setCellSize applies to grids that are built from now on. A spare grid has the
// old size, so there must be none.
func (w *World[K]) setCellSize(size float32) {
	if size != w.options.CellSize {
		w.rest() // what is published keeps the old pools alive
		w.options.CellSize, w.moving.spares, w.static.spares = size, nil, nil
	}
}

// rest is for a world that may not tick for long. It lets go of the copies that
// old snapshots kept, now or when they are released.
func (w *World[K]) rest() {
	w.moving.rest()
	w.static.rest()
	if w.frames != nil {
		w.frames.Rest()
	}
}

// shrink lets spare memory go at the next tick, instead of after many.
func (w *World[K]) shrink() {
	w.moving.shrink()
	w.static.shrink()
	w.frames = nil
}

// Snapshot returns a new hold on what the last tick published, which is nothing
// before the first. Any goroutine may call it at any time, and it never waits
// for a rebuild.
func (w *World[K]) Snapshot() Snapshot[K] {
	return Snapshot[K]{frame: w.latest.Retain(), hold: newHold()}
}
