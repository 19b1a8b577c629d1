package kernel_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// drawParticles returns n points, of which a few are not finite.
func drawParticles(r gen.Rand, n int) []geom.Vec3 {
	return times(n, func() geom.Vec3 {
		p := r.Point(1)
		if r.OneIn(8) {
			*r.Component(&p) = gen.Pick(r, gen.NegZero, gen.NaN, gen.Inf, -gen.Inf, r.Nudge(1<<26), r.Nudge(-1<<26))
		}
		return p
	})
}

// guardedParticles returns points as columns, with so many NaNs after them.
func guardedParticles(m *memory, points []geom.Vec3, spare int) *kernel.Particles {
	var p kernel.Particles
	for i, point := range slices.Concat(points, slices.Repeat([]geom.Vec3{{X: gen.NaN}}, spare)) {
		p.X, p.Y, p.Z, p.Index = append(p.X, point.X), append(p.Y, point.Y), append(p.Z, point.Z), append(p.Index, int32(7*i+1))
	}
	return guardedOne(m, kernel.Particles{X: guarded(m, p.X), Y: guarded(m, p.Y), Z: guarded(m, p.Z), Index: guarded(m, p.Index)})
}

func TestBoundAndLocateParticlesMatchTheirTwins(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		points := drawParticles(r, n)
		scale := func() float64 { return gen.Pick(r, 1, 0.99, 1e-3, 1e7, 0x1p200, 0x1p-200) }
		number := func() uint32 { return uint32(r.Below(1 << 30)) }
		table := kernel.ParticleTable{
			Scale:   [3]float64{scale(), scale(), scale()},
			Table:   cell.Table{Stride: [3]uint32{1, number(), number()}, Base: number()},
			Mask:    gen.Pick[uint32](r, 1<<32-1, 1<<10-1),
			Buckets: number(),
		}
		start := gen.Pick(r, geom.AABB{Min: geom.V(gen.Inf, gen.Inf, gen.Inf), Max: geom.V(-gen.Inf, -gen.Inf, -gen.Inf)}, geom.AABB{})
		return func(k passes, m *memory) []uint32 {
			box, buckets, points := guardedOne(m, start), output[uint32](m, n), guarded(m, points)
			k.BoundParticles(box, points)
			k.LocateParticles(buckets, points, guardedOne(m, table))
			return slices.Concat(bitsOf(*box), buckets)
		}
	})
}

func TestGatherParticlesMatchesItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		points, count := drawParticles(r, n), 0
		runs := times(r.Below(12), func() kernel.ParticleRun {
			from := gen.Pick(r, 0, n, r.Below(n+1))
			to := gen.Pick(r, from, n, from+r.Below(n-from+1))
			count += to - from
			return kernel.ParticleRun{From: uint32(from), To: uint32(to)}
		})
		return func(k passes, m *memory) []uint32 {
			dst := guardedParticles(m, make([]geom.Vec3, count+kernel.Padding), 0)
			k.GatherParticles(dst, guardedParticles(m, points, kernel.Padding), guarded(m, runs), count)
			return slices.Concat(view(dst.X[:count+kernel.ParticleNaNs]), view(dst.Y[:count]), view(dst.Z[:count]), view(dst.Index[:count]))
		}
	})
}

func TestListNeighborsMatchesItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s := kernel.ParticleSearch{Count: n, Plain: r.OneIn(2), LaterOnly: r.OneIn(2)}
		s.Period, s.Scale, s.Limit = geom.V(gen.Inf, gen.Inf, gen.Inf), 1, gen.Pick(r, 1, 2, 9, 0, gen.Inf)
		if !s.Plain {
			s.Period = gen.Vec(func() float32 { return gen.Pick(r, gen.Inf, 2, 4, 4.1) })
			s.Scale = gen.Pick[float32](r, 1, 1, 0.5, 0x1p100, 0x1p-100)
		}
		coordinate := func(period float32) float32 {
			for {
				if x := r.Coord(1); period == gen.Inf || x >= 0 && x < period {
					return x
				}
			}
		}
		points := times(n, func() geom.Vec3 {
			return geom.V(coordinate(s.Period.X), coordinate(s.Period.Y), coordinate(s.Period.Z))
		})
		count := min(r.Below(20), n)
		first := gen.Pick(r, 0, n-count, r.Below(n-count+1))
		return func(k passes, m *memory) []uint32 {
			out, ends := output[int32](m, count*n+kernel.Padding), output[uint32](m, count)
			p := guardedParticles(m, points, kernel.ParticleNaNs)
			k.ListNeighbors(out, ends, p, first, guardedOne(m, s))
			if count == 0 {
				return nil
			}
			return slices.Concat(ends, view(out[:ends[count-1]]), view(p.X))
		}
	})
}

func TestPairNeighborsMatchesItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		index := func() int32 { return int32(r.Below(1 << 26)) }
		page, count := times(n+kernel.Padding, index), 0
		lists := times(r.Below(12), func() kernel.ParticleList {
			from := gen.Pick(r, 0, n, r.Below(n+1))
			to := gen.Pick(r, from, n, from+r.Below(n-from+1))
			count += to - from
			return kernel.ParticleList{Page: uint32(r.Below(2)), From: uint32(from), To: uint32(to)}
		})
		owners, otherPage := times(len(lists), index), times(len(page), index)
		return func(k passes, m *memory) []uint32 {
			out := output[kernel.Pair](m, count+kernel.Padding)
			pages := guarded(m, [][]int32{guarded(m, page), guarded(m, otherPage)})
			k.PairNeighbors(out, guarded(m, owners), guarded(m, lists), pages)
			return bitsOf(out[:count]...)
		}
	})
}
