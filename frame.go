package spatial

import (
	"github.com/spatial/spatial/internal/cow"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/keyed"
)

// frame is a world at one tick. Frames share the grids and the indexes that
// did not change between them.
type frame[K comparable] struct {
	parts []part[K] // the moving bodies, then the scenery; neither if it is empty
	array [2]part[K]
	grids [2]index.Part // of the parts
}

// part is the readers' side of a table.
type part[K comparable] struct {
	grid   *index.Grid
	keys   []K // by slot
	packed bool
	static bool

	heldGrid  *cow.Shared[*index.Grid]
	heldIndex *cow.Shared[keyed.Index[K]]
}

// include adds to f what t built last.
func (f *frame[K]) include(t *table[K], static bool) {
	if t.grid == nil {
		return
	}
	f.grids[len(f.parts)] = index.Part{Grid: t.grid.Value}
	f.parts = f.array[:len(f.parts)+1]
	f.parts[len(f.parts)-1] = part[K]{
		grid: t.grid.Value, keys: t.index.Value.Keys(), packed: t.packed, static: static,
		heldGrid: t.grid.Retain(), heldIndex: t.index.Retain(),
	}
}

func (f *frame[K]) reset() {
	for i := range f.parts {
		f.parts[i].heldGrid.Release(nil)
		f.parts[i].heldIndex.Release((*keyed.Index[K]).Reset)
	}
	clear(f.parts)
	f.parts, f.grids = nil, [2]index.Part{}
}

func releaseFrame[K comparable](f *cow.Shared[frame[K]]) { f.Release((*frame[K]).reset) }

func (p *part[K]) slot(key K) (int, bool) { return p.heldIndex.Value.Slot(key) }

// read fills dst with the bodies from a slot on, as far as both go, and returns their keys.
func (p *part[K]) read(dst []Body, start int) []K {
	keys := p.keys[start:min(start+len(dst), len(p.keys))]
	for i := range keys {
		dst[i].from(p.grid.Proxy(start+i), p.static)
	}
	return keys
}

// key returns the key of the proxy that has this ID.
func (p *part[K]) key(id uint64) K {
	if p.packed {
		return keyed.Unpack[K](id)
	}
	return p.keys[id]
}

// keysOf is key for many IDs. Its loops are bare, so that their cache misses overlap.
func (p *part[K]) keysOf(dst []K, ids []uint64) {
	dst, keys := dst[:len(ids)], p.keys
	if p.packed {
		for i, id := range ids {
			dst[i] = keyed.Unpack[K](id)
		}
		return
	}
	for i, id := range ids {
		dst[i] = keys[id]
	}
}

func bodyCount[K comparable](parts []part[K]) (n int) {
	for i := range parts {
		n += len(parts[i].keys)
	}
	return n
}
