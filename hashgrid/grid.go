// Package hashgrid finds overlapping pairs and answers spatial queries.
package hashgrid

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// MaxProxies is the most proxies that one grid takes.
const MaxProxies = 1 << 26

// ErrInvalidProxy is wrapped by the error for a proxy that cannot be indexed.
var ErrInvalidProxy = errors.New("invalid proxy")

// Proxy stands for one object.
type Proxy struct {
	ID      uint64
	Bounds  geom.AABB
	Layers  layers.Mask
	Ignores layers.Mask
}

// Check returns nil if p can be indexed, and otherwise an error that wraps
// [ErrInvalidProxy] and names the fault.
func (p Proxy) Check() error {
	switch {
	case !p.Bounds.Valid():
		return fmt.Errorf("%w: its box is invalid", ErrInvalidProxy)
	case p.Layers == layers.Mask{}:
		return fmt.Errorf("%w: it is on no layer", ErrInvalidProxy)
	}
	return nil
}

// Options configures a grid.
type Options struct {
	CellSize float32
	Workers  int
}

// Grid answers every query by a scan of its proxies.
type Grid struct {
	all  []Proxy
	kept []int32
}

// New returns an empty grid.
func New(o Options) *Grid {
	if !(o.CellSize >= 0 && o.CellSize <= math.MaxFloat32) {
		panic(fmt.Sprintf("hashgrid: CellSize %v is not a finite size", o.CellSize))
	}
	return new(Grid)
}

// Rebuild replaces the grid's proxies.
func (g *Grid) Rebuild(proxies []Proxy) (err error) {
	g.all, g.kept = append(g.all[:0], proxies...), g.kept[:0]
	for i, p := range proxies {
		if fault := p.Check(); fault == nil {
			g.kept = append(g.kept, int32(i))
		} else if err == nil && p != (Proxy{}) {
			err = fmt.Errorf("hashgrid: index %d (ID %d): %w", i, p.ID, fault)
		}
	}
	return err
}

// Len returns the number of proxies given to Rebuild.
func (g *Grid) Len() int { return len(g.all) }

// Proxy returns the proxy that was given to Rebuild at index.
func (g *Grid) Proxy(index int) Proxy { return g.all[index] }

// Stats describes how a grid holds its proxies.
type Stats struct {
	Kernel      string       // "avx2", "neon" or "portable"
	Proxies     int          // proxies that Rebuild kept
	Levels      []LevelStats // none if the proxies are so few that they are scanned
	Entries     int          // one for each cell of each proxy
	Oversized   int          // proxies that no level took, which every query tests
	FullestCell int          // the most entries in one bucket
	Bytes       int          // memory held, scratch included
}

// LevelStats describes the proxies that share one cell size.
type LevelStats struct {
	CellSize float32
	Origin   geom.Vec3 // a corner of a cell
	Proxies  int
	Entries  int
}

// Stats describes the last rebuild.
func (g *Grid) Stats() Stats { return Stats{Kernel: "portable", Proxies: len(g.kept)} }

// LevelOf returns the position in Stats.Levels of the level that holds the
// proxy at index. It returns false if the proxy is oversized, scanned or left out.
func (g *Grid) LevelOf(index int) (level int, ok bool) { return 0, false }

// SuggestCellSize returns a cell size for proxies.
func SuggestCellSize(proxies []Proxy) float32 {
	size := float32(1)
	for _, p := range proxies {
		if w := p.Bounds.Max.X - p.Bounds.Min.X; w > size && w <= math.MaxFloat32 {
			size = w
		}
	}
	return size
}

// Pair holds two indices into the rebuilt slices.
type Pair struct{ A, B int32 }

func (g *Grid) pairsWith(other *Grid, self bool) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		for n, a := range g.kept {
			rest := other.kept
			if self {
				rest = rest[n+1:]
			}
			for _, b := range rest {
				p, q := &g.all[a], &other.all[b]
				if p.Bounds.Overlaps(q.Bounds) && p.Layers.Without(q.Ignores).Bits() != 0 &&
					q.Layers.Without(p.Ignores).Bits() != 0 && !yield(Pair{a, b}) {
					return
				}
			}
		}
	}
}

// Pairs yields every pair.
func (g *Grid) Pairs() iter.Seq[Pair] { return g.pairsWith(g, true) }

// AppendPairs appends every pair.
func (g *Grid) AppendPairs(dst []Pair) []Pair { return slices.AppendSeq(dst, g.Pairs()) }

// AppendPairsWith appends every pair with A in g and B in other.
func (g *Grid) AppendPairsWith(dst []Pair, other *Grid) []Pair {
	return slices.AppendSeq(dst, g.pairsWith(other, false))
}

func comparePairs(p, q Pair) int { return cmp.Or(cmp.Compare(p.A, q.A), cmp.Compare(p.B, q.B)) }

// SortPairs sorts by A, then B.
func SortPairs(pairs []Pair) { slices.SortFunc(pairs, comparePairs) }

// AppendMatches appends, for each of cur, its index in prev or -1.
func AppendMatches(dst []int32, prev, cur []Pair) []int32 {
	for _, p := range cur {
		i, ok := slices.BinarySearchFunc(prev, p, comparePairs)
		if !ok {
			i = -1
		}
		dst = append(dst, int32(i))
	}
	return dst
}

// Overlapping yields the ID of each proxy in v.
func (g *Grid) Overlapping(v geom.Volume, mask layers.Mask) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, i := range g.kept {
			if p := &g.all[i]; p.Layers.Overlaps(mask) && v.Overlaps(p.Bounds) && !yield(p.ID) {
				return
			}
		}
	}
}

// AppendOverlapping appends the ID of each proxy in v.
func (g *Grid) AppendOverlapping(dst []uint64, v geom.Volume, mask layers.Mask) []uint64 {
	return slices.AppendSeq(dst, g.Overlapping(v, mask))
}

// CountOverlapping counts the proxies in v.
func (g *Grid) CountOverlapping(v geom.Volume, mask layers.Mask) int {
	return len(g.AppendOverlapping(nil, v, mask))
}

// Hit is where a cast meets a proxy.
type Hit struct {
	ID     uint64
	Index  int
	T      float32
	Normal geom.Vec3
}

func (g *Grid) appendHits(dst []Hit, mask layers.Mask, test func(geom.AABB) (float32, geom.Vec3, bool)) []Hit {
	start := len(dst)
	for _, i := range g.kept {
		if t, n, ok := test(g.all[i].Bounds); ok && g.all[i].Layers.Overlaps(mask) {
			dst = append(dst, Hit{g.all[i].ID, int(i), t, n})
		}
	}
	slices.SortStableFunc(dst[start:], func(a, b Hit) int { return cmp.Compare(a.T, b.T) })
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
	for _, i := range g.kept {
		if d := g.all[i].Bounds.Distance(p); d <= maxDistance && g.all[i].Layers.Overlaps(mask) {
			dst = append(dst, Neighbor{g.all[i].ID, int(i), d})
		}
	}
	slices.SortStableFunc(dst[start:], func(a, b Neighbor) int { return cmp.Compare(a.Distance, b.Distance) })
	return dst[:start+min(len(dst)-start, max(k, 0))]
}

// NearestFunc returns the nearest proxy that accept takes.
func (g *Grid) NearestFunc(p geom.Vec3, maxDistance float32, mask layers.Mask, accept func(Neighbor) bool) (Neighbor, bool) {
	for _, n := range g.AppendNearest(nil, p, len(g.kept), maxDistance, mask) {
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
