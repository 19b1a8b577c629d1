package grid64

import (
	"slices"
	"sync"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// join finds pairs by looking up the proxies of one grid, the probes, in the regions of
// another, which may be the same. Probes go down through those regions a batch at a time.
// Its methods return false as soon as emit does.
type join struct {
	probes, targets *Grid
	swapped         bool // A is the target
	lowFirst        bool // there is one grid, and A is the lower index
	lookups         int  // how many times a probe was looked up in a region, which tests hold down
}

// probeBatch is the most probes that go through a region together. It bounds the memory of
// a join, and is enough that the fixed cost of a float32 join does not show.
const probeBatch = 2048

// cachedEntries is the most proxies that stay in the second-level cache. If a good part of
// them are probes, reading them all in order is quicker than reading those in a grid's order.
// With more, the grid's order gains, because each batch is then in one place.
const cachedEntries = 16384

// joinScratch is the memory of one step of a join. Each step down borrows its own.
type joinScratch struct {
	probes   []entry
	pairs    []index.Pair
	deferred []uint64 // the place of an inner region, above the index of a probe that meets it
}

func borrowScratch() *joinScratch {
	s := joinScratches.Get().(*joinScratch)
	s.probes, s.pairs, s.deferred = s.probes[:0], s.pairs[:0], s.deferred[:0]
	return s
}

// probeGrid is a float32 grid of probes, under the transform of their target.
type probeGrid struct {
	narrowed []kernel.Proxy
	grid     index.Grid
}

var (
	joinScratches = sync.Pool{New: func() any { return new(joinScratch) }}
	probeGrids    reuse.Pool[probeGrid]
	verifiedPairs reuse.Pool[reuse.Of[index.Pair]]
)

// regions emits the pairs of a proxy in or under from, and one in or under target.
func (j *join) regions(from, target *region, emit emitter) bool {
	s := borrowScratch()
	defer joinScratches.Put(s)
	flush := func() bool {
		probes := s.probes
		s.probes = probes[:0]
		return len(probes) == 0 || j.lookUp(probes, target, emit)
	}
	scan := from.entries <= cachedEntries && target.Bounds.Contains(from.Bounds.Center())
	return from.each(scan, from.box(&target.Bounds), target.sees(), func(e entry) bool {
		switch {
		case !j.probes.proxyOf(e).pairs(&target.Proxy):
			return true
		case e.isRegion():
			return j.regions(j.probes.region(e), target, emit)
		}
		s.probes = append(s.probes, e)
		return len(s.probes) < probeBatch || flush()
	}) && flush()
}

// all emits the pairs within one grid.
func (j *join) all(workers int, emit emitter) bool {
	more := true
	for i := 0; more && i < len(j.targets.regions.S); i++ {
		r := &j.targets.regions.S[i]
		more = j.within(r, workers, emit) && (r.inner == nil || j.enter(r.grid, r, emit) && j.across(r, emit))
	}
	return more
}

// within emits the pairs between the proxies that r holds itself.
func (j *join) within(r *region, workers int, emit emitter) bool {
	if r.grid == nil {
		return j.withinFew(r.members, emit)
	}
	if workers > 1 && len(r.members) >= index.LeastShared {
		return j.withinOnWorkers(r, emit)
	}
	return eachBatch(r.grid, nil, func(batch []index.Pair) bool { return emit(j.verify(batch, r.grid, r.grid, &r.Bounds)) })
}

// withinFew is within for a region that has no grid.
func (j *join) withinFew(members []int32, emit emitter) bool {
	s, proxies := borrowScratch(), j.targets.proxies.S
	defer joinScratches.Put(s)
	for i, a := range members {
		for _, b := range members[i+1:] {
			if proxies[a].pairs(&proxies[b]) {
				s.pairs = append(s.pairs, j.pair(entry(a), entry(b)))
			}
		}
	}
	return emit(s.pairs)
}

// withinOnWorkers is within for a large region. The workers keep all that they verify.
func (j join) withinOnWorkers(r *region, emit emitter) bool {
	verified := verifiedPairs.Get(r.entries)
	defer verifiedPairs.Put(r.entries, verified)
	verified.Empty()
	verified.S = index.Part{Grid: r.grid}.AppendSiftedPairs(verified.S, func(batch []index.Pair) []index.Pair {
		return j.verify(batch, r.grid, r.grid, &r.Bounds)
	})
	return emit(verified.S)
}

// across emits the pairs between different inner regions of r.
func (j *join) across(r *region, emit emitter) bool {
	return eachBatch(r.inner, nil, func(batch []index.Pair) bool {
		for _, c := range batch {
			a, b := j.targets.region(r.firstInner-entry(c.A)), j.targets.region(r.firstInner-entry(c.B))
			if !a.mayPairWith(b) {
				continue
			}
			if a.count > b.count {
				a, b = b, a
			}
			if !j.regions(a, b, emit) {
				return false
			}
		}
		return true
	})
}

// enter emits the pairs of some probes, which have the transform of r, and the proxies under r.
// Kernels end their batches at different places, so nothing here may depend on where one ends.
func (j *join) enter(probes *index.Grid, r *region, emit emitter) bool {
	s := borrowScratch()
	defer joinScratches.Put(s)
	return eachBatch(probes, r.kinds, func(batch []index.Pair) bool {
		for _, c := range batch {
			probe := probes.Proxy(int(c.A)).ID
			e, number := standInOf(r.kinds.Proxy(int(c.B)))
			if j.targets.region(e).partner(&j.probes.proxies.S[probe]) != number {
				continue
			}
			s.deferred = append(s.deferred, uint64(^e)<<32|probe)
			if len(s.deferred) == probeBatch && !j.descend(s, emit) {
				return false
			}
		}
		return true
	}) && j.descend(s, emit)
}

// eachBatch passes visit the pairs of two float32 grids, or those within a if b is nil. It
// reports whether to go on.
func eachBatch(a, b *index.Grid, visit emitter) bool {
	more := true
	each := func(batch []index.Pair) bool {
		more = visit(batch)
		return more
	}
	if b == nil {
		index.Part{Grid: a}.EachPairBatch(each)
	} else {
		index.Part{Grid: a}.EachPairBatchWith(index.Part{Grid: b}, each)
	}
	return more
}

// lookUp emits the pairs of some probes and the proxies in or under r.
func (j *join) lookUp(probes []entry, r *region, emit emitter) bool {
	j.lookups += len(probes)
	var all summary
	for _, probe := range probes {
		all.add(&j.probes.proxies.S[probe])
	}

	// The probes of a small cluster meet few entries, and need no grid.
	near, proposed := make([]entry, 0, fewEntries+1), 0
	few := r.each(false, r.box(&all.Bounds), all.sees(), func(e entry) bool {
		if all.pairs(j.targets.proxyOf(e)) {
			near = append(near, e)
		}
		proposed++
		return proposed <= fewEntries
	})
	if !few {
		return j.joinGrids(probes, all.Bounds.Union(r.Bounds), r, emit)
	}
	s := borrowScratch()
	defer joinScratches.Put(s)
	for _, e := range near {
		s.probes, s.pairs = s.probes[:0], s.pairs[:0]
		target := j.targets.proxyOf(e)
		for _, probe := range probes {
			switch p := &j.probes.proxies.S[probe]; {
			case !p.pairs(target):
			case !e.isRegion():
				s.pairs = append(s.pairs, j.pair(probe, e))
			case j.targets.region(e).partner(p) >= 0:
				s.probes = append(s.probes, probe)
			}
		}
		if !emit(s.pairs) || len(s.probes) > 0 && !j.lookUp(s.probes, j.targets.region(e), emit) {
			return false
		}
	}
	return true
}

// joinGrids puts probes in a grid of their own, and joins that with the grids of r.
// bounds holds both.
func (j *join) joinGrids(probes []entry, bounds AABB, r *region, emit emitter) bool {
	class := len(probes) * len(probes) // classes so narrow that no grid lets its memory go
	p := probeGrids.Get(class)
	defer probeGrids.Put(class, p)
	p.narrowed = reuse.Resize(p.narrowed, len(probes))
	for i, probe := range probes {
		p.narrowed[i] = r.proxy(uint64(probe), &j.probes.proxies.S[probe])
	}
	p.grid.Rebuild(p.narrowed, index.Options{})

	verify := func(batch []index.Pair) bool { return emit(j.verify(batch, &p.grid, r.grid, &bounds)) }
	return eachBatch(&p.grid, r.grid, verify) && (r.inner == nil || j.enter(&p.grid, r, emit))
}

// verify turns the pairs of two float32 grids into results, in place, and drops those that do
// not overlap in float64. The grids have one transform, and bounds holds all that is in them.
func (j *join) verify(candidates []index.Pair, a, b *index.Grid, bounds *AABB) []index.Pair {
	flat := geom.V(oneIf(bounds.Min.X == bounds.Max.X), oneIf(bounds.Min.Y == bounds.Max.Y), oneIf(bounds.Min.Z == bounds.Max.Z))
	kept := candidates[:0]
	for _, c := range candidates {
		p, q := a.Proxy(int(c.A)), b.Proxy(int(c.B))
		probe, target := entry(p.ID), entry(q.ID)
		if surelyOverlap(&p.Bounds, &q.Bounds, &flat) || j.probes.proxies.S[probe].Bounds.meets(&j.targets.proxies.S[target].Bounds) {
			kept = append(kept, j.pair(probe, target))
		}
	}
	return kept
}

// surelyOverlap reports whether two float32 boxes do more than touch, on each axis where flat
// is 0. A transform never reverses two coordinates, so the float64 boxes then overlap too, and
// need not be fetched from memory. flat is 1 on an axis where all coordinates are equal.
func surelyOverlap(b, c *geom.AABB, flat *geom.Vec3) bool {
	return b.Min.X-c.Max.X < flat.X && c.Min.X-b.Max.X < flat.X &&
		b.Min.Y-c.Max.Y < flat.Y && c.Min.Y-b.Max.Y < flat.Y &&
		b.Min.Z-c.Max.Z < flat.Z && c.Min.Z-b.Max.Z < flat.Z
}

func oneIf(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

// pair returns the result for two proxies.
func (j *join) pair(probe, target entry) index.Pair {
	switch {
	case j.lowFirst:
		return index.Pair{A: int32(min(probe, target)), B: int32(max(probe, target))}
	case j.swapped:
		return index.Pair{A: int32(target), B: int32(probe)}
	}
	return index.Pair{A: int32(probe), B: int32(target)}
}

// descend looks up each deferred probe in the region that it met.
func (j *join) descend(s *joinScratch, emit emitter) bool {
	rest := s.deferred
	s.deferred = rest[:0]
	slices.Sort(rest)
	for len(rest) > 0 {
		place := rest[0] >> 32
		for s.probes = s.probes[:0]; len(rest) > 0 && rest[0]>>32 == place; rest = rest[1:] {
			s.probes = append(s.probes, entry(rest[0]))
		}
		if !j.lookUp(s.probes, &j.targets.regions.S[place], emit) {
			return false
		}
	}
	return true
}
