package grid64

import (
	"math"

	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/layers"
)

// A region is a float32 grid, whose transform suits the boxes in it. Where many proxies
// are too small and too close for it to tell apart, they form an inner region, which the
// grid holds as one box. Each proxy is in exactly one region, so none is found twice.
//
// The float32 grids only propose candidates. The float64 boxes decide every answer.
type region struct {
	summary // of its own proxies, and those of its inner regions
	transform
	members    []int32 // the index of each of its own proxies; until it is built, of all
	firstInner entry   // its inner regions are consecutive
	entries    int     // how many proxies and inner regions it holds
	standIns   []Proxy // for it, in the region that holds it

	// The ID of each float32 proxy is an entry. A region of only a few proxies has no grid, and
	// one with no inner regions has only the first.
	grid  *index.Grid // of its own proxies and then its inner regions, which pair with nothing here
	inner *index.Grid // of its inner regions, for the pairs between two of them
	kinds *index.Grid // of their stand-ins, for the pairs of one with a proxy
}

// An entry is what a region holds: the index of a proxy, or the complement of an inner
// region's place among the grid's regions.
type entry int32

// root is the region that holds all the others.
const root = ^entry(0)

func (e entry) isRegion() bool { return e < 0 }

// entry returns the entry at an index of r's grid.
func (r *region) entry(index int) entry {
	if index < len(r.members) {
		return entry(r.members[index])
	}
	return r.firstInner - entry(index-len(r.members))
}

// fewEntries is the most that are quicker to test one by one than to search a grid for.
const fewEntries = 16

// scanned reports whether a cast or a search from a point, which reaches r at a measure,
// tests all of its entries. It must if a number that it would transform is infinite.
func (r *region) scanned(measure float64) bool {
	return r.entries <= fewEntries || !r.Bounds.finite() || math.IsInf(measure, 1)
}

func (g *Grid) region(e entry) *region { return &g.regions.S[^e] }

// proxyOf returns the proxy at an index, or the one that stands for a region.
func (g *Grid) proxyOf(e entry) *Proxy {
	if e.isRegion() {
		return &g.region(e).Proxy
	}
	return &g.proxies.S[e]
}

// A summary stands for some proxies. Its box holds theirs, it is on the layers that any is
// on, and it ignores those that all ignore. So whatever pairs with one, pairs with it.
type summary struct {
	Proxy
	count int32
	mixed bool // their masks are not all the same
}

func (s *summary) add(p *Proxy) {
	if s.count == 0 {
		s.Proxy = *p
	}
	s.Bounds.widen(&p.Bounds)
	if !s.sameMasks(p) {
		s.Layers = s.Layers.Union(p.Layers)
		s.Ignores = layers.FromBits(s.Ignores.Bits() & p.Ignores.Bits())
		s.mixed = true
	}
	s.count++
}

// widen makes b hold c.
func (b *AABB) widen(c *AABB) {
	widen(&b.Min.X, &b.Max.X, c.Min.X, c.Max.X)
	widen(&b.Min.Y, &b.Max.Y, c.Min.Y, c.Max.Y)
	widen(&b.Min.Z, &b.Max.Z, c.Min.Z, c.Max.Z)
}

// widen uses branches that are seldom taken, which cost less than min and max.
func widen(lo, hi *float64, from, to float64) {
	if from < *lo {
		*lo = from
	}
	if to > *hi {
		*hi = to
	}
}
