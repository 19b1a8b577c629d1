package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// FirstNeighbor passes accept the proxies within maxDistance of p, nearest first, and returns
// the first that it takes.
func (l List) FirstNeighbor(p geom.Vec3, maxDistance float32, mask layers.Mask, accept func(Neighbor) bool) (first Neighbor, found bool) {
	l.eachNeighbor(p, fewExpected, &maxDistance, mask, func(n Neighbor) bool {
		if accept(n) {
			first, found = n, true
		}
		return !found
	})
	return first, found
}

// eachNeighbor is EachNeighbor with the size of its first round.
func (l List) eachNeighbor(p geom.Vec3, k int, bound *float32, mask layers.Mask, visit func(Neighbor) bool) {
	r := Ranking{among: l.Len()}
	s := nearestSearch{target: kernel.Target{Point: p, Mask: mask}, ranking: &r}
	search := func() {
		if r.passed > 0 && r.k == r.among { // the last round
			s.measureAll(l)
		} else {
			s.search(l)
		}
	}
	r.inOrder(l, k, bound, search, func(found kernel.Ranked) bool {
		return found.Measure() <= *bound && visit(l.Neighbor(found))
	})
}

// RankAllNeighbors is RankNearest with no limit on k, for a finite p. It measures every
// proxy, which is quicker when a good part of them are within maxDistance.
func (l List) RankAllNeighbors(r *Ranking, p geom.Vec3, maxDistance float32, mask layers.Mask) {
	s := nearestSearch{target: kernel.Target{Point: p, Mask: mask}, ranking: r}
	r.among = l.Len()
	r.reset(math.MaxInt, maxDistance)
	s.measureAll(l)
}

// measureAll offers the ranking every item, in the order that they are stored. That reads
// each once, where a search of the cells meets some several times.
func (s *nearestSearch) measureAll(l List) {
	if !(s.ranking.bound >= 0) {
		return
	}
	scratch := nearestScratches.Get().(*nearestScratch)
	s.scratch = scratch
	for i, part := range l {
		s.part, s.base = part, keyBase(i)
		for from := 0; from < part.Grid.kept; from += len(scratch.slots) {
			batch := scratch.slots[:min(len(scratch.slots), part.Grid.kept-from)]
			for j := range batch {
				batch[j] = int32(from + j)
			}
			s.measure(batch)
		}
	}
	nearestScratches.Put(scratch)
}
