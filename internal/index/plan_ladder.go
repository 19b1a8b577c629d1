package index

import (
	"math"

	"github.com/spatial/spatial/oversized"
)

// This file works out the cost of every cell size at once. Each box of the sample marks the
// rungs at which its cost changes, and one pass from small to large adds up the changes.

// step is what changes when the cell size rises to a rung.
type step struct {
	fitting   boxSum      // the boxes that become short enough
	taken     boxSum      // those that are short enough and also have company
	neighbors neighborSum // of the taken boxes
}

// boxSum describes some boxes.
type boxSum struct {
	count int32
	price float32
	// A box with sides x, y and z covers 1 + (x+y+z)/size + (xy+yz+zx)/size² + xyz/size³
	// cells. These are the sums of the three numerators.
	lengths, areas, volumes float64
}

func (t *boxSum) add(u *boxSum) {
	t.count += u.count
	t.price += u.price
	t.lengths += u.lengths
	t.areas += u.areas
	t.volumes += u.volumes
}

// cells returns the number of cells that all the boxes cover.
func (t *boxSum) cells(size float32) float64 {
	inverse := 1 / float64(size)
	sum := float64(t.volumes*inverse) + t.areas
	sum = float64(sum*inverse) + t.lengths
	return float64(sum*inverse) + float64(t.count)
}

// neighborSum counts the neighbors that some boxes have in the sample.
type neighborSum struct {
	pairing, ignored float32 // within half a cell, by whether the two can pair
	blurred          float32 // those that can pair and are within a quantum
	ignoring         float32 // how many of the boxes ignore their neighbors
}

func (t *neighborSum) add(u *neighborSum) {
	t.pairing += u.pairing
	t.ignored += u.ignored
	t.blurred += u.blurred
	t.ignoring += u.ignoring
}

// A neighbor that is ignored still counts for a little, because queries meet it. It counts
// for more after the first level, because the boxes of the earlier ones meet it too.
const ignoredShare, laterIgnoredShare = 1.0 / 32, 1.0 / 8

// Past heapNeighbors for each box, those count only by their square root. Otherwise a heap,
// which no cells can part, would be cut into as many as the budget allows.
const heapNeighbors = 4096

// testsCost returns what it costs to test some neighbors. They belong to so many boxes, which
// cover so many cells in all.
func (s *sample) testsCost(t *neighborSum, boxes, cells float64) float64 {
	each, share := s.population/float64(s.compared), ignoredShare
	if s.earlier > 0 {
		share = laterIgnoredShare
	}
	pairing, ignored := float64(each*float64(t.pairing)), float64(each*float64(t.ignored))
	// A box is tested with those that it ignores only until its bucket is overfull, for then
	// the bucket is sorted into groups.
	tested := min(ignored, float64(overfull*float64(t.ignoring)))
	untested := ignored - tested
	near := pairing + tested + float64(share*min(untested, math.Sqrt(float64(untested*heapNeighbors*boxes))))
	blurred := max(float64(each*float64(t.blurred))-float64(fewBlurred*boxes), 0)
	return float64(testCost*near*math.Sqrt(cells/boxes)) + float64(blurCost*blurred)
}

// fillLadder records each box of v on the rungs at which its cost changes. It returns the
// smallest size at which any is taken.
func (s *sample) fillLadder(v *view, reach oversized.Reach) (lowest rung) {
	lowest = v.largestUseful + 1
	for i := range v.boxes {
		b := &v.boxes[i]
		b.fitsFrom = b.smallestCell(reach)
		lowest = min(lowest, max(b.fitsFrom, b.companyFrom()))
	}
	// Each further level must be joined with all the earlier ones. Raising the price of one
	// also stops a run of levels that each take a little. It doubles by the third level.
	passOn := float32(passOnCost / 4 * float32(4+s.earlier*s.earlier))
	for i := range v.boxes {
		b := &v.boxes[i]
		from := max(b.fitsFrom, b.companyFrom())
		if from > v.largestUseful {
			continue
		}
		x, y, z := float64(b.side.X), float64(b.side.Y), float64(b.side.Z)
		box := boxSum{1, s.outlooks[i].price + passOn, x + y + z, float64(x*y) + float64(z*(x+y)), float64(x * y * z)}
		s.ladder[max(b.fitsFrom, lowest)].fitting.add(&box)
		s.ladder[from].taken.add(&box)
		s.addNeighbors(b, &s.outlooks[i], from, v.largestUseful)
	}
	return lowest
}

// addNeighbors records the neighbors of b on the rungs between from and highest.
func (s *sample) addNeighbors(b *sampled, o *outlook, from, highest rung) {
	var ignored float32
	for k, count := range s.counts {
		gap := b.gap(k)
		if gap+withinHalfCell > highest {
			break
		}
		pairing, near := float32(o.nearShare*count), &s.ladder[max(gap+withinHalfCell, from)].neighbors
		near.pairing += pairing
		near.ignored += count - pairing
		ignored += count - pairing
		if gap+withinQuantum <= highest {
			s.ladder[max(gap+withinQuantum, from)].neighbors.blurred += pairing
		}
	}
	if ignored == 0 {
		return
	}
	s.ladder[from].neighbors.ignoring += 1 - o.nearShare
	// The crowd that b ignores hides any neighbors beyond it. Cells far larger than b would
	// hold those too, so take them to be as many, and like the rest of the scene.
	if far := max(b.ownSize()+2*octave, from); far <= highest {
		s.ladder[far].neighbors.pairing += float32(o.farShare * ignored)
	}
}

const (
	// mostEntries keeps the mean number of cells that a box covers within oversized.Budget.
	mostEntries = 7
	// hopeless is how many times the least cost a size may have, and still be chosen for the
	// sake of queries.
	hopeless = 2
)

// climb adds to s.choices each cell size that is worth trying for a view and a reach.
func (s *sample) climb(v *view, reach oversized.Reach) {
	lowest := s.fillLadder(v, reach)
	each := s.population / float64(s.compared)
	least := math.Inf(1) // the cost of the best size that takes every box
	var sum step
	for r := lowest; r <= v.largestUseful; r++ {
		sum.fitting.add(&s.ladder[r].fitting)
		sum.taken.add(&s.ladder[r].taken)
		sum.neighbors.add(&s.ladder[r].neighbors)

		lonely, kept := sum.fitting.count-sum.taken.count, &sum.taken
		if lonelyShare*lonely < sum.fitting.count { // too few to be passed on
			kept = &sum.fitting
		}
		boxes, cells := float64(kept.count), kept.cells(r.length())
		if cells > mostEntries*boxes {
			continue
		}
		neighbors := float64(each * float64(sum.neighbors.pairing+sum.neighbors.ignored))
		buckets := float64(boxes*boxes) / (boxes + neighbors)
		cost := cells + s.testsCost(&sum.neighbors, boxes, cells) + float64(bucketCost*buckets) + float64(float64(v.surcharge)*boxes)
		saving := float64(kept.price) - cost
		if int(kept.count) == len(v.boxes) {
			// With every box taken, tests only grow, so no later size can win once they are costly.
			if cost > hopeless*least {
				break
			}
			least = min(least, cost)
			saving += max(float64(levelCost*boxes), float64(levelShare*cost))
		}
		s.choices = append(s.choices, choice{
			view: v, size: r.length(), reach: reach, taken: int(kept.count), fitting: int(sum.fitting.count),
			cells: cells, neighbors: neighbors, cost: cost, saving: saving,
		})
	}
	clear(s.ladder[lowest : v.largestUseful+1])
}
