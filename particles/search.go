package particles

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/reuse"
)

// batchSize is how many points, on average, a worker searches before it takes more.
const batchSize = 256

// goal is what a search produces.
type goal uint8

const (
	listAll    goal = iota // the neighbors of each point
	listLater              // only those in later slots, so that each pair is listed once
	countPairs             // only the number of pairs, until it passes a limit
)

// search is the state of one pass over a cloud. The buckets are cut into batches, which do
// not depend on the number of workers, and so neither does any order.
type search struct {
	cloud *Cloud
	goal  goal

	pages    *pages // where the lists go
	ownPages pages  // for the goals that have no Lists of the caller's
	bySlot   reuse.Of[kernel.ParticleList]
	byIndex  []kernel.ParticleList // where Fill writes
	pairs    []kernel.Pair         // where AppendPairs writes

	team    *parallel.Team
	workers []worker
	batches reuse.Of[batch]
	// allowance is how many more pairs countPairs may find. It is negative once there are too many.
	allowance atomic.Int64
}

// batch is the buckets that start within one stretch of batchSize slots.
type batch struct {
	from, to  int // their slots
	found     int // the total length of their lists
	firstPair int // where AppendPairs puts those
}

var searches reuse.Pool[search]

// beginSearch returns a search that writes to the given pages, or to its own if they are nil.
// Call end when done.
func (c *Cloud) beginSearch(g goal, to *pages) *search {
	s := searches.Get(c.points)
	s.cloud, s.goal, s.pages = c, g, cmp.Or(to, &s.ownPages)
	s.ownPages.reset() // even if they go unused, so that in time they are let go
	s.bySlot.Resize(c.kept)
	s.batches.Resize((c.kept + batchSize - 1) / batchSize)
	s.allowance.Store(0)

	repaid := int(min(c.crowding/crowdingPerWorker, int64(len(s.batches.S))))
	s.workers = reuse.Resize(s.workers, parallel.Limit(min(c.options.Workers, repaid)))
	for i := range s.workers {
		s.workers[i].begin(s, i)
	}
	s.team = startTeam(len(s.workers))
	return s
}

// end returns s to its pool, without any pointer to the caller's memory.
func (s *search) end() {
	stopTeam(s.team)
	for i := range s.workers {
		s.workers[i].end()
	}
	size := s.cloud.points
	s.cloud, s.pages, s.team = nil, nil, nil
	s.byIndex, s.pairs = nil, nil
	searches.Put(size, s)
}

// eachBatch shares a step among the workers.
func (s *search) eachBatch(step func(s *search, worker, batch int)) {
	share(s.team, len(s.batches.S), s, step)
}

func (s *search) searchBatch(worker, number int) {
	c := s.cloud
	first, end := c.bucketFrom(number*batchSize), c.bucketFrom((number+1)*batchSize)
	found := s.workers[worker].searchBuckets(first, end)
	s.batches.S[number] = batch{from: int(c.starts.S[first]), to: int(c.starts.S[end]), found: found}
}

// bucketFrom returns the first bucket that starts at or after a slot, or else the end of the last.
func (c *Cloud) bucketFrom(slot int) uint32 {
	bucket, _ := slices.BinarySearch(c.starts.S[:c.table.Buckets], uint32(slot))
	return uint32(bucket)
}

// exceeds reports whether the lists of all the points would be longer than limit.
func (c *Cloud) exceeds(limit int64) bool {
	// A cell of m points has at most m·n neighbors in one of n, and m·n ≤ (m²+n²)/2. A cell
	// has 27 such cells around it, so only a huge or crowded cloud has to be counted.
	if 27*c.crowding <= limit {
		return false
	}
	s := c.beginSearch(countPairs, nil)
	defer s.end()
	s.allowance.Store(limit / 2)
	s.eachBatch((*search).searchBatch)
	return s.allowance.Load() < 0
}
