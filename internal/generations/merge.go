package generations

import (
	"slices"

	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/refcount"
	"github.com/spatial/spatial/internal/reuse"
)

const (
	// FewBodies is the most that a grid scans. A half of no more is quicker to build whole
	// than to keep in parts.
	FewBodies = 64

	// A table is untidy if some of it is idle, that is, was not edited at this tick, or if it
	// was edited out of order. Idle bodies are built again for nothing, but so is a generation
	// of their own, so a few are put up with: fewIdle, and one for each editsPerIdle edits.
	// No table stays untidy for more than patience builds.
	fewIdle      = 16
	editsPerIdle = 4
	patience     = 16

	// maxOlder is the most parts besides the hot one. Each costs every query a search. With
	// k of them, a body that falls asleep is built about k·∛n times if k is 3, and k·√n
	// times if k is 2, where n is the size of the world in such batches.
	maxOlder = 3
	// A part takes in the newer ones as soon as they have 1/mergeRatio of its bodies.
	mergeRatio = 4
	// A merge leaves about one hole for so many bodies, rather than close the gaps.
	livePerHole = 4
	// Merging a proxy costs about as much as joining this many hot ones with one more part.
	joinsPerBuild = 4
)

// update makes the parts of h those of the next version.
func (w *Writer[K]) update(h *half[K]) {
	switch {
	case h.live <= FewBodies && (h.holes > 0 || len(h.older) > 0):
		w.gather(h)
	case h.live > FewBodies && len(h.edited) > 0 && h.tooUntidy():
		w.retire(h)
	}
	if len(h.edited) > 0 || h.rekeyed {
		w.buildHot(h)
		h.chargeRent(h.table.len() / joinsPerBuild)
	}
	w.merge(h)
	h.edited, h.rekeyed, h.changed = h.edited[:0], false, false
}

// tooUntidy counts one more build of the table, and reports whether to retire it first.
func (h *half[K]) tooUntidy() bool {
	idle := h.table.len() - len(h.edited)
	if idle+h.holes == 0 && slices.IsSorted(h.edited) {
		h.hot.untidy = 0
		return false
	}
	h.hot.untidy++
	return idle+h.holes > fewIdle+len(h.edited)/editsPerIdle || h.hot.untidy > patience
}

// gather puts all the bodies of a small half in its table, with no holes.
func (w *Writer[K]) gather(h *half[K]) {
	w.replaceTable(h, w.takeAll(h))
}

// takeAll returns a borrowed table of all the bodies of h, in order, and drops the older parts.
func (w *Writer[K]) takeAll(h *half[K]) *refcount.Shared[table[K]] {
	all := w.borrowTable(h.live)
	for i := range h.older {
		all.Value.addLive(&h.older[i])
	}
	for i, stamp := range h.table.stamps {
		if !stamp.Hole() {
			all.Value.addFrom(&h.table, int32(i))
		}
	}
	h.older = releaseFrom(h.older, 0)
	return all
}

// optimizeHalf makes h one older part, with an optimized grid. A half that is small enough to be
// scanned has nothing to gain.
func (w *Writer[K]) optimizeHalf(h *half[K]) {
	if h.live <= FewBodies {
		return
	}
	part := w.buildOlder(w.takeAll(h), h.live)
	part.generation.Value.grid.Optimize()
	part.optimized = true
	h.clear()
	h.older, h.live = append(h.older, part), part.Live
}

// retire leaves in the table only the bodies that were edited since the last version, in the
// order of their edits, so that the next tick's visits run straight through memory. The others
// are just as the hot part has them, so that becomes an older part.
func (w *Writer[K]) retire(h *half[K]) {
	retired := h.hot
	h.hot = Part[K]{}
	awake := w.borrowTable(len(h.edited))
	awake.Value.keys.Expect(len(h.edited))
	for _, i := range h.edited {
		if !h.table.stamps[i].Hole() {
			awake.Value.addFrom(&h.table, i)
		}
		if int(i) < len(retired.Keys) && retired.Alive(i) {
			w.bury(&retired, i)
		}
	}
	if retired.hot {
		retired.hot, retired.untidy = false, 0
		retired.generation.Value.keepNotes(&h.table)
		h.older = append(h.older, retired)
		w.merge(h)
	}
	w.replaceTable(h, awake)
	h.edited = h.edited[:h.table.len()]
	for i := range h.edited {
		h.edited[i] = int32(i)
	}
}

// replaceTable copies a borrowed table to h, and gives it back.
func (w *Writer[K]) replaceTable(h *half[K], with *refcount.Shared[table[K]]) {
	w.renumber(&with.Value)
	h.table.copyFrom(&with.Value)
	h.holes, h.rekeyed, h.changed = 0, true, true
	with.Release((*table[K]).empty)
}

// renumber corrects the IDs of bodies that have come from other indices.
func (w *Writer[K]) renumber(t *table[K]) {
	for i := 0; i < t.len() && !w.packed; i++ {
		t.proxies[i].ID = uint64(i)
	}
}

// borrowTable returns an empty table with room for n bodies.
func (w *Writer[K]) borrowTable(n int) *refcount.Shared[table[K]] {
	t := w.spares.tables.Take(bytesFor(n))
	t.Value.reserve(n)
	return t
}

