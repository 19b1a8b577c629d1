package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/oversized"
)

// A plan chooses the cells of one level, from a sample of the proxies that no level has
// taken yet. It depends on those proxies alone, and is the same on every CPU.
//
//   - plan_sample.go draws the sample, and measures each box and the gaps to its neighbors.
//   - plan_cost.go chooses the cells that save the most work. It gets their shapes from
//     plan_shape.go, and tries their sizes in plan_ladder.go.
//   - This file places those cells in space.
//   - plan_check.go compares the finished level with the plan, and corrects it.

// plan is how a level divides space.
type plan struct {
	CellSize   float32 // the shortest side of a cell
	Frame      cell.Frame
	Reach      oversized.Reach
	BlockShift uint32
	Radius     [3]int32 // how far from the origin the level takes proxies, in quanta

	forQueries bool       // its tick is mostly pairs, so it can afford to favor queries
	lengths    [3]float32 // of a cell
	extents    [3]float32 // how far the sample reaches from the origin
}

// choosePlan plans a level for proxies, with a cell size between least and most. Making
// them equal fixes the size.
func choosePlan(proxies []kernel.Proxy, earlier int, least, most float32) plan {
	s := samples.Get().(*sample)
	defer samples.Put(s)
	s.draw(proxies)
	s.earlier = earlier
	if len(s.items) == 0 {
		s.add(&kernel.Proxy{}) // any plan will do, since there may be nothing to index
	}
	return s.plan(s.choose(), least, most)
}

// plan places the cells of a choice, after it has brought their size between least and most.
func (s *sample) plan(c choice, least, most float32) plan {
	p := plan{CellSize: max(min(max(c.size, least), most), cell.MinSize), Reach: c.reach, forQueries: c.forQueries}
	if p.CellSize != c.size {
		p.Reach = c.view.reachFor(p.CellSize)
	}
	anchor := s.anchor(c.view, p.CellSize, p.Reach)
	var origin [3]float32
	for a, axis := range s.axes {
		length := p.CellSize
		if stretch := c.view.stretch[a]; stretch > 1 {
			length = max(length, c.size*stretch)
		}
		origin[a], p.lengths[a] = s.divide(a, length, anchor)
		p.extents[a] = min(max(axis.max-origin[a], origin[a]-axis.min), math.MaxFloat32)
	}
	p.Frame = cell.NewFrame(origin, p.lengths)
	p.Radius = s.radius(c, &p.Frame)

	p.BlockShift = kernel.MinBlockShift + s.flatShift(c.size)
	// A block should hold hundreds of proxies even when the cells are forced to be small.
	for size := p.CellSize; 2*size <= c.size && p.BlockShift < maxBlockShift; size *= 2 {
		p.BlockShift++
	}
	if s.population <= usualBlock && s.cellsAround(c.size) <= fewCells && !s.crowd {
		p.BlockShift = maxBlockShift
	}
	return p
}

// A level is not divided into blocks if it has no more proxies than a block of a large scene, and
// so few cells that a search crosses it in a few steps. That saves a tenth of its tick.
const usualBlock, fewCells = 2048, 256

// maxBlockShift makes one block as wide as a level can reach.
const maxBlockShift = 30

// Stretch lengthens the cells on any axis on which the sample reaches past the horizon.
// That crowds the boxes near zero, where a float32 is finer, so it is a last resort.
func (p *plan) Stretch() {
	// The sample gets half of the horizon, because the whole scene reaches further.
	const cells = cell.Horizon / cell.Quanta / 2
	for a, extent := range p.extents {
		p.lengths[a] = max(p.lengths[a], extent/cells)
	}
	p.Frame = cell.NewFrame(p.Frame.Origin, p.lengths)
	p.Radius = p.Frame.Within
}

// mostBuckets returns how many buckets a level of so many proxies may have. A tick visits
// every bucket, so a cheap one wants few. With more, fewer empty cells share a bucket with full
// ones, which makes a ray across a mesh up to a quarter faster.
func (p *plan) mostBuckets(proxies int) int {
	if p.forQueries {
		return 2 * proxies
	}
	return proxies / 2
}

// Classifier returns the plan in the form that the kernels take.
func (p *plan) Classifier() kernel.Classifier {
	c := kernel.Classifier{Frame: p.Frame, Reach: int32(p.Reach) * cell.Quanta, Shift: p.BlockShift}
	c.Within = p.Radius
	return c
}

