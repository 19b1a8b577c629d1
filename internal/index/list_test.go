package index_test

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/refcount"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
	"github.com/spatial/spatial/ray"
)

// parted is one scene dealt into several parts with some dead proxies, and a scan of the
// same proxies in which the dead are empty slots.
type parted struct {
	*gen.Scene
	list      index.List
	scan      oracle.Scan
	positions []int // in the list, of each proxy of the scan
}

func drawParted(r gen.Rand) *parted {
	p := &parted{Scene: r.Scene(r.Below(gen.Pick(r, 20, 300, 2000)))}
	for rest := p.Proxies; len(rest) > 0; {
		n := 1 + r.Below(len(rest))
		if len(p.list) == 4 {
			n = len(rest)
		}
		part, proxies := index.Part{Grid: new(index.Grid)}, make([]kernel.Proxy, n)
		deadOneIn := gen.Pick(r, 0, 1, 2, 20)
		if deadOneIn > 0 {
			part.Dead = new(index.Tombstones)
		}
		for i, proxy := range rest[:n] {
			proxies[i] = kernel.Proxy(proxy)
			if deadOneIn > 0 && r.OneIn(deadOneIn) {
				part.Dead.Add(int32(i), new(refcount.Pool[index.TombstonePage]))
				proxy = hashgrid.Proxy{}
			}
			p.scan, p.positions = append(p.scan, proxy), append(p.positions, len(p.list)*index.MaxProxies+i)
		}
		part.Grid.Rebuild(proxies, index.Options{CellSize: gen.Pick(r, 0, 0, r.CellSize(p.Scene))})
		if r.OneIn(2) {
			part.Grid.Optimize()
			if r.OneIn(2) {
				part.Grid.TakeTree(true)
			}
		}
		p.list, rest = append(p.list, part), rest[n:]
	}
	return p
}

func checkParted(t *testing.T, property func(*rapid.T, gen.Rand, *parted)) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		p := drawParted(r)
		for range 8 {
			property(t, r, p)
		}
	})
}

func wantSame[T comparable](t *rapid.T, what string, got, want []T) {
	if !slices.Equal(got, want) {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func TestAListFindsTheLiveProxiesInAVolume(t *testing.T) {
	checkParted(t, func(t *rapid.T, r gen.Rand, p *parted) {
		v, mask := r.Volume(p.Scene), r.Mask()
		got := p.list.AppendIDs(nil, v, mask)
		slices.Sort(got)
		wantSame(t, "IDs", got, p.scan.Overlapping(v, mask))
	})
}

func TestAListRanksTheLiveHitsOfAllItsParts(t *testing.T) {
	checkParted(t, func(t *rapid.T, r gen.Rand, p *parted) {
		shot, maxT := r.Ray(p.Scene)
		cast := &index.Cast{Box: geom.Point(shot.Origin), Motion: shot.Dir, Mask: r.Mask()}
		var want, visited, closest []index.Hit
		for _, hit := range p.scan.Raycast(shot, maxT, cast.Mask) {
			hit.Index = p.positions[hit.Index]
			want = append(want, index.Hit(hit))
		}
		if hit, ok := p.list.ClosestHit(cast, maxT); ok {
			closest = append(closest, hit)
		}
		wantSame(t, "the closest hit", closest, want[:min(len(want), 1)])
		batch := make([]index.Hit, 1)
		p.list.ClosestHits(batch, []ray.Ray{shot}, maxT, cast.Mask)
		wantSame(t, "a batch", batch, append(closest, index.Hit{Index: -1, T: gen.Inf})[:1])
		wantSame(t, "any hit", []bool{p.list.AnyHit(cast, maxT)}, []bool{len(want) > 0})
		p.list.EachHit(cast, &maxT, func(hit index.Hit) bool {
			visited = append(visited, hit)
			return true
		})
		wantSame(t, "the hits in order", visited, want)
	})
}

func TestAListRanksTheLiveNeighborsInAllItsParts(t *testing.T) {
	checkParted(t, func(t *rapid.T, r gen.Rand, p *parted) {
		from, mask, k := r.Position(p.Scene), r.Mask(), gen.Pick(r, 1, 8, 40)
		reach := r.Reach(p.Scene, from)
		var want, best, visited []index.Neighbor
		for _, n := range p.scan.Nearest(from, reach, mask) {
			n.Index = p.positions[n.Index]
			want = append(want, index.Neighbor(n))
		}
		var ranking index.Ranking
		p.list.RankNearest(&ranking, from, k, reach, mask)
		for _, found := range ranking.Results() {
			best = append(best, p.list.Neighbor(found))
		}
		wantSame(t, "the nearest", best, want[:min(len(want), k)])
		p.list.EachNeighbor(from, &reach, mask, func(n index.Neighbor) bool {
			visited = append(visited, n)
			return len(visited) < 100
		})
		wantSame(t, "the neighbors in order", visited, want[:min(len(want), 100)])
	})
}

func TestPartsPairOnlyTheirLiveProxies(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		p := drawParted(r)
		var got, want [][2]int
		for _, pair := range p.scan.Pairs() {
			want = append(want, [2]int{p.positions[pair.A], p.positions[pair.B]})
		}
		for a, part := range p.list {
			for b := a; b < len(p.list); b++ {
				var pairs []index.Pair
				if b == a {
					pairs = part.AppendPairs(nil)
				} else {
					pairs = part.AppendPairsWith(nil, p.list[b])
				}
				for _, pair := range pairs {
					got = append(got, [2]int{a*index.MaxProxies + int(pair.A), b*index.MaxProxies + int(pair.B)})
				}
			}
		}
		slices.SortFunc(got, func(x, y [2]int) int { return cmp.Or(x[0]-y[0], x[1]-y[1]) })
		wantSame(t, "pairs", got, want)
	})
}
