package sandbox

import (
	"iter"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// gridEngine suits a scene in which everything moves.
type gridEngine struct {
	grid    hashgrid.Grid
	proxies []hashgrid.Proxy

	// The results are kept, so that their memory is used again.
	overlaps  []hashgrid.Pair
	ids       []uint64
	hits      []hashgrid.Hit
	neighbors []hashgrid.Neighbor
}

func (e *gridEngine) prepare(bodies []body) {
	e.proxies = e.proxies[:0]
	for i, b := range bodies {
		e.proxies = append(e.proxies, hashgrid.Proxy{ID: uint64(i), Bounds: b.box, Layers: movers})
	}
}

func (e *gridEngine) tick() error {
	err := e.grid.Rebuild(e.proxies)
	e.overlaps = e.grid.AppendPairs(e.overlaps[:0])
	return err
}

func (e *gridEngine) tickCalls() string { return "Rebuild, AppendPairs" }
func (e *gridEngine) variable() string  { return "grid" }

func (e *gridEngine) pairs() (int, iter.Seq2[int, int]) {
	return len(e.overlaps), func(yield func(a, b int) bool) {
		for _, p := range e.overlaps {
			if !yield(int(p.A), int(p.B)) {
				return
			}
		}
	}
}

func (e *gridEngine) levels() ([]hashgrid.LevelStats, int) {
	stats := e.grid.Stats()
	return stats.Levels, stats.Oversized
}

func (e *gridEngine) paintByLevel(index int) paint {
	if level, ok := e.grid.LevelOf(index); ok {
		return levelPaint(level)
	}
	return oversizedPaint
}

func (e *gridEngine) overlapping(dst []match, v geom.Volume) []match {
	e.ids = e.grid.AppendOverlapping(e.ids[:0], v, layers.All())
	return appendIDs(dst, e.ids)
}

func (e *gridEngine) raycast(dst []match, r ray.Ray) []match {
	e.hits = e.grid.AppendRaycast(e.hits[:0], r, 1, layers.All())
	return e.appendHits(dst)
}

func (e *gridEngine) sweep(dst []match, s shapecast.Sweep) []match {
	e.hits = e.grid.AppendShapecast(e.hits[:0], s, layers.All())
	return e.appendHits(dst)
}

func (e *gridEngine) appendHits(dst []match) []match {
	for _, hit := range e.hits {
		dst = append(dst, match{hit.Index, hit.T})
	}
	return dst
}

func (e *gridEngine) nearest(dst []match, p geom.Vec3, k int) []match {
	e.neighbors = e.grid.AppendNearest(e.neighbors[:0], p, k, anyDistance, layers.All())
	for _, n := range e.neighbors {
		dst = append(dst, match{n.Index, n.Distance})
	}
	return dst
}
