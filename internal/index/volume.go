package index

import (
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// AppendIDs appends the ID of each proxy that overlaps v and shares a layer with mask,
// once each, part after part. It panics if v is nil or a nil pointer.
func (l List) AppendIDs(dst []uint64, v geom.Volume, mask layers.Mask) []uint64 {
	var f volumeSearch
	f.searchVolume(l, v, mask, func(n int) bool {
		dst = slices.Grow(dst, n)[:len(dst)+n]
		ids, items := dst[len(dst)-n:], f.part.Grid.items
		for i, slot := range f.found[:len(ids)] {
			ids[i] = items[slot].ID
		}
		return true
	})
	return dst
}

// EachID passes yield what AppendIDs appends, until yield returns false.
func (l List) EachID(v geom.Volume, mask layers.Mask, yield func(id uint64) bool) {
	var f volumeSearch
	f.searchVolume(l, v, mask, func(n int) bool {
		items := f.part.Grid.items
		for _, slot := range f.found[:n] {
			if !yield(items[slot].ID) {
				return false
			}
		}
		return true
	})
}

// Count returns how many IDs AppendIDs would append.
func (l List) Count(v geom.Volume, mask layers.Mask) (count int) {
	var f volumeSearch
	f.searchVolume(l, v, mask, func(n int) bool {
		count += n
		return true
	})
	return count
}

const (
	// A region goes through the tree in place of the cells if it covers more than maxCells,
	// or more than minCells that are also over 1/scanShare of the level. The tree takes whole
	// leaves untested, while the cells cost a lookup each and meet a box once for each entry.
	minCells, maxCells, scanShare = 27, 512, 4
	// fewToCull is the most items that a vector pass tests in the time that it takes to test
	// their node against a shape and go down to its children.
	fewToCull = 160
)

// volumeSearch finds each item in a volume once. Those are the items that are in the
// region, which is the volume's bounding box and the mask, and that pass its shape.
//
// It leaves a batch of slots in found and calls emit with their number, until there are no
// more or emit returns false. Passing the slots themselves would move them to the heap.
type volumeSearch struct {
	region kernel.Region
	part   Part // that is being searched
	found  kernel.Slots

	// The runs of entries in the cells under the region wait here, whatever their level, and
	// are then searched together. That lets their cache misses overlap.
	runs    [4 * len(kernel.Runs{})]kernel.Run
	waiting int

	inPieces bool // whether the region is, for now, one piece of a long shape
}

// searchVolume calls no method of the interface v, because that would move the caller's
// value to the heap.
func (f *volumeSearch) searchVolume(l List, v geom.Volume, mask layers.Mask, emit func(n int) bool) {
	f.region.Mask = mask
	switch v := v.(type) {
	case geom.AABB:
		f.region.Box = v
		f.search(l, shape{}, emit)
	case *geom.AABB:
		f.region.Box = *notNil(v)
		f.search(l, shape{}, emit)
	case geom.Sphere:
		f.searchSphere(l, &v, emit)
	case *geom.Sphere:
		f.searchSphere(l, notNil(v), emit)
	case geom.Capsule:
		f.searchCapsule(l, &v, emit)
	case *geom.Capsule:
		f.searchCapsule(l, notNil(v), emit)
	case geom.OrientedBox:
		f.searchOriented(l, &v, emit)
	case *geom.OrientedBox:
		f.searchOriented(l, notNil(v), emit)
	case geom.Cone:
		f.searchCone(l, &v, emit)
	case *geom.Cone:
		f.searchCone(l, notNil(v), emit)
	case geom.Frustum:
		f.searchFrustum(l, &v, emit)
	case *geom.Frustum:
		f.searchFrustum(l, notNil(v), emit)
	case nil:
		panic("hashgrid: the Volume is nil")
	default:
		panic("hashgrid: a Volume must be an AABB, Sphere, Capsule, OrientedBox, Cone or Frustum, or a pointer to one; " +
			"if this type embeds one, pass the embedded field")
	}
}

func notNil[V geom.Volume](v *V) *V {
	if v == nil {
		panic("hashgrid: the Volume is a nil pointer")
	}
	return v
}

func (f *volumeSearch) searchSphere(l List, s *geom.Sphere, emit func(n int) bool) {
	f.region.Box = s.Bounds()
	f.search(l, shape{sphereTest, &volume{sphere: *s}}, emit)
}

func (f *volumeSearch) searchCone(l List, c *geom.Cone, emit func(n int) bool) {
	box := &f.region.Box
	*box = c.Bounds()
	// Clipping takes as long as searching a cell, so it does not repay a short cone.
	if c.Range > l.finestCell()/2 && c.FOVDegrees <= 180 && box.Valid() {
		w := exact.NewWedge(c.Apex, c.Facing, c.Up, c.FOVDegrees)
		box.Min, box.Max = w.Clip(box.Min, box.Max)
	}
	f.search(l, shape{sphereTest | coneTest, &volume{sphere: geom.Sphere{Center: c.Apex, Radius: c.Range}, cone: c}}, emit)
}

func (f *volumeSearch) searchFrustum(l List, frustum *geom.Frustum, emit func(n int) bool) {
	f.region.Box = frustum.Bounds()
	f.search(l, shape{frustumTest, &volume{frustum: frustum}}, emit)
}

// search goes through every level of every part.
func (f *volumeSearch) search(l List, s shape, emit func(n int) bool) {
	if !f.region.Box.Valid() {
		return
	}
	for _, part := range l {
		f.part = part
		for i := range part.Grid.levels {
			if !f.searchLevel(&part.Grid.levels[i], s, emit) {
				return
			}
		}
		if !f.searchRuns(s, emit) {
			return
		}
	}
}

// dropDead removes the dead from the first n slots of found, and returns how many are left.
func (f *volumeSearch) dropDead(n int) int {
	if f.part.Dead == nil {
		return n
	}
	return len(liveSlots(f.found[:n], f.part.Grid.items, f.part.Dead))
}

// searchLevel looks in the cells under the region. Most regions cover two at most on each axis.
// It may leave some runs waiting.
func (f *volumeSearch) searchLevel(l *level, s shape, emit func(n int) bool) bool {
	if !f.region.Mask.Overlaps(l.root().Layers) {
		return true
	}
	if !l.hasCells() {
		return f.searchRuns(s, emit) && f.searchTree(l.tree, s, emit)
	}
	var first [3]int32
	n, wide := kernel.Best.Cells(f.room(), &f.region, &l.Layout, l.starts, &first)
	if !wide {
		return f.add(n) || f.searchRuns(s, emit)
	}
	if s.tests != 0 && s.volume.path != nil && !f.inPieces {
		if pieces := s.volume.path.cut(l, &f.region); pieces.count > 0 {
			return f.searchRuns(s, emit) && f.searchPieces(l, s, &pieces, emit)
		}
	}
	return f.searchWide(l, s, n, emit)
}

// room returns the place for the runs of some more cells.
func (f *volumeSearch) room() *kernel.Runs { return (*kernel.Runs)(f.runs[f.waiting:]) }

// add counts the n runs that were written to room, and reports whether there is room again.
func (f *volumeSearch) add(n int) bool {
	f.waiting += n
	return f.waiting+len(kernel.Runs{}) <= len(f.runs)
}

// searchWide searches a level of which the region covers more than two cells on some axis.
// The n runs of the first two on each axis are already in the room.
func (f *volumeSearch) searchWide(l *level, s shape, n int, emit func(n int) bool) bool {
	var q cell.Box
	l.Cover(&q, &f.region.Box)
	q.Clip(&l.Bounds)
	if !l.walkable(&q) {
		return f.searchRuns(s, emit) && f.searchTree(l.tree, s, emit)
	}
	var skip [3]int32
	for skip[2] = 0; skip[2] < q.Span(2); skip[2] += 2 {
		for skip[1] = 0; skip[1] < q.Span(1); skip[1] += 2 {
			for skip[0] = 0; skip[0] < q.Span(0); skip[0] += 2 {
				if skip[0]|skip[1]|skip[2] != 0 {
					n, _ = kernel.Best.Cells(f.room(), &f.region, &l.Layout, l.starts, &skip)
				}
				if !f.add(n) && !f.searchRuns(s, emit) {
					return false
				}
			}
		}
	}
	return true
}

// walkable reports whether to search q, which is within the bounds, cell by cell.
// Tags tell hashed cells apart only nearby, so there the limit is on each axis.
func (l *level) walkable(q *cell.Box) bool {
	if l.Hashed() {
		return q.Widest() <= cell.MaxSpan
	}
	return q.Cells() <= float64(min(maxCells, max(len(l.starts)/scanShare, minCells)))
}

// searchRuns emits the items of the waiting runs that are in the volume. It spares the
// candidates of a round shape the box test, which costs as much as their own.
func (f *volumeSearch) searchRuns(s shape, emit func(n int) bool) bool {
	runs, g := f.runs[:f.waiting], f.part.Grid
	f.waiting = 0
	for len(runs) > 0 {
		n, done := kernel.Best.Match(&f.found, &g.entries, runs)
		runs = runs[done:]
		if !s.round() {
			n = kernel.Best.Filter(f.found[:n], g.items, &f.region)
		}
		if s.tests != 0 {
			n = s.keep(&f.found, n, g.items, &everywhere, f.region.Mask)
		}
		if !emit(f.dropDead(n)) {
			return false
		}
	}
	return true
}

// everywhere is the box that holds every item.
var everywhere = geom.AABB{}.Grow(float32(math.Inf(1)))

// searchTree skips the nodes outside the volume, and below a node it drops the tests
// that the whole node passes. Once none is left, and the mask has every layer, the
// items are reported without being read.
func (f *volumeSearch) searchTree(t tree, s shape, emit func(n int) bool) bool {
	node, whole := &t[0], false
	if !f.region.Touches(&node.Bounds, node.Layers) {
		return true
	}
	if node.Len() > fewToCull {
		var overlaps bool
		if s, overlaps = s.within(&node.Bounds); !overlaps {
			return true
		}
		whole = s.tests == 0 && f.region.Holds(&node.Bounds, node.Layers)
		if !whole && !node.Leaf() {
			first, second := t.Children()
			return f.searchTree(first, s, emit) && f.searchTree(second, s, emit)
		}
	}
	for from, end := int(node.From), int(node.To); from < end; from += len(f.found) {
		n := min(len(f.found), end-from)
		if whole || s.round() {
			for i := range f.found[:n] {
				f.found[i] = int32(from + i)
			}
		} else {
			n = kernel.Best.Scan(f.found[:], f.part.Grid.items, from, from+n, &f.region)
		}
		n = s.keep(&f.found, n, f.part.Grid.items, &node.Bounds, f.region.Mask)
		if !emit(f.dropDead(n)) {
			return false
		}
	}
	return true
}
