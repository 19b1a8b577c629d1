package kernel_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

type placer interface {
	Gaps(*[kernel.Shares][kernel.Group]uint32, *kernel.Boxes, []kernel.Boxes)
	Classify([]kernel.Block, []kernel.Proxy, *kernel.Classifier)
	Tally([]int32, []kernel.Block, *kernel.BlockTable) int
	Scatter([]kernel.Item, []kernel.Proxy, int, []int32, []int32, []kernel.Bin)
}

func TestGapsEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		groups := make([]kernel.Boxes, n%40+1)
		_, items := drawItems(r, len(groups)*kernel.Group)
		for i := range items {
			groups[i/kernel.Group].Set(i%kernel.Group, &items[i].Bounds)
		}
		return func(k passes, m *memory) []uint32 {
			out := output[[kernel.Shares][kernel.Group]uint32](m, 1)
			k.Gaps(&out[0], guardedOne(m, groups[0]), guarded(m, groups[1:]))
			return bitsOf(out...)
		}
	})
}

func TestClassifyEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, proxies := drawProxies(r, n)
		sieve := kernel.Classifier{
			Frame: drawFrame(r, s),
			Reach: gen.Pick[int32](r, 1, 3, 7) * cell.Quanta,
			Shift: gen.Pick[uint32](r, kernel.MinBlockShift, kernel.MinBlockShift, 13, 30),
		}
		// Some boxes are within rounding of the longest that fits, near the origin or far from it.
		for i := range proxies {
			if a := r.Below(3); sieve.Scale[a] != 0 && r.OneIn(3) {
				b := geom.Point(geom.FromArray(sieve.Origin))
				lo, hi := gen.Axis(&b.Min, a), gen.Axis(&b.Max, a)
				*lo += r.Signed() * gen.Pick[float32](r, 1000, 1<<24, 1<<26, cell.Horizon) / sieve.Scale[a]
				*hi = *lo + (float32(sieve.Reach)+r.Whole(40)/4)/sieve.Scale[a]
				proxies[i].Bounds = b
			}
		}
		return func(k passes, m *memory) []uint32 {
			blocks := output[kernel.Block](m, n)
			k.Classify(blocks, guarded(m, proxies), guardedOne(m, sieve))
			return bitsOf(blocks...)
		}
	})
}

func TestTallyEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		// The table is nearly full, so that searches collide and wrap around.
		d := kernel.BlockTable{Tallies: []kernel.Tally{{Block: kernel.Unfit - 1}}, Table: make([]int32, 16), Shift: 64 - 4}
		known := times(1+r.Below(15), func() kernel.Block { return kernel.Block(r.Below(1<<30))<<32 | kernel.Block(r.Below(4)) })
		for _, block := range known {
			id := int32(len(d.Tallies))
			d.Table[d.Find(block)], d.Tallies = id, append(d.Tallies, kernel.Tally{Block: block, ID: id})
		}
		blocks := times(n, func() kernel.Block { return gen.Pick(r, known...) })
		if n > 0 && r.OneIn(2) {
			blocks[r.Below(n)] += 4
		}
		return func(k passes, m *memory) []uint32 {
			ids, d := output[int32](m, n), guardedOne(m, kernel.BlockTable{Tallies: guarded(m, d.Tallies), Table: guarded(m, d.Table), Shift: d.Shift})
			done := k.Tally(ids, guarded(m, blocks), d)
			return slices.Concat(bitsOf(ids[:done]...), bitsOf(d.Tallies...))
		}
	})
}

func TestScatterEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		_, proxies := drawProxies(r, n)
		if r.OneIn(4) {
			zero := func() float32 { return gen.Pick(r, 0, gen.NegZero, gen.NaN) }
			for i := range proxies {
				proxies[i].Bounds = geom.AABB{Min: gen.Vec(zero), Max: gen.Vec(zero)}
			}
		}
		counts := make([]int32, 1+r.Below(5))
		binOf := times(1+r.Below(9), func() int32 { return int32(r.Below(len(counts))) })
		places := times(n, func() int32 { return int32(r.Below(len(binOf))) })
		for _, place := range places {
			counts[binOf[place]]++
		}
		var bins []kernel.Bin
		next, first := int32(0), r.Below(1<<20)
		for _, count := range counts {
			bins, next = append(bins, kernel.NewBin(next)), next+count
		}
		return func(k passes, m *memory) []uint32 {
			items, places, bins := output[kernel.Item](m, n), guarded(m, places), guarded(m, bins)
			k.Scatter(items, guarded(m, proxies), first, places, guarded(m, binOf), bins)
			all := slices.Concat(bitsOf(places...), bitsOf(bins...))
			for _, item := range items {
				all = append(append(all, bitsOf(item.Proxy)...), uint32(item.Index))
			}
			return all
		}
	})
}
