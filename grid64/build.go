package grid64

import (
	"math/bits"
	"slices"

	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

// builder is the memory that only a rebuild uses.
type builder struct {
	members  reuse.Of[int32]        // each region has a run of these
	narrowed reuse.Of[kernel.Proxy] // of the region that is being built
	standIns reuse.Of[kernel.Proxy] // of its inner regions
	bins     bins
	shelves  []shelf // by the bit length of a grid's number of proxies
}

// build indexes the proxies, and returns how many are invalid and the first of those.
func (g *Grid) build(proxies []Proxy) (invalid, first int) {
	g.begin(len(proxies))

	// The finite proxies fill members from the front, and the infinite ones from the back.
	members := g.builder.members.S
	var finite, infinite summary
	for i := range proxies {
		p := &proxies[i]
		g.proxies.S[i] = *p
		switch {
		case !p.indexable():
			if *p == (Proxy{}) {
				continue
			}
			if invalid == 0 {
				first = i
			}
			invalid++
		case p.Bounds.finite():
			members[finite.count] = int32(i)
			finite.add(p)
		default:
			infinite.add(p)
			members[len(members)-int(infinite.count)] = int32(i)
		}
	}
	if infinite.count > 0 {
		g.addRegion(infinite, members[len(members)-int(infinite.count):])
	}
	if finite.count > 0 {
		g.addRegion(finite, members[:finite.count])
	}
	for e := root; int(^e) < len(g.regions.S); e-- { // each may add more
		if g.region(e).Bounds.finite() {
			g.buildRegion(e)
		} else {
			g.buildInfiniteRoot()
		}
	}
	return invalid, first
}

// begin empties the grid, and sizes its buffers for n proxies.
func (g *Grid) begin(n int) {
	standIns := len(g.standIns.S) // the last rebuild's
	g.rebuilds.Add()
	g.proxies.Resize(n)
	clear(g.regions.S)
	g.regions.Empty()
	g.standIns.Empty()

	b := &g.builder
	b.members.Resize(n)
	b.narrowed.Resize(n)
	b.standIns.Resize(standIns)
	b.bins.reserve(n)
	for size := range b.shelves {
		b.shelves[size].restock(size)
	}
}

// addRegion adds a region that is yet to be built.
func (g *Grid) addRegion(s summary, members []int32) {
	g.regions.S = append(g.regions.S, region{summary: s, members: members})
}

// buildRegion adds an inner region for each crowd among a region's members, and indexes
// the rest of them.
func (g *Grid) buildRegion(e entry) {
	r, firstInner := g.region(e), ^entry(len(g.regions.S))
	if len(r.members) <= fewEntries {
		r.entries = len(r.members)
		return
	}
	t, filled := transformFor(r.Bounds)
	own := r.members
	if filled {
		own = g.separateCrowds(own, &t)
	}
	r = g.region(e) // it may have moved
	r.transform, r.members, r.firstInner = t, own, firstInner

	narrowed := g.builder.narrowed.S[:len(own)]
	for k, i := range own {
		p, q := &g.proxies.S[i], &narrowed[k]
		q.ID, q.Layers, q.Ignores = uint64(i), p.Layers, p.Ignores
		q.Bounds.Min, q.Bounds.Max = t.inside(&p.Bounds.Min), t.inside(&p.Bounds.Max)
	}
	g.finish(r, narrowed)
}

// buildInfiniteRoot indexes the proxies that reach to infinity. The region of all the
// others, if there are any, is its one inner region.
func (g *Grid) buildInfiniteRoot() {
	r := g.region(root)
	var anchors summary // each box's point that is nearest to the origin
	for _, i := range r.members {
		anchors.add(&Proxy{Bounds: Point(g.proxies.S[i].Bounds.Closest(Vec3{}))})
	}
	r.transform, _ = transformFor(anchors.Bounds)
	r.firstInner = root - 1
	for _, inner := range g.regions.S[1:] {
		r.add(&inner.Proxy)
	}
	narrowed := g.builder.narrowed.S[:0]
	for _, i := range r.members {
		narrowed = append(narrowed, r.proxy(uint64(i), &g.proxies.S[i]))
	}
	g.finish(r, narrowed)
}

// finish gives r its grids. Its own proxies are given.
func (g *Grid) finish(r *region, narrowed []kernel.Proxy) {
	standIns := g.builder.standIns.S[:0]
	for e := r.firstInner; int(^e) < len(g.regions.S); e-- {
		g.addStandIns(g.region(e))
		standIns = g.appendStandIns(standIns, e, &r.transform)
		narrowed = append(narrowed, r.proxy(uint64(uint32(e)), g.proxyOf(e)))
	}
	g.builder.standIns.S = standIns
	if inner := narrowed[len(r.members):]; len(inner) > 0 {
		r.inner = g.gridOf(inner)
		r.kinds = r.inner // a region of one kind is its own stand-in
		if len(standIns) > len(inner) {
			r.kinds = g.gridOf(standIns)
		}
		for i := range inner {
			inner[i].Ignores = layers.All()
		}
	}
	r.grid, r.entries = g.gridOf(narrowed), len(narrowed)
}

// gridOf indexes some proxies in a grid from the shelf for their number.
func (g *Grid) gridOf(narrowed []kernel.Proxy) *index.Grid {
	b, size := &g.builder, bits.Len(uint(len(narrowed)))
	b.shelves = reuse.Resize(b.shelves, max(len(b.shelves), size+1))
	grid := b.shelves[size].take()
	grid.Rebuild(narrowed, index.Options{Workers: g.options.Workers})
	return grid
}

// A shelf keeps float32 grids of about one size from one rebuild to the next. Regions
// change places as proxies move, and a cluster that got the grid of a smaller one would
// have to grow it, and leave its own idle.
type shelf struct {
	grids []*index.Grid
	taken int
	lease reuse.Lease
}

func (s *shelf) take() *index.Grid {
	if s.taken == len(s.grids) {
		s.grids = append(s.grids, new(index.Grid))
	}
	s.taken++
	return s.grids[s.taken-1]
}

// restock takes back every grid, each of which is for up to 2^size proxies.
func (s *shelf) restock(size int) {
	const bytesPerGrid, bytesPerProxy = 256, 16 // less than they are, so that no sum overflows
	each := bytesPerGrid + bytesPerProxy<<size/2
	if s.lease.Expired(s.taken*each, len(s.grids)*each) {
		s.grids = slices.Clone(s.grids[:s.taken])
	}
	s.taken = 0
}
