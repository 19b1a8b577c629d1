package grid64

import (
	"slices"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/reuse"
)

// builder is the scratch memory of a rebuild. One region uses it at a time.
type builder struct {
	stored   entry           // the next free slot
	members  reuse.Of[int32] // each region has a run of these
	sorted   reuse.Of[int32]
	binOf    reuse.Of[int32] // by position among a region's members
	table    reuse.Of[int32] // one more than the index of a bin, by hash of its key
	local    reuse.Of[hashgrid.Proxy]
	entries  reuse.Of[entry] // each region has a run of these
	bins     []bin
	mostBins int
	lease    reuse.Lease // of the bins, and of the grid's regions
}

// build indexes the proxies, and returns how many are invalid and the first of those.
func (g *Grid) build(proxies []Proxy) (invalid, first int) {
	g.begin(len(proxies))
	members, local := g.builder.members.S, g.builder.local.S[:0]
	var finite, anchors extent
	for i := range proxies {
		switch p := &proxies[i]; {
		case !p.indexable():
			g.store(proxies, int32(i))
			if *p != (Proxy{}) {
				if invalid++; invalid == 1 {
					first = i
				}
			}
		case p.Bounds.finite():
			members[finite.count] = int32(i)
			finite.add(p)
		default:
			anchors.add(&Proxy{Bounds: Point(p.Bounds.Closest(Vec3{}))})
			local = append(local, hashgrid.Proxy{ID: uint64(g.store(proxies, int32(i)))})
		}
	}
	if finite.count > 0 {
		local = append(local, hashgrid.Proxy{ID: uint64(g.addRegion(finite, members[:finite.count]))})
	}
	g.top.frame, _ = frameOf(anchors.bounds)
	for i := range local {
		local[i] = g.inFrame(entry(local[i].ID), &g.top.frame)
	}
	g.index(&g.top, local)

	for built := 0; built != len(g.regions); built++ { // each may queue more
		g.buildRegion(built, proxies)
	}
	g.releaseIfIdle()
	return invalid, first
}

// begin empties the grid, and sizes its buffers for n proxies.
func (g *Grid) begin(n int) {
	b := &g.builder
	b.stored, b.mostBins = 0, 0
	g.proxies.Resize(n)
	g.indices.Resize(n)
	g.slots.Resize(n)
	b.members.Resize(n)
	b.sorted.Resize(n)
	b.binOf.Resize(n)
	b.table.Resize(tableSize(n))
	b.local.Resize(n)
	b.entries.S = b.entries.Resize(n + n/crowd + 1)[:0]
	clear(g.regions)
	g.regions = g.regions[:0]
	g.stock.reset()
}

// releaseIfIdle lets memory go that has long been far too big.
func (g *Grid) releaseIfIdle() {
	b := &g.builder
	needed := reuse.Bytes(slices.Clip(b.bins[:b.mostBins])) + reuse.Bytes(slices.Clip(g.regions))
	if b.lease.Expired(needed, reuse.Bytes(b.bins)+reuse.Bytes(g.regions)) {
		b.bins, g.regions = nil, append([]region(nil), g.regions...)
	}
	g.stock.releaseIfIdle()
}

// addRegion queues a region to be built.
func (g *Grid) addRegion(e extent, members []int32) entry {
	g.regions = append(g.regions, region{extent: e, members: members})
	return ^entry(len(g.regions) - 1)
}

// store copies the proxy at an index to the next slot, and returns the slot.
func (g *Grid) store(proxies []Proxy, index int32) entry {
	slot := g.builder.stored
	g.builder.stored++
	g.proxies.S[slot] = proxies[index]
	g.indices.S[slot], g.slots.S[index] = index, slot
	return slot
}

// buildRegion indexes the members of a region, but for the crowds, which it queues.
// A crowd is a thousandth of the size of its region, so regions nest only a few deep.
func (g *Grid) buildRegion(at int, proxies []Proxy) {
	b, r := &g.builder, &g.regions[at]
	f, filled := frameOf(r.bounds)
	members := r.members
	r.frame, r.members = f, nil

	own, crowds := members, []bin(nil)
	if filled {
		own, crowds = b.separate(members, proxies, &f)
	}
	local := b.local.S[:len(own)]
	for k, i := range own {
		l, p := &local[k], &proxies[i]
		l.ID, l.Layers, l.Ignores = uint64(g.store(proxies, i)), p.Layers, p.Ignores
		l.Bounds.Min, l.Bounds.Max = f.inside(&p.Bounds.Min), f.inside(&p.Bounds.Max)
	}
	for i := range crowds {
		c := &crowds[i]
		local = append(local, g.inFrame(g.addRegion(c.extent, members[c.next-c.count:c.next]), &f))
	}
	g.index(&g.regions[at], local) // r may have moved
}

// index gives r its entries and its grid.
func (g *Grid) index(r *region, local []hashgrid.Proxy) {
	all := g.builder.entries.S
	for i := range local {
		all = append(all, entry(local[i].ID))
	}
	r.entries, g.builder.entries.S = all[len(all)-len(local):], all
	r.grid = g.stock.take(len(local), g.options)
	mustIndex(r.grid, local)
}

func mustIndex(grid *hashgrid.Grid, local []hashgrid.Proxy) {
	if err := grid.Rebuild(local); err != nil {
		panic("grid64: a frame made a valid proxy invalid: " + err.Error())
	}
}
