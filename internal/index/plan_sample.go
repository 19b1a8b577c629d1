package index

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/oversized"
)

// A rung is a length on a ladder that has four rungs to each doubling. It is the top bits
// of a float32, so no logarithm is needed, whose last bit could differ between CPUs.
type rung int32

const (
	rungShift      = 21
	octave    rung = 4
	topRung        = 255*octave - 1 // the largest finite length
	noGap          = topRung + 1
)

var infinity = float32(math.Inf(1))

func rungOf(length float32) rung { return rung(math.Float32bits(length) << 1 >> (rungShift + 1)) }

func (r rung) length() float32 { return math.Float32frombits(uint32(r) << rungShift) }

// sample is a fixed pseudo-random draw of boxes, and the scratch memory of a plan.
type sample struct {
	items      []kernel.Item
	population float64 // the number of proxies that they stand for
	earlier    int     // how many levels have been made before this one
	crowd      bool    // they were drawn from overfull buckets, and not from all the proxies
	axes       [3]axis

	groups   []kernel.Boxes // the boxes in the form that is compared
	compared float32        // how many others each box is compared with
	counts   []float32      // how many of those lie at each of its gaps
	views    []view         // the first is for cubic cells
	outlooks []outlook      // of each box
	choices  []choice
	found    []int32 // scratch for searches of the items
	ladder   [noGap + 1]step
}

var samples = sync.Pool{New: func() any { return new(sample) }}

// axis describes the sample along one axis.
type axis struct {
	min, max float32
	shared   bool // all the boxes overlap on it, so dividing it would part none
}

// view is the sample as seen by cells of one shape. Each axis is shrunk by as much as the
// cells are stretched on it, which makes them cubes.
type view struct {
	stretch [3]float32 // a power of two, or infinity for an axis that is not divided
	boxes   []sampled
	// largestUseful is the cell size above which every box fits, and no more neighbors are known.
	largestUseful rung
	// surcharge is what joining other levels to these cells costs, for each box in them.
	surcharge float32
}

// sampled is one box of a view.
type sampled struct {
	side    geom.Vec3 // 0 on an axis that is not divided
	longest float32
	// The distances to a few near neighbors, from the nearest, or noGap. The distance between
	// two boxes is their widest gap on any axis. Boxes that overlap are not counted, since
	// no cells could part them.
	gaps [kernel.Subsets]rung

	fitsFrom rung // its smallestCell, for the reach that is being tried
}

// sampleSize returns how many of n boxes to draw, which is about 2√n. Comparing all of
// those costs the same small share of a rebuild at any n. It finds about two pairs in one
// cell for each proxy that a cell holds.
func sampleSize(n int) int {
	// Measuring a box costs as much as ticking four, so a small rebuild can afford only √n.
	const smallSaving, least, mostOfSmall = 64, 2 * kernel.Group, 4 * kernel.Group
	root := int(math.Sqrt(float64(n)))
	return max(2*root-smallSaving, min(root+kernel.Group/2, mostOfSmall), least) &^ (kernel.Group - 1)
}

// dice is a fixed pseudo-random sequence. An even spacing would not do, since it finds no
// close pairs in sorted input.
type dice uint64

// below returns the next number, which is less than n. The constants are Knuth's, for MMIX.
func (d *dice) below(n int) int {
	*d = *d*6364136223846793005 + 1442695040888963407
	at, _ := bits.Mul64(uint64(*d), uint64(n))
	return int(at)
}

// draw makes s a sample of the proxies that can be indexed.
func (s *sample) draw(proxies []kernel.Proxy) {
	s.items, s.crowd = s.items[:0], false
	// Where nearly every slot is empty, give up before the search costs as much as the
	// rebuild. A read at random costs about eight in order.
	const slotsPerDraw, leastDraws = 8, 512
	size, mostDraws := sampleSize(len(proxies)), len(proxies)/slotsPerDraw+leastDraws
	var d dice
	draws := 0
	for len(s.items) < size && draws < mostDraws && len(proxies) > 0 {
		// Copying them all before looking at any lets their cache misses overlap.
		valid := len(s.items)
		s.items = reuse.Resize(s.items, valid+min(size-valid, mostDraws-draws))
		drawn := s.items[valid:]
		for i := range drawn {
			drawn[i].Set(&proxies[d.below(len(proxies))], 0)
		}
		draws += len(drawn)
		s.items = s.items[:valid+len(slices.DeleteFunc(drawn, func(item kernel.Item) bool { return !item.Indexable() }))]
	}
	s.population = float64(len(proxies)) * float64(len(s.items)) / float64(max(draws, 1))
}

