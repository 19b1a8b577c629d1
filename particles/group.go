package particles

import (
	"math/bits"

	"github.com/spatial/spatial/internal/kernel"
)

const (
	// groupSize is the fewest points that repay gathering their candidates. Buckets with fewer
	// are searched together, at the price of more candidates for each point.
	groupSize = 6
	// groupWidth is the most buckets in a group. It keeps a crowded bucket from being tested
	// against the surroundings of a long row of empty ones.
	groupWidth = 16
	// pageSize is the usual size of a page of lists. It also bounds the tests in one call of a
	// kernel, to some microseconds.
	pageSize = 1 << 15
	// pointsPerCall is the most points in one such call. More would gain nothing.
	pointsPerCall = 64
	// listsPerPage is how many of the longest possible lists a page can hold. The end of a page
	// is left unused once it could not hold one more, so this bounds the waste.
	listsPerPage = 4
)

// worker searches a group of consecutive buckets at a time. It copies the points around the
// group into one array of candidates, and tests each point of the group against them all.
type worker struct {
	number int // among the workers of its search
	search *search
	cloud  *Cloud
	test   kernel.ParticleSearch

	runs       [mostArcs + 1]kernel.ParticleRun
	candidates columns // the group's own points come first
	mostHeld   int     // candidates at once, in this search
	ends       [pointsPerCall]uint32

	page       []int32
	pageNumber uint32
	pageUsed   int
	found      int // in this batch

	_ [64]byte // keeps the next worker off the last cache line of this one
}

func (w *worker) begin(s *search, number int) {
	w.number, w.search, w.cloud = number, s, s.cloud
	w.test = kernel.ParticleSearch{ParticleMetric: s.cloud.metric(), LaterOnly: s.goal != listAll}
	w.mostHeld, w.pageUsed = 0, 0
}

func (w *worker) end() {
	w.candidates.hold(w.mostHeld) // lets the memory go if it has long been far too big
	w.search, w.cloud, w.page = nil, nil, nil
}

// searchBuckets lists the neighbors of the points in some buckets, and returns how many there are.
func (w *worker) searchBuckets(first, end uint32) int {
	starts := w.cloud.starts.S
	w.found = 0
	for starts[first] < starts[end] && w.search.allowance.Load() >= 0 {
		for starts[first+1] == starts[first] {
			first++
		}
		next, widest := first+1, min(first+groupWidth, end)
		for next < widest && starts[next]-starts[first] < groupSize {
			next++
		}
		from, to := int(starts[first]), int(starts[next])
		crossed := w.cloud.seamsNear(from, to)
		w.test.Plain = crossed == 0 && w.test.Scale == 1
		w.gather(first, next-first, w.cloud.table.stencils[crossed])
		w.list(from, to)
		first = next
	}
	return w.found
}

// seamsNear returns the seams across which the points in some slots may have neighbors.
func (c *Cloud) seamsNear(from, to int) (s seams) {
	t := &c.table
	if t.cellsAround == [3]uint32{} {
		return 0
	}
	for axis, column := range [3]*[]float32{&c.sorted.X, &c.sorted.Y, &c.sorted.Z} {
		if t.cellsAround[axis] == 0 {
			continue
		}
		end := float64(components(c.options.Period)[axis]) - t.reach
		for _, x := range (*column)[from:to] {
			if float64(x) <= t.reach {
				s |= 0b01 << (2 * axis)
			}
			if float64(x) >= end {
				s |= 0b10 << (2 * axis)
			}
		}
	}
	return s
}

// gather copies the candidates of a group, which are the points in the stencil of any of its
// buckets. It goes once around the ring from the first of them. If only later slots are
// wanted, it stops at the last bucket.
func (w *worker) gather(first, width uint32, stencil []arc) {
	starts, buckets := w.cloud.starts.S, w.cloud.table.Buckets
	stop := first + buckets
	if w.test.LaterOnly {
		stop = buckets
	}
	// One arc at most passes the last bucket, and makes two runs.
	runs, n, count, reached := w.runs[:], 0, uint32(0), first
	for _, a := range stencil {
		from, to := max(first+a.from, reached), min(first+a.to+width-1, stop)
		if from >= stop {
			break
		}
		reached = to
		if to > buckets {
			if from < buckets {
				runs[n] = kernel.ParticleRun{From: starts[from], To: starts[buckets]}
				count += starts[buckets] - starts[from]
				n++
				from = buckets
			}
			from, to = from-buckets, to-buckets
		}
		run := kernel.ParticleRun{From: starts[from], To: starts[to]}
		runs[n] = run
		count += run.To - run.From
		n++
	}

	w.test.Count = int(count)
	w.mostHeld = max(w.mostHeld, w.test.Count)
	if w.test.Count+kernel.Padding > len(w.candidates.X) {
		w.candidates.hold(w.test.Count)
	}
	kernel.Best.GatherParticles(&w.candidates.Particles, &w.cloud.sorted.Particles, runs[:n], w.test.Count)
}

// list finds the neighbors of the points in some slots, which are the first candidates.
func (w *worker) list(from, to int) {
	s, longest := w.search, w.test.Count
	for slot := from; slot < to; {
		if len(w.page)-w.pageUsed < longest+kernel.Padding {
			w.turnPage(longest)
		}
		room := min(len(w.page)-w.pageUsed-kernel.Padding, pageSize)
		points := min(to-slot, pointsPerCall, max(room/longest, 1))
		ends := w.ends[:points]
		kernel.Best.ListNeighbors(w.page[w.pageUsed:], ends, &w.candidates.Particles, slot-from, &w.test)
		found := int(ends[points-1])

		if s.goal != countPairs {
			w.record(slot, ends)
			w.pageUsed += found
			w.found += found
		} else if s.allowance.Add(int64(-found)) < 0 {
			return
		}
		slot += points
	}
}

// turnPage claims a page for lists of up to the given length. Sizes are powers of two, so
// that a page still serves when the lists change a little.
func (w *worker) turnPage(longest int) {
	points := min(w.cloud.kept, pageSize)
	size := max(min(points*points, pageSize), listsPerPage*longest+kernel.Padding)
	w.page, w.pageNumber = w.search.pages.claim(w.number, 1<<bits.Len(uint(size-1)))
	w.pageUsed = 0
}

// record says where the lists that were just written are, beginning with that of a slot.
func (w *worker) record(slot int, ends []uint32) {
	lists, base := w.search.bySlot.S[slot:][:len(ends)], uint32(w.pageUsed)
	page, from := w.pageNumber, base
	for i, end := range ends {
		lists[i] = kernel.ParticleList{Page: page, From: from, To: base + end}
		from = base + end
	}
}
