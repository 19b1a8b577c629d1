// Package tiers is level of detail for simulation: what is near a player is
// updated more often than what is not.
//
// Space is cut into chunks, and each chunk has a [Tier] with its own period. Give
// tiers to regions with [Map.AddBox], sort the bodies into them with
// [Map.Rebuild], and update those that [Map.AppendDue] lists. A [Map] takes a
// slice of proxies. For the bodies of a keyed world, use
// [github.com/spatial/spatial.Tiers].
package tiers

import (
	"errors"
	"fmt"
	"math"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/chunkset"
	"github.com/spatial/spatial/internal/reuse"
)

var (
	// ErrUnknownTier is wrapped by the error for a tier that has no period.
	ErrUnknownTier = errors.New("unknown tier")
	// ErrUnknownIndex is wrapped by the error for an index that names no body.
	ErrUnknownIndex = errors.New("unknown index")
	// ErrInvalidRegion is wrapped by the error for a region whose box is invalid.
	ErrInvalidRegion = errors.New("invalid region")
)

// Map gives a tier to each proxy of a slice: that of the chunk of its center.
// Regions are kept until [Map.Reset], and edits to them show at the next rebuild.
//
// The zero Map is empty and has the default [Options]. Between rebuilds, any
// number of goroutines may query it. At a steady size it allocates nothing.
type Map struct {
	options    Options
	regions    regions
	chunks     chunkset.Set
	chunkIDs   reuse.Of[int32] // of each proxy's chunk
	chunkTiers reuse.Of[uint8] // by chunk ID
	bodies     reuse.Of[body]
}

// New returns an empty map. It panics on a ChunkSize that is negative or not
// finite, on a period that is neither positive nor [Never], and on more than
// [MaxTiers] periods.
func New(o Options) *Map { return &Map{options: o.checked()} }

// AddBox gives a tier to every chunk that box touches. Where regions overlap, the
// most detailed tier wins. The box may be infinite: its volume costs nothing.
//
// An error changes nothing. It wraps [ErrUnknownTier] or [ErrInvalidRegion],
// unless there are already [hashgrid.MaxProxies] regions.
func (m *Map) AddBox(box geom.AABB, tier Tier) error {
	if !box.Valid() {
		return fmt.Errorf("tiers: %w: box %v has a NaN, is inverted or lies at infinity", ErrInvalidRegion, box)
	}
	return m.add(region{m.chunkAt(box.Min), m.chunkAt(box.Max), tier})
}

// AddChunk is [Map.AddBox] for exactly one chunk.
func (m *Map) AddChunk(chunk chunkmap.Coord, tier Tier) error {
	return m.add(region{chunk, chunk, tier})
}

func (m *Map) add(r region) error {
	if err := m.options.checkTier(r.tier); err != nil {
		return err
	}
	return m.regions.add(r)
}

// Reset removes every region.
func (m *Map) Reset() { m.regions.given.Empty() }

// Rebuild applies the regions to proxies, and keeps no reference to the slice.
// The zero Proxy is a placeholder. Every other is a body, whatever its box or
// layers. A body whose box has a NaN is in no region.
//
// The ticks at which a body is due follow from its ID, so its index may change
// freely. Give each body its own: bodies with one ID are due together.
//
// More than [hashgrid.MaxProxies] proxies is an error that changes nothing.
func (m *Map) Rebuild(proxies []hashgrid.Proxy) error {
	if len(proxies) > hashgrid.MaxProxies {
		return fmt.Errorf("tiers: %d proxies are more than the limit of %d", len(proxies), hashgrid.MaxProxies)
	}
	if err := m.regions.rebuild(); err != nil {
		return err
	}
	chunkIDs := m.chunkIDs.Resize(len(proxies))
	unusual := m.chunks.Rebuild(chunkIDs, proxies, m.options.chunkSize())
	chunkTiers := m.chunkTiers.Resize(m.chunks.Len())
	m.regions.assign(chunkTiers, &m.chunks, m.options.lastTier())
	bodies := m.bodies.Resize(len(proxies))
	for i := range proxies {
		p := &proxies[i]
		bodies[i] = body{phase(p.ID), chunkTiers[chunkIDs[i]]}
		if unusual && hasNaN(p.Bounds.Center()) {
			bodies[i].tier = uint8(m.options.lastTier())
		}
		if p.Layers.Bits() == 0 && *p == (hashgrid.Proxy{}) { // the first test spares the second
			bodies[i].tier = noBody
		}
	}
	return nil
}

func (m *Map) chunkAt(p geom.Vec3) chunkmap.Coord { return chunkmap.CoordOf(p, m.options.chunkSize()) }

func hasNaN(p geom.Vec3) bool { return math.IsNaN(float64(max(p.X, p.Y, p.Z))) }

// At returns the tier that a body centered at p has, whether or not one is there.
// A position with a NaN is in no region.
func (m *Map) At(p geom.Vec3) Tier {
	if hasNaN(p) {
		return m.options.lastTier()
	}
	return m.regions.tierOf(m.chunkAt(p), m.options.lastTier())
}

// Of returns the tier of the body at an index of the rebuilt slice. For a
// placeholder or an index outside the slice, the error wraps [ErrUnknownIndex].
func (m *Map) Of(index int) (Tier, error) {
	bodies := m.bodies.S
	if index < 0 || index >= len(bodies) || bodies[index].tier == noBody {
		return 0, fmt.Errorf("tiers: %w: %d names no body among %d proxies", ErrUnknownIndex, index, len(bodies))
	}
	return Tier(bodies[index].tier), nil
}

// AppendBodies appends the index of each body of a tier, ascending. An error
// wraps [ErrUnknownTier], and comes with dst as it was.
func (m *Map) AppendBodies(dst []int32, tier Tier) ([]int32, error) {
	if err := m.options.checkTier(tier); err != nil {
		return dst, err
	}
	return m.appendSelected(dst, selectTier(tier)), nil
}

// AppendDue appends the index of each body that is due at a tick, ascending. A
// body that stays in one tier is due exactly once in each period of it, wherever
// it moves, and the bodies of a tier are spread evenly over its period.
func (m *Map) AppendDue(dst []int32, tick uint64) []int32 {
	return m.appendSelected(dst, selectDue(m.options.periods(), tick))
}

func (m *Map) appendSelected(dst []int32, s selection) []int32 {
	var picked pickedIndices
	for start := 0; start < len(m.bodies.S); start += len(picked) {
		dst = append(dst, s.pick(&picked, m.bodies.S, start)...)
	}
	return dst
}
