package sandbox

import (
	"iter"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// engine is one of the library's two ways to hold bodies: a grid that is rebuilt
// from all of them, or a world that is told what changed. A game would pick one,
// and need no interface.
type engine interface {
	// prepare gathers what tick will pass to the library, so that it is not timed.
	prepare(bodies []body)
	tick() error
	tickCalls() string // what tick calls
	variable() string  // what a line of Go would call the receiver of a query

	pairs() (count int, each iter.Seq2[int, int])
	levels() (levels []hashgrid.LevelStats, oversized int)
	paintByLevel(index int) paint

	overlapping(dst []match, v geom.Volume) []match
	raycast(dst []match, r ray.Ray) []match
	sweep(dst []match, s shapecast.Sweep) []match
	nearest(dst []match, p geom.Vec3, k int) []match
}

// match is a body that a query found.
type match struct {
	index   int
	measure float32 // the T of a hit, the distance of a neighbor, or 0
}

var (
	movers = layers.Of(0)
	walls  = layers.Of(1)
)

func appendIDs(dst []match, ids []uint64) []match {
	for _, id := range ids {
		dst = append(dst, match{index: int(id)})
	}
	return dst
}
