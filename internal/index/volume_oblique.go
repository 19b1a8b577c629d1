package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
)

// A capsule or an oriented box that is long and diagonal fills little of its bounds. Each
// lies within the path of a moving box, so it can take its candidates from a cast, whose cost
// follows that path.

func (f *volumeSearch) searchCapsule(l List, c *geom.Capsule, emit func(n int) bool) {
	f.region.Box = c.Bounds()
	s := shape{capsuleTest, &volume{capsule: c}}
	f.searchAlong(l, s, c.A, c.B.Sub(c.A), geom.V(c.Radius, c.Radius, c.Radius), emit)
}

func (f *volumeSearch) searchOriented(l List, o *geom.OrientedBox, emit func(n int) bool) {
	var test exact.OrientedBox
	if !test.Place(o.Center, o.Half, o.Axes[0], o.Axes[1], o.Axes[2]) {
		return
	}
	f.region.Box.Min, f.region.Box.Max = test.Bounds()
	s := shape{testSet(test.Cut()), &volume{oriented: &test}}
	if s.tests == 0 {
		f.search(l, s, emit)
		return
	}
	// The box is its cross section, moved along its longest axis.
	longest := o.Axes[0].Scale(o.Half.X)
	if o.Half.Y > o.Half.X && o.Half.Y > o.Half.Z {
		longest = o.Axes[1].Scale(o.Half.Y)
	} else if o.Half.Z > o.Half.X {
		longest = o.Axes[2].Scale(o.Half.Z)
	}
	extent := geom.V(float32(test.Extent[0]), float32(test.Extent[1]), float32(test.Extent[2]))
	f.searchAlong(l, s, o.Center.Sub(longest), longest.Scale(2), extent.Sub(magnitudes(longest)), emit)
}

// searchAlong searches a shape that a box passes over as it moves. That box reaches half
// from start on each axis, give or take rounding.
func (f *volumeSearch) searchAlong(l List, s shape, start, motion, half geom.Vec3, emit func(n int) bool) {
	if !castPays(magnitudes(motion), half, l.finestCell()) {
		f.search(l, s, emit)
		return
	}
	margin := float32((start.Length()+motion.Length()+half.Length())*roundingShare) + leastMargin
	cast := Cast{Box: geom.Box(start, half.Add(geom.V(margin, margin, margin))), Motion: motion, Mask: f.region.Mask}
	if !cast.Box.Valid() || !f.region.Box.Valid() {
		f.search(l, s, emit)
		return
	}
	for i, part := range l {
		f.part = part
		if !f.searchHits(l[i:i+1], s, &cast, emit) {
			return
		}
	}
}

// castCost is how many times as long a cast takes to search a cell as a volume search does.
const castCost = 6

// castPays reports whether a box that moves so far on each axis passes through few enough of
// the cells in the bounds of its path. It is false if anything is not finite.
func castPays(motion, half geom.Vec3, cell float32) bool {
	// These are the motion in widths of the box, which covers one more cell than its size.
	x := motion.X / (half.X + half.X + cell)
	y := motion.Y / (half.Y + half.Y + cell)
	z := motion.Z / (half.Z + half.Z + cell)
	return (1+x)*(1+y)*(1+z) > castCost*(1+x+y+z)
}

// searchHits emits the hits of a cast that are in the volume. The list has one part.
func (f *volumeSearch) searchHits(l List, s shape, cast *Cast, emit func(n int) bool) (more bool) {
	var r Ranking
	defer r.Release()
	l.RankHits(&r, cast, 1)
	for hits := r.Results(); len(hits) > 0; {
		batch := hits[:min(len(hits), len(f.found))]
		hits = hits[len(batch):]
		for i, hit := range batch {
			f.found[i] = hit.Slot
		}
		if !emit(f.narrow(len(batch), s, &f.region.Box)) {
			return false
		}
	}
	return true
}

func magnitudes(v geom.Vec3) geom.Vec3 {
	abs := func(x float32) float32 { return float32(math.Abs(float64(x))) }
	return geom.V(abs(v.X), abs(v.Y), abs(v.Z))
}
