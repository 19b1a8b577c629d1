package spatial

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/cow"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/keyed"
	"github.com/spatial/spatial/internal/reuse"
)

// table is the writer's side of a world's moving bodies, or of its scenery.
// Each body has a slot, which is the index of its proxy. The proxy's ID is the
// key itself if that can be packed, which saves a query a cache miss for each
// result. Otherwise it is the slot.
type table[K comparable] struct {
	keyed.Directory[K]
	proxies []kernel.Proxy
	named   []bool // by the Sync in progress
	packed  bool

	// What was published last, and whether it is out of date.
	grid            *cow.Shared[*index.Grid]
	index           *cow.Shared[keyed.Index[K]]
	edited, rekeyed bool

	lease  reuse.Lease
	spares *tableSpares[K]
}

type tableSpares[K comparable] struct {
	grids   cow.Pool[*index.Grid]
	indexes cow.Pool[keyed.Index[K]]
}

func (t *table[K]) add(key K, b *Body) {
	if cap(t.proxies) == 0 {
		t.packed = keyed.Packable[K]()
	}
	slot := t.Add(key)
	id := uint64(slot)
	if t.packed {
		id = keyed.Pack(key)
	}
	t.proxies, t.named = append(t.proxies, kernel.Proxy{ID: id}), append(t.named, true)
	t.edited, t.rekeyed = true, true
	t.set(slot, b)
}

// set and move are not edits if they change nothing, so that a caller may name
// its scenery at every tick.
func (t *table[K]) set(slot int, b *Body) {
	p := &t.proxies[slot]
	t.edited = t.edited || p.Layers != b.Layers || p.Ignores != b.Ignores
	p.Layers, p.Ignores, t.named[slot] = b.Layers, b.Ignores, true
	t.move(slot, &b.Bounds)
}

func (t *table[K]) move(slot int, bounds *geom.AABB) {
	p := &t.proxies[slot]
	if !t.edited {
		t.edited = p.Bounds != *bounds
	}
	// One corner at a time: the box was just stored float by float, and a wider
	// load would wait for those stores to finish.
	p.Bounds.Min, p.Bounds.Max = bounds.Min, bounds.Max
}

func (t *table[K]) remove(slot int) {
	t.Remove(slot)
	if !t.packed {
		t.proxies[len(t.proxies)-1].ID = uint64(slot)
	}
	t.proxies, t.named = keyed.SwapRemove(t.proxies, slot), keyed.SwapRemove(t.named, slot)
	t.edited, t.rekeyed = true, true
}

func (t *table[K]) swap(i, j int) {
	p, q := &t.proxies[i], &t.proxies[j]
	if *p, *q = *q, *p; !t.packed {
		p.ID, q.ID = q.ID, p.ID
	}
	t.named[i], t.named[j] = t.named[j], t.named[i]
}

func (t *table[K]) clear() {
	if len(t.proxies) > 0 {
		t.Clear()
		t.proxies, t.named = t.proxies[:0], t.named[:0]
		t.edited, t.rekeyed = true, true
	}
}

// age ends a tick, with or without edits.
func (t *table[K]) age() {
	if t.Expired(&t.lease) {
		t.shrink()
	}
	if t.spares != nil {
		t.spares.grids.Age(0)
		t.spares.indexes.Age(0)
	}
}

func (t *table[K]) rest() {
	if t.spares != nil {
		t.spares.grids.Rest()
		t.spares.indexes.Rest()
	}
}

// shrink lets go of the memory that a bigger population left behind. What is
// published is as big, so it is made again, from new pools.
func (t *table[K]) shrink() {
	if t.Slack() {
		t.Shrink()
		t.proxies, t.named = append([]kernel.Proxy(nil), t.proxies...), append([]bool(nil), t.named...)
		t.edited, t.rekeyed, t.spares = true, true, nil
	}
}

// rebuild brings the grid and the index up to date. Both are nil for no bodies.
func (t *table[K]) rebuild(o hashgrid.Options) {
	if !t.edited {
		return
	}
	t.rekeyed = t.Regroup(t.swap) || t.rekeyed
	t.grid.Release(nil)
	t.grid = nil
	if t.rekeyed {
		t.index.Release((*keyed.Index[K]).Reset)
		t.index = nil
	}
	t.edited, t.rekeyed = false, false
	if len(t.proxies) == 0 {
		return
	}
	if t.spares == nil {
		t.spares = new(tableSpares[K])
	}
	if t.index == nil {
		t.index = t.spares.indexes.Take()
		t.CopyTo(&t.index.Value)
	}
	t.grid = t.spares.grids.Take()
	if t.grid.Value == nil {
		t.grid.Value = new(index.Grid)
	}
	t.grid.Value.Rebuild(t.proxies, index.Options(o))
}
