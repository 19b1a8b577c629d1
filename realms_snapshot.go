package spatial

import (
	"math"

	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/hashtrie"
	"github.com/spatial/spatial/internal/refcount"
)

// RealmsSnapshot is a hold on all of a [Realms] as one tick left it, so it has
// each body in exactly one realm. It never changes, and its hold works as that of
// a [Snapshot] does. The zero RealmsSnapshot has no realms.
type RealmsSnapshot[R, K comparable] struct {
	view *refcount.Shared[view[R, K]] // nil before the first tick
	hold hold
}

// view is a set of realms at one tick. It shares with the tick before all that
// did not change.
type view[R, K comparable] struct {
	// Publishing a realm copies a path through the trie that it is in. So the realms that
	// change at every tick, the busy ones, have a small trie to themselves, with short paths.
	busy, quiet hashtrie.Version[R, heldVersion[K]]
	addresses   hashtrie.Version[K, address[R]]
}

func releaseView[R, K comparable](v *refcount.Shared[view[R, K]]) { v.Release((*view[R, K]).reset) }

func (v *view[R, K]) reset() {
	v.busy.Release()
	v.quiet.Release()
	v.addresses.Release()
	*v = view[R, K]{}
}

// heldVersion and address are the [hashtrie.Holder] values of a view's maps.
type (
	heldVersion[K comparable] struct {
		version *refcount.Shared[generations.Version[K]]
	}
	address[R comparable] struct{ realm R }
)

func (h heldVersion[K]) Retain()  { h.version.Retain() }
func (h heldVersion[K]) Release() { generations.Release(h.version) }
func (address[R]) Retain()        {}
func (address[R]) Release()       {}

// Snapshot returns a new hold on what the last tick published, in constant time.
// Any goroutine may call it at any time, and it never waits for a rebuild.
func (rs *Realms[R, K]) Snapshot() RealmsSnapshot[R, K] {
	return RealmsSnapshot[R, K]{rs.latest.Retain(), newHold()}
}

// Retain returns another, independent hold on the same tick.
func (s RealmsSnapshot[R, K]) Retain() RealmsSnapshot[R, K] {
	return RealmsSnapshot[R, K]{retain(s.view, s.hold, releaseView), newHold()}
}

// Release ends the hold, as [Snapshot.Release] does, for the snapshots that s
// lent too.
func (s RealmsSnapshot[R, K]) Release() {
	if s.hold.end() {
		releaseView(s.view)
	}
}

func (s RealmsSnapshot[R, K]) contents() view[R, K] {
	s.hold.check()
	if s.view == nil {
		return view[R, K]{}
	}
	return s.view.Value
}

// Len returns the number of bodies in all realms.
func (s RealmsSnapshot[R, K]) Len() int {
	defer s.hold.check()
	return s.contents().addresses.Len()
}

// RealmOf returns the realm that key is in.
func (s RealmsSnapshot[R, K]) RealmOf(key K) (name R, ok bool) {
	defer s.hold.check()
	a, ok := s.contents().addresses.Get(key)
	return a.realm, ok
}

// Realm lends one realm at this tick, for queries, triggers and contacts. The
// snapshot lasts as long as s, and needs no release. To keep it longer, call
// [Snapshot.Retain].
//
// If the realm was not open, the error wraps [ErrUnknownRealm] and the snapshot
// is empty.
func (s RealmsSnapshot[R, K]) Realm(name R) (Snapshot[K], error) {
	realm, ok := s.lend(name)
	if !ok {
		return realm, realmError(name, ErrUnknownRealm)
	}
	return realm, nil
}

// Home is [RealmsSnapshot.Realm] for the realm that key is in. If it is in none,
// the snapshot is empty.
func (s RealmsSnapshot[R, K]) Home(key K) (realm Snapshot[K], ok bool) {
	if name, ok := s.RealmOf(key); ok {
		return s.lend(name)
	}
	return realm, false
}

// anyRealm stands for the world of a lent snapshot, so that no World takes it for its own.
const anyRealm = math.MaxUint64

func (s RealmsSnapshot[R, K]) lend(name R) (Snapshot[K], bool) {
	defer s.hold.check()
	v := s.contents()
	h, ok := v.busy.Get(name)
	if !ok {
		h, ok = v.quiet.Get(name)
	}
	return Snapshot[K]{version: h.version, hold: s.hold, world: anyRealm, lent: true}, ok
}
