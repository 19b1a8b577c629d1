package grid64

import (
	"math"
	"slices"

	"github.com/spatial/spatial/internal/hashtable"
	"github.com/spatial/spatial/internal/reuse"
)

// A region cannot resolve two kinds of box: specks, which are tiny on every axis, and
// slivers, which are long but so thin that rounding takes away their thickness. It sorts
// them into bins by position, and a crowded bin becomes an inner region. That is a
// thousandth as wide, so regions nest only a few deep.
const (
	// speckSize is the size of the largest speck after the transform. Rounding, and the
	// padding of a cast, would make a smaller box much bigger than it is.
	speckSize = 0x1p-17
	// sliverShare is the most that a sliver's thickness is of its distance from the
	// region's origin. It is two to four steps of a float32.
	sliverShare = 0x1p-22
	// binBits is how many bits of a position choose its bin.
	binBits = 10
	// A bin of more than crowd specks is crowded. Fewer stay where they are, so a lone
	// proxy costs no region, and has a bounded number of false candidates.
	crowd = 32
	// A speck within speckSize of the first in its bin counts as clumpWeight specks, so a
	// clump of five is a crowd. Every query near a clump gets all of it as candidates, while
	// the float32 grid can still tell apart a few specks that are spread over a bin.
	clumpWeight = 8
	// sliverCrowd is larger, because regions of slivers cross each other, and each
	// crossing costs a join. The faces of a mesh that lie in one plane can be slivers.
	sliverCrowd = 256
)

// A binKey has a field for each axis, and a flag that tells specks from slivers.
type binKey uint64

const (
	fieldBits        = 9 + binBits // a float32's sign and exponent, and the position
	speck     binKey = 1 << 63
	noBin     binKey = 0
)

// crowded reports whether so many boxes are a crowd in a bin.
func (key binKey) crowded(count int32) bool {
	return count > sliverCrowd || count > crowd && key&speck != 0
}

// parts reports whether two slivers start at different places on an axis where they are thin.
// Only then can a region tell them apart, so the tiles of a floor are no crowd.
func (key binKey) parts(p, q *Vec3) bool {
	const field = 1<<fieldBits - 1
	return key&field != 0 && p.X != q.X || key>>fieldBits&field != 0 && p.Y != q.Y || key>>(2*fieldBits) != 0 && p.Z != q.Z
}

// binOf returns the bin of a box within the region's bounds, or noBin unless it is a speck
// or a sliver.
func (t *transform) binOf(b *AABB) binKey {
	at, size := b.Min.Sub(t.origin).Scale(t.scale), b.Max.Sub(b.Min).Scale(t.scale)
	if size.X <= speckSize && size.Y <= speckSize && size.Z <= speckSize {
		return speck | speckField(at.X) | speckField(at.Y)<<fieldBits | speckField(at.Z)<<(2*fieldBits)
	}
	return sliverField(at.X, size.X) | sliverField(at.Y, size.Y)<<fieldBits | sliverField(at.Z, size.Z)<<(2*fieldBits)
}

func (b *AABB) hasSideUpTo(size float64) bool {
	return b.Max.X-b.Min.X <= size || b.Max.Y-b.Min.Y <= size || b.Max.Z-b.Min.Z <= size
}

// within reports whether v and w are at most so far apart on every axis.
func (v *Vec3) within(apart float64, w *Vec3) bool {
	return math.Abs(v.X-w.X) <= apart && math.Abs(v.Y-w.Y) <= apart && math.Abs(v.Z-w.Z) <= apart
}

// speckField cuts an axis evenly. The bins are centered on round numbers, where clusters
// tend to be.
func speckField(at float64) binKey {
	return binKey(int32(float64(at*(1<<binBits)) + (1<<binBits + 0.5)))
}

// sliverField is the leading bits of a position as a float32, or 0 on an axis where the
// box needs no help.
func sliverField(at, size float64) binKey {
	if size >= math.Abs(at)*sliverShare {
		return 0
	}
	return binKey(math.Float32bits(float32(at)) >> (32 - fieldBits))
}