func (s *sample) add(p *kernel.Proxy) {
	s.items = reuse.Resize(s.items, len(s.items)+1)
	s.items[len(s.items)-1].Set(p, 0)
}

// pairingShare estimates the share of its neighbors that box i can pair with, from the next
// few boxes of the sample that are within a distance of it.
func (s *sample) pairingShare(i int, distance float32) float32 {
	const mostTried, enough = 32, 8
	if masksOf(&s.items[i].Proxy).accepts == math.MaxUint32 {
		return 1
	}
	around, near, pairing := s.items[i].Bounds.Grow(distance), 0, 0
	for k := 1; k <= mostTried && near < enough; k++ {
		if j := (i + k) % len(s.items); around.Overlaps(s.items[j].Bounds) {
			near++
			if masksOf(&s.items[i].Proxy).pairWith(masksOf(&s.items[j].Proxy)) {
				pairing++
			}
		}
	}
	if near == 0 {
		return 1
	}
	return float32(pairing) / float32(near)
}

// search returns the items from a position on that are in a region. They last until the next call.
func (s *sample) search(from int, r *kernel.Region) []int32 {
	s.found = reuse.Resize(s.found[:0], len(s.items)+kernel.Padding)
	return s.found[:kernel.Best.Scan(s.found, s.items, from, len(s.items), r)]
}

// pairsEach estimates how many pairs there are for each proxy.
func (s *sample) pairsEach() float64 {
	n, pairs := len(s.items), 0
	for i := range s.items {
		region := regionOf(&s.items[i])
		for _, j := range s.search(i+1, &region) {
			if masksOf(&s.items[i].Proxy).pairWith(masksOf(&s.items[j].Proxy)) {
				pairs++
			}
		}
	}
	return s.population * float64(pairs) / float64(n*n)
}

// cellsAround returns how many cubic cells of a size it takes to fill the bounds of the sample.
func (s *sample) cellsAround(size float32) float64 {
	cells := 1.0
	for _, a := range s.axes {
		if !a.shared {
			cells *= 1 + (float64(a.max)-float64(a.min))/float64(size)
		}
	}
	return cells
}

// addView measures the sample for cells that are stretched by some factors.
func (s *sample) addView(stretch [3]float32) *view {
	s.views = reuse.Resize(s.views, len(s.views)+1)
	v := &s.views[len(s.views)-1]
	*v = view{stretch: stretch, boxes: reuse.Resize(v.boxes[:0], len(s.items))}

	count := (len(s.items) + kernel.Group - 1) / kernel.Group
	s.groups = reuse.Resize(s.groups[:0], count)
	for i := range count * kernel.Group {
		s.groups[i/kernel.Group].Set(i%kernel.Group, &s.items[min(i, len(s.items)-1)].Bounds)
	}
	for a := range s.axes {
		if len(s.views) == 1 {
			s.measureAxis(a)
		}
		if stretch[a] > 1 {
			s.shrink(a, 1/stretch[a])
		}
	}

	// Each group is compared with the half of the sample that follows it, going round from
	// the end to the beginning. That meets each pair about once.
	others := max(count/2, 1)
	s.groups, s.compared = append(s.groups, s.groups[:others]...), float32(others*kernel.Group)
	s.setCounts()
	var gaps [kernel.Subsets][kernel.Group]uint32
	for i := range v.boxes {
		b, group, j := &v.boxes[i], i/kernel.Group, i%kernel.Group
		if j == 0 {
			kernel.Best.Gaps(&gaps, &s.groups[group], s.groups[group+1:][:others])
		}
		s.measureSides(b, &s.groups[group], j)
		b.setGaps(gaps[0][j], gaps[1][j], gaps[2][j], gaps[3][j])
		if size := b.ownSize(); size < topRung {
			v.largestUseful = max(v.largestUseful, size)
		}
		for k := len(b.gaps) - 1; k >= 0; k-- {
			if b.gaps[k] != noGap {
				v.largestUseful = max(v.largestUseful, min(b.gaps[k]+withinHalfCell, topRung))
				break
			}
		}
	}
	return v
}

// setGaps sorts four gaps, which are in the form that kernel.Gaps gives.
func (b *sampled) setGaps(p, q, r, s uint32) {
	p, q, r, s = min(p, q), max(p, q), min(r, s), max(r, s)
	p, r, q, s = min(p, r), max(p, r), min(q, s), max(q, s)
	q, r = min(q, r), max(q, r)
	of := func(gap uint32) rung { return min(rung(gap>>rungShift), noGap) }
	b.gaps[0], b.gaps[1], b.gaps[2], b.gaps[3] = of(p), of(q), of(r), of(s)
}

