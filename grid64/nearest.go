package grid64

import (
	"iter"
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/layers"
)

// Neighbor is a proxy near a point. Its Distance is [AABB.Distance].
type Neighbor struct {
	ID       uint64
	Index    int // in the slice that was given to Rebuild
	Distance float64
}

// Nearest returns the proxy closest to p that shares a layer with mask and is at
// most maxDistance away, which may be infinite. A tie goes to the lower index.
func (g *Grid) Nearest(p Vec3, maxDistance float64, mask layers.Mask) (Neighbor, bool) {
	return g.NearestFunc(p, maxDistance, mask, func(Neighbor) bool { return true })
}

// NearestFunc is [Grid.Nearest] among the proxies that accept takes. It passes them to
// accept in the order of [Grid.Neighbors], and stops at the first that is taken.
func (g *Grid) NearestFunc(p Vec3, maxDistance float64, mask layers.Mask, accept func(Neighbor) bool) (best Neighbor, found bool) {
	guard := g.rebuilds.Guard()
	g.eachNeighbor(p, maxDistance, mask, 1, func(n Neighbor) bool {
		if accept(n) {
			best, found = n, true
		}
		guard.Check()
		return !found
	})
	return best, found
}

// AppendNearest appends the k proxies closest to p, or as many as there are, by
// distance and then by index. The other arguments are those of [Grid.Nearest].
func (g *Grid) AppendNearest(dst []Neighbor, p Vec3, k int, maxDistance float64, mask layers.Mask) []Neighbor {
	if start := len(dst); k > 0 {
		g.eachNeighbor(p, maxDistance, mask, k, func(n Neighbor) bool {
			dst = append(dst, n)
			return len(dst)-start < k
		})
	}
	return dst
}

// Neighbors yields what [Grid.AppendNearest] appends with no limit on k, in the same order.
// It searches as the loop goes, so stopping early saves the rest.
func (g *Grid) Neighbors(p Vec3, maxDistance float64, mask layers.Mask) iter.Seq[Neighbor] {
	return func(yield func(Neighbor) bool) { g.eachNeighbor(p, maxDistance, mask, 1, yield) }
}

// eachNeighbor is [search.run] for the proxies within maxDistance.
func (g *Grid) eachNeighbor(p Vec3, maxDistance float64, mask layers.Mask, wanted int, yield func(Neighbor) bool) {
	if !p.Finite() {
		return
	}
	s := g.newSearch(mask, wanted)
	s.point, s.query = pointQuery{p}, &s.point
	s.run(&maxDistance, func(c candidate) bool {
		return yield(Neighbor{g.proxies.S[c.entry].ID, int(c.entry), c.measure})
	})
}

// pointQuery is the [query] of a finite point.
type pointQuery struct{ point Vec3 }

func (q *pointQuery) measure(b *AABB) (distance float64, axis int) { return b.distance(&q.point), 0 }

const (
	// standoff is the farthest from a region, after its transform, that a search starts.
	standoff = 0x1p11
	// Rounding to float32 moves the point, a box and their distance by under 2^-22 of one
	// more than that distance. narrowSlack is several times that.
	narrowSlack = 0x1p-20
	// wideSlack is several times the share by which a float64 distance can be off.
	wideSlack = 0x1p-48
)

// A viewpoint is where a float32 search of a region starts, for a point. An entry that is
// d from the point is at most limit(d) from there.
type viewpoint struct {
	start                 geom.Vec3
	scale, skipped, slack float64
}

// viewpoint needs the bounds of r, and their distance from p, to be finite.
func (r *region) viewpoint(p Vec3) viewpoint {
	away := r.Bounds.distance(&p)
	if away*r.scale <= standoff {
		return viewpoint{narrow(r.moved(p, Vec3{}), 2*standoff), r.scale, 0, narrowSlack}
	}
	// From afar, float32 distances would all be equal, so come closer along the line to the
	// region. A box that is d deep along that line is at least away+d from p, and at most
	// standoff+d+6/standoff from the new point.
	edge := r.Bounds.Closest(p)
	line := p.Sub(edge)
	start := r.moved(edge, Vec3{}).Add(Vec3{line.X / away, line.Y / away, line.Z / away}.Scale(standoff))
	return viewpoint{narrow(start, 2*standoff), r.scale, away, standoff + 6/standoff}
}

func (v *viewpoint) limit(distance float64) float32 {
	beyond := float64(distance*(1+wideSlack)) - v.skipped
	return float32(min((float64(beyond*v.scale)+v.slack)*(1+narrowSlack), 2*standoff))
}

// least is the inverse of limit: how far from the point an entry must be, to be so far from start.
func (v *viewpoint) least(narrowed float32) float64 {
	beyond := float64((float64(narrowed)/(1+narrowSlack) - v.slack) / v.scale)
	return min(beyond+v.skipped, math.MaxFloat64) / (1 + wideSlack)
}

func (q *pointQuery) propose(s *search, r *region, from, to int) (rest float64) {
	v := r.viewpoint(q.point)
	var ranking index.Ranking
	defer ranking.Release()
	if from > 0 && to == r.entries {
		r.grid.List().RankAllNeighbors(&ranking, v.start, v.limit(s.bound), s.mask)
	} else {
		r.grid.List().RankNearest(&ranking, v.start, to+1, v.limit(s.bound), s.mask)
	}
	return v.least(s.take(r, ranking.Results(), from, to))
}
