package index_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

func positionOf(b kernel.Block) geom.AABB {
	at := func(axis int) float32 { return float32(b >> (axis * kernel.BlockBits) & (1<<kernel.BlockBits - 1)) }
	return geom.Point(geom.V(at(0), at(1), at(2)))
}

func TestTreeDividesSlotsAndSpaceAmongItsLeaves(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		var c index.Census
		proxies, from := len(count(&c, drawBlocks(r))), int32(r.Below(100))
		leafOf := make([]int32, len(c.Tallies))
		made := index.Tree{}.Append(slices.Clone(c.Tallies[index.FirstID:]), from, leafOf)
		if root := made[0]; root.From != from || root.Len() != proxies {
			t.Fatalf("%d proxies from slot %d have the root %+v", proxies, from, root)
		}

		// Each block stands for a point, so that the bounds tell where the blocks went.
		held := make([]int, len(made))
		for _, tally := range c.Tallies[index.FirstID:] {
			at := leafOf[tally.ID]
			leaf := &made[at]
			if held[at] == 0 {
				leaf.Bounds = positionOf(tally.Block)
			}
			leaf.Bounds, leaf.Layers = leaf.Bounds.Union(positionOf(tally.Block)), layers.Of(int(at%32))
			held[at] += int(tally.Count)
		}
		made.Refit()

		for i, n := range made {
			if n.Leaf() {
				if n.Len() != held[i] || n.Len() == 0 {
					t.Fatalf("leaf %+v was given %d proxies", n, held[i])
				}
				continue
			}
			first, second := made[i : i+int(n.Size)].Children()
			a, b := first[0], second[0]
			want := index.Node{Bounds: a.Bounds.Union(b.Bounds), Layers: a.Layers.Union(b.Layers), From: a.From, To: b.To, Size: 1 + a.Size + b.Size}
			if n != want || a.To != b.From || a.Bounds.Overlaps(b.Bounds) {
				t.Fatalf("%+v has the children\n%+v and\n%+v", n, a, b)
			}
		}
	})
}

func TestEffortCountsTheNodesTestedAndTheProxiesReached(t *testing.T) {
	span := func(from, to float32) geom.AABB { return geom.AABB{Min: geom.V(from, 0, 0), Max: geom.V(to, 0, 0)} }
	tree := index.Tree{
		{Bounds: span(0, 5), To: 111, Size: 5},
		{Bounds: span(0, 3), To: 11, Size: 3},
		{Bounds: span(0, 1), To: 1, Size: 1},
		{Bounds: span(2, 3), From: 1, To: 11, Size: 1},
		{Bounds: span(4, 5), From: 11, To: 111, Size: 1},
	}
	for _, c := range []struct {
		box            geom.AABB
		nodes, proxies int
	}{{span(6, 7), 1, 0}, {span(5, 6), 3, 100}, {span(1.5, 1.5), 5, 0}, {span(1, 2), 5, 11}, {span(0, 5), 5, 111}} {
		if nodes, proxies := tree.Effort(&c.box); nodes != c.nodes || proxies != c.proxies {
			t.Errorf("%v meets %d nodes and %d proxies, want %d and %d", c.box, nodes, proxies, c.nodes, c.proxies)
		}
	}
}

func TestALevelWithoutCellsIsOneLeafAroundItsItemsAlone(t *testing.T) {
	floor := kernel.Proxy{Bounds: geom.AABB{Min: geom.V(-gen.Inf, -1, 0), Max: geom.V(gen.Inf, 0, 9)}, Layers: layers.Of(1)}
	pole := kernel.Proxy{Bounds: geom.AABB{Min: geom.V(1, 2, 3), Max: geom.V(1, gen.Inf, 3)}, Layers: layers.Of(5)}
	onNoLayer := kernel.Proxy{Bounds: geom.Point(geom.V(0, -99, 99))}
	// With no crates the grid is scanned. With many, the floor and the pole are the oversized list.
	for _, crates := range []int32{0, 1000} {
		proxies := []kernel.Proxy{onNoLayer, floor, pole}
		for i := range crates {
			at := geom.V(float32(i%10), float32(i/10%10), float32(i/100-99))
			proxies = append(proxies, kernel.Proxy{Bounds: geom.Box(at, geom.V(0.4, 0.4, 0.4)), Layers: layers.Of(0)})
		}
		var g index.Grid
		g.Rebuild(proxies, index.Options{})
		want := index.Tree{{Bounds: floor.Bounds.Union(pole.Bounds), Layers: layers.Of(1, 5), From: crates, To: crates + 2, Size: 1}}
		if got := g.LastTree(); !slices.Equal(got, want) {
			t.Errorf("with %d crates, got %+v, want %+v", crates, got, want)
		}
	}
}

func TestChoosingRoutesInAHeapCostsAboutAsMuchAsTheTree(t *testing.T) {
	const count, mostPerBox = 30_000, 600
	for _, growth := range []float32{0, 1} {
		proxies := make([]kernel.Proxy, count)
		for i := range proxies {
			proxies[i] = kernel.Proxy{Bounds: geom.AABB{}.Grow(1 + growth*float32(i)), Layers: layers.All()}
		}
		var g index.Grid
		g.Rebuild(proxies, index.Options{})
		g.Optimize()
		if work := g.TrialWork() / count; work > mostPerBox {
			t.Errorf("with each box %v larger than the last, the work is %d a box, want at most %d", growth, work, mostPerBox)
		}
	}
}
