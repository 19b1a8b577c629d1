package tiers

import (
	"fmt"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/buffer"
	"github.com/spatial/spatial/layers"
)

// region is a closed range of chunks and the tier given to it.
type region struct {
	min, max chunkmap.Coord
	tier     Tier
}

func (r *region) holds(c chunkmap.Coord) bool {
	return r.min.X <= c.X && c.X <= r.max.X &&
		r.min.Y <= c.Y && c.Y <= r.max.Y &&
		r.min.Z <= c.Z && c.Z <= r.max.Z
}

// regions finds the tier of a chunk. Its grid counts in chunks, and has a layer
// for each tier. Far coordinates round in float32, so the grid is only a filter.
type regions struct {
	given   buffer.Of[region] // since the last reset
	indexed buffer.Of[region] // at the last rebuild, by proxy ID
	proxies buffer.Of[hashgrid.Proxy]
	grid    hashgrid.Grid
}

func (rs *regions) add(r region) error {
	if len(rs.given.S) == hashgrid.MaxProxies {
		return fmt.Errorf("tiers: more regions than the limit of %d", hashgrid.MaxProxies)
	}
	rs.given.S = append(rs.given.S, r)
	return nil
}

// reset tells the buffer how much of it was used, so that it can let go.
func (rs *regions) reset() { rs.given.S = rs.given.Resize(len(rs.given.S))[:0] }

func (rs *regions) rebuild() error {
	indexed, proxies := rs.indexed.Resize(len(rs.given.S)), rs.proxies.Resize(len(rs.given.S))
	copy(indexed, rs.given.S)
	for i, r := range indexed {
		proxies[i] = hashgrid.Proxy{
			ID:     uint64(i),
			Bounds: geom.AABB{Min: position(r.min), Max: position(r.max)},
			Layers: layers.Of(int(r.tier)),
		}
	}
	return rs.grid.Rebuild(proxies)
}

// tierOf returns the most detailed tier that a region gives c, or tier if none
// improves on that. Each search stops at its first improvement, so a chunk
// under a thousand regions costs no more than one under a few.
func (rs *regions) tierOf(c chunkmap.Coord, tier Tier) Tier {
	for tier > 0 {
		better := rs.improve(c, tier)
		if better == tier {
			break
		}
		tier = better
	}
	return tier
}

// improve returns any tier more detailed than tier that a region gives c, or else tier.
func (rs *regions) improve(c chunkmap.Coord, tier Tier) Tier {
	for id := range rs.grid.Overlapping(geom.Point(position(c)), layers.FromBits(1<<tier-1)) {
		if r := &rs.indexed.S[id]; r.holds(c) {
			return r.tier
		}
	}
	return tier
}

func position(c chunkmap.Coord) geom.Vec3 { return geom.V(float32(c.X), float32(c.Y), float32(c.Z)) }
