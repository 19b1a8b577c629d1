package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
)

// crossJoin returns the join with A in a and B in b, in its cheaper direction.
// It returns false if they can have no pair.
func crossJoin(a, b side) (join, bool) {
	if !a.root().Bounds.Overlaps(b.root().Bounds) {
		return join{}, false
	}
	fewer, more := min(a.root().Len(), b.root().Len()), max(a.root().Len(), b.root().Len())
	// Enough to meet a crowd, and few enough to cost little beside either direction.
	samples := 1 + min(fewer/16, int(math.Sqrt(float64(more)))/2)
	if b.probeCost(a, samples) < a.probeCost(b, samples) {
		return join{probe: b, target: a, swapped: true}, true
	}
	return join{probe: a, target: b}, true
}

// probeCost estimates the cost of looking up s in target, from evenly spaced items.
func (s side) probeCost(target side, samples int) float64 {
	items, total := s.root(), 0.0
	for i := range samples {
		total += target.lookupCost(&s.Grid.items[int(items.From)+items.Len()/samples*i].Bounds)
	}
	return total * float64(items.Len())
}

// lookupCost estimates the cost of finding what a box overlaps, in items scanned.
func (s side) lookupCost(box *geom.AABB) float64 {
	const (
		perBox         = 3  // finding its cells
		perCell        = 6  // making a record, and reaching its bucket
		entriesPerItem = 6  // words that are compared in the time of one item
		perCandidate   = 4  // testing a pair of real boxes
		perNode        = 10 // of the tree
		perSearch      = 20 // starting a box query
	)
	scan := float64(perSearch + s.root().Len())
	if !s.hasCells() {
		return scan
	}
	var q cell.Box
	if s.Cover(&q, box); !q.Clip(&s.Bounds) {
		return perBox
	}
	if q.Widest() > cell.MaxSpan && !s.walkable(&q) { // so it goes by the tree
		nodes, items := s.tree.Effort(box)
		return float64(perSearch + perNode*nodes + items)
	}
	// The middle cell stands for them all.
	var middle [3]int32
	var probe cell.Probe
	for a := range middle {
		middle[a] = (q.Min[a] + q.Max[a]) >> (cell.Bits + 1)
		probe += q.AxisProbe(a, middle[a])
	}
	key := s.Key(middle[0], middle[1], middle[2])
	bucket := s.Bucket(key)
	words := s.Grid.entries.Words[s.starts[bucket]:s.starts[bucket+1]]
	each := perCell + len(words)/entriesPerItem + perCandidate*meeting(probe+cell.TagProbe(s.Tag(key)), words)
	return perBox + min(float64(q.Cells()*float64(each)), scan)
}

// meeting estimates how many words a probe meets. That is most of them if their boxes
// are too small for the cell to tell apart.
func meeting(probe cell.Probe, words []cell.Word) (met int) {
	const samples = 16 // so that a crowded bucket is as quick to judge as any
	for i, step := 0, 1+len(words)/samples; i < len(words); i += step {
		if probe.Meets(words[i]) {
			met += step
		}
	}
	return met
}
