// Package oracle answers queries the slow and obvious way, for tests to compare
// with. A [Scan] is the specification of a grid: it tries the exported
// predicate on every proxy. A scan shares any fault of that predicate, so
// [Cast], [Distance], [InAngle] and [Hull] work the predicates out again, by
// other methods and in exact arithmetic.
package oracle

import (
	"cmp"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	rule "github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// Scan is the proxies that were given to a rebuild. It need not leave any out,
// since an invalid box fails every predicate and an empty mask matches nothing.
type Scan []hashgrid.Proxy

// Pairs returns every pair, sorted. So that large scenes can be checked, it
// passes over boxes that begin beyond the end of another on X.
func (s Scan) Pairs() []hashgrid.Pair {
	var byX []int32
	for i, p := range s {
		if p.Bounds.Valid() {
			byX = append(byX, int32(i))
		}
	}
	slices.SortFunc(byX, func(a, b int32) int { return cmp.Compare(s[a].Bounds.Min.X, s[b].Bounds.Min.X) })
	var pairs []hashgrid.Pair
	for n, a := range byX {
		for _, b := range byX[n+1:] {
			p, q := &s[a], &s[b]
			if q.Bounds.Min.X > p.Bounds.Max.X {
				break
			}
			if p.Bounds.Overlaps(q.Bounds) && notices(p, q) && notices(q, p) {
				pairs = append(pairs, hashgrid.Pair{A: min(a, b), B: max(a, b)})
			}
		}
	}
	return Sorted(pairs)
}

func notices(p, q *hashgrid.Proxy) bool { return q.Layers.Bits()&^p.Ignores.Bits() != 0 }

// PairsWith returns every pair with A in s and B in other, sorted.
func (s Scan) PairsWith(other Scan) []hashgrid.Pair {
	var pairs []hashgrid.Pair
	n := int32(len(s))
	for _, p := range slices.Concat(s, other).Pairs() {
		if p.A < n && p.B >= n {
			pairs = append(pairs, hashgrid.Pair{A: p.A, B: p.B - n})
		}
	}
	return pairs
}

// ComparePairs orders pairs by A, then B.
func ComparePairs(p, q hashgrid.Pair) int {
	return cmp.Or(cmp.Compare(p.A, q.A), cmp.Compare(p.B, q.B))
}

// Sorted returns a sorted copy of pairs.
func Sorted(pairs []hashgrid.Pair) []hashgrid.Pair {
	return slices.SortedFunc(slices.Values(pairs), ComparePairs)
}

// Overlapping returns the IDs of the proxies in v, sorted.
func (s Scan) Overlapping(v geom.Volume, mask layers.Mask) []uint64 {
	var ids []uint64
	for _, p := range s {
		if p.Layers.Overlaps(mask) && v.Overlaps(p.Bounds) {
			ids = append(ids, p.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// Raycast returns every hit, by T and then by index.
func (s Scan) Raycast(r ray.Ray, maxT float32, mask layers.Mask) []hashgrid.Hit {
	return s.hits(mask, func(b geom.AABB) (float32, geom.Vec3, bool) { return r.Intersect(b, maxT) })
}

// Shapecast returns every hit, by T and then by index.
func (s Scan) Shapecast(sweep shapecast.Sweep, mask layers.Mask) []hashgrid.Hit {
	return s.hits(mask, sweep.Intersect)
}

func (s Scan) hits(mask layers.Mask, intersect func(geom.AABB) (float32, geom.Vec3, bool)) []hashgrid.Hit {
	var hits []hashgrid.Hit
	for i, p := range s {
		if t, normal, ok := intersect(p.Bounds); ok && p.Layers.Overlaps(mask) {
			hits = append(hits, hashgrid.Hit{ID: p.ID, Index: i, T: t, Normal: normal})
		}
	}
	slices.SortFunc(hits, compareHits)
	return hits
}

func compareHits(a, b hashgrid.Hit) int {
	return cmp.Or(cmp.Compare(a.T, b.T), cmp.Compare(a.Index, b.Index))
}

// Slide returns the stops of a sliding box, and the motion that it makes.
func (s Scan) Slide(sweep shapecast.Sweep, mask layers.Mask) (stops []hashgrid.Hit, motion geom.Vec3) {
	if !sweep.Box.Valid() || !sweep.Motion.Finite() {
		return nil, geom.Vec3{}
	}
	var slide rule.Slide
	slide.Start(sweep.Box.Min, sweep.Box.Max, sweep.Motion)
	for {
		first, index := rule.Stop{Order: math.Inf(1)}, -1
		for i, p := range s {
			if !p.Bounds.Valid() || !p.Layers.Overlaps(mask) {
				continue
			}
			if stop, ok := slide.Meet((*rule.Vec)(&p.Bounds.Min), (*rule.Vec)(&p.Bounds.Max)); ok && stop.Before(first) {
				first, index = stop, i
			}
		}
		if index < 0 {
			return stops, slide.Motion()
		}
		t, normal := slide.Halt(first)
		stops = append(stops, hashgrid.Hit{ID: s[index].ID, Index: index, T: t, Normal: normal})
	}
}

// Refined returns what refine makes of hits within maxT, by T and then by index.
func Refined(hits []hashgrid.Hit, maxT float32, refine func(hashgrid.Hit) (hashgrid.Hit, bool)) []hashgrid.Hit {
	var accepted []hashgrid.Hit
	for _, h := range hits {
		exact, ok := refine(h)
		h.T, h.Normal = max(h.T, exact.T), exact.Normal
		if ok && h.T <= maxT && h.T <= math.MaxFloat32 {
			accepted = append(accepted, h)
		}
	}
	slices.SortFunc(accepted, compareHits)
	return accepted
}

// Nearest returns every proxy within maxDistance, by distance and then by index.
func (s Scan) Nearest(from geom.Vec3, maxDistance float32, mask layers.Mask) []hashgrid.Neighbor {
	var near []hashgrid.Neighbor
	for i, p := range s {
		if d := p.Bounds.Distance(from); d <= maxDistance && p.Layers.Overlaps(mask) {
			near = append(near, hashgrid.Neighbor{ID: p.ID, Index: i, Distance: d})
		}
	}
	slices.SortFunc(near, func(a, b hashgrid.Neighbor) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Index, b.Index))
	})
	return near
}
