package grid64

import (
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

// Pair holds two indices into the slices that were given to Rebuild. It works
// with [hashgrid.SortPairs] and [hashgrid.AppendMatches].
type Pair = hashgrid.Pair

// AppendPairs appends each pair of proxies that overlap and do not ignore each
// other, once, with A < B. It also keeps candidates in the spare capacity of dst.
func (g *Grid) AppendPairs(dst []Pair) []Pair {
	dst = g.appendPairsIn(dst, &g.top)
	for _, r := range g.regions {
		dst = g.appendPairsIn(dst, r)
	}
	return dst
}

// appendPairsIn appends the pairs whose proxies are under different entries of r.
func (g *Grid) appendPairsIn(dst []Pair, r *region) []Pair {
	if len(r.entries) < 2 {
		return dst
	}
	kept := len(dst)
	dst = r.grid.AppendPairs(dst)
	end, proxies := len(dst), g.proxies.S
	for _, candidate := range dst[kept:end] {
		a, b := r.entries[candidate.A], r.entries[candidate.B]
		if a, b = max(a, b), min(a, b); b.isRegion() {
			g.join(a, g.inner(b), func(i, k int32) { dst = append(dst, Pair{A: min(i, k), B: max(i, k)}) })
		} else if proxies[a].Bounds.meets(&proxies[b].Bounds) {
			dst[kept] = Pair{A: int32(b), B: int32(a)}
			kept++
		}
	}
	return append(dst[:kept], dst[end:]...)
}

// AppendPairsWith is [Grid.AppendPairs] with A in g and B in other. It costs a box
// query for each proxy of g, so pass scenery as other.
func (g *Grid) AppendPairsWith(dst []Pair, other *Grid) []Pair {
	for _, a := range g.top.entries {
		g.probe(a, other, &other.top, func(i, k int32) { dst = append(dst, Pair{A: i, B: k}) })
	}
	return dst
}

// join emits the pairs between the proxies under a and those in r.
func (g *Grid) join(a entry, r *region, emit func(i, k int32)) {
	if !a.isRegion() {
		g.probe(a, g, r, emit)
		return
	}
	near := finder{grid: g, box: r.bounds, mask: layers.All()}
	near.search(g.inner(a), func(i int32) bool {
		g.probe(entry(i), g, r, emit)
		return true
	})
}

// probe searches a region of other for the partners of each proxy under a.
func (g *Grid) probe(a entry, other *Grid, r *region, emit func(i, k int32)) {
	if a.isRegion() {
		for _, e := range g.inner(a).entries {
			g.probe(e, other, r, emit)
		}
		return
	}
	p := &g.proxies.S[a]
	partners := finder{grid: other, box: p.Bounds, mask: layers.All().Without(p.Ignores)}
	partners.search(r, func(k int32) bool {
		if p.Layers.Without(other.proxies.S[k].Ignores) != (layers.Mask{}) {
			emit(int32(a), k)
		}
		return true
	})
}
