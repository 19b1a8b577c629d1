package grid64

import (
	"cmp"
	"math"
	"slices"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

// Neighbor is a proxy near a point. Its Distance is [AABB.Distance].
type Neighbor struct {
	ID       uint64
	Index    int // in the slice that was given to Rebuild
	Distance float64
}

func compareNeighbors(a, b Neighbor) int {
	return cmp.Or(cmp.Compare(a.Distance, b.Distance), a.Index-b.Index)
}

// Nearest returns the proxy closest to p that shares a layer with mask and is at
// most maxDistance away, which may be infinite. A tie goes to the lower index.
func (g *Grid) Nearest(p Vec3, maxDistance float64, mask layers.Mask) (Neighbor, bool) {
	return g.NearestFunc(p, maxDistance, mask, func(Neighbor) bool { return true })
}

// NearestFunc is [Grid.Nearest] among the proxies that accept takes. It passes
// each to accept at most once, in no stated order.
func (g *Grid) NearestFunc(p Vec3, maxDistance float64, mask layers.Mask, accept func(Neighbor) bool) (best Neighbor, found bool) {
	g.seek(p, maxDistance, mask, func(n Neighbor) float64 {
		if (!found || compareNeighbors(n, best) < 0) && accept(n) {
			best, found, maxDistance = n, true, n.Distance
		}
		return maxDistance
	})
	return best, found
}

// AppendNearest appends the k proxies closest to p, or as many as there are, by
// distance and then by index. The other arguments are those of [Grid.Nearest].
// It also keeps up to k candidates in the spare capacity of dst.
func (g *Grid) AppendNearest(dst []Neighbor, p Vec3, k int, maxDistance float64, mask layers.Mask) []Neighbor {
	if k <= 0 {
		return dst
	}
	start := len(dst)
	trim := func() {
		slices.SortFunc(dst[start:], compareNeighbors)
		dst = dst[:start+min(k, len(dst)-start)]
	}
	g.seek(p, maxDistance, mask, func(n Neighbor) float64 {
		dst = append(dst, n)
		if extra := len(dst) - start - k; extra == 0 || extra == k {
			trim()
			maxDistance = dst[len(dst)-1].Distance
		}
		return maxDistance
	})
	trim()
	return dst
}

// seek visits the proxies within maxDistance, roughly the nearest first. Each visit
// returns the greatest distance that still matters.
func (g *Grid) seek(p Vec3, maxDistance float64, mask layers.Mask, visit func(Neighbor) float64) {
	if p.Finite() && maxDistance >= 0 {
		s := seeker{g, p, mask, maxDistance}
		s.search(&g.top, 0, visit)
	}
}

type seeker struct {
	grid  *Grid
	point Vec3
	mask  layers.Mask
	bound float64 // nothing farther matters
}

// standoff is the farthest from a region, in its frame, that a search starts.
const standoff = 0x1p11

// search visits the neighbors in r, whose bounds are so far away.
func (s *seeker) search(r *region, away float64, visit func(Neighbor) float64) {
	try := func(e entry) {
		switch distance := s.grid.bounds(e).Distance(s.point); {
		case distance > s.bound:
		case e.isRegion():
			s.search(s.grid.inner(e), distance, visit)
		default:
			s.bound = visit(Neighbor{s.grid.proxies.S[e].ID, int(s.grid.indices.S[e]), distance})
		}
	}
	// Even a few inner regions are worth taking in order.
	if r == &s.grid.top || len(r.entries) == 1 || math.IsInf(away, 1) {
		s.grid.scan(r, s.mask, try)
		return
	}

	// Rounding to float32 moves the point, a box and their distance by under 2^-22
	// of one more than that distance.
	from, skipped, slack := r.moved(s.point, Vec3{}), 0.0, 0x1p-20
	if away*r.scale > standoff {
		// From afar, float32 distances would all be equal, so come closer along the
		// line to the region. A box that is d deep along that line is at least
		// away+d from the point, and at most standoff+d+6/standoff from the new one.
		edge := r.bounds.Closest(s.point)
		line := s.point.Sub(edge)
		from = r.moved(edge, Vec3{}).Add(Vec3{line.X / away, line.Y / away, line.Z / away}.Scale(standoff))
		skipped, slack = away, standoff+6/standoff
	}
	limit := func() float32 {
		rest := float64(s.bound*(1+0x1p-48)) - skipped
		return float32(min((float64(rest*r.scale)+slack)*(1+0x1p-21), 2*standoff))
	}
	r.grid.NearestFunc(narrow(from, 2*standoff), limit(), s.mask, func(n hashgrid.Neighbor) bool {
		try(entry(n.ID))
		return n.Distance > limit()
	})
}
