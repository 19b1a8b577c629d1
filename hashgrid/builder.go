package hashgrid

import (
	"github.com/spatial/spatial/internal/blocks"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/plan"
	"github.com/spatial/spatial/internal/reuse"
)

// builder makes the levels of a grid, one at a time. It holds the scratch memory.
type builder struct {
	grid *Grid
	team *parallel.Team // nil without workers

	// The proxies that no level has taken yet. After the first level they are a
	// copy, in rest.
	proxies []kernel.Proxy
	places  []int32 // of each: first its block in a worker's census, and then its slot
	rest    struct {
		proxies         []kernel.Proxy
		indices, places []int32
	}

	level   *level
	sieve   kernel.Classifier
	census  blocks.Census  // of all the workers, if there are several
	taken   []blocks.Tally // the blocks of the level
	binOf   []int32        // each block of the census
	workers []worker
}

// worker is one goroutine's part of a level. Each takes a consecutive range of
// the input and is given the next free places in every bin and bucket, so the
// result is that of a single worker.
type worker struct {
	census  blocks.Census
	binOf   []int32
	bins    []kernel.Bin
	records kernel.Records
	count   int      // of records
	cursors []uint32 // for each bucket: first how many records it gets, then where the next goes
}

func (b *builder) begin(g *Grid, proxies []kernel.Proxy) {
	b.grid, b.proxies, b.places, b.rest.indices = g, proxies, g.slots, b.rest.indices[:0]
	g.kept = len(proxies)
	if workers := workersFor(len(proxies), g.options.Workers); workers > 1 {
		b.team = parallel.Start(workers)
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
// level, and then the rest. It returns how many the level took. If that is none,
// there is no level.
func (b *builder) addLevel(p plan.Level, from int) (took int) {
	g := b.grid
	b.workers = reuse.Resize(b.workers[:cap(b.workers)], workersFor(len(b.proxies), g.options.Workers))
	b.level = g.nextLevel()
	b.level.cellSize, b.level.Frame = p.CellSize, p.Frame
	for ; ; p.Reach = p.Reach.Shorter() {
		b.sieve = p.Classifier()
		if took = b.gather(from); took == 0 {
			g.levels = g.levels[:len(g.levels)-1]
			return 0
		}
		if b.fill() {
			return took
		}
	}
}

// takeRest makes the items from a slot on the input of the next level.
func (b *builder) takeRest(from int) {
	items, r := b.grid.items[from:b.grid.kept], &b.rest
	r.proxies = reuse.Resize(r.proxies[:0], len(items))
	r.indices, r.places = reuse.Resize(r.indices[:0], len(items)), reuse.Resize(r.places[:0], len(items))
	for i := range items {
		r.proxies[i], r.indices[i] = items[i].Proxy, items[i].Index
	}
	b.proxies, b.places = r.proxies, r.places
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
	total := reuse.Bytes(b.rest.proxies) + reuse.Bytes(b.rest.indices) + reuse.Bytes(b.rest.places) +
		b.census.Bytes() + reuse.Bytes(b.taken) + reuse.Bytes(b.binOf) + reuse.Bytes(b.workers)
	for _, w := range b.workers[:cap(b.workers)] {
		total += w.census.Bytes() + reuse.Bytes(w.binOf) + reuse.Bytes(w.bins) + w.records.Bytes() + reuse.Bytes(w.cursors)
	}
	return total
}
