package grid64

import (
	"math/bits"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/buffer"
)

const (
	// A box under this size in a frame is a speck: rounding, and the padding of
	// a cast, would make it much bigger than it is.
	speck = 0x1p-17
	// Specks are counted in bins, of which there are this many to a frame's unit.
	binsPerUnit = 1 << 10
	// More specks than this in a bin form a region. Fewer stay where they are, so
	// a lone proxy costs no grid, and has a bounded number of false candidates.
	crowd = 32
	// noBin is the bin of a member that is not a speck.
	noBin = -1
)

// builder is the scratch memory of a rebuild. One region uses it at a time.
type builder struct {
	members buffer.Of[int32] // each region has a run of these
	sorted  buffer.Of[int32]
	binOf   buffer.Of[int32] // by position among a region's members
	table   buffer.Of[int32] // one more than the index of a bin, by hash of its key
	local   buffer.Of[hashgrid.Proxy]
	entries buffer.Of[entry] // each region has a run of these
	bins    []bin
}

type bin struct {
	extent
	key  uint64
	next int32 // for a crowd, the position of its next member
}

// build indexes the proxies, and returns how many are invalid and the first of those.
func (g *Grid) build(proxies []Proxy) (invalid, first int) {
	b, n := &g.builder, len(proxies)
	kept, members, local := g.proxies.Resize(n), b.members.Resize(n), b.local.Resize(n)[:0]
	b.sorted.Resize(n)
	b.binOf.Resize(n)
	b.table.Resize(tableSize(n))
	b.entries.S = b.entries.Resize(n + n/crowd + 1)[:0]
	g.regions = g.regions[:0]

	var finite, anchors extent
	for i := range proxies {
		p := &proxies[i]
		kept[i] = *p
		switch {
		case !p.indexable():
			if *p != (Proxy{}) {
				if invalid++; invalid == 1 {
					first = i
				}
			}
		case p.Bounds.Min.Finite() && p.Bounds.Max.Finite():
			members[finite.count] = int32(i)
			finite.add(p)
		default:
			anchors.add(&Proxy{Bounds: Point(p.Bounds.Closest(Vec3{}))})
			local = append(local, hashgrid.Proxy{ID: uint64(i), Layers: p.Layers, Ignores: p.Ignores})
		}
	}
	if finite.count > 0 {
		local = append(local, g.addRegion(finite, members[:finite.count]))
	}
	g.top.frame, _ = frameOf(anchors.bounds)
	for i := range local {
		local[i].Bounds = g.top.box(g.bounds(entry(local[i].ID)))
	}
	g.index(&g.top, local)

	mostBins := 0
	for built := 0; built != len(g.regions); built++ { // each may queue more
		g.buildRegion(g.regions[built])
		mostBins = max(mostBins, len(b.bins))
	}
	g.releaseIfIdle(mostBins)
	return invalid, first
}

// releaseIfIdle lets spare regions and bins go once there have long been far too many.
func (g *Grid) releaseIfIdle(bins int) {
	const bytesPerBin, bytesPerRegion, bytesPerEntry = 72, 512, 128
	spare := g.regions[len(g.regions):cap(g.regions)]
	held, needed := cap(g.builder.bins)*bytesPerBin, bins*bytesPerBin
	for _, r := range g.regions {
		needed += bytesPerRegion + r.grid.Len()*bytesPerEntry
	}
	held += needed
	for _, r := range spare {
		if r == nil {
			break
		}
		held += bytesPerRegion + r.grid.Len()*bytesPerEntry
		r.entries = nil
	}
	if g.lease.Expired(needed, held) {
		clear(spare)
		g.builder.bins = nil
	}
}

// addRegion queues a region to be built, and returns a proxy for it that has no box yet.
func (g *Grid) addRegion(e extent, members []int32) hashgrid.Proxy {
	i := len(g.regions)
	if i == cap(g.regions) {
		g.regions = append(g.regions, nil)
	}
	if g.regions = g.regions[:i+1]; g.regions[i] == nil {
		g.regions[i] = new(region)
	}
	g.regions[i].extent, g.regions[i].members = e, members
	return hashgrid.Proxy{ID: uint64(^entry(i)), Layers: e.layers}
}

