package tiers

import (
	"fmt"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/buffer"
)

// Keyed is a [Map] for the bodies of a [spatial.World], which it names by key.
// Its lists hold moving bodies, in the order of [spatial.Snapshot.All], and
// leave scenery out.
//
// The zero Keyed is empty and has the default [Options].
type Keyed[K comparable] struct {
	byIndex Map
	keys    buffer.Of[K]
	proxies buffer.Of[hashgrid.Proxy]
}

// NewKeyed returns an empty Keyed. It panics on the same options as [New].
func NewKeyed[K comparable](o Options) *Keyed[K] {
	return &Keyed[K]{byIndex: Map{options: o.checked()}}
}

// AddBox gives a tier to every chunk that box touches, as [Map.AddBox] does.
func (k *Keyed[K]) AddBox(box geom.AABB, tier Tier) error { return k.byIndex.AddBox(box, tier) }

// AddChunk gives a tier to one chunk, as [Map.AddChunk] does.
func (k *Keyed[K]) AddChunk(chunk chunkmap.Coord, tier Tier) error {
	return k.byIndex.AddChunk(chunk, tier)
}

// Reset removes every region.
func (k *Keyed[K]) Reset() { k.byIndex.Reset() }

// Rebuild applies the regions to the bodies of s, and keeps no hold on it.
//
// The ticks at which a body is due follow from id(key), so id must always give a
// key the same number, and should give different keys different ones. [IntID]
// and [StringID] do. An error is one of [Map.Rebuild].
func (k *Keyed[K]) Rebuild(s spatial.Snapshot[K], id func(K) uint64) error {
	keys, proxies := k.keys.Resize(s.Len()), k.proxies.Resize(s.Len())
	n := 0
	for key, b := range s.All() {
		if b.Static {
			break // only scenery follows
		}
		keys[n] = key
		p := &proxies[n]
		p.ID, p.Bounds, p.Layers = id(key), b.Bounds, b.Layers
		n++
	}
	clear(keys[n:cap(keys)]) // a removed key may point to anything
	return k.byIndex.Rebuild(proxies[:n])
}

// At returns the tier of a position, as [Map.At] does.
func (k *Keyed[K]) At(p geom.Vec3) Tier { return k.byIndex.At(p) }

// Of returns the tier of a body, moving or static, where s has it. If s has no
// such body, the error wraps [spatial.ErrUnknownKey].
func (k *Keyed[K]) Of(s spatial.Snapshot[K], key K) (Tier, error) {
	b, ok := s.Get(key)
	if !ok {
		return 0, fmt.Errorf("tiers: key %v: %w", key, spatial.ErrUnknownKey)
	}
	return k.byIndex.tierOf(k.byIndex.chunkAt(b.Bounds.Center())), nil
}

// AppendBodies appends the key of each moving body of a tier. An error wraps
// [ErrUnknownTier], and comes with dst as it was.
func (k *Keyed[K]) AppendBodies(dst []K, tier Tier) ([]K, error) {
	if err := k.byIndex.options.checkTier(tier); err != nil {
		return dst, err
	}
	return k.appendSelected(dst, selectTier(tier)), nil
}

// AppendDue appends the key of each moving body that is due at a tick, by the
// rules of [Map.AppendDue].
func (k *Keyed[K]) AppendDue(dst []K, tick uint64) []K {
	return k.appendSelected(dst, selectDue(k.byIndex.options.periods(), tick))
}

func (k *Keyed[K]) appendSelected(dst []K, s selection) []K {
	var picked block
	bodies := k.byIndex.bodies.S
	for start := 0; start < len(bodies); start += len(picked) {
		for _, i := range s.pick(&picked, bodies, start) {
			dst = append(dst, k.keys.S[i])
		}
	}
	return dst
}

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// IntID numbers integer keys for [Keyed.Rebuild].
func IntID[K Integer](key K) uint64 { return uint64(key) }

// StringID numbers string keys for [Keyed.Rebuild], alike in every run.
func StringID[K ~string](key K) uint64 {
	// This is FNV-1a. Package fnv takes bytes, and would allocate a copy of a long key.
	hash := uint64(0xCBF29CE484222325)
	for i := range len(key) {
		hash = (hash ^ uint64(key[i])) * 0x100000001B3
	}
	return hash
}
