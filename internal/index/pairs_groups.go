package index

import (
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// These are the joins for a level whose buckets are sorted into groups by their masks. They
// compare only the groups that can pair. See build_groups.go.

// lookups is a batch of words, each of which is to be compared with its own range of the
// target's entries. It has the form of records in a table where each has a bucket to itself,
// so that kernel.Cross can do the work.
type lookups struct {
	records kernel.Records
	ranges  [2 * batchSize]uint32 // where each begins and ends
	count   int
}

// lookUp adds a lookup, and makes them all if the batch is then full.
func (s *pairSearch) lookUp(word cell.Word, slot int32, from, to uint32, verify func(n int) bool) bool {
	l := &s.lookups
	r, i := &l.records, l.count
	r.Low[i], r.High[i], r.Keys[i], r.Slots[i] = uint32(word), uint32(word>>32), uint32(2*i), slot
	l.ranges[2*i], l.ranges[2*i+1] = from, to
	l.count++
	return l.count < batchSize || s.finishLookups(verify)
}

func (s *pairSearch) finishLookups(verify func(n int) bool) bool {
	l := &s.lookups
	count := l.count
	l.count = 0
	return s.cross(l.ranges[:], &cell.Table{}, &l.records, count, verify)
}

// nextPartners returns the first run of consecutive groups in [from, end) that can pair with
// m. If there is none, first is end.
func (g *groups) nextPartners(m masks, from, end uint32) (first, after uint32) {
	all := g.masks[:end]
	for first = from; first < end && !m.pairWith(all[first]); {
		first++
	}
	for after = first; after < end && m.pairWith(all[after]); {
		after++
	}
	return first, after
}

// joinGroups finds the pairs within each bucket in [from, to).
func (s *pairSearch) joinGroups(from, to int, verify func(n int) bool) bool {
	g := &s.target.groups
	// Groups that pair with themselves are joined many at a time. These are still waiting.
	waiting := g.first[from]
	for bucket := from; bucket < to; bucket++ {
		first, end := g.first[bucket], g.first[bucket+1]
		for i := first; i < end; i++ {
			if !g.masks[i].pairWith(g.masks[i]) {
				if !s.joinEach(g.starts[waiting:i+1], verify) {
					return false
				}
				waiting = i + 1
			}
		}
		if end-first > 1 {
			// Finishing each bucket before the next keeps the order the same in any shares.
			if !s.joinEach(g.starts[waiting:end+1], verify) || !s.joinAcrossGroups(first, end, verify) {
				return false
			}
			waiting = end
		}
	}
	return s.joinEach(g.starts[waiting:g.first[to]+1], verify)
}

// joinAcrossGroups finds the pairs between different groups in [from, end).
func (s *pairSearch) joinAcrossGroups(from, end uint32, verify func(n int) bool) bool {
	g, e := &s.target.groups, &s.target.Grid.entries
	for i := from; i < end; i++ {
		for first, after := g.nextPartners(g.masks[i], i+1, end); first < end; first, after = g.nextPartners(g.masks[i], after, end) {
			fewer, more := [2]uint32{g.starts[i], g.starts[i+1]}, [2]uint32{g.starts[first], g.starts[after]}
			if fewer[1]-fewer[0] > more[1]-more[0] {
				fewer, more = more, fewer
			}
			for entry := fewer[0]; entry < fewer[1]; entry++ {
				if !s.lookUp(e.Words[entry], e.Slots[entry], more[0], more[1], verify) {
					return false
				}
			}
		}
	}
	return s.finishLookups(verify)
}

// dropIgnored removes the records, as locate left them, of the items that can pair with nothing in the
// target. That spares making one for each of their cells.
func (s *pairSearch) dropIgnored(at *kernel.Located) {
	r, items, target := &s.records, s.probe.Grid.items, s.target.anyMasks()
	slots := r.Slots[:at.End]
	at.End, at.Cells = 0, 0
	for i, slot := range slots {
		if masksOf(&items[slot].Proxy).pairWith(target) {
			r.Low[at.End], r.High[at.End], r.Keys[at.End], slots[at.End] = r.Low[i], r.High[i], r.Keys[i], slot
			at.End, at.Cells = at.End+1, at.Cells+kernel.CellsOfReach(r.High[i])
		}
	}
}

// probeGroups looks up each of the first count records in the groups that it can pair with.
func (s *pairSearch) probeGroups(count int, verify func(n int) bool) bool {
	t, r, items := s.target.level, &s.records, s.probe.Grid.items
	g := &t.groups
	for i, slot := range r.Slots[:count] {
		m, bucket := masksOf(&items[slot].Proxy), t.Bucket(r.Keys[i])
		end := g.first[bucket+1]
		for first, after := g.nextPartners(m, g.first[bucket], end); first < end; first, after = g.nextPartners(m, after, end) {
			if !s.lookUp(r.Word(i), slot, g.starts[first], g.starts[after], verify) {
				return false
			}
		}
	}
	return s.finishLookups(verify)
}
