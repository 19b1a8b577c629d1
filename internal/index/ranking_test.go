package index_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

func TestAnEmptyListHasNoNeighbors(t *testing.T) {
	var ranking index.Ranking
	index.List(nil).RankAllNeighbors(&ranking, geom.Vec3{}, gen.Inf, layers.All())
	if results := ranking.Results(); len(results) > 0 {
		t.Errorf("got %v", results)
	}
}

func TestAListGivesAllItsNeighborsInOrder(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		p := drawParted(r)
		from, mask := r.Corner(r.QueryBox(p.Scene)), r.Mask()
		reach := gen.Pick(r, gen.Inf, r.Reach(p.Scene, from))
		var want, ranked, visited []index.Neighbor
		for _, n := range p.scan.Nearest(from, reach, mask) {
			n.Index = p.positions[n.Index]
			want = append(want, index.Neighbor(n))
		}
		var ranking index.Ranking
		p.list.RankAllNeighbors(&ranking, from, reach, mask)
		for _, found := range ranking.Results() {
			ranked = append(ranked, p.list.Neighbor(found))
		}
		wantSame(t, "in one ranking", ranked, want)
		p.list.EachNeighbor(from, &reach, mask, func(n index.Neighbor) bool {
			visited = append(visited, n)
			return true
		})
		wantSame(t, "in rounds", visited, want)
	})
}
