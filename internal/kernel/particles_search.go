package kernel

import "github.com/spatial/spatial/geom"

// The passes here find the neighbors of the points of package particles.

// ParticleRun is the slots from From up to To.
type ParticleRun struct{ From, To uint32 }

// GatherParticles copies the runs of src, one after another, to the start of dst.
func (Portable) GatherParticles(dst, src *Particles, runs []ParticleRun) {
	at := 0
	for _, run := range runs {
		x := src.X[run.From:run.To]
		y, z, index := src.Y[run.From:][:len(x)], src.Z[run.From:][:len(x)], src.Index[run.From:][:len(x)]
		toX, toY, toZ, toIndex := dst.X[at:][:len(x)], dst.Y[at:][:len(x)], dst.Z[at:][:len(x)], dst.Index[at:][:len(x)]
		for i := range x {
			toX[i], toY[i], toZ[i], toIndex[i] = x[i], y[i], z[i], index[i]
		}
		at += len(x)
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
	d := geom.V(separation(a.X, b.X, m.Period.X), separation(a.Y, b.Y, m.Period.Y), separation(a.Z, b.Z, m.Period.Z))
	d = d.Scale(m.Scale)
	return d.Dot(d) <= m.Limit
}

// separation returns the distance between two coordinates the short way round. When
// that crosses the seam, period-hi is exact, so either way there is only one rounding.
func separation(a, b, period float32) float32 {
	lo, hi := min(a, b), max(a, b)
	return min(hi-lo, period-hi+lo)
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
// point, and Padding more.
func (Portable) ListNeighbors(out []int32, ends []uint32, p *Particles, first int, s *ParticleSearch) {
	n := 0
	for i := range ends {
		self := first + i
		if !s.LaterOnly {
			n += s.appendNear(out[n:], p, self, 0, self)
		}
		n += s.appendNear(out[n:], p, self, self+1, s.Count)
		ends[i] = uint32(n)
	}
}

// appendNear lists the neighbors of one point among those in [from, to).
func (s *ParticleSearch) appendNear(out []int32, p *Particles, self, from, to int) (n int) {
	center := geom.V(p.X[self], p.Y[self], p.Z[self])
	indexes := p.Index[from:to]
	x, y, z := p.X[from:][:len(indexes)], p.Y[from:][:len(indexes)], p.Z[from:][:len(indexes)]
	if !s.Plain {
		for i, index := range indexes {
			out[n] = index
			n += bit(s.Near(center, geom.V(x[i], y[i], z[i])))
		}
		return n
	}
	limit := s.Limit
	for i, index := range indexes {
		d := geom.V(x[i], y[i], z[i]).Sub(center)
		out[n] = index
		n += bit(d.Dot(d) <= limit)
	}
	return n
}

// ParticleList says where the neighbors of one point are, among pages of indexes.
type ParticleList struct{ Page, From, To uint32 }

// PairNeighbors writes a pair of each owner with each index in its list, the lower of
// the two first. The pairs must fill out exactly, and each list must be followed by
// Padding elements of its page.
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