// buildHot replaces the hot part with a new generation of the table.
func (w *Writer[K]) buildHot(h *half[K]) {
	var hot Part[K]
	if live := h.table.len() - h.holes; live > 0 {
		var sameKeys *generation[K]
		if !h.rekeyed {
			sameKeys = &h.hot.generation.Value
		}
		hot = w.build(&h.table, sameKeys)
		hot.Live, hot.hot, hot.untidy = live, true, h.hot.untidy
	} else {
		h.table.empty()
		h.holes = 0
	}
	h.hot.release()
	h.hot = hot
}

// build returns a new generation of t. If sameKeys is not nil, it shares the keys of that one.
func (w *Writer[K]) build(t *table[K], sameKeys *generation[K]) Part[K] {
	shared := w.spares.generations.Take(bytesFor(t.len()))
	g := &shared.Value
	g.id = newStamp()
	if sameKeys != nil {
		g.keys = sameKeys.keys.Retain()
	} else {
		g.keys = w.spares.keys.Take(bytesFor(t.len()))
		t.keys.CopyTo(&g.keys.Value)
	}
	g.stamps = reuse.Resize(g.stamps[:0], t.len())
	copy(g.stamps, t.stamps)

	options := w.options
	if t.len() <= FewBodies && w.Len() > FewBodies {
		options.CellSize = 0 // a cell size that was set for the world would cost these a level
	}
	g.provideGrid(t.len(), options)
	g.grid.Rebuild(t.proxies, options)
	return Part[K]{Keys: g.keys.Value.Keys(), generation: shared}
}

// chargeRent records that so many proxies were built, or the like, because the older parts
// are kept apart. Merging into any but the newest would have saved that.
func (h *half[K]) chargeRent(proxies int) {
	for i := range len(h.older) - 1 {
		h.older[i].rent += int64(proxies)
	}
}

// merge drops the older parts that are wholly dead, and replaces the newest few with one
// generation if that is due.
func (w *Writer[K]) merge(h *half[K]) {
	for i := len(h.older) - 1; i >= 0; i-- {
		if h.older[i].Live == 0 {
			h.older[i].release()
			h.older = slices.Delete(h.older, i, i+1)
		}
	}
	if from := h.mergeFrom(); from < len(h.older) {
		w.mergeParts(h, from)
	}
}

// mergeFrom returns the oldest part that should take in all the newer ones, or else
// len(h.older).
//
// Merging into a large part is dear, and keeping it apart costs a little again and again. As
// when choosing whether to rent or to buy, merging once the rent has come to the price is
// never much worse than the best choice, whatever edits follow.
func (h *half[K]) mergeFrom() int {
	from, newer := len(h.older), 0
	if from > maxOlder {
		from = maxOlder - 1
	}
	for i := len(h.older) - 1; i >= 0; i-- {
		p := &h.older[i]
		paidFor := p.rent >= int64(p.Live+newer) && !p.optimized
		if p.wasteful() || mergeRatio*newer >= p.Live || newer > 0 && paidFor {
			from = min(from, i)
		}
		newer += p.Live
	}
	return from
}

// wasteful reports whether p has so many tombstones or holes that it should be built again.
func (p *Part[K]) wasteful() bool {
	// A search has to pass the dead in a region that has been cleared, so a part keeps only a
	// small share of them. Optimizing is dear, so there it is worth keeping more.
	const proxiesPerTombstone, whenOptimized = 8, 4
	if p.optimized {
		return whenOptimized*p.buried > len(p.Keys)
	}
	return 2*p.Live < len(p.Keys) || proxiesPerTombstone*p.buried > len(p.Keys) || p.mayHoldDeadHeap()
}

// mayHoldDeadHeap reports whether the dead proxies of p could take longer to pair than p takes to
// build again. That happens when thousands of bodies are made at one spot, and then moved away.
func (p *Part[K]) mayHoldDeadHeap() bool {
	const testsPerBuild = 64 // a heap of n makes n²/2 tests, and 32 cost about what building a proxy does
	tooMany := func(n int) bool { return int64(n)*int64(n) > testsPerBuild*int64(len(p.Keys)) }
	return tooMany(p.buried) && tooMany(p.generation.Value.grid.FullestBucket())
}

// mergeParts replaces the older parts from a position on with one generation of their bodies.
//
// If it can, it leaves the bodies of the oldest at their indices, and those that woke and fell
// asleep again return to theirs. Then their keys are not hashed again, the notes still predict
// visits, and a tracker of contacts finds them where they were.
func (w *Writer[K]) mergeParts(h *half[K], from int) {
	oldest, parts, newer := &h.older[from], h.older[from:], 0
	for i := range parts[1:] {
		newer += parts[1+i].Live
	}
	live, most := oldest.Live+newer, len(oldest.Keys)+newer
	var all *refcount.Shared[table[K]]
	if dead := len(oldest.Keys) - oldest.Live; dead <= newer+oldest.Live/livePerHole && most <= index.MaxProxies {
		all = w.borrowTable(most)
		all.Value.load(oldest)
		parts = parts[1:]
	} else {
		all = w.borrowTable(live)
		all.Value.keys.Expect(live)
	}
	for i := range parts {
		all.Value.addLive(&parts[i])
	}
	h.older = append(releaseFrom(h.older, from), w.buildOlder(all, live))
	h.chargeRent(live)
}

// buildOlder returns a new generation of a borrowed table, and gives that back.
func (w *Writer[K]) buildOlder(t *refcount.Shared[table[K]], live int) Part[K] {
	w.renumber(&t.Value)
	part := w.build(&t.Value, nil)
	part.Live = live
	part.generation.Value.keepNotes(&t.Value)
	t.Release((*table[K]).empty)
	return part
}
