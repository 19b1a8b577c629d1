package chunkmap

import (
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/reuse"
)

// A job is consecutive batches of one wave, which a worker takes together so that tiny
// batches do not each cost an atomic operation. It ends once it has jobPairs pairs, or
// sooner in a small wave, which still gets about waveJobs jobs to share out.
const (
	jobPairs = 256
	waveJobs = 64
)

// wave is a range of a schedule's jobs.
type wave struct{ from, to int }

// endWave makes a wave of the batches that are in no job yet, if there are any.
func (s *Schedule) endWave() {
	batches, edges := s.batches.S, s.jobEdges.S
	from := len(edges) - 1
	first, pairs := int(edges[from]), 0
	for i := first; i < len(batches); i++ {
		pairs += batches[i].len()
	}
	enough, taken := min(jobPairs, pairs/waveJobs), 0
	for i := first; i < len(batches); i++ {
		taken += batches[i].len()
		if taken >= enough || i == len(batches)-1 {
			edges = append(edges, int32(i+1))
			taken = 0
		}
	}
	if pairs > 0 {
		s.waves = append(s.waves, wave{from, len(edges) - 1})
	}
	s.jobEdges.S = edges
}

// batchesOf returns the batches of a range of jobs.
func (s *Schedule) batchesOf(from, to int) []Batch {
	return s.batches.S[s.jobEdges.S[from]:s.jobEdges.S[to]]
}

// Run calls solve once for every batch, on up to workers goroutines of which the
// caller's is one. Each wave ends before the next begins. The worker number is
// below max(workers, 1), and no two calls at once have the same, so it can index
// scratch memory. Which worker gets a batch varies, and must not affect a result.
// When the other cores are busy, the caller's goroutine solves every batch itself.
//
// If solve panics, Run starts no later wave, waits for the calls in progress, and
// panics with the same value. It also panics if solve rebuilds s. No call of solve
// outlives Run. With one worker it allocates nothing, and with more, a few small objects.
func (s *Schedule) Run(workers int, solve func(worker int, b Batch)) {
	widest := 0
	for _, w := range s.waves {
		widest = max(widest, w.to-w.from)
	}
	guard := s.rebuilds.Guard()
	workers = min(workers, widest)
	if workers <= 1 {
		solveEach(s.batches.S, 0, solve, guard)
		return
	}
	team := parallel.Start(workers)
	defer team.Stop()
	for _, w := range s.waves {
		team.DoByWorker(w.to-w.from, func(worker, job int) {
			guard.Check()
			solveEach(s.batchesOf(w.from+job, w.from+job+1), worker, solve, guard)
		})
	}
}

func solveEach(batches []Batch, worker int, solve func(worker int, b Batch), guard reuse.Guard) {
	for _, b := range batches {
		solve(worker, b)
		guard.Check()
	}
}