// anchor returns a box that fits cells of the given size, and if possible has
// a neighbor within one. A level reaches only so far from its origin, so the origin must
// lie among the proxies that the level was planned for.
func (s *sample) anchor(v *view, size float32, reach oversized.Reach) *geom.AABB {
	anchor, closest := &s.items[0].Bounds, noGap+1
	for i := range v.boxes {
		if b := &v.boxes[i]; b.fits(size, reach) && b.gaps[0] < closest {
			anchor, closest = &s.items[i].Bounds, b.gaps[0]
		}
		if closest < rungOf(size) {
			break
		}
	}
	return anchor
}

// sceneOverSample is how much wider than its sample a thin scene is taken to be. The
// extremes of 32 even draws fall short of the true ones by about this much.
const sceneOverSample = 1.05

// divide returns where a cell begins on an axis, and how long cells are there. A thin scene
// is centered in as few cells as will hold it, and a shared axis has a single cell, however
// long that must be. On any other axis the cells are placed by the anchor.
func (s *sample) divide(a int, size float32, anchor *geom.AABB) (origin, length float32) {
	lo, hi := float64(s.axes[a].min), float64(s.axes[a].max)
	span := float64((hi - lo) * sceneOverSample)
	length = size
	if s.axes[a].shared && span > float64(size) {
		length = infinity
		if span <= math.MaxFloat32 {
			length = float32(span)
		}
	}
	if length > math.MaxFloat32 {
		return 0, length
	}
	count := max(math.Ceil(float64(float32(span/float64(length)))), 1)
	start := (lo + hi - float64(count*float64(length))) / 2
	if !(count <= cell.MaxSpan) || int(count)%2 == 0 && s.manyCross(a, (lo+hi)/2) {
		// The faces of a lattice of boxes fall on those of cells that begin at a corner of one.
		// A sheet of boxes of several sizes is better off in the middle of its cells.
		start = float64(coordinates(anchor.Min)[a])
		if middle := float64((start + float64(coordinates(anchor.Max)[a])) / 2); s.manyCross(a, middle) {
			start = middle - float64(float64(length)/2)
		}
	}
	return float32(min(max(start, -math.MaxFloat32), math.MaxFloat32)), length
}

// manyCross reports whether over a third of the boxes reach across a coordinate on an axis. The first two
// groups are enough to tell.
func (s *sample) manyCross(a int, at float64) bool {
	some, crossing := s.items[:min(len(s.items), 2*kernel.Group)], 0
	for i := range some {
		if float64(coordinates(some[i].Bounds.Min)[a]) <= at && at <= float64(coordinates(some[i].Bounds.Max)[a]) {
			crossing++
		}
	}
	return 3*crossing > len(some)
}

// radius returns how far from the origin of f the level should take proxies. That is as
// far as it can, unless the boxes that suit the cells are in one place, and many that are
// too lonely for them lie elsewhere. The census would pass those on too, but only after
// counting a block for each, which can take a quarter of a tick.
func (s *sample) radius(c choice, f *cell.Frame) [3]int32 {
	if lonely := c.fitting - c.taken; lonelyShare*lonely < len(s.items) && !s.crowd {
		return f.Within
	}
	var radius [3]int32
	crowded := 0
	for i := range c.view.boxes {
		if b := &c.view.boxes[i]; b.fits(c.size, c.reach) && b.gaps[0] < rungOf(c.size) {
			crowded++
			var q cell.Box
			f.Cover(&q, &s.items[i].Bounds)
			for a := range radius {
				// Twice the distance allows for the boxes that the sample missed.
				distance := max(-q.Min[a], q.Max[a])
				radius[a] = max(radius[a], min(2*distance+cell.MaxSpan*cell.Quanta, f.Within[a]))
			}
		}
	}
	if crowded < kernel.Group { // too few to show where the crowd ends
		return f.Within
	}
	return radius
}

// flatShift returns how many times to double the side of a block, in a scene that has a
// shared axis. Doubling it once gives a flat block as many cells as a cubic one has. If the
// scene is mostly empty, three doublings gather its lonely proxies into few blocks, which
// saves a quarter of the tick of towns on a plain.
func (s *sample) flatShift(size float32) uint32 {
	switch {
	case !s.axes[0].shared && !s.axes[1].shared && !s.axes[2].shared:
		return 0
	case s.cellsAround(size) > s.population:
		return 3
	}
	return 1
}
