package index

import (
	"math"
	"math/bits"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/hashtable"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// Words know nothing of layers, so a crowd that ignores itself would cost a test for each
// overlap. This file sorts the entries of such a bucket into groups that have the same masks.
// The pair search then skips any two groups that cannot pair. Other searches see the same
// bucket as before, in another order.

// masks is the layers that a proxy is on, and those that it does not ignore. For several
// proxies it is the union of theirs.
type masks struct{ on, accepts uint32 }

func masksOf(p *kernel.Proxy) masks { return masks{p.Layers.Bits(), ^p.Ignores.Bits()} }

// pairWith reports whether a proxy of m may pair with one of o.
func (m masks) pairWith(o masks) bool { return min(m.on&o.accepts, o.on&m.accepts) != 0 }

func (m masks) union(o masks) masks { return masks{m.on | o.on, m.accepts | o.accepts} }

// groups divides the buckets of a level. It is empty if no bucket was sorted. Otherwise a
// bucket that was not sorted is one group.
type groups struct {
	first  []uint32 // the first group of each bucket, and the end of the last
	starts []uint32 // the first entry of each group, and the end of the last
	masks  []masks  // of each group
}

func (g *groups) exist() bool { return len(g.first) != 0 }

func (g *groups) reset() { g.first, g.starts, g.masks = g.first[:0], g.starts[:0], g.masks[:0] }

func (g *groups) bytes() int {
	return reuse.Bytes(g.first) + reuse.Bytes(g.starts) + reuse.Bytes(g.masks)
}

// anyMasks returns masks that cover every item of l.
func (l *level) anyMasks() masks { return masks{l.root().Layers.Bits(), ^l.ignored} }

// findIgnored works out the layers that every item of l ignores.
func (l *level) findIgnored(items []kernel.Item) {
	ignored := uint32(math.MaxUint32)
	for slot := l.root().From; slot < l.root().To && ignored != 0; slot++ {
		ignored &= items[slot].Ignores.Bits()
	}
	l.ignored = ignored
}

// addUnsorted makes one group of each bucket before end that has none yet, and begins the
// groups of bucket end.
func (l *level) addUnsorted(end int) {
	g := &l.groups
	for bucket := len(g.first); bucket < end; bucket++ {
		g.first = append(g.first, uint32(len(g.masks)))
		g.starts, g.masks = append(g.starts, l.starts[bucket]), append(g.masks, l.anyMasks())
	}
	g.first = append(g.first, uint32(len(g.masks)))
}

const (
	// fewToGroup is the most entries whose tests cost less than sorting them could save.
	fewToGroup = 16
	// A bucket is sorted if each entry meets about ignoredDepth others that it cannot pair
	// with, since half as many tests cost as much as the sort. It is also sorted if each
	// meets anyDepth of any kind, because a proxy of another level or grid that ignores them
	// would meet as many. Sorting then adds little to the cost of the bucket's own pairs.
	ignoredDepth, anyDepth = 8, 32
	// entriesPerDraw is how many entries there are for each pair that is drawn to judge that.
	// Each drawn pair that meets then stands for a depth of this much.
	entriesPerDraw = 4
)

// group sorts the crowded buckets of the level that was just made.
func (b *builder) group() {
	l, g := b.level, b.grid
	l.findIgnored(g.items)
	if l.seemsMasked(g.entries.Slots[l.starts[0]:l.starts[len(l.starts)-1]], g.items) {
		for bucket, end := range l.starts[1:] {
			if end-l.starts[bucket] > fewToGroup {
				b.groupBucket(bucket)
			}
		}
	} else {
		for _, crowd := range b.crowds {
			b.groupBucket(crowd.bucket)
		}
	}
	if l.groups.exist() {
		l.addUnsorted(len(l.starts) - 1)
		l.groups.starts = append(l.groups.starts, l.starts[len(l.starts)-1])
	}
}

// groupBucket sorts a bucket into groups, if that is likely to save time.
func (b *builder) groupBucket(bucket int) {
	l, g := b.level, b.grid
	start, end := l.starts[bucket], l.starts[bucket+1]
	words, slots := g.entries.Words[start:end], g.entries.Slots[start:end]
	if len(slots) <= overfull && !deep(words, slots, g.items) || !l.seemsMasked(slots, g.items) {
		return
	}
	b.work.Grouped += len(slots)
	l.addUnsorted(bucket)
	for _, group := range b.sorter.sort(words, slots, g.items) {
		if group.count > 0 {
			l.groups.starts, l.groups.masks = append(l.groups.starts, start), append(l.groups.masks, group.masks)
			start += group.count
		}
	}
}

// seemsMasked reports whether any of a few of the items in some slots has narrower masks than
// l as a whole. If none has, such items are too small a share to waste many
// tests. That spares most scenes from having their buckets judged.
func (l *level) seemsMasked(slots []int32, items []kernel.Item) bool {
	// A share of 1/draws can waste 1/draws² of all tests. Few slots can waste little anyway.
	const mostDraws, slotsPerDraw, leastDraws = 64, 64, 16
	var d dice
	plain := l.anyMasks()
	for range min(leastDraws+len(slots)/slotsPerDraw, mostDraws) {
		if masksOf(&items[slots[d.below(len(slots))]].Proxy) != plain {
			return true
		}
	}
	return false
}

// deep reports whether enough entries of a bucket overlap for it to be worth sorting.
func deep(words []cell.Word, slots []int32, items []kernel.Item) bool {
	var d dice
	met, ignored := 0, 0
	for i := 0; i < len(words); i += entriesPerDraw {
		if j := d.below(len(words)); words[i].Probe().Meets(words[j]) && i != j {
			met++
			if !masksOf(&items[slots[i]].Proxy).pairWith(masksOf(&items[slots[j]].Proxy)) {
				ignored++
			}
		}
	}
	return entriesPerDraw*ignored >= ignoredDepth || entriesPerDraw*met >= anyDepth
}

// maxGroups is the number of classes that roughClass has.
const maxGroups = 65

// mostGroups returns how many different masks a bucket may have and still get a group for
// each. The pair search looks at every two groups, so they must be few beside the entries.
func mostGroups(entries int) int { return min(4+entries/8, maxGroups) }

// groupSorter sorts the entries of one bucket by their masks.
type groupSorter struct {
	classes hashtable.Table[masks]
	groups  [maxGroups]groupCount
	entries []groupedEntry
}

type groupCount struct {
	masks masks
	count uint32
}

type groupedEntry struct {
	word  cell.Word
	slot  int32
	group int32
}

// sort orders the entries by group, and returns the groups. They last until the next call,
// and some may be empty.
func (s *groupSorter) sort(words []cell.Word, slots []int32, items []kernel.Item) []groupCount {
	s.entries = reuse.Resize(s.entries[:0], len(slots))
	groups := s.byMasks(words, slots, items)
	if groups == nil {
		groups = s.byRoughClass(words, slots, items)
	}
	if len(groups) == 1 {
		return groups
	}
	var next [maxGroups]uint32
	for i, group := range groups[:len(groups)-1] {
		next[i+1] = next[i] + group.count
	}
	for _, e := range s.entries {
		at := next[e.group]
		words[at], slots[at], next[e.group] = e.word, e.slot, at+1
	}
	return groups
}

// byMasks copies the entries, and gives those with equal masks one group. The groups are in
// order of appearance. It returns nil if there are too many.
func (s *groupSorter) byMasks(words []cell.Word, slots []int32, items []kernel.Item) []groupCount {
	s.classes.Reset(0)
	groups := s.groups[:0]
	var group int32
	var last masks // of the previous entry, which often repeat; no item has the zero value
	for i, slot := range slots {
		if m := masksOf(&items[slot].Proxy); m != last {
			hash := hashtable.Hash(uint64(m.on)<<32 | uint64(m.accepts))
			last, group = m, s.classes.Find(m, hash)
			if group < 0 {
				if len(groups) == mostGroups(len(slots)) {
					return nil
				}
				group, groups = s.classes.Add(m, hash), append(groups, groupCount{masks: m})
			}
		}
		groups[group].count++
		s.entries[i] = groupedEntry{words[i], slot, group}
	}
	return groups
}

// byRoughClass is byMasks with one group for each roughClass.
func (s *groupSorter) byRoughClass(words []cell.Word, slots []int32, items []kernel.Item) []groupCount {
	clear(s.groups[:])
	for i, slot := range slots {
		m := masksOf(&items[slot].Proxy)
		class := m.roughClass()
		group := &s.groups[class]
		group.masks, group.count = group.masks.union(m), group.count+1
		s.entries[i] = groupedEntry{words[i], slot, int32(class)}
	}
	return s.groups[:]
}

// roughClass is for a bucket that has too many different masks. Proxies that can pair with
// their like are classed by the lowest layer on which they do, so all of a class pair with
// each other. The rest are classed by their lowest layer, which they all ignore. Those that
// ignore everything come last.
func (m masks) roughClass() int {
	if m.accepts == 0 {
		return maxGroups - 1
	}
	return bits.TrailingZeros64(uint64(m.on&m.accepts) | uint64(m.on)<<32)
}
