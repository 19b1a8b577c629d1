package index

import (
	"slices"
	"sync"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// join finds the pairs between two levels, or within one. The items of the probe side are
// looked up in the cells of the target side.
type join struct {
	probe, target side
	self          bool                // the two sides are one level, so each pair is met from one end only
	swapped       bool                // A is in the target
	lowFirst      bool                // both sides are in one grid, so A is the lower index
	byMasks       bool                // the masks of each probing item are checked before it is looked up
	sift          func([]Pair) []Pair // see AppendSiftedPairs
	work          *Work               // if it is not nil, the join adds its tests to it
}

// side is one level of a part.
type side struct {
	Part
	*level
}

// pairSearch is one run of a join, and its scratch memory. Each of its routes gathers
// candidates, which are two slots whose boxes may overlap, and calls verify with their
// number. A route returns false as soon as verify does.
type pairSearch struct {
	join
	candidates kernel.Candidates
	found      [kernel.PairBatch]Pair
	records    kernel.Records
	wide       [batchSize + kernel.Padding]int32
	lookups    lookups
}

var pairSearches = sync.Pool{New: func() any {
	s := new(pairSearch)
	s.lookups.records.Reserve(batchSize)
	return s
}}

// run passes a share of the pairs to emit, a batch at a time. It returns false as soon as
// emit does.
func (j *join) run(part share, emit func([]Pair) bool) bool {
	s := pairSearches.Get().(*pairSearch)
	s.join, s.lookups.count = *j, 0
	finished := s.search(part, func(n int) bool { return n == 0 || emit(s.verify(n)) })
	s.join = join{} // so that the pool keeps no grid alive
	pairSearches.Put(s)
	return finished
}

// verify tests the first n candidates on their real boxes and masks, and returns the pairs.
func (s *pairSearch) verify(n int) []Pair {
	if s.work != nil {
		s.work.BoxTests += int64(n)
	}
	slotsA, slotsB, a, b := s.candidates.A[:n], s.candidates.B[:n], s.probe.Part, s.target.Part
	if s.swapped {
		slotsA, slotsB, a, b = slotsB, slotsA, b, a
	}
	n = kernel.Best.Verify(s.found[:], slotsA, slotsB, a.Grid.items, b.Grid.items, s.lowFirst)
	return livePairs(s.found[:n], a.Dead, b.Dead)
}

func (s *pairSearch) search(part share, verify func(n int) bool) bool {
	if s.self && s.target.hasCells() {
		return s.joinBuckets(part, verify)
	}
	from, end := part.of(int(s.probe.root().From), int(s.probe.root().To))
	if s.self {
		return s.joinList(from, end, verify)
	}
	for ; from < end; from += batchSize {
		if !s.probeBatch(from, min(from+batchSize, end), verify) {
			return false
		}
	}
	return true
}

// joinBuckets finds the pairs within each bucket. The shares have equal numbers of entries.
func (s *pairSearch) joinBuckets(part share, verify func(n int) bool) bool {
	starts := s.target.starts
	firstEntry, endEntry := part.of(int(starts[0]), int(starts[len(starts)-1]))
	from, _ := slices.BinarySearch(starts, uint32(firstEntry))
	to, _ := slices.BinarySearch(starts, uint32(endEntry))
	if s.target.groups.exist() {
		return s.joinGroups(from, to, verify)
	}
	return s.joinEach(starts[from:to+1], verify)
}

// joinEach compares each entry with the later ones of its run. The runs are the target's
// entries from each start to the next.
func (s *pairSearch) joinEach(starts []uint32, verify func(n int) bool) bool {
	if s.work != nil {
		s.work.addJoin(starts)
	}
	for at := (kernel.Cursor{}); at.Step < len(starts)-1; {
		if !verify(kernel.Best.Join(&s.candidates, &at, &s.target.Grid.entries, starts)) {
			return false
		}
	}
	return true
}

// joinList compares each item in [from, to) with the later ones of a level that has no cells.
func (s *pairSearch) joinList(from, to int, verify func(n int) bool) bool {
	items, end, n := s.probe.Grid.items, int(s.probe.root().To), 0
	for slot := from; slot < to; slot++ {
		region := regionOf(&items[slot])
		if s.work != nil {
			s.work.Scanned += int64(end - slot - 1)
		}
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

// regionOf returns the box query that finds all that an item may pair with.
func regionOf(item *kernel.Item) kernel.Region {
	return kernel.Region{Box: item.Bounds, Mask: layers.All().Without(item.Ignores)}
}

// probeBatch looks up the probe's items in [from, to). It makes a record for each cell of
// the target that they cover, except for the items that cover too many.
func (s *pairSearch) probeBatch(from, to int, verify func(n int) bool) bool {
	t := s.target
	if !t.hasCells() {
		for slot := from; slot < to; slot++ {
			s.wide[slot-from] = int32(slot)
		}
		return s.probeWide(s.wide[:to-from], verify)
	}
	at := t.locate(&s.records, 0, s.wide[:], s.probe.Grid.items, from, to)
	if s.byMasks {
		s.dropIgnored(&at)
	}
	count, wide := t.expand(&s.records, 0, at), s.wide[:at.Wide]
	if s.work != nil {
		s.work.Located += to - from
	}
	var more bool
	if s.byMasks && t.groups.exist() {
		more = s.probeGroups(count, verify)
	} else {
		more = s.cross(t.starts, &t.Table, &s.records, count, verify)
	}
	return more && (len(wide) == 0 || s.probeWide(wide, verify))
}

// cross compares each of the first count records with the target's entries in its bucket.
func (s *pairSearch) cross(starts []uint32, table *cell.Table, records *kernel.Records, count int, verify func(n int) bool) bool {
	if s.work != nil {
		s.work.addCross(starts, table, records.Keys[:count])
	}
	for at := (kernel.Cursor{}); at.Step < count; {
		if !verify(kernel.Best.Cross(&s.candidates, &at, &s.target.Grid.entries, starts, table, records, count)) {
			return false
		}
	}
	return true
}

// probeWide makes a box query of the target for each of some items of the probe.
func (s *pairSearch) probeWide(slots []int32, verify func(n int) bool) bool {
	f, n := volumeSearch{part: Part{Grid: s.target.Grid}}, 0
	for _, slot := range slots {
		item := &s.probe.Grid.items[slot]
		if !masksOf(&item.Proxy).pairWith(s.target.anyMasks()) {
			continue
		}
		f.region = regionOf(item)
		if s.work != nil {
			s.target.addQuery(s.work, &f.region)
		}
		collect := func(found int) bool {
			for _, other := range f.found[:found] {
				s.candidates.A[n], s.candidates.B[n] = slot, other
				n++
			}
			if full := n; full+len(f.found) > kernel.PairBatch {
				n = 0
				return verify(full)
			}
			return true
		}
		if !f.searchLevel(s.target.level, shape{}, collect) || !f.searchRuns(shape{}, collect) {
			return false
		}
	}
	return verify(n)
}
