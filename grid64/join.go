package grid64

import (
	"slices"
	"sync"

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
}

// probeBatch is the most probes that go through a region together. It bounds the memory of
// a join, and is enough that the fixed cost of a float32 join does not show.
const probeBatch = 2048

// joinScratch is the memory of one step of a join.
type joinScratch struct {
	probes     []entry
	candidates []index.Pair
	deferred   []uint64 // the place of an inner region, above the slot of a probe that meets it
}

func borrowScratch() *joinScratch {
	s := joinScratches.Get().(*joinScratch)
	s.probes, s.deferred = s.probes[:0], s.deferred[:0]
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
	return j.probes.eachEntry(from, &target.Bounds, target.sees(), func(e entry) bool {
		switch {
		case !j.probes.proxyOf(e).sees().Overlaps(target.Layers):
			return true
		case e.isRegion():
			return j.regions(j.probes.region(e), target, emit)
		}
		s.probes = append(s.probes, e)
		return len(s.probes) < probeBatch || flush()
	}) && flush()
}

// within emits the pairs between the entries of r.
func (j *join) within(r *region, s *joinScratch, emit emitter) bool {
	more := true
	index.Part{Grid: r.grid}.EachPairBatch(func(batch []index.Pair) bool {
		more = j.deliver(s, j.verifyWithin(r, batch), emit)
		return more
	})
	return more && j.descend(s, emit)
}

// withinOnWorkers is within for a large region. The workers keep all that they verify.
func (j join) withinOnWorkers(r *region, s *joinScratch, emit emitter) bool {
	verified := verifiedPairs.Get(r.grid.Len())
	defer verifiedPairs.Put(r.grid.Len(), verified)
	verified.Empty()
	verified.S = index.Part{Grid: r.grid}.AppendSiftedPairs(verified.S, func(batch []index.Pair) []index.Pair {
		return j.verifyWithin(r, batch)
	})
	return j.deliver(s, verified.S, emit) && j.descend(s, emit)
}

// lookUp emits the pairs of some probes, which are slots, and the proxies in or under r.
func (j *join) lookUp(probes []entry, r *region, emit emitter) bool {
	s := borrowScratch()
	defer joinScratches.Put(s)
	var all summary
	for _, slot := range probes {
		all.add(&j.probes.proxies.S[slot])
	}

	// The probes of a small cluster meet few entries, and need no grid.
	near := make([]entry, 0, fewEntries+1)
	few := j.targets.eachEntry(r, &all.Bounds, all.sees(), func(e entry) bool {
		near = append(near, e)
		return len(near) <= fewEntries
	})
	if !few {
		return j.joinGrids(s, probes, r, emit) && j.descend(s, emit)
	}
	for _, e := range near {
		s.candidates = s.candidates[:0]
		target := j.targets.proxyOf(e)
		for _, slot := range probes {
			if j.probes.proxies.S[slot].pairs(target) {
				s.candidates = append(s.candidates, index.Pair{A: int32(slot), B: int32(e)})
			}
		}
		if !j.deliver(s, j.verify(s.candidates), emit) {
			return false
		}
	}
	return j.descend(s, emit)
}

// joinGrids puts probes in a grid of their own, and joins that with the grid of r.
func (j *join) joinGrids(s *joinScratch, probes []entry, r *region, emit emitter) bool {
	class := len(probes) * len(probes) // classes so narrow that no grid lets its memory go
	p := probeGrids.Get(class)
	defer probeGrids.Put(class, p)
	p.narrowed = reuse.Resize(p.narrowed, len(probes))
	for i, slot := range probes {
		p.narrowed[i] = j.probes.narrowed(slot, &r.transform)
	}
	p.grid.Rebuild(p.narrowed, index.Options{})

	more := true
	index.Part{Grid: &p.grid}.EachPairBatchWith(index.Part{Grid: r.grid}, func(batch []index.Pair) bool {
		for i, c := range batch {
			batch[i] = index.Pair{A: int32(probes[c.A]), B: int32(r.entry(c.B))}
		}
		more = j.deliver(s, j.verify(batch), emit)
		return more
	})
	return more
}

// verifyWithin is verify for pairs of indices in the grid of r.
func (j *join) verifyWithin(r *region, batch []index.Pair) []index.Pair {
	for i, c := range batch {
		batch[i] = index.Pair{A: int32(r.entry(c.A)), B: int32(r.entry(c.B))}
	}
	return j.verify(batch)
}

// verify filters candidates in place. They are pairs of entries whose layers let them pair,
// and A is a region only if B is. Two proxies that overlap become a pair of the result, and
// a pair with a region stays as it is.
func (j *join) verify(candidates []index.Pair) []index.Pair {
	probes, targets, n := j.probes, j.targets, 0
	for _, c := range candidates {
		if !entry(c.B).isRegion() {
			if !probes.proxies.S[c.A].Bounds.meets(&targets.proxies.S[c.B].Bounds) {
				continue
			}
			c.A, c.B = probes.indices.S[c.A], targets.indices.S[c.B]
			if j.lowFirst {
				c.A, c.B = min(c.A, c.B), max(c.A, c.B)
			} else if j.swapped {
				c.A, c.B = c.B, c.A
			}
		}
		candidates[n] = c
		n++
	}
	return candidates[:n]
}

// deliver emits what verify kept, and opens the regions in it. Kernels end their batches
// at different places, so nothing here may depend on where a batch ends.
func (j *join) deliver(s *joinScratch, verified []index.Pair, emit emitter) bool {
	emitted := 0
	for i, c := range verified {
		if !entry(c.B).isRegion() {
			continue
		}
		if emitted < i && !emit(verified[emitted:i]) || !j.open(s, entry(c.A), entry(c.B), emit) {
			return false
		}
		emitted = i + 1
	}
	return emit(verified[emitted:])
}

// open joins a with the region b. If a is a proxy, it waits for others to make a batch.
func (j *join) open(s *joinScratch, a, b entry, emit emitter) bool {
	if !a.isRegion() {
		s.deferred = append(s.deferred, uint64(^b)<<32|uint64(a))
		return len(s.deferred) < probeBatch || j.descend(s, emit)
	}
	smaller, larger := j.targets.region(a), j.targets.region(b) // two regions are always of one grid
	if smaller.count > larger.count {
		smaller, larger = larger, smaller
	}
	return j.regions(smaller, larger, emit)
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
