package jobs

import (
	"iter"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/grid64"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// loops ranges over a searcher's iterators, and counts up to most of what they yield.
// Each type has its own, since a loop allocates if its iterator comes through an
// interface, and a user's loop does not. For the same reason their makers are not
// inlined: the compiler inlines nothing into the copies of their closures.
type loops[Volume, Ray, Sweep, Point, Float any] struct {
	overlapping func(v Volume) int
	rayHits     func(r Ray, maxT Float, most int) int
	sweepHits   func(s Sweep, most int) int
	neighbors   func(p Point, most int) int
}

type (
	loops32 = loops[geom.Volume, ray.Ray, shapecast.Sweep, geom.Vec3, float32]
	loops64 = loops[grid64.Volume, grid64.Ray, grid64.Sweep, grid64.Vec3, float64]
)

//go:noinline
func loopsOfGrid(in *hashgrid.Grid) loops32 {
	all := layers.All()
	return loops32{
		overlapping: func(v geom.Volume) int { return take(in.Overlapping(v, all), everything) },
		rayHits:     func(r ray.Ray, maxT float32, most int) int { return take(in.RayHits(r, maxT, all), most) },
		sweepHits:   func(s shapecast.Sweep, most int) int { return take(in.SweepHits(s, all), most) },
		neighbors:   func(p geom.Vec3, most int) int { return take(in.Neighbors(p, Unlimited, all), most) },
	}
}

//go:noinline
func loopsOfSnapshot(in spatial.Snapshot[uint64]) loops32 {
	all := layers.All()
	return loops32{
		overlapping: func(v geom.Volume) int { return take(in.Overlapping(v, all), everything) },
		rayHits:     func(r ray.Ray, maxT float32, most int) int { return take(in.RayHits(r, maxT, all), most) },
		sweepHits:   func(s shapecast.Sweep, most int) int { return take(in.SweepHits(s, all), most) },
		neighbors:   func(p geom.Vec3, most int) int { return take(in.Neighbors(p, Unlimited, all), most) },
	}
}

//go:noinline
func loopsOfGrid64(in *grid64.Grid) loops64 {
	all := layers.All()
	return loops64{
		overlapping: func(v grid64.Volume) int { return take(in.Overlapping(v, all), everything) },
		rayHits:     func(r grid64.Ray, maxT float64, most int) int { return take(in.RayHits(r, maxT, all), most) },
		sweepHits:   func(s grid64.Sweep, most int) int { return take(in.SweepHits(s, all), most) },
		neighbors:   func(p grid64.Vec3, most int) int { return take(in.Neighbors(p, float64(Unlimited), all), most) },
	}
}

// everything is a limit that take never reaches.
const everything = -1

// take ranges over seq until it has seen most values, and returns how many it saw.
func take[T any](seq iter.Seq[T], most int) (n int) {
	for range seq {
		n++
		if n == most {
			break
		}
	}
	return n
}
