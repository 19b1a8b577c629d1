package generations

import (
	"sync"
	"sync/atomic"

	"github.com/spatial/spatial/internal/hashtable"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/keymap"
	"github.com/spatial/spatial/internal/refcount"
)

// Stamp is a number that is never used twice in a run of the program. A body has the stamp
// of the tick that last edited it, so a key with the same stamp in two versions has the same
// body, however they are related. Those stamps are even, and an odd one marks a hole.
type Stamp uint64

var stamps atomic.Uint64

func newStamp() Stamp { return Stamp(stamps.Add(2)) }

// Hole reports whether s stands where a body was removed from a table. The key is still
// there, and the proxy is zero, so that a grid leaves it out.
func (s Stamp) Hole() bool { return s&1 != 0 }

// Place says where a body is: it is the position that a search would report if each half of
// the world had MaxParts parts. So it does not change when the other half does.
type Place int32

// MaxParts is the most parts in each half of a world.
const MaxParts = maxOlder + 1

// PlaceOf returns the place of an index in the part that has a number. The moving parts are
// numbered from 0, and the static ones from MaxParts.
func PlaceOf(number int, i int32) Place { return Place(number*index.MaxProxies) + Place(i) }

// Split is the inverse of [PlaceOf].
func (p Place) Split() (number int, i int32) {
	return int(uint32(p) / index.MaxProxies), int32(uint32(p) % index.MaxProxies)
}

// generation is bodies by index. The ID of a proxy is its key if that can be packed, which
// saves a query a cache miss for each result. Otherwise it is the index.
type generation[K comparable] struct {
	id     Stamp
	grid   *index.Grid
	lender *sync.Pool                           // of the grid, if the generation does not keep it
	keys   *refcount.Shared[hashtable.Table[K]] // hot generations share it while no key is added
	stamps []Stamp
	notes  []note // once it is not hot; they are the writer's own, and the one thing that changes
}

func (g *generation[K]) reset() {
	g.keys.Release((*hashtable.Table[K]).Drop)
	g.keys = nil
	if g.lender != nil {
		g.lender.Put(g.grid)
		g.grid, g.lender = nil, nil
	}
}

// Part is a generation as one version has it.
type Part[K comparable] struct {
	Keys   []K // by index, the dead included
	Number int // as for [PlaceOf]
	Live   int // how many bodies are not dead

	generation *refcount.Shared[generation[K]]
	dead       *refcount.Shared[index.Tombstones] // nil if there are none

	hot       bool
	optimized bool  // which a merge would undo
	untidy    int   // for the hot part: how many builds in a row have found its table untidy
	buried    int   // how many tombstones it has
	rent      int64 // for the others: how many proxies have been built to avoid merging into it
}

// ID returns a number that only parts of the same generation have.
func (p *Part[K]) ID() Stamp { return p.generation.Value.id }

// Static reports whether p is scenery.
func (p *Part[K]) Static() bool { return p.Number >= MaxParts }

// Stamps returns the stamp at each index, as a read-only view.
func (p *Part[K]) Stamps() []Stamp { return p.generation.Value.stamps }

// Proxy returns the proxy at an index, which is read-only.
func (p *Part[K]) Proxy(i int32) *kernel.Proxy { return p.generation.Value.grid.Proxy(int(i)) }

// Alive reports whether the index has a body, and neither a hole nor a tombstone.
func (p *Part[K]) Alive(i int32) bool { return !p.Stamps()[i].Hole() && !p.Dead().Has(i) }

// Dead returns the tombstones, or nil if there are none.
func (p *Part[K]) Dead() *index.Tombstones {
	if p.dead == nil {
		return nil
	}
	return &p.dead.Value
}

// Searchable returns p as the engine takes it.
func (p *Part[K]) Searchable() index.Part {
	return index.Part{Grid: p.generation.Value.grid, Dead: p.Dead()}
}

// find returns the index of the body that has key, or -1.
func (p *Part[K]) find(key K, hash uint32) int32 {
	if i := p.generation.Value.keys.Value.Find(key, hash); i >= 0 && p.Alive(i) {
		return i
	}
	return -1
}

// retain returns a copy of p that has holds of its own.
func (p *Part[K]) retain() Part[K] {
	p.generation.Retain()
	p.dead.Retain()
	return *p
}

// release drops the holds of p, and leaves it zero.
func (p *Part[K]) release() {
	p.generation.Release((*generation[K]).reset)
	p.dead.Release((*index.Tombstones).Reset)
	*p = Part[K]{}
}

// releaseFrom releases the parts from a position on, and returns the others.
func releaseFrom[K comparable](parts []Part[K], from int) []Part[K] {
	for i := from; i < len(parts); i++ {
		parts[i].release()
	}
	return parts[:from]
}

// Version is a world as one tick left it. The zero Version is empty.
type Version[K comparable] struct {
	Parts  []Part[K]  // the moving ones and then the scenery, each from the oldest to the newest
	List   index.List // the same parts, for a search
	Moving int        // how many of the parts move
	Len    int        // the number of bodies
	Packed bool       // whether the ID of a proxy is its key
}

// Release drops a hold on a version, which may be nil.
func Release[K comparable](v *refcount.Shared[Version[K]]) { v.Release((*Version[K]).reset) }

func (v *Version[K]) reset() {
	clear(v.List)
	*v = Version[K]{Parts: releaseFrom(v.Parts, 0), List: v.List[:0]}
}

// Find returns the part and the index of the body that has key, or a nil part. It looks
// first in the part that is likely, unless that is nil.
func (v *Version[K]) Find(likely *Part[K], key K) (*Part[K], int32) {
	hash := keymap.Hash(key)
	if likely != nil {
		if i := likely.find(key, hash); i >= 0 {
			return likely, i
		}
	}
	for n := range v.Parts {
		if i := v.Parts[n].find(key, hash); i >= 0 {
			return &v.Parts[n], i
		}
	}
	return nil, 0
}

// Key returns the key of the proxy that a search of v.List found with this ID and position.
func (v *Version[K]) Key(id uint64, position int) K {
	if v.Packed {
		return keymap.Unpack[K](id)
	}
	part, i := index.Split(position)
	return v.Parts[part].Keys[i]
}
