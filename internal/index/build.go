package index

import (
	"cmp"
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/reuse"
)

const (
	// fewProxies is the most that are quicker to scan than to give cells. It must not exceed what
	// the pass Overlaps takes.
	fewProxies = kernel.MaxOverlaps
	// fewLeftOver is the most that cost a query less to scan than one more level.
	fewLeftOver = 16
	// maxLevels bounds the time of a rebuild. A level spans a factor of ten or so
	// in size, and real scenes have one to four.
	maxLevels = 32
	// lastLevels of those reach any distance. Otherwise clusters that are too far
	// apart to share a level would use them all, and the rest would be scanned.
	lastLevels = 4
)

// Rebuild replaces the grid's proxies, of which there are at most MaxProxies. It copies
// them, and at a steady size it allocates nothing. Those that cannot be indexed are left out.
func (g *Grid) Rebuild(proxies []kernel.Proxy, o Options) {
	n := len(proxies)
	g.Rebuilds.Add()
	g.options, g.self = o, [1]Part{{Grid: g}}
	if g.lease.Expired(g.footprint(n), g.peak) {
		g.storage, g.peak = storage{}, 0
	}
	g.items, g.slots, g.levels = reuse.Resize(g.items[:0], n), reuse.Resize(g.slots[:0], n), g.levels[:0]
	g.entries.Words, g.entries.Slots = g.entries.Words[:0], g.entries.Slots[:0]

	if g.scanned() {
		g.storeInOrder(proxies)
	} else {
		var inCells int
		inCells, g.kept = g.buildLevels(proxies)
		if inCells < g.kept {
			all := kernel.NewBin(int32(inCells))
			for slot := inCells; slot < g.kept; slot++ {
				all.Add(&g.items[slot].Proxy)
			}
			g.addList(inCells, &all)
		}
	}
	g.widenLevels()
	g.peak = max(g.peak, g.footprint(n))
}

// scanned reports whether the grid is too small to be given cells.
func (g *Grid) scanned() bool {
	return g.Len() == 0 || g.Len() <= fewProxies && g.options.CellSize == 0
}

// footprint returns about how many bytes a rebuild of so many proxies needs, if it makes as
// many entries as the last one did.
func (g *Grid) footprint(proxies int) int {
	// A proxy has an item and a slot, and an entry has a record too.
	const bytesPerProxy, bytesPerEntry = 52, 28
	return proxies*bytesPerProxy + len(g.entries.Words)*bytesPerEntry
}

// storeInOrder makes a grid of a few proxies that has no cells. The valid ones get the first
// slots, and are its only level.
func (g *Grid) storeInOrder(proxies []kernel.Proxy) {
	const valid, invalid = 0, 1 // the bins
	bins, slots := emptyBins, g.slots[:len(proxies)]
	g.kept = len(proxies)
	for i := range proxies {
		slots[i] = valid
		if !proxies[i].Indexable() {
			slots[i] = invalid
			g.kept--
		}
	}
	bins[invalid].Next = int32(g.kept)
	kernel.Best.Scatter(g.items, g.slots, proxies, 0, []int32{valid, invalid}, bins[:])
	if g.kept > 0 {
		g.addList(0, &bins[valid])
	}
}

// emptyBins is copied by storeInOrder, which is quicker than calling NewBin twice.
var emptyBins = [2]kernel.Bin{kernel.NewBin(0), kernel.NewBin(0)}

// buildLevels makes a level of the proxies that suit the finest cells, another of those
// that suit the finest cells for the rest, and so on. The levels get the slots up to
// inCells, the proxies that are left over those up to kept, and the invalid ones the rest.
func (g *Grid) buildLevels(proxies []kernel.Proxy) (inCells, kept int) {
	if g.builder == nil {
		g.builder = new(builder)
	}
	b := g.builder
	b.begin(g, proxies)
	defer b.end()

	least, most := g.options.CellSize, cmp.Or(g.options.CellSize, math.MaxFloat32)
	for attempt := 1; ; attempt++ {
		p := choosePlan(b.proxies, len(g.levels), least, most)
		last := attempt > maxLevels-lastLevels
		if last {
			p.Stretch()
		}
		took, passed := b.addLevel(&p, inCells)
		if took > 0 && least != most && !last {
			if better, found := b.check(&p, least); found {
				g.dropLevel()
				took, passed = b.addLevel(&better, inCells)
			}
		}
		least, most = g.options.CellSize, math.MaxFloat32
		if took > 0 {
			b.group()
		} else {
			least = min(2*p.CellSize, most) // the cells were too small for any proxy
		}
		inCells += took
		if passed <= fewLeftOver || attempt == maxLevels {
			return inCells, inCells + passed
		}
		b.takeRest(g.items[inCells : inCells+passed])
	}
}

// nextLevel adds a level, which keeps the buffers that it had in earlier rebuilds.
func (s *storage) nextLevel() *level {
	s.levels = reuse.Resize(s.levels, len(s.levels)+1)
	l := &s.levels[len(s.levels)-1]
	l.groups.reset()
	return l
}

