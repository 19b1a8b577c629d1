package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
)

// A capsule or an oriented box that is long and diagonal fills little of its bounds. It is
// searched in short pieces, so that the cost follows its length.

// path is a moving box that passes over the whole of a shape, give or take rounding.
type path struct {
	start, motion geom.Vec3 // of the box's center
	half          geom.Vec3 // of the box's size
}

func (f *volumeSearch) searchCapsule(l List, c *geom.Capsule, emit func(n int) bool) {
	f.region.Box = c.Bounds()
	along := path{c.A, c.B.Sub(c.A), geom.V(c.Radius, c.Radius, c.Radius)}
	f.search(l, shape{capsuleTest, &volume{capsule: c, path: &along}}, emit)
}

func (f *volumeSearch) searchOriented(l List, o *geom.OrientedBox, emit func(n int) bool) {
	var test exact.OrientedBox
	if !test.Place(o.Center, o.Half, o.Axes[0], o.Axes[1], o.Axes[2]) {
		return
	}
	f.region.Box.Min, f.region.Box.Max = test.Bounds()

	// The box is its cross section, moved along its longest axis.
	arm := o.Axes[0].Scale(o.Half.X)
	if o.Half.Y > o.Half.X && o.Half.Y > o.Half.Z {
		arm = o.Axes[1].Scale(o.Half.Y)
	} else if o.Half.Z > o.Half.X {
		arm = o.Axes[2].Scale(o.Half.Z)
	}
	across := func(axis int, along float32) float32 { return float32(test.Extent[axis] - math.Abs(float64(along))) }
	along := path{o.Center.Sub(arm), arm.Scale(2), geom.V(across(0, arm.X), across(1, arm.Y), across(2, arm.Z))}
	f.search(l, shape{testSet(test.Cut()), &volume{oriented: &test, path: &along}}, emit)
}

// pieces is a stretch of a path, cut into equal parts.
type pieces struct {
	path                 // whose box has a margin for rounding
	enter, leave float64 // the shares of the motion at which the stretch begins and ends
	count        int
}

const (
	// pieceCost is the time that it takes to begin on a piece, in the time that a cell takes.
	pieceCost = 4
	// maxPieceCells is the most cells under a piece. The tree follows a fatter shape as closely.
	maxPieceCells = 216
	// itemsPerPiece is how many items in a shape's bounds the tree gets through in the time that
	// an empty piece takes. Where the bounds hold fewer, the tree is the quicker.
	itemsPerPiece = 160
)

// cut returns the part of p that passes through a level, in pieces. There are none if it
// is quicker to search the whole region around the shape.
func (p *path) cut(l *level, region *kernel.Region) (cut pieces) {
	// Count the motion in widths of the moving box, which covers one more cell than its size.
	var widths, lengths [3]float64
	for axis, size := range [3][2]float32{{p.half.X, p.motion.X}, {p.half.Y, p.motion.Y}, {p.half.Z, p.motion.Z}} {
		perUnit := float64(l.Scale[axis]) / cell.Quanta
		widths[axis] = 1 + float64(2*float64(size[0])*perUnit)
		lengths[axis] = math.Abs(float64(size[1])) * perUnit / widths[axis]
	}
	// A piece should advance by one width on its second longest axis. What it does on the
	// longest alone wastes nothing. This is NaN if the path is not finite.
	count := max(min(lengths[0], lengths[1]), min(max(lengths[0], lengths[1]), lengths[2]))
	if !(count > 1 && count <= math.MaxFloat32) {
		return cut
	}

	margin := float32((p.start.Length()+p.motion.Length()+p.half.Length())*roundingShare) + leastMargin
	cut.path = path{p.start, p.motion, p.half.Add(geom.V(margin, margin, margin))}
	box, bounds := geom.Box(cut.start, cut.half), &l.root().Bounds
	if !box.Valid() || !p.start.Add(p.motion).Finite() {
		return cut
	}
	cast := exact.Cast{Min: box.Min, Max: box.Max, Motion: p.motion}
	cut.enter, cut.leave, _ = cast.Interval((*exact.Vec)(&bounds.Min), (*exact.Vec)(&bounds.Max))
	cut.leave = min(cut.leave, 1)
	share := cut.leave - cut.enter
	count = math.Ceil(count * share)

	whole, piece := 1.0, 1.0 // in cells
	for axis, length := range lengths {
		whole *= widths[axis] * (1 + float64(length*share))
		piece = float64(piece * widths[axis] * (1 + length*share/count))
	}
	// More pieces than the square root of the items would mostly be empty, and the tree skips those.
	pays := share > 0 && count*(piece+pieceCost) < whole && piece <= maxPieceCells && count*count <= float64(l.root().Len())
	if pays && (whole <= maxCells || l.tree.holdsMore(region, int(count)*itemsPerPiece)) {
		cut.count = int(count)
	}
	return cut
}

// holdsMore reports whether the leaves that a region touches hold more than so many items.
func (t tree) holdsMore(region *kernel.Region, items int) bool {
	for i := int32(0); i < t[0].Size && items >= 0; {
		n := &t[i]
		switch {
		case !region.Touches(&n.Bounds, n.Layers):
			i += n.Size
		case n.Leaf() || region.Holds(&n.Bounds, n.Layers):
			items -= n.Len()
			i += n.Size
		default:
			i++
		}
	}
	return items < 0
}

// boxAt returns the moving box at the start of piece i. Each face moves one way as i grows.
func (p *pieces) boxAt(i int) geom.AABB {
	t := p.enter + float64((p.leave-p.enter)*(float64(i)/float64(p.count)))
	return geom.Box(p.start.Add(p.motion.Scale(float32(t))), p.half)
}

// searchPieces searches a level with each piece in turn as the region. The pieces that an item
// overlaps are consecutive, so it is reported from the first of them.
func (f *volumeSearch) searchPieces(l *level, s shape, p *pieces, emit func(n int) bool) (more bool) {
	whole, items := f.region.Box, f.part.Grid.items
	var before kernel.Region // whose mask is empty at first, so that it touches nothing
	emitNew := func(n int) bool {
		kept := 0
		for _, slot := range f.found[:n] {
			f.found[kept] = slot
			if !before.Touches(&items[slot].Bounds, items[slot].Layers) {
				kept++
			}
		}
		return emit(kept)
	}
	f.inPieces, more = true, true
	for i, from := 0, p.boxAt(0); i < p.count && more; i++ {
		to := p.boxAt(i + 1)
		piece := from.Union(to)
		f.region.Box = geom.AABB{Min: whole.Closest(piece.Min), Max: whole.Closest(piece.Max)}
		more = f.searchLevel(l, s, emitNew) && f.searchRuns(s, emitNew)
		before, from = f.region, to
	}
	f.region.Box, f.inPieces = whole, false
	return more
}
