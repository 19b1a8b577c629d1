package spatial

import (
	"errors"
	"fmt"
	"iter"
	"sync/atomic"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/refcount"
	"github.com/spatial/spatial/layers"
)

var (
	// ErrUnknownKey is wrapped by the error for a key that names no body.
	ErrUnknownKey = errors.New("unknown key")
	// ErrInvalidKey is wrapped by the error for a key that could never be found
	// again, because it is or holds a NaN.
	ErrInvalidKey = errors.New("not equal to itself")
	// ErrFull is wrapped by the error for a body that a world has no room for.
	// It takes [hashgrid.MaxProxies] moving bodies, and as many static ones.
	ErrFull = errors.New("the world is full")
)

// Body is what a [World] knows of an object. It is invalid if its box is, or if
// it is on no layer.
//
// Two bodies pair when their boxes overlap, at least one is not static, and each
// is on some layer that the other does not ignore.
type Body struct {
	Bounds  geom.AABB
	Layers  layers.Mask // the layers it is on
	Ignores layers.Mask // the layers it does not pair with
	Static  bool        // scenery: indexed apart, and never paired with other scenery
}

// from sets b to the body that p stands for. It copies corner by corner, and b is
// not a result, because a wide load of what narrow stores just wrote is slow.
func (b *Body) from(p *kernel.Proxy, static bool) {
	b.Bounds.Min, b.Bounds.Max = p.Bounds.Min, p.Bounds.Max
	b.Layers, b.Ignores, b.Static = p.Layers, p.Ignores, static
}

// bodyError says why b is invalid.
func bodyError[K comparable](key K, b Body) error {
	return keyError(key, hashgrid.Proxy{Bounds: b.Bounds, Layers: b.Layers}.Check())
}

// findable reports whether a lookup of key could ever succeed.
func findable[K comparable](key K) bool {
	same := key
	return key == same
}

func keyError[K comparable](key K, cause error) error {
	return fmt.Errorf("spatial: key %v: %w", key, cause)
}

// World keeps bodies by key. Edits collect unseen until [World.Tick] publishes
// them all at once, and readers query a [Snapshot]. A tick costs what was edited, so
// a body that is left alone is asleep, and one that is edited is awake.
//
// One goroutine edits and ticks a world, and any may call [World.Snapshot].
// Every order and every tie depends on the sequence of edits alone. Edits are
// fastest when they visit the keys in the same order at each tick.
//
// The zero World is empty and has the default options. It must not be copied.
type World[K comparable] struct {
	options hashgrid.Options
	writer  *generations.Writer[K] // nil until it is needed, so that an empty realm is small
	sync    *syncState[K]
	latest  refcount.Latest[generations.Version[K]]
	id      atomic.Uint64 // 0 until it is needed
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
func (w *World[K]) Len() int {
	if w.writer == nil {
		return 0
	}
	return w.writer.Len()
}

// Get returns the body of key, with the edits since the last tick.
func (w *World[K]) Get(key K) (b Body, ok bool) {
	if w.writer == nil {
		return b, false
	}
	proxy, place := w.writer.Find(key, w.writer.Guess())
	if proxy != nil {
		b.from(proxy, place.Static())
	}
	return b, proxy != nil
}

// All yields every body with its key, with the edits since the last tick: the moving ones,
// then the scenery. The loop may edit and tick the world. It then sees each body as it is
// when its turn comes, and none that it has removed or added.
func (w *World[K]) All() iter.Seq2[K, Body] {
	return func(yield func(K, Body) bool) {
		if w.writer == nil {
			return
		}
		w.writer.WithKeys(func(keys []K) {
			var b Body
			var next generations.Place
			for _, key := range keys {
				proxy, place := w.writer.Find(key, next)
				if proxy == nil {
					continue
				}
				b.from(proxy, place.Static())
				if !yield(key, b) {
					return
				}
				next = place + 1
			}
		})
	}
}

// edits returns the writer, which it makes if there is none.
func (w *World[K]) edits() *generations.Writer[K] {
	if w.writer == nil {
		w.writer = generations.NewWriter[K]()
	}
	return w.writer
}

// Set adds a body or replaces it. It is no edit if the body is as it was. An error names
// the key and changes nothing. It wraps [hashgrid.ErrInvalidProxy] for an invalid body,
// [ErrInvalidKey] or [ErrFull].
func (w *World[K]) Set(key K, b Body) error {
	if !b.Bounds.Valid() || b.Layers == (layers.Mask{}) {
		return bodyError(key, b)
	}
	writer := w.edits()
	old := writer.Visit(key)
	if old == nil || writer.Current().Static() != b.Static {
		switch {
		case !findable(key):
			return keyError(key, ErrInvalidKey)
		case writer.Count(b.Static) >= hashgrid.MaxProxies:
			return keyError(key, ErrFull)
		case old != nil:
			writer.Remove(writer.Current())
		}
		writer.Add(key, b.Static)
		old = nil
	}
	writer.Replace(old, &b.Bounds, b.Layers, b.Ignores)
	return nil
}

// Move gives a body a new box and keeps its other fields. It is no edit if the box is the
// same. An error names the key and changes nothing. It wraps [ErrUnknownKey] or
// [hashgrid.ErrInvalidProxy].
func (w *World[K]) Move(key K, bounds geom.AABB) error {
	if w.writer == nil || !bounds.Valid() || !w.writer.Move(key, &bounds) {
		return w.moveError(key, bounds)
	}
	return nil
}

// Enclose is [World.Move] with padding, so that a body that only jiggles stays asleep. It is no
// edit if the body's box already contains bounds and lies within bounds.Grow(4*margin).
// Otherwise the box becomes bounds.Grow(margin). Queries and pairs go by that box.
//
// Its errors are those of Move, and a negative or NaN margin makes an invalid box.
func (w *World[K]) Enclose(key K, bounds geom.AABB, margin float32) error {
	if w.writer != nil && bounds.Valid() && margin >= 0 && w.writer.Enclose(key, bounds, margin) {
		return nil
	}
	if _, ok := w.Get(key); ok && bounds.Valid() {
		return keyError(key, fmt.Errorf("%w: its margin %v is negative or NaN", hashgrid.ErrInvalidProxy, margin))
	}
	return w.moveError(key, bounds)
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
	if w.writer == nil {
		return
	}
	if proxy, place := w.writer.Find(key, w.writer.Guess()); proxy != nil {
		w.writer.Remove(place)
	}
}

// Clear removes every body, scenery included. Like any edit, it shows at the
// next tick.
func (w *World[K]) Clear() {
	if w.writer != nil {
		w.writer.Clear()
	}
}

// syncState outlives a call of Sync because whatever is passed to an iterator
// escapes, and would be allocated each time.
type syncState[K comparable] struct {
	yield   func(K, Body) bool
	first   error
	refused int
}

// Sync sets each of bodies, then removes every moving body that was not named.
// Scenery stays whether it is named or not. A body that is the same is no edit.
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
	w.edits().BeginRollCall()
	bodies(s.yield)
	w.writer.RemoveUnnamed()
	if s.refused > 1 {
		return fmt.Errorf("%w (the first of %d bodies refused)", s.first, s.refused)
	}
	return s.first
}