func (s *sample) measureAxis(a int) {
	lowest, highest, lastStart, firstEnd := infinity, -infinity, -infinity, infinity
	for i := range s.groups {
		for j, start := range &s.groups[i].Min[a] {
			end := s.groups[i].Max[a][j]
			// These branches are well predicted, and cost less than min and max do.
			if start < lowest {
				lowest = start
			}
			if start > lastStart {
				lastStart = start
			}
			if end > highest {
				highest = end
			}
			if end < firstEnd {
				firstEnd = end
			}
		}
	}
	s.axes[a] = axis{lowest, highest, lastStart <= firstEnd}
}

// shrink multiplies the groups by a factor on one axis. A factor of 0 makes even infinity 0.
func (s *sample) shrink(a int, factor float32) {
	for i := range s.groups {
		g := &s.groups[i]
		for j := range kernel.Group {
			g.Min[a][j] *= factor
			g.Max[a][j] *= factor
			if factor == 0 {
				g.Min[a][j], g.Max[a][j] = 0, 0
			}
		}
	}
}

// measureSides sets the size of b from box j of a group.
func (s *sample) measureSides(b *sampled, g *kernel.Boxes, j int) {
	along := func(a int) float32 {
		if s.axes[a].shared {
			return 0
		}
		return g.Max[a][j] - g.Min[a][j]
	}
	b.side.X, b.side.Y, b.side.Z = along(0), along(1), along(2)
	// Lengths are quicker to compare by their bits, without the sign that a zero may have.
	bits := func(length float32) uint32 { return math.Float32bits(length) << 1 }
	b.longest = math.Float32frombits(max(bits(b.side.X), bits(b.side.Y), bits(b.side.Z)) >> 1)
}

// usableReach is the share of its reach that a level is sure to take, however the corners
// of a box are rounded to quanta. That can add one quantum to the 128 of a cell.
const usableReach = 0.98

// fits reports whether b is short enough for a level.
func (b *sampled) fits(size float32, reach oversized.Reach) bool {
	return b.longest <= float32(usableReach*float32(reach))*size && b.longest <= math.MaxFloat32
}

// smallestCell returns the smallest cell size at which b fits.
func (b *sampled) smallestCell(reach oversized.Reach) rung {
	if b.longest > math.MaxFloat32 {
		return noGap
	}
	return max(rungOf(b.longest/float32(usableReach*float32(reach)))+1, smallestRung)
}

// cells returns how many cells of some size b covers, on average over its positions.
func (b *sampled) cells(size float32) float32 {
	return float32((1 + b.side.X/size) * (1 + b.side.Y/size) * (1 + b.side.Z/size))
}

// lonelyOctaves says when a level would find a box alone in its block, and pass it on:
// when its nearest neighbor in the sample is over 2^3 cells away. The true nearest is
// several times closer, and a block is four cells wide.
const lonelyOctaves = 3

// companyFrom returns the smallest cell size at which b is not lonely.
func (b *sampled) companyFrom() rung {
	if b.gaps[0] == noGap { // it overlaps all that it was compared with
		return 0
	}
	return b.gaps[0] - lonelyOctaves*octave
}

// rungsToDouble is how fast the number of neighbors is taken to grow beyond the last gap.
// It takes four rungs along a line, two on a surface, and fewer in a volume.
const rungsToDouble = 3

// gap returns the kth distance at which b has more neighbors. Past those that were measured,
// it is an extrapolation.
func (b *sampled) gap(k int) rung {
	const last = kernel.Subsets - 1
	return b.gaps[min(k, last)] + rung(max(k-last, 0))*rungsToDouble
}

// setCounts works out how many of the boxes that one is compared with lie at each of its gaps.
// Those boxes are dealt into four shares, and a measured gap is the least in its share. Once k
// shares have a neighbor within some distance, only 4-k in 4 more neighbors land in a new share.
func (s *sample) setCounts() {
	s.counts = s.counts[:0]
	for k, total := 0, float32(0); total < s.compared; k++ {
		count := total
		if k < kernel.Subsets {
			count = kernel.Subsets / float32(kernel.Subsets-k)
		}
		s.counts = append(s.counts, min(count, s.compared-total))
		total += count
	}
}

func coordinates(v geom.Vec3) [3]float32 { return [3]float32{v.X, v.Y, v.Z} }
