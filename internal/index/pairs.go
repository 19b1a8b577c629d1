package index

import (
	"slices"
	"sync"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

// Pair holds the index of a proxy in each of two grids, or of two proxies in one.
type Pair = kernel.Pair

// AppendPairs appends each pair within p once, with A < B. It uses the grid's workers.
func (p Part) AppendPairs(dst []Pair) []Pair { return p.AppendSiftedPairs(dst, nil) }

// AppendSiftedPairs is AppendPairs that appends what sift makes of each batch, unless sift
// is nil. Several workers may call sift at once, and it may overwrite its batch.
func (p Part) AppendSiftedPairs(dst []Pair, sift func([]Pair) []Pair) []Pair {
	for j := range p.joins {
		j.sift = sift
		dst = j.appendPairs(dst, p.Grid.options.Workers)
	}
	return dst
}

// AppendPairsWith appends the pairs that have A in p and B in other.
func (p Part) AppendPairsWith(dst []Pair, other Part) []Pair {
	p.joinsWith(other, func(j join) bool {
		dst = j.appendPairs(dst, p.Grid.options.Workers)
		return true
	})
	return dst
}

// EachPairBatch passes emit what AppendPairs appends, a batch at a time, until emit
// returns false. A batch lasts until emit returns.
func (p Part) EachPairBatch(emit func([]Pair) bool) {
	p.joins(func(j join) bool { return j.run(everything, emit) })
}

// EachPairBatchWith is EachPairBatch for AppendPairsWith.
func (p Part) EachPairBatchWith(other Part, emit func([]Pair) bool) {
	p.joinsWith(other, func(j join) bool { return j.run(everything, emit) })
}

// joins yields the join of each level with itself and with each later one.
func (p Part) joins(yield func(join) bool) {
	levels := p.Grid.levels
	for i := range levels {
		first := side{p, &levels[i]}
		if !yield(join{probe: first, target: first, self: true, lowFirst: true}) {
			return
		}
		for k := i + 1; k < len(levels); k++ {
			j, ok := crossJoin(first, side{p, &levels[k]})
			j.lowFirst = true
			if ok && !yield(j) {
				return
			}
		}
	}
}

// joinsWith yields the join of each level of p with each level of other.
func (p Part) joinsWith(other Part, yield func(join) bool) {
	for i := range p.Grid.levels {
		for k := range other.Grid.levels {
			if j, ok := crossJoin(side{p, &p.Grid.levels[i]}, side{other, &other.Grid.levels[k]}); ok && !yield(j) {
				return
			}
		}
	}
}

// join finds the pairs between two levels, or within one. The items of the probe
// are looked up in the cells of the target.
type join struct {
	probe, target side
	self          bool                // each pair is met from one end only
	swapped       bool                // A is in the target
	lowFirst      bool                // both are in one grid, so A is the lower index
	sift          func([]Pair) []Pair // see AppendSiftedPairs
}

// side is one level of a part.
type side struct {
	Part
	*level
}

// pairSearch is the scratch of one run of a join.
type pairSearch struct {
	candidates kernel.Candidates
	found      [kernel.PairBatch]Pair
	records    kernel.Records
	wide       [batchSize + kernel.Padding]int32
}

var pairSearches = sync.Pool{New: func() any { return new(pairSearch) }}

// run passes a share of the pairs to emit, a batch at a time. It returns false
// as soon as emit does.
func (j *join) run(part share, emit func([]Pair) bool) bool {
	s := pairSearches.Get().(*pairSearch)
	defer pairSearches.Put(s)
	verify := func(n int) bool {
		if n == 0 {
			return true
		}
		slotsA, slotsB, a, b := s.candidates.A[:n], s.candidates.B[:n], j.probe.Part, j.target.Part
		if j.swapped {
			slotsA, slotsB, a, b = slotsB, slotsA, b, a
		}
		n = kernel.Best.Verify(s.found[:], slotsA, slotsB, a.Grid.items, b.Grid.items, j.lowFirst)
		return emit(livePairs(s.found[:n], a.Dead, b.Dead))
	}
	if j.self && j.target.hasCells() {
		return j.joinBuckets(s, part, verify)
	}
	from, end := part.of(int(j.probe.root().From), int(j.probe.root().To))
	if j.self {
		return j.joinList(s, from, end, verify)
	}
	for ; from < end; from += batchSize {
		if !j.probeBatch(s, from, min(from+batchSize, end), verify) {
			return false
		}
	}
	return true
}

// joinBuckets joins each bucket with itself. The shares have equal numbers of entries.
func (j *join) joinBuckets(s *pairSearch, part share, verify func(n int) bool) bool {
	starts := j.target.starts
	from, to := part.of(int(starts[0]), int(starts[len(starts)-1]))
	first, _ := slices.BinarySearch(starts, uint32(from))
	last, _ := slices.BinarySearch(starts, uint32(to))
	starts = starts[first : last+1]
	for at := (kernel.Cursor{}); at.Step < len(starts)-1; {
		if !verify(kernel.Best.Join(&s.candidates, &at, &j.target.Grid.entries, starts)) {
			return false
		}
	}
	return true
}

// joinList scans the rest of the list for each of some of its items.
func (j *join) joinList(s *pairSearch, from, to int, verify func(n int) bool) bool {
	items, end, n := j.probe.Grid.items, int(j.probe.root().To), 0
	for slot := from; slot < to; slot++ {
		region := kernel.Region{Box: items[slot].Bounds, Mask: layers.All()}
		for next := slot + 1; next < end; next += batchSize {
			if n+batchSize > kernel.PairBatch {
				if !verify(n) {
					return false
				}
				n = 0
			}
			for range kernel.Best.Scan(s.candidates.B[n:], items, next, min(next+batchSize, end), &region) {
				s.candidates.A[n] = int32(slot)
				n++
			}
		}
	}
	return verify(n)
}

// probeBatch looks up some of the probe's items in the target's cells all at once,
// and then those that are too wide for that.
func (j *join) probeBatch(s *pairSearch, from, to int, verify func(n int) bool) bool {
	t := j.target
	if !t.hasCells() {
		for slot := from; slot < to; slot++ {
			s.wide[slot-from] = int32(slot)
		}
		return j.probeEach(s, s.wide[:to-from], verify)
	}
	count, wide := t.appendRecords(&s.records, 0, s.wide[:], j.probe.Grid.items, from, to)
	for at := (kernel.Cursor{}); at.Step < count; {
		if !verify(kernel.Best.Cross(&s.candidates, &at, &t.Grid.entries, t.starts, &t.Table, &s.records, count)) {
			return false
		}
	}
	return len(wide) == 0 || j.probeEach(s, wide, verify)
}

// probeEach makes a box query of the target for each of some items of the probe.
func (j *join) probeEach(s *pairSearch, slots []int32, verify func(n int) bool) bool {
	f, n := volumeSearch{part: Part{Grid: j.target.Grid}}, 0
	for _, slot := range slots {
		item := &j.probe.Grid.items[slot]
		f.region.Box, f.region.Mask = item.Bounds, layers.All().Without(item.Ignores)
		more := f.searchLevel(j.target.level, shape{}, func(found int) bool {
			for _, other := range f.found[:found] {
				s.candidates.A[n], s.candidates.B[n] = slot, other
				n++
			}
			if full := n; full+len(f.found) > kernel.PairBatch {
				n = 0
				return verify(full)
			}
			return true
		})
		if !more {
			return false
		}
	}
	return verify(n)
}

func (j join) appendPairs(dst []Pair, workers int) []Pair {
	if workers = workersFor(j.probe.root().Len(), workers); workers > 1 {
		return j.appendInParallel(dst, workers)
	}
	return j.appendShare(dst, everything)
}

func (j join) appendShare(dst []Pair, part share) []Pair {
	j.run(part, func(pairs []Pair) bool {
		if j.sift != nil {
			pairs = j.sift(pairs)
		}
		dst = append(dst, pairs...)
		return true
	})
	return dst
}

// sharesPerWorker evens out workers that start late or meet more pairs.
const sharesPerWorker = 8

// appendInParallel finds the pairs of each share, and then copies them to dst in
// the order of the shares.
func (j join) appendInParallel(dst []Pair, workers int) []Pair {
	team := parallel.Start(workers)
	defer team.Stop()
	size := j.probe.root().Len()
	shares := sharedPairs.Get(size)
	defer sharedPairs.Put(size, shares)
	*shares = reuse.Resize((*shares)[:cap(*shares)], sharesPerWorker*workers)
	found := *shares

	team.Do(len(found), func(i int) { found[i].S = j.appendShare(found[i].S[:0], share{i, len(found)}) })
	total := len(dst)
	for i := range found {
		found[i].at, total = total, total+len(found[i].S)
	}
	all := slices.Grow(dst, total-len(dst))[:total]
	team.Do(len(found), func(i int) {
		found[i].Resize(copy(all[found[i].at:], found[i].S)) // lets go of one that stays too big
	})
	return all
}

// foundPairs is the pairs of one share, and where they go in the result.
type foundPairs struct {
	reuse.Of[Pair]
	at int
}

var sharedPairs reuse.Pool[[]foundPairs]
