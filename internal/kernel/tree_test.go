package kernel_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

// drawTree returns nodes whose children are items, runs and later nodes. Their boxes are those of
// the items, and need not hold what is under them.
func drawTree(r gen.Rand, n int) (*gen.Scene, []kernel.Node, []kernel.Item) {
	s, items := drawItems(r, n%60+1)
	nodes, nodeOneIn := make([]kernel.Node, n+1), gen.Pick(r, 1, 2, 4)
	for i := range nodes {
		for lane := range 1 + r.Below(gen.Pick(r, kernel.Fanout, 100))%kernel.Fanout {
			slot := r.Below(len(items))
			child := gen.Pick(r, kernel.ItemLeaf, kernel.ItemLeaf, kernel.ItemLeaf, kernel.RunLeaf) + kernel.Child(slot)
			if i < n && r.OneIn(nodeOneIn) {
				child = kernel.Child(i + 1 + r.Below(min(n-i, 20)))
			}
			nodes[i].Set(lane, child, &items[slot].Bounds, items[slot].Layers)
		}
	}
	return s, nodes, items
}

// stateOf returns the parts of a descent that are defined, and makes room for it to go on.
func stateOf(d *kernel.Descent) []uint32 {
	state := slices.Concat(bitsOf(d.Top, d.Found, d.Spent), bitsOf(d.Limit), bitsOf(d.Keys[1:d.Top+1]...),
		bitsOf(d.Children[:d.Top+1]...), bitsOf(d.Keys[d.Found:]...), bitsOf(d.Children[d.Found:]...))
	for !d.CanOpen() && d.Top > 0 {
		if len(d.TakeItems()) == 0 {
			d.Pop()
		}
	}
	return state
}

func drawCastDescent(r gen.Rand, s *gen.Scene) (d kernel.CastDescent) {
	c := drawCast(r, s)
	d.Aim(&c)
	d.Limit, d.Slack = int32(math.Float32bits(gen.Pick[float32](r, 0, 1, math.MaxFloat32))), gen.Pick[uint32](r, kernel.KeyMargin, kernel.NoBet)
	d.Reset(0, gen.Pick(r, 1, 9, kernel.DescentRoom))
	return d
}

func TestDescendEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, nodes, items := drawTree(r, n)
		start := drawCastDescent(r, s)
		return func(k passes, m *memory) (all []uint32) {
			d, nodes, items := guardedOne(m, start), guarded(m, nodes), guarded(m, items)
			for range 8 {
				k.Descend(d, nodes, items)
				all = append(all, stateOf(&d.Descent)...)
			}
			return all
		}
	})
}

func TestDescendEachEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, nodes, items := drawTree(r, n)
		starts := times(1+n%32, func() kernel.CastDescent { return drawCastDescent(r, s) })
		return func(k passes, m *memory) (all []uint32) {
			descents, nodes, items := guarded(m, starts), guarded(m, nodes), guarded(m, items)
			var casts []*kernel.CastDescent
			for i := range descents {
				casts = append(casts, &descents[i])
			}
			for round := 0; round < 12 && len(casts) > 0; round++ {
				all = append(all, k.DescendEach(casts, nodes, items))
				for _, d := range casts {
					all = append(all, stateOf(&d.Descent)...)
				}
				casts = slices.DeleteFunc(casts, func(d *kernel.CastDescent) bool { return !d.CanOpen() })
			}
			return all
		}
	})
}

func TestGatherAndGatherItemsEqualTheirTwins(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, nodes, items := drawTree(r, n)
		target := kernel.Target{Point: r.Position(s), Mask: r.Mask()}
		if !target.Point.Finite() {
			return nil
		}
		var start kernel.NearDescent
		start.Aim(&target, gen.Pick[float32](r, 1, 0x1p-60, 0x1p60))
		start.LowerLimit(gen.Pick(r, gen.Inf, gen.Inf, 4*s.Unit))
		start.Reset(0, gen.Pick(r, 1, 9, kernel.DescentRoom))
		from, to := drawRange(r, len(items))
		start.Wanted = int32(r.Below(kernel.Fanout + 1))
		return func(k passes, m *memory) (all []uint32) {
			d, nodes, items := guardedOne(m, start), guarded(m, nodes), guarded(m, items)
			for range 8 {
				k.Gather(d, nodes, items)
				all = append(all, uint32(k.GatherItems(d, items, int(from), int(to))))
				all = slices.Concat(all, stateOf(&d.Descent), bitsOf(d.Least))
			}
			return all
		}
	})
}

func TestWeighCutsEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		_, items := drawItems(r, n+1)
		boxes := make([]kernel.TreeBox, len(items))
		for slot := range items {
			boxes[slot].Set(&items[slot].Bounds, int32(slot))
		}
		step, bins := 1+r.Below(3), 2+r.Below(kernel.MaxBins-1)
		return func(k passes, m *memory) (all []uint32) {
			cuts := &output[kernel.Cuts](m, 1)[0]
			k.WeighCuts(cuts, guarded(m, boxes), step, bins)
			for a := range 3 {
				all = slices.Concat(all, bitsOf(cuts.Origin[a]+0, cuts.Scale[a]), bitsOf(cuts.Costs[a][:bins-1]...))
			}
			return all
		}
	})
}

// The margins must hold for a box that is only just touched, at the very time that it is.
func TestADescentFindsEveryBoxThatIsHitByItsLimit(t *testing.T) {
	gen.CheckMany(t, 200, func(t *rapid.T, r gen.Rand) {
		s, box := r.Lone()
		c := drawCast(r, s)
		at, _, hit := c.Exact().Intersect(box.Min, box.Max, gen.Inf)
		if !hit || !box.Valid() {
			return
		}
		var d kernel.CastDescent
		nodes := make([]kernel.Node, 1)
		nodes[0].Set(r.Below(kernel.Fanout), kernel.ItemLeaf, &box, layers.All())
		c.Mask = layers.All()
		d.Aim(&c)
		d.Limit, d.Slack = int32(math.Float32bits(at)), kernel.NoBet
		d.Reset(0, 1)
		kernel.Best.Descend(&d, nodes, make([]kernel.Item, 1))
		if len(d.TakeItems()) != 1 {
			t.Fatalf("%+v hits %v at %v, but the descent dropped it", c, box, at)
		}
	})
}
