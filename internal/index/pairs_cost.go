package index

import (
	"math"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// mayPairWith reports whether the bounds and masks of two levels allow any pair between them.
func (s side) mayPairWith(other side) bool {
	return s.anyMasks().pairWith(other.anyMasks()) && s.root().Bounds.Overlaps(other.root().Bounds)
}

// crossJoin returns the join with A in a and B in b, in its cheaper direction. It returns
// false if they can have no pair.
func crossJoin(a, b side) (join, bool) {
	if !a.mayPairWith(b) {
		return join{}, false
	}
	j := join{probe: a, target: b}
	if b.root().Len() < a.root().Len() {
		j = j.reversed()
	}
	fewer, more := j.probe.root().Len(), j.target.root().Len()
	// Even scanning the other side for each of so few costs less than locating all its items.
	if scanCost*float64(fewer) <= locateCost {
		j.byMasks = j.target.groups.exist()
		return j, true
	}
	// About √n samples are enough to meet a crowd. Each costs as much as a few lookups, so
	// they must also be few beside the smaller side.
	const itemsPerSample = 16
	samples := 1 + min(fewer/itemsPerSample, int(math.Sqrt(float64(more)))/2)
	// The side with fewer items is usually the one to look up. The other need not be tried
	// if merely finding the cells of its items would cost more.
	if cost := j.estimate(samples); cost > locateCost*float64(more) {
		if other := j.reversed(); other.estimate(samples) < cost {
			return other, true
		}
	}
	return j, true
}

func (j *join) reversed() join { return join{probe: j.target, target: j.probe, swapped: !j.swapped} }

// estimate returns the cost of j, from a number of evenly spaced items of the probe. It sets
// byMasks if that can spare any tests.
func (j *join) estimate(samples int) float64 {
	probe := j.probe.root()
	j.byMasks = j.target.groups.exist()
	var w Work
	step := probe.Len() / samples
	for i := range samples {
		item := &j.probe.Grid.items[int(probe.From)+i*step+step/2]
		if masksOf(&item.Proxy).pairWith(j.target.anyMasks()) {
			j.target.addLookup(&w, item)
		} else {
			j.byMasks = true
			w.Located++
		}
	}
	return w.Cost() * float64(probe.Len()) / float64(samples)
}

// addLookup adds to w about what it takes to find the pairs of an item in s.
func (s side) addLookup(w *Work, item *kernel.Item) {
	var q cell.Box
	if s.hasCells() {
		w.Located++
		s.Cover(&q, &item.Bounds)
		if !q.Clip(&s.Bounds) {
			return
		}
		if q.Widest() <= cell.MaxSpan {
			w.BoxTests += s.addCells(w, &q, masksOf(&item.Proxy))
			return
		}
	}
	region := regionOf(item)
	w.BoxTests += s.addQuery(w, &region)
}

// addQuery adds to w about what a box query of s takes, and returns about how many items it finds.
func (s side) addQuery(w *Work, r *kernel.Region) (found int64) {
	w.Queries++
	if !r.Touches(&s.root().Bounds, s.root().Layers) {
		return 0
	}
	var q cell.Box
	if s.hasCells() {
		s.Cover(&q, &r.Box)
		if q.Clip(&s.Bounds) && s.walkable(&q) {
			// A query does not look at groups.
			return s.addCells(w, &q, masks{})
		}
	}
	nodes, items := s.tree.Effort(&r.Box)
	w.Nodes += nodes
	w.Scanned += int64(items)
	// A few evenly spaced items tell whether it holds much of the level.
	const samples = 8
	root, held := s.root(), 0
	for i := range samples {
		if item := &s.Grid.items[int(root.From)+root.Len()*i/samples]; r.Touches(&item.Bounds, item.Layers) {
			held++
		}
	}
	return int64(min(root.Len()*held/samples, items))
}

// addCells adds to w about what it takes to compare a box with the entries in its cells, and
// returns about how many it meets. The middle cell stands for them all. Unless m is zero, only
// the groups that it can pair with count.
func (s side) addCells(w *Work, q *cell.Box, m masks) (met int64) {
	var middle [3]int32
	var probe cell.Probe
	for a := range middle {
		middle[a] = (q.Min[a] + q.Max[a]) >> (cell.Bits + 1)
		probe += q.AxisProbe(a, middle[a])
	}
	key := s.Key(middle[0], middle[1], middle[2])
	probe += cell.TagProbe(s.Tag(key))
	bucket, cells := s.Bucket(key), int(q.Cells())
	w.Visits += cells
	compare := func(from, to uint32) {
		w.WordTests += int64(cells) * int64(to-from)
		met += int64(cells) * int64(meeting(probe, s.Grid.entries.Words[from:to]))
	}
	if g := &s.groups; g.exist() && m != (masks{}) {
		for i := g.first[bucket]; i < g.first[bucket+1]; i++ {
			if m.pairWith(g.masks[i]) {
				compare(g.starts[i], g.starts[i+1])
			}
		}
	} else {
		compare(s.starts[bucket], s.starts[bucket+1])
	}
	return min(met, int64(s.root().Len()))
}

// meeting estimates how many words a probe meets. That is most of them if their boxes are
// too small for the cell to tell apart.
func meeting(probe cell.Probe, words []cell.Word) (met int) {
	const samples = 16 // so that a crowded bucket is as quick to judge as any
	for i, step := 0, 1+len(words)/samples; i < len(words); i += step {
		if probe.Meets(words[i]) {
			met += step
		}
	}
	return met
}