// addList adds a level that has no cells. It has the items of a bin, which began at the slot from.
func (s *storage) addList(from int, bin *kernel.Bin) {
	l := s.nextLevel()
	l.starts, l.fullest, l.tree = l.starts[:0], 0, reuse.Resize(l.tree[:0], 1)
	leaf := l.root()
	leaf.Bounds, leaf.Layers, leaf.From, leaf.To, leaf.Size = bin.Bounds, bin.Layers, int32(from), bin.Next, 1
	l.findIgnored(s.items)
}

// dropLevel takes back the last level and its entries.
func (s *storage) dropLevel() {
	end := int(s.levels[len(s.levels)-1].starts[0]) + kernel.Padding
	s.entries.Words, s.entries.Slots = s.entries.Words[:end], s.entries.Slots[:end]
	s.levels = s.levels[:len(s.levels)-1]
}

// SuggestCellSize returns the size that a grid with default options would choose for its
// finest level.
func SuggestCellSize(proxies []kernel.Proxy) float32 {
	return choosePlan(proxies, 0, 0, math.MaxFloat32).CellSize
}

// builder makes the levels of a grid, one at a time. It holds the scratch memory.
type builder struct {
	grid     *Grid
	team     *parallel.Team // nil without workers
	teamSize int

	// These are the proxies that no level has taken yet. slots[i] holds the ID of the block of proxies[i],
	// in the census of its worker, until scatter replaces it with the slot. For the first level they are
	// the caller's proxies and the grid's slots, and for later ones they are in rest.
	proxies []kernel.Proxy
	slots   []int32
	rest    struct {
		proxies        []kernel.Proxy
		indices, slots []int32
	}

	level      *level
	classifier kernel.Classifier
	census     census         // of all the workers, if there are several
	taken      []kernel.Tally // the blocks of the level
	binOf      []int32        // each block of the census
	workers    []worker
	crowds     []crowdedBucket
	sorter     groupSorter

	work Work // of this rebuild
}

// worker is one goroutine's part of a level. Each takes a consecutive range of
// the input and is given the next free places in every bin and bucket, so the
// result is that of a single worker.
type worker struct {
	census  census
	binOf   []int32
	bins    []kernel.Bin
	records kernel.Records
	count   int      // of records
	cursors []uint32 // for each bucket: first how many records it gets, then where the next goes
}

func (b *builder) begin(g *Grid, proxies []kernel.Proxy) {
	b.grid, b.proxies, b.slots, b.rest.indices = g, proxies, g.slots, b.rest.indices[:0]
	b.work = Work{}
	b.teamSize = workersFor(len(proxies), g.options.Workers)
	if b.teamSize > 1 {
		b.team = parallel.Start(b.teamSize)
	}
}

// end stops the workers, and drops the caller's slice.
func (b *builder) end() {
	if b.team != nil {
		b.team.Stop()
	}
	b.team, b.proxies = nil, nil
}

// addLevel stores the proxies from a slot on: first those that suit p, as a new
// level, then those that it passes on, and last the invalid ones. It returns the
// first two counts. If it takes none, there is no level.
func (b *builder) addLevel(p *plan, from int) (took, passed int) {
	g := b.grid
	b.workers = reuse.Resize(b.workers[:cap(b.workers)], workersFor(len(b.proxies), b.teamSize))
	b.level = g.nextLevel()
	b.level.cellSize, b.level.sides, b.level.Frame = p.CellSize, geom.FromArray(p.lengths), p.Frame
	for ; ; p.Reach = p.Reach.Shorter() {
		b.classifier = p.Classifier()
		took, passed = b.gather(from)
		b.work.Sorted += len(b.proxies)
		if took == 0 {
			g.levels = g.levels[:len(g.levels)-1]
			return 0, passed
		}
		if b.fill(p.mostBuckets(took)) {
			b.work.Entries += b.level.entries()
			b.listCrowds()
			return took, passed
		}
	}
}

// takeRest makes some items the input of the next level.
func (b *builder) takeRest(items []kernel.Item) {
	r := &b.rest
	r.proxies = reuse.Resize(r.proxies[:0], len(items))
	r.indices = reuse.Resize(r.indices[:0], len(items))
	for i := range items {
		r.proxies[i], r.indices[i] = items[i].Proxy, items[i].Index
	}
	r.slots = reuse.Resize(r.slots[:0], len(items))
	b.proxies, b.slots = r.proxies, r.slots
}

// each runs a step on every worker.
func (b *builder) each(step func(b *builder, part share)) {
	if n := len(b.workers); n > 1 {
		b.team.Do(n, func(i int) { step(b, share{i, n}) })
		return
	}
	step(b, everything)
}

func (b *builder) bytes() int {
	total := reuse.Bytes(b.rest.proxies) + reuse.Bytes(b.rest.indices) + reuse.Bytes(b.rest.slots) +
		b.census.Bytes() + reuse.Bytes(b.taken) + reuse.Bytes(b.binOf) + reuse.Bytes(b.workers) + reuse.Bytes(b.crowds) +
		b.sorter.classes.Bytes() + reuse.Bytes(b.sorter.entries)
	for _, w := range b.workers[:cap(b.workers)] {
		total += w.census.Bytes() + reuse.Bytes(w.binOf) + reuse.Bytes(w.bins) + w.records.Bytes() + reuse.Bytes(w.cursors)
	}
	return total
}
