package index

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// A tree is the quicker route among surfaces in empty space, and cells are quicker in a volume
// that is full of boxes. Many scenes have both. So Optimize tries some searches both ways, counts their
// effort, and leaves to the cells those that the tree would not speed up.

// optimizedTree is the tree that Optimize adds, and the searches that should take it.
type optimizedTree struct {
	built                            bool
	root                             kernel.Child
	forCasts, forBatches, forNearest startKinds
}

// startKinds is a set of the kinds of place from which a search can start.
type startKinds uint8

const (
	amongBoxes   startKinds = 1 << iota // in a cell of the finest level that has entries
	inEmptySpace                        // anywhere else
	anywhere     = amongBoxes | inEmptySpace
)

// startOf returns the kind of place that p is. p must have no NaN, and g must not be empty.
func (g *Grid) startOf(p *geom.Vec3) startKinds {
	if g.levels[0].hasEntriesAt(p, g.entries.Words) {
		return amongBoxes
	}
	return inEmptySpace
}

// hasEntriesAt reports whether the cell of p has entries, given the grid's words.
func (l *level) hasEntriesAt(p *geom.Vec3, words []cell.Word) bool {
	if !l.hasCells() {
		return false
	}
	x, y, z := l.Quantize(0, p.X)>>cell.Bits, l.Quantize(1, p.Y)>>cell.Bits, l.Quantize(2, p.Z)>>cell.Bits
	lo, hi := &l.Bounds.Min, &l.Bounds.Max
	// Each difference is negative if p is outside on that side.
	if (x-lo[0]>>cell.Bits)|(y-lo[1]>>cell.Bits)|(z-lo[2]>>cell.Bits)|(hi[0]>>cell.Bits-x)|(hi[1]>>cell.Bits-y)|(hi[2]>>cell.Bits-z) < 0 {
		return false
	}
	key := l.Key(x, y, z)
	bucket, probe := l.Bucket(key), cell.TagProbe(l.Tag(key))
	from, to := l.starts[bucket], l.starts[bucket+1]
	if !l.Hashed() {
		return from != to
	}
	// Only a guess at the quicker route depends on this, so a long bucket is not read to its end.
	const mostWords = 32
	return to-from > mostWords || slices.ContainsFunc(words[from:to], probe.Meets)
}

// takesTree reports whether a search from p starts in one of some kinds of place.
func (g *Grid) takesTree(from startKinds, p *geom.Vec3) bool {
	return from != 0 && (from == anywhere || from&g.startOf(p) != 0)
}

// effort is an estimate of a search's time, in halves of a nanosecond. The costs of the steps are a
// least-squares fit to the times of the standard scenes and of real meshes, by both routes. It is
// within 17% of nearly all of them.
type effort int64

const (
	entryEffort effort = 1 // comparing one word

	castStartEffort effort = 114 // aiming a walk or a descent
	castCellEffort  effort = 40
	castNodeEffort  effort = 40
	castCallEffort  effort = 78 // starting the exact test, which waits for the items
	castItemEffort  effort = 6

	nearStartEffort effort = 200 // listing some cells, and choosing among their entries
	nearListEffort  effort = 6   // looking up one cell
	nearCellEffort  effort = 14  // beginning on one that has entries
	nearNodeEffort  effort = 66
	nearCallEffort  effort = 38
	nearItemEffort  effort = 32 // measuring and ranking one
	nearScanEffort  effort = 3  // ruling one out

	// batchPercent is the time of a descent in a batch, as a percentage of a single one's.
	batchPercent = 65
	// winningPercent leaves a close choice with the cells, since the estimate could be wrong.
	winningPercent = 90
)

// trials is the effort of some searches by each route, indexed by the kind of start.
type trials [inEmptySpace + 1]struct{ levels, tree effort }

// total returns the effort of all the searches, by both routes.
func (t *trials) total() (sum effort) {
	for _, tried := range t {
		sum += tried.levels + tried.tree
	}
	return sum
}

func (t *trials) add(start startKinds, try func(byTree bool) effort) {
	t[start].levels += try(false)
	t[start].tree += try(true)
}

// quickerByTree returns the starts from which the tree wins, if its effort is scaled by a percentage.
// It does not win where there was no trial.
func (t *trials) quickerByTree(percent effort) (set startKinds) {
	for _, start := range [...]startKinds{amongBoxes, inEmptySpace} {
		if t[start].tree*percent < t[start].levels*winningPercent {
			set |= start
		}
	}
	return set
}

// chooseRoutes tries searches of the two kinds that games make. Half of them start two sizes from
// a box and reach a hundred times its size, as a character's do. The others start anywhere in the
// scene and aim at a box, as a camera's do. It returns the effort that it spent.
func (g *Grid) chooseRoutes() (spent effort) {
	// This many cost about a tenth of building the tree, and settle all but a close choice.
	const itemsPerTrial, fewest, most = 256, 16, 256
	// In a heap of boxes, each trial reaches them all. So past the fewest, the trials stop once
	// they have cost about as much as building the tree did.
	const effortPerItem = 400
	var casts, nearest trials
	var dice rand.PCG
	anyBox := func() *geom.AABB { return &g.items[dice.Uint64()%uint64(g.kept)].Bounds }
	for trial := range min(max(g.kept/itemsPerTrial, fewest), most) {
		from, maxT := geom.V(anyBox().Center().X, anyBox().Center().Y, anyBox().Center().Z), float32(math.MaxFloat32)
		heading := anyBox().Center().Sub(from).Normalize()
		if trial%2 == 0 {
			box := anyBox()
			side := box.Max.Sub(box.Min)
			size := max(side.X, side.Y, side.Z)
			from, maxT = box.Center().Add(heading.Scale(2*size)), min(100*size, maxT)
		}
		if from.Finite() && heading.Finite() {
			cast := Cast{Box: geom.Point(from), Motion: heading, Mask: layers.All()}
			casts.add(g.startOf(&from), func(byTree bool) effort { return g.tryCast(&cast, maxT, byTree) })
			nearest.add(g.startOf(&from), func(byTree bool) effort { return g.tryNearest(from, layers.All(), byTree) })
		}
		spent = casts.total() + nearest.total()
		if trial+1 >= fewest && spent > effortPerItem*effort(g.kept) {
			break
		}
	}
	o := &g.optimized
	o.forCasts, o.forBatches, o.forNearest = casts.quickerByTree(100), casts.quickerByTree(batchPercent), nearest.quickerByTree(100)
	return spent
}

// tryCast returns the effort of finding the closest hit by one route.
func (g *Grid) tryCast(cast *Cast, maxT float32, byTree bool) effort {
	c := castSearch{cast: cast, bound: maxT, best: kernel.Ranked{Key: noKey}, part: Part{Grid: g}}
	c.searchPart(byTree)
	return c.effort
}

// tryNearest returns the effort of finding the eight nearest, a usual number, by one route.
func (g *Grid) tryNearest(from geom.Vec3, mask layers.Mask, byTree bool) effort {
	var r Ranking
	r.reset(8, float32(math.Inf(1)))
	scratch := nearestScratches.Get().(*nearestScratch)
	defer nearestScratches.Put(scratch)
	s := nearestSearch{target: kernel.Target{Point: from, Mask: mask}, ranking: &r, scratch: scratch, part: Part{Grid: g}}
	s.searchPart(byTree)
	return s.effort
}
