package index

import "github.com/spatial/spatial/oversized"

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
// stands for a number of proxies.
func (t *step) tests(each float64) float64 {
	pairing, ignored, blurred := float64(each*float64(t.pairing)), float64(each*float64(t.ignored)), float64(each*float64(t.blurred))
	// A box is tested with those that it ignores only until its bucket is overfull, for then
	// the bucket is sorted into groups.
	tested := min(ignored, float64(overfull*float64(t.ignoring)))
	neighbors := pairing + tested + float64(queryShare*(ignored-tested))
	blurred = max(blurred-float64(fewBlurred*t.taken), 0)
	return float64(testCost*neighbors) + float64(blurCost*blurred)
}

// fillLadder records each box of v on the rungs at which its cost changes. It returns the
// range of sizes worth trying. Above it, every box is taken and no more neighbors are known.
func (s *sample) fillLadder(v *view, reach oversized.Reach) (lowest, highest rung) {
	lowest = noGap
	for i := range v.boxes {
		b := &v.boxes[i]
		lowest = min(lowest, max(b.fitsFrom(reach), b.companyFrom()))
		if size := b.ownSize(); size < topRung {
			highest = max(highest, size)
		}
		for _, gap := range b.gaps {
			if gap != noGap {
				highest = max(highest, min(gap+withinHalfCell, topRung))
			}
		}
	}
	// Each further level must be joined with all the earlier ones. Raising the price of one
	// also stops a run of levels that each take a little.
	passOn := float32(passOnCost * float32(1+s.earlier*s.earlier))
	lowest = min(lowest, highest+1)
	for i := range v.boxes {
		b := &v.boxes[i]
		fits := max(b.fitsFrom(reach), lowest)
		from, price := max(fits, b.companyFrom()), s.prices[i]+passOn
		if from > highest {
			continue
		}
		s.ladder[from].lonely--
		s.ladder[from].lonelyPrice -= price
		s.ladder[fits].lonely++
		s.ladder[fits].lonelyPrice += price
		x, y, z := float64(b.side.X), float64(b.side.Y), float64(b.side.Z)
		t := &s.ladder[from]
		t.taken++
		t.price += price
		t.lengths += x + y + z
		t.areas += float64(x*y) + float64(z*(x+y))
		t.volumes += float64(x * y * z)
		share := s.shares[i]
		t.ignoring += 1 - share
		s.eachNeighbor(b, highest-withinHalfCell, func(gap rung, count float32) {
			pairing, near := float32(share*count), &s.ladder[max(gap+withinHalfCell, from)]
			near.pairing += pairing
			near.ignored += count - pairing
			s.ladder[min(max(gap+withinQuantum, from), highest+1)].blurred += pairing
		})
	}
	return lowest, highest
}

// mostEntries keeps the mean number of cells that a box covers within oversized.Budget.
const mostEntries = 7

// progress is the least share of the cost that a larger size must save. Without it, a cost
// that only levels off would draw the size up for ever.
const progress = 0.005

// climb tries each cell size for a view and a reach, and keeps the best choice in best.
func (s *sample) climb(v *view, reach oversized.Reach, best *choice) {
	lowest, highest := s.fillLadder(v, reach)
	perCompared := s.population / float64(s.compared)
	var sum step
	for r := lowest; r <= highest; r++ {
		sum.add(&s.ladder[r])
		taken := float64(sum.taken)
		neighbors := float64(perCompared * float64(sum.pairing+sum.ignored))
		tests := sum.tests(perCompared)
		cells := sum.cells(r.length())
		cost := cells + tests + float64(bucketCost*taken*taken)/(taken+neighbors) + float64(float64(v.surcharge)*taken)
		saving := float64(sum.price) - cost
		kept := sum.taken
		if lonelyShare*sum.lonely < sum.taken+sum.lonely { // too few to be passed on
			kept += sum.lonely
			saving += float64(sum.lonelyPrice) - float64(lonelyCost*float64(sum.lonely))
		}
		if int(kept) == len(v.boxes) {
			saving += float64(levelCost * float64(kept))
		}
		if saving > best.saving+float64(progress*cost) && cells <= mostEntries*taken {
			*best = choice{v, r.length(), reach, int(sum.taken), int(sum.lonely), cost / taken, saving}
		}
	}
	clear(s.ladder[lowest : highest+2])
}
