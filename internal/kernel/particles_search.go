package kernel

import (
	"math"

	"github.com/spatial/spatial/geom"
)

// The passes here find the neighbors of the points of package particles.

// particlesPerElement is how many points count as one of MaxElements. The vector forms of
// these passes copy, test or pair a point in well under a nanosecond.
const particlesPerElement = 32

// ParticleRun is the slots from From up to To.
type ParticleRun struct{ From, To uint32 }

// ParticleNaNs is how many NaNs follow the points of a search, so that a vector that runs
// past the last finds nothing there.
const ParticleNaNs = 8

// GatherParticles copies the runs of src, one after another, to the start of dst. Their
// total length is count. It ends dst.X with the NaNs that ListNeighbors needs.
func (Portable) GatherParticles(dst, src *Particles, runs []ParticleRun, count int) {
	for i := range ParticleNaNs {
		dst.X[count+i] = float32(math.NaN())
	}
	at := 0
	for _, run := range runs {
		from, to := int(run.From), int(run.To)
		copy(dst.X[at:], src.X[from:to])
		copy(dst.Y[at:], src.Y[from:to])
		copy(dst.Z[at:], src.Z[from:to])
		at += copy(dst.Index[at:], src.Index[from:to])
	}
}

// ParticleMetric defines which points are near each other.
type ParticleMetric struct {
	Period geom.Vec3 // +Inf on an open axis
	Scale  float32   // a power of two that keeps the square of the radius in range
	Limit  float32   // the square of the radius times Scale
}

// Near is the predicate of every search. The points must be finite, and on a periodic
// axis at least 0 and less than the period.
func (m *ParticleMetric) Near(a, b geom.Vec3) bool {
	d := geom.V(ShortWay(a.X, b.X, m.Period.X), ShortWay(a.Y, b.Y, m.Period.Y), ShortWay(a.Z, b.Z, m.Period.Z))
	d = d.Scale(m.Scale)
	return d.Dot(d) <= m.Limit
}

// ShortWay returns the offset from a to b, either directly or across the seam at which the
// period ends and begins. The period is taken from the greater coordinate, because that is
// exact, so either way there is only one rounding.
func ShortWay(a, b, period float32) float32 {
	direct := b - a
	if backward := period - b + a; backward < direct {
		return -backward
	}
	if forward := period - a + b; forward < -direct {
		return forward
	}
	return direct
}

// ParticleSearch describes a search among the first Count of some particles.
type ParticleSearch struct {
	ParticleMetric
	Count int
	// Plain promises that Scale is 1 and that no neighbor lies across a seam.
	Plain bool
	// LaterOnly leaves out the neighbors that come before a point, so that each pair is
	// found once.
	LaterOnly bool
}

// ListNeighbors takes a point for each element of ends, beginning with the one at
// first. It appends the indexes of the point's neighbors to out, in their order in p,
// and records the length of out so far. There must be room for Count indexes for each
// point, and Padding more. It may write to p, but leaves it as it was.
func (Portable) ListNeighbors(out []int32, ends []uint32, p *Particles, first int, s *ParticleSearch) {
	n := 0
	for i := range ends {
		self, from := first+i, 0
		if s.LaterOnly {
			from = self + 1
		}
		// For the moment the point is a NaN, so that it does not find itself.
		center := geom.V(p.X[self], p.Y[self], p.Z[self])
		p.X[self] = float32(math.NaN())
		if s.Plain {
			n += p.listNearPlain(out[n:], center, from, s.Count, s.Limit)
		} else {
			n += p.listNear(out[n:], center, from, s.Count, &s.ParticleMetric)
		}
		p.X[self] = center.X
		ends[i] = uint32(n)
	}
}

// listNear lists the points in [from, to) that are near center.
func (p *Particles) listNear(out []int32, center geom.Vec3, from, to int, m *ParticleMetric) (n int) {
	indexes := p.Index[from:to]
	x, y, z := p.X[from:][:len(indexes)], p.Y[from:][:len(indexes)], p.Z[from:][:len(indexes)]
	for i, index := range indexes {
		out[n] = index
		n += bit(m.Near(center, geom.V(x[i], y[i], z[i])))
	}
	return n
}

// listNearPlain is listNear with no seam and no scale. It takes eight points in a step, which
// shares the cost of the loop and of the bounds checks. In WebAssembly those are most of it.
func (p *Particles) listNearPlain(out []int32, center geom.Vec3, from, to int, limit float32) (n int) {
	cx, cy, cz := center.X, center.Y, center.Z
	for ; from < to; from += 8 {
		x, y, z := (*[8]float32)(p.X[from:from+8]), (*[8]float32)(p.Y[from:from+8]), (*[8]float32)(p.Z[from:from+8])
		indexes, kept := (*[8]int32)(p.Index[from:from+8]), (*[8]int32)(out[n:n+8])
		k := 0
		test := func(i int) {
			dx, dy, dz := x[i]-cx, y[i]-cy, z[i]-cz
			kept[k&7] = indexes[i]
			k += bit(float32(dx*dx)+float32(dy*dy)+float32(dz*dz) <= limit)
		}
		test(0)
		test(1)
		test(2)
		test(3)
		test(4)
		test(5)
		test(6)
		test(7)
		n += k
	}
	return n
}

// ParticleList says where the neighbors of one point are, among pages of indexes.
type ParticleList struct{ Page, From, To uint32 }

// PairNeighbors writes a pair of each owner with each index in its list, the lower of
// the two first. There must be room for Padding more pairs than that, and each list must
// be followed by Padding elements of its page.
func (Portable) PairNeighbors(out []Pair, owners []int32, lists []ParticleList, pages [][]int32) {
	for i, list := range lists {
		owner, others := owners[i], pages[list.Page][list.From:list.To]
		pairs := out[:len(others)]
		for j, other := range others {
			// The two are ordered by arithmetic, since a branch would be a coin toss.
			below := (other - owner) & ((other - owner) >> 31)
			pairs[j] = Pair{owner + below, other - below}
		}
		out = out[len(others):]
	}
}