// buildRegion indexes the members of r, but for the crowds, which it queues. A
// crowd is a thousandth of the size of r, so regions nest only a few deep.
func (g *Grid) buildRegion(r *region) {
	b, proxies := &g.builder, g.proxies.S
	f, filled := frameOf(r.bounds)
	members := r.members
	r.frame, r.members = f, nil
	local, binOf := b.local.S[:0], b.binOf.S[:len(members)]
	keep := func(i int32, lo, hi geom.Vec3) {
		local = local[:len(local)+1]
		l, p := &local[len(local)-1], &proxies[i]
		l.ID, l.Bounds.Min, l.Bounds.Max, l.Layers, l.Ignores = uint64(i), lo, hi, p.Layers, p.Ignores
	}

	table := b.table.S[:tableSize(len(members))]
	clear(table)
	b.bins = b.bins[:0]
	for k, i := range members {
		p := &proxies[i]
		lo, hi := f.inside(&p.Bounds.Min), f.inside(&p.Bounds.Max)
		if filled && hi.X-lo.X < speck && hi.Y-lo.Y < speck && hi.Z-lo.Z < speck {
			binOf[k] = b.binAt(table, lo)
			b.bins[binOf[k]].add(p)
		} else {
			binOf[k] = noBin
			keep(i, lo, hi)
		}
	}
	if len(b.bins) == 0 {
		g.index(r, local)
		return
	}

	crowded := int32(0)
	for i := range b.bins {
		if c := &b.bins[i]; c.count > crowd {
			c.next = crowded
			crowded += c.count
			inner := g.addRegion(c.extent, members[c.next:crowded])
			inner.Bounds = f.box(&c.bounds)
			local = append(local, inner)
		}
	}
	sorted := b.sorted.S[:crowded]
	for k, i := range members {
		if binOf[k] == noBin {
			continue
		}
		if c := &b.bins[binOf[k]]; c.count > crowd {
			sorted[c.next] = i
			c.next++
		} else {
			keep(i, f.inside(&proxies[i].Bounds.Min), f.inside(&proxies[i].Bounds.Max))
		}
	}
	copy(members, sorted)
	g.index(r, local)
}

// tableSize returns a power of two that n bins fill by at most two thirds.
func tableSize(n int) int { return 1 << bits.Len(uint(n+n/2)) }

// binAt returns the index of the bin that holds p, and adds the bin if it is new.
func (b *builder) binAt(table []int32, p geom.Vec3) int32 {
	// Bins are centered on round numbers, where clusters tend to be.
	cut := func(x float32) uint64 { return uint64(int32(float32(x*binsPerUnit) + (binsPerUnit + 0.5))) }
	key := cut(p.X) | cut(p.Y)<<12 | cut(p.Z)<<24
	for hash := key * 0x9e3779b97f4a7c15 >> 36; ; hash++ {
		slot := &table[hash&uint64(len(table)-1)]
		if *slot == 0 {
			b.bins = append(b.bins, bin{key: key})
			*slot = int32(len(b.bins))
		}
		if b.bins[*slot-1].key == key {
			return *slot - 1
		}
	}
}

// index gives r its entries and its grid.
func (g *Grid) index(r *region, local []hashgrid.Proxy) {
	all := g.builder.entries.S
	for i := range local {
		all = append(all, entry(local[i].ID))
	}
	r.entries, g.builder.entries.S = all[len(all)-len(local):], all
	if r.grid == nil {
		r.grid = hashgrid.New(hashgrid.Options{Workers: g.options.Workers})
	}
	if err := r.grid.Rebuild(local); err != nil {
		panic("grid64: a frame made a valid proxy invalid: " + err.Error())
	}
}