// bins is the scratch memory of findCrowds.
type bins struct {
	table  hashtable.Table[binKey] // numbers the bins
	counts reuse.Of[int32]         // of each bin, until it is crowded; then the entry of its region
	firsts reuse.Of[int32]         // the index of the first box in each bin
	binned reuse.Of[binned]
}

// binned is a speck or a sliver.
type binned struct {
	index int32
	bin   int32 // its number, or the entry of a region that has this box in its summary
}

// reserve makes room for a region of n members.
func (b *bins) reserve(n int) {
	b.table.Reset(n)
	b.counts.Resize(n)
	b.firsts.Resize(n)
	b.binned.Resize(n)
}

// findCrowds adds a region for each crowd among members, with a summary but no members. It
// returns those that are in a bin, and the others, which it moves to the front of members.
func (g *Grid) findCrowds(members []int32, t *transform) (small []binned, own []int32) {
	b, proxies := &g.builder.bins, g.proxies.S
	own, small, counts, firsts := members[:0], b.binned.S[:0], b.counts.S[:0], b.firsts.S[:0]
	thin := speckSize / t.scale
	lastKey, bin := noBin, int32(0) // neighbors in the input tend to share a bin
	for _, i := range members {
		p, key := &proxies[i], noBin
		if p.Bounds.hasSideUpTo(thin) {
			key = t.binOf(&p.Bounds)
		}
		if key == noBin {
			own = append(own, i)
			continue
		}
		if key != lastKey {
			hash := hashtable.Hash(uint64(key))
			lastKey, bin = key, b.table.Find(key, hash)
			if bin < 0 {
				bin = b.table.Add(key, hash)
				counts, firsts = append(counts, 0), append(firsts, i)
			}
		}
		if e := entry(counts[bin]); e.isRegion() {
			g.region(e).add(p) // now, while it is in the cache
			small = append(small, binned{i, int32(e)})
			continue
		}
		small = append(small, binned{i, bin})
		if first := firsts[bin]; key&speck != 0 && i != first && p.Bounds.Min.within(thin, &proxies[first].Bounds.Min) {
			counts[bin] += clumpWeight
		} else if key&speck != 0 || key.parts(&p.Bounds.Min, &proxies[first].Bounds.Min) {
			counts[bin]++
		}
		if key.crowded(counts[bin]) {
			counts[bin] = int32(^entry(len(g.regions.S)))
			g.addRegion(summary{}, nil)
		}
	}
	b.table.Clear()

	// A region's summary still lacks the boxes that came before their bin was crowded.
	for k, s := range small {
		if s.bin >= 0 && entry(counts[s.bin]).isRegion() {
			small[k].bin = counts[s.bin]
			g.region(entry(counts[s.bin])).add(&proxies[s.index])
		}
	}
	return small, own
}

// separateCrowds adds a region for each crowd among members, and returns the others. It
// overwrites members, of which the result and each new region get a run.
func (g *Grid) separateCrowds(members []int32, t *transform) []int32 {
	// Most regions have no thin box. This loop is short, so that its waits for memory overlap.
	proxies, thin := g.proxies.S, speckSize/t.scale
	if !slices.ContainsFunc(members, func(i int32) bool { return proxies[i].Bounds.hasSideUpTo(thin) }) {
		return members
	}
	firstInner := len(g.regions.S)
	small, own := g.findCrowds(members, t)
	for i := firstInner; i < len(g.regions.S); i++ {
		inner := &g.regions.S[i]
		members = members[:len(members)-int(inner.count)]
		inner.members = members[len(members):]
	}
	for _, s := range small {
		if e := entry(s.bin); e.isRegion() {
			inner := g.region(e)
			inner.members = append(inner.members, s.index)
		} else {
			own = append(own, s.index)
		}
	}
	return own
}
