package index

import (
	"math"

	"github.com/spatial/spatial/oversized"
)

// This file works out the cost of every cell size at once. Each box of the sample marks the
// sizes at which its cost changes, and one pass from small to large adds up the changes.

// step is what changes when the cell size rises to a rung of the ladder.
type step struct {
	taken       int32   // boxes that become short enough and have company
	price       float32 // of those that are taken
	lonely      int32   // boxes that are short enough, but have no company yet
	lonelyPrice float32
	ignoring    float32 // how many of them ignore their neighbors
	// Their neighbors that come within half a cell, by whether they can pair, and those of the
	// first that come within a quantum.
	pairing, ignored, blurred float32
	// Boxes with sides x, y and z cover 1 + (x+y+z)/size + (xy+yz+zx)/size² + xyz/size³ cells.
	// These are the sums of the three numerators.
	lengths, areas, volumes float64
}

func (t *step) add(u *step) {
	t.taken += u.taken
	t.price += u.price
	t.lonely += u.lonely
	t.lonelyPrice += u.lonelyPrice
	t.ignoring += u.ignoring
	t.pairing += u.pairing
	t.ignored += u.ignored
	t.blurred += u.blurred
	t.lengths += u.lengths
	t.areas += u.areas
	t.volumes += u.volumes
}

// cells returns the number of cells that all the taken boxes cover.
func (t *step) cells(size float32) float64 {
	inverse := 1 / float64(size)
	sum := float64(t.volumes*inverse) + t.areas
	sum = float64(sum*inverse) + t.lengths
	return float64(sum*inverse) + float64(t.taken)
}

// queryShare is how much a neighbor counts for if it is never tested. Queries still meet
// it, so an endless crowd must not share a cell.
const queryShare = 1.0 / 32

// tests returns the cost of testing the taken boxes with their neighbors, of which each
// stands for a number of proxies. The more cells a box covers, the more it shares with each.
func (t *step) tests(each, cellsEach float64) float64 {
	pairing, ignored, blurred := float64(each*float64(t.pairing)), float64(each*float64(t.ignored)), float64(each*float64(t.blurred))
	// A box is tested with those that it ignores only until its bucket is overfull, for then
	// the bucket is sorted into groups.
	tested := min(ignored, float64(overfull*float64(t.ignoring)))
	neighbors := pairing + tested + float64(queryShare*(ignored-tested))
	blurred = max(blurred-float64(fewBlurred*t.taken), 0)
	return float64(testCost*neighbors*math.Sqrt(cellsEach)) + float64(blurCost*blurred)
}

// fillLadder records each box of v on the rungs at which its cost changes. It returns the
// range of sizes worth trying.
func (s *sample) fillLadder(v *view, reach oversized.Reach) (lowest, highest rung) {
	lowest, highest = noGap, v.largestUseful
	// Each further level must be joined with all the earlier ones. Raising the price of one
	// also stops a run of levels that each take a little.
	passOn := float32(passOnCost * float32(1+s.earlier*s.earlier))
	for i := range v.boxes {
		b, price, share := &v.boxes[i], s.prices[i]+passOn, s.shares[i]
		fits := b.fitsFrom(reach)
		from := max(fits, b.companyFrom())
		if from > highest {
			continue
		}
		lowest = min(lowest, from)
		if fits < from {
			s.loners = append(s.loners, loner{fits, price})
			s.ladder[from].lonely--
			s.ladder[from].lonelyPrice -= price
		}
		x, y, z := float64(b.side.X), float64(b.side.Y), float64(b.side.Z)
		t := &s.ladder[from]
		t.taken++
		t.price += price
		t.ignoring += 1 - share
		t.lengths += x + y + z
		t.areas += float64(x*y) + float64(z*(x+y))
		t.volumes += float64(x * y * z)
		for k, count := range s.counts {
			gap := b.gap(k)
			if gap+withinHalfCell > highest {
				break
			}
			pairing, near := float32(share*count), &s.ladder[max(gap+withinHalfCell, from)]
			near.pairing += pairing
			near.ignored += count - pairing
			if gap+withinQuantum <= highest {
				s.ladder[max(gap+withinQuantum, from)].blurred += pairing
			}
		}
	}
	// A tiny box may fit hundreds of rungs below the first that is worth trying.
	for _, l := range s.loners {
		t := &s.ladder[max(l.fits, lowest)]
		t.lonely++
		t.lonelyPrice += l.price
	}
	s.loners = s.loners[:0]
	return min(lowest, highest+1), highest
}

// loner is a box that fits cells too small for it to have company in.
type loner struct {
	fits  rung
	price float32
}

// mostEntries keeps the mean number of cells that a box covers within oversized.Budget.
const mostEntries = 7

// hopeless is how many times the least cost a size may have and still be chosen for the
// sake of queries.
const hopeless = 2

// climb adds to s.choices each cell size that is worth trying for a view and a reach.
func (s *sample) climb(v *view, reach oversized.Reach) {
	lowest, highest := s.fillLadder(v, reach)
	each := s.population / float64(s.compared)
	var sum step
	least := math.Inf(1) // cost with every box taken
	for r := lowest; r <= highest; r++ {
		sum.add(&s.ladder[r])
		taken, cells := float64(sum.taken), sum.cells(r.length())
		if cells > mostEntries*taken {
			continue
		}
		neighbors := float64(each * float64(sum.pairing+sum.ignored))
		buckets := float64(taken*taken) / (taken + neighbors)
		cost := cells + sum.tests(each, cells/taken) + float64(bucketCost*buckets) + float64(float64(v.surcharge)*taken)

		saving, kept := float64(sum.price)-cost, sum.taken
		if lonelyShare*sum.lonely < sum.taken+sum.lonely { // too few to be passed on
			kept += sum.lonely
			saving += float64(sum.lonelyPrice) - float64(lonelyCost*float64(sum.lonely))
		}
		if int(kept) == len(v.boxes) {
			saving += float64(levelCost * float64(kept))
		}
		s.choices = append(s.choices, choice{
			view: v, size: r.length(), reach: reach, taken: int(sum.taken), lonely: int(sum.lonely),
			cells: cells, neighbors: neighbors, cost: cost, saving: saving,
		})
		// With every box taken, tests only grow, so no later size can win once they are costly.
		if int(sum.taken) == len(v.boxes) {
			least = min(least, cost)
			if cost > hopeless*least {
				break
			}
		}
	}
	clear(s.ladder[lowest : highest+1])
}
