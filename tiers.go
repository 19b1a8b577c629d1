package spatial

import (
	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/tiers"
)

// Tiers is level of detail for simulation: a [tiers.Map] that names the bodies of
// a [World] by key. Its lists hold moving bodies, in the order of [Snapshot.All],
// and leave scenery out.
//
// The zero Tiers is empty and has the default [tiers.Options]. Between rebuilds,
// any number of goroutines may query it. At a steady size it allocates nothing.
type Tiers[K comparable] struct {
	byIndex        tiers.Map
	keys, nextKeys reuse.Of[K]
	proxies        reuse.Of[hashgrid.Proxy]
	rebuilds       reuse.Rebuilds
}

// NewTiers returns an empty Tiers. It panics on the same options as [tiers.New].
func NewTiers[K comparable](o tiers.Options) *Tiers[K] {
	return &Tiers[K]{byIndex: *tiers.New(o)}
}

// AddBox gives a tier to every chunk that box touches, as [tiers.Map.AddBox] does.
func (t *Tiers[K]) AddBox(box geom.AABB, tier tiers.Tier) error { return t.byIndex.AddBox(box, tier) }

// AddChunk gives a tier to one chunk, as [tiers.Map.AddChunk] does.
func (t *Tiers[K]) AddChunk(chunk chunkmap.Coord, tier tiers.Tier) error {
	return t.byIndex.AddChunk(chunk, tier)
}

// Reset removes every region. Like any edit, it shows at the next rebuild.
func (t *Tiers[K]) Reset() { t.byIndex.Reset() }

// Rebuild applies the regions to the bodies of s, and keeps no hold on it.
//
// The ticks at which a body is due follow from id(key), so id must always give a
// key the same number, and should give different keys different ones.
// [tiers.IntID] and [tiers.StringID] do.
func (t *Tiers[K]) Rebuild(s Snapshot[K], id func(K) uint64) {
	t.rebuilds.Add()
	guard := t.rebuilds.Guard()
	proxies := t.proxies.Resize(countBodies(s.moving()))
	keys := t.nextKeys.Resize(len(proxies))[:0]
	for key, b := range s.Moving() {
		proxies[len(keys)] = hashgrid.Proxy{ID: id(key), Bounds: b.Bounds, Layers: b.Layers}
		guard.Check()
		keys = append(keys, key)
	}

	// Only now does anything change that a query reads, in case id panics.
	t.keys, t.nextKeys = t.nextKeys, t.keys
	clear(t.nextKeys.S) // a removed key may point to anything
	if err := t.byIndex.Rebuild(proxies); err != nil {
		panic(err) // a world has the same limit, so this cannot happen
	}
}

// At returns the tier of a position, as [tiers.Map.At] does.
func (t *Tiers[K]) At(p geom.Vec3) tiers.Tier { return t.byIndex.At(p) }

// Of returns the tier of a body, moving or static, where s has it. If s has no
// such body, the error wraps [ErrUnknownKey].
func (t *Tiers[K]) Of(s Snapshot[K], key K) (tiers.Tier, error) {
	b, ok := s.Get(key)
	if !ok {
		return 0, keyError(key, ErrUnknownKey)
	}
	return t.At(b.Bounds.Center()), nil
}

// AppendBodies appends the key of each moving body of a tier. An error wraps
// [tiers.ErrUnknownTier], and comes with dst as it was.
func (t *Tiers[K]) AppendBodies(dst []K, tier tiers.Tier) ([]K, error) {
	var err error
	dst = t.appendKeys(dst, func(indices []int32) []int32 {
		indices, err = t.byIndex.AppendBodies(indices, tier)
		return indices
	})
	return dst, err
}

// AppendDue appends the key of each moving body that is due at a tick, by the
// rules of [tiers.Map.AppendDue].
func (t *Tiers[K]) AppendDue(dst []K, tick uint64) []K {
	return t.appendKeys(dst, func(indices []int32) []int32 { return t.byIndex.AppendDue(indices, tick) })
}

// appendKeys appends the keys of the indices that list appends.
func (t *Tiers[K]) appendKeys(dst []K, list func([]int32) []int32) []K {
	size := len(t.keys.S)
	tmp := scratches.Get(size)
	defer scratches.Put(size, tmp)
	tmp.indices = reuse.Resize(tmp.indices[:0], size)
	indices := list(tmp.indices[:0])
	dst, added := reuse.Extend(dst, len(indices))
	for n, i := range indices {
		added[n] = t.keys.S[i]
	}
	return dst
}
