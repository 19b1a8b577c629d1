package grid64

import (
	"math/bits"
	"slices"

	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// builder is the memory that only a rebuild uses.
type builder struct {
	stored   entry                  // the next free slot
	members  reuse.Of[int32]        // each region that is not yet built has a run of these
	narrowed reuse.Of[kernel.Proxy] // of the region that is being built
	bins     bins
	shelves  []shelf // by the bit length of a region's number of entries
}

// build indexes the proxies, and returns how many are invalid and the first of those.
func (g *Grid) build(proxies []Proxy) (invalid, first int) {
	g.begin(len(proxies))

	// The finite proxies fill members from the front, and the infinite ones from the back.
	members := g.builder.members.S
	var finite, infinite summary
	for i := range proxies {
		switch p := &proxies[i]; {
		case !p.indexable():
			g.store(p, int32(i))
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
			g.buildRegion(e, proxies)
		} else {
			g.buildInfiniteRoot(proxies)
		}
	}
	return invalid, first
}

// begin empties the grid, and sizes its buffers for n proxies.
func (g *Grid) begin(n int) {
	g.rebuilds.Add()
	g.proxies.Resize(n)
	g.indices.Resize(n)
	g.slots.Resize(n)
	clear(g.regions.S)
	g.regions.Empty()

	b := &g.builder
	b.stored = 0
	b.members.Resize(n)
	b.narrowed.Resize(n)
	b.bins.reserve(n)
	for size := range b.shelves {
		b.shelves[size].restock(size)
	}
}

// addRegion adds a region that is yet to be built.
func (g *Grid) addRegion(s summary, members []int32) {
	g.regions.S = append(g.regions.S, region{summary: s, members: members})
}

// store copies the proxy that has an index to the next slot, and returns the slot.
func (g *Grid) store(p *Proxy, index int32) entry {
	slot := g.builder.stored
	g.builder.stored++
	g.proxies.S[slot] = *p
	g.indices.S[slot] = index
	g.slots.S[index] = slot
	return slot
}

// buildRegion adds an inner region for each crowd among a region's members, and indexes
// the rest of them.
func (g *Grid) buildRegion(e entry, proxies []Proxy) {
	b, r, firstInner := &g.builder, g.region(e), ^entry(len(g.regions.S))
	t, filled := transformFor(r.Bounds)
	own := r.members
	if filled && len(own) > crowd {
		own = g.separateCrowds(own, proxies, &t)
	}
	narrowed := b.narrowed.S[:len(own)]
	for k, i := range own {
		p, q := &proxies[i], &narrowed[k]
		q.ID, q.Layers, q.Ignores = uint64(g.store(p, i)), p.Layers, p.Ignores
		q.Bounds.Min, q.Bounds.Max = t.inside(&p.Bounds.Min), t.inside(&p.Bounds.Max)
	}
	g.finish(g.region(e), t, narrowed, firstInner) // r may have moved
}

// buildInfiniteRoot indexes the proxies that reach to infinity. The region of all the
// others, if there are any, is its one inner region.
func (g *Grid) buildInfiniteRoot(proxies []Proxy) {
	r := g.region(root)
	var anchors summary // each box's point that is nearest to the origin
	for _, i := range r.members {
		anchors.add(&Proxy{Bounds: Point(proxies[i].Bounds.Closest(Vec3{}))})
	}
	t, _ := transformFor(anchors.Bounds)
	narrowed := g.builder.narrowed.S[:0]
	for _, i := range r.members {
		narrowed = append(narrowed, g.narrowed(g.store(&proxies[i], i), &t))
	}
	for _, inner := range g.regions.S[1:] {
		r.add(&inner.Proxy)
	}
	g.finish(r, t, narrowed, root-1)
}

// finish gives r a grid of the proxies that were stored last, and of the regions from
// firstInner on.
func (g *Grid) finish(r *region, t transform, narrowed []kernel.Proxy, firstInner entry) {
	b := &g.builder
	r.transform, r.members = t, nil
	r.own, r.firstSlot, r.firstInner = int32(len(narrowed)), b.stored-entry(len(narrowed)), firstInner
	for e := firstInner; int(^e) < len(g.regions.S); e-- {
		narrowed = append(narrowed, g.narrowed(e, &t))
	}
	size := bits.Len(uint(len(narrowed)))
	b.shelves = reuse.Resize(b.shelves, max(len(b.shelves), size+1))
	r.grid = b.shelves[size].take()
	r.grid.Rebuild(narrowed, index.Options{Workers: g.options.Workers})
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