func (w *World[K]) syncOne(key K, b Body) bool {
	err := w.Set(key, b)
	if err == nil {
		return true
	}
	w.sync.refused++
	if w.sync.first == nil {
		w.sync.first = err
	}
	if w.writer.Visit(key) != nil {
		w.writer.Name()
	}
	return true
}

// Tick publishes all edits since the last Tick, at once. On average it costs what was
// edited, however many bodies there are, so it may follow every single edit. Now and then one
// indexes many sleeping bodies again, to keep queries fast. Readers carry on meanwhile.
//
// At a steady size it allocates nothing, provided that snapshots are released.
// Memory that stays far too big for many ticks is let go.
func (w *World[K]) Tick() { w.tick(w.options) }

func (w *World[K]) tick(o hashgrid.Options) {
	if w.writer == nil {
		return
	}
	if w.writer.Changed() {
		generations.Release(w.latest.Swap(w.writer.Publish(index.Options(o))))
	}
	w.writer.Age()
}

// Optimize is [hashgrid.Grid.Optimize] for the scenery, at the next tick. It makes rays, sweeps and
// nearest searches faster, and changes no answer and no tie. It gathers the scenery into one grid, so
// like an edit it may change the order of pairs and of volume results. It lasts until a quarter or
// so of the scenery has been edited. Call it after loading a level.
func (w *World[K]) Optimize() { w.edits().Optimize() }

// Restore drops the edits since the last tick, and any call of Optimize. It makes the world
// what it was when s was published, and publishes that. The same edits then give the same
// results in the same order as they did before, which is what rollback networking needs. It
// costs about as much as the edits of that tick did.
//
// Other snapshots stay valid, and s stays the caller's to release. The zero Snapshot, or one
// from before the first tick, empties the world. Restore panics on one of another world.
func (w *World[K]) Restore(s Snapshot[K]) {
	s.hold.check()
	if s.world != 0 && s.world != w.identity() {
		panic("spatial: Restore was given a snapshot of another world; to copy that, Set each body of its All")
	}
	version := s.retainVersion()
	w.edits().Restore(contents(version))
	generations.Release(w.latest.Swap(version))
}

// Snapshot returns a new hold on what the last tick published, which is nothing
// before the first. Any goroutine may call it at any time, and it never waits
// for a rebuild.
func (w *World[K]) Snapshot() Snapshot[K] {
	return Snapshot[K]{version: w.latest.Retain(), hold: newHold(), world: w.identity()}
}

var worldIDs atomic.Uint64

// identity returns a number, never 0, that no other world has.
func (w *World[K]) identity() uint64 {
	if w.id.Load() == 0 {
		w.id.CompareAndSwap(0, worldIDs.Add(1))
	}
	return w.id.Load()
}

// Generic code is compiled in the package that instantiates it, and there the compiler can inline
// a function of an internal package only if this package has inlined it too. These declarations
// see to that.
var (
	_ World[int]
	_ Contacts[int]
	_ Trigger[int]
)
