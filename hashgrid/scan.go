package hashgrid

import (
	"cmp"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// Hit is where a cast meets a proxy.
type Hit struct {
	ID     uint64
	Index  int
	T      float32
	Normal geom.Vec3
}

func (g *Grid) appendHits(dst []Hit, mask layers.Mask, test func(geom.AABB) (float32, geom.Vec3, bool)) []Hit {
	start := len(dst)
	for i := range g.items[:g.kept] {
		if t, n, ok := test(g.items[i].Bounds); ok && g.items[i].Layers.Overlaps(mask) {
			dst = append(dst, Hit{g.items[i].ID, int(g.items[i].Index), t, n})
		}
	}
	slices.SortStableFunc(dst[start:], func(a, b Hit) int { return cmp.Or(cmp.Compare(a.T, b.T), a.Index-b.Index) })
	return dst
}

func closest(hits []Hit, maxT float32, refine func(Hit) (Hit, bool)) (best Hit, found bool) {
	for _, h := range hits {
		r, ok := refine(h)
		h.T, h.Normal = max(h.T, r.T), r.Normal
		if ok && h.T <= min(maxT, math.MaxFloat32) && (!found || h.T < best.T || h.T == best.T && h.Index < best.Index) {
			best, found = h, true
		}
	}
	return best, found
}

func unrefined(h Hit) (Hit, bool) { return h, true }

// AppendRaycast appends every hit, by T.
func (g *Grid) AppendRaycast(dst []Hit, r ray.Ray, maxT float32, mask layers.Mask) []Hit {
	return g.appendHits(dst, mask, func(b geom.AABB) (float32, geom.Vec3, bool) { return r.Intersect(b, maxT) })
}

// RaycastFunc returns the closest hit that refine accepts.
func (g *Grid) RaycastFunc(r ray.Ray, maxT float32, mask layers.Mask, refine func(Hit) (Hit, bool)) (Hit, bool) {
	return closest(g.AppendRaycast(nil, r, maxT, mask), maxT, refine)
}

// Raycast returns the closest hit.
func (g *Grid) Raycast(r ray.Ray, maxT float32, mask layers.Mask) (Hit, bool) {
	return g.RaycastFunc(r, maxT, mask, unrefined)
}

// RaycastAny reports whether anything is hit.
func (g *Grid) RaycastAny(r ray.Ray, maxT float32, mask layers.Mask) bool {
	_, ok := g.Raycast(r, maxT, mask)
	return ok
}

// AppendShapecast appends every hit, by T.
func (g *Grid) AppendShapecast(dst []Hit, s shapecast.Sweep, mask layers.Mask) []Hit {
	return g.appendHits(dst, mask, s.Intersect)
}

// ShapecastFunc returns the closest hit that refine accepts.
func (g *Grid) ShapecastFunc(s shapecast.Sweep, mask layers.Mask, refine func(Hit) (Hit, bool)) (Hit, bool) {
	return closest(g.AppendShapecast(nil, s, mask), 1, refine)
}

// Shapecast returns the closest hit.
func (g *Grid) Shapecast(s shapecast.Sweep, mask layers.Mask) (Hit, bool) {
	return g.ShapecastFunc(s, mask, unrefined)
}

// Neighbor is a proxy and its distance from a point.
type Neighbor struct {
	ID       uint64
	Index    int
	Distance float32
}

// AppendNearest appends the k nearest proxies, by Distance.
func (g *Grid) AppendNearest(dst []Neighbor, p geom.Vec3, k int, maxDistance float32, mask layers.Mask) []Neighbor {
	start := len(dst)
	for i := range g.items[:g.kept] {
		if d := g.items[i].Bounds.Distance(p); d <= maxDistance && g.items[i].Layers.Overlaps(mask) {
			dst = append(dst, Neighbor{g.items[i].ID, int(g.items[i].Index), d})
		}
	}
	slices.SortStableFunc(dst[start:], func(a, b Neighbor) int { return cmp.Or(cmp.Compare(a.Distance, b.Distance), a.Index-b.Index) })
	return dst[:start+min(len(dst)-start, max(k, 0))]
}

// NearestFunc returns the nearest proxy that accept takes.
func (g *Grid) NearestFunc(p geom.Vec3, maxDistance float32, mask layers.Mask, accept func(Neighbor) bool) (Neighbor, bool) {
	for _, n := range g.AppendNearest(nil, p, g.kept, maxDistance, mask) {
		if accept(n) {
			return n, true
		}
	}
	return Neighbor{}, false
}

// Nearest returns the nearest proxy.
func (g *Grid) Nearest(p geom.Vec3, maxDistance float32, mask layers.Mask) (Neighbor, bool) {
	return g.NearestFunc(p, maxDistance, mask, func(Neighbor) bool { return true })
}
