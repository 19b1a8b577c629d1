package chunkmap

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/spatial/spatial/internal/parallel"
)

const (
	// A job takes batches until it has jobPairs pairs or its share of a wave of
	// waveJobs jobs, so that tiny batches do not each cost an atomic operation.
	jobPairs = 256
	waveJobs = 64
	// A worker that waits for a wave polls, then yields, and only then sleeps,
	// because waking it takes longer than most waves do.
	polls  = 512
	yields = 256
)

// job is a run of batches of one wave, which one worker takes.
type job struct {
	start, end int32 // in Schedule.batches
	after      int32 // the number of jobs in earlier waves
}

// planJobs divides the waves into jobs.
func (s *Schedule) planJobs() {
	jobs := s.jobs.Resize(len(s.batches.S))[:0]
	s.widest = 0
	var start, end int32
	for _, wave := range s.waves {
		pairs := 0
		for i := range wave {
			pairs += wave[i].len()
		}
		after, enough, taken := len(jobs), min(jobPairs, pairs/waveJobs), 0
		for i := range wave {
			end++
			if taken += wave[i].len(); taken >= enough || i == len(wave)-1 {
				jobs = append(jobs, job{start, end, int32(after)})
				start, taken = end, 0
			}
		}
		s.widest = max(s.widest, len(jobs)-after)
	}
	s.jobs.S = jobs
}

// Run calls solve once for every batch, on up to workers goroutines of which the
// caller's is one. Each wave ends before the next begins. The worker number is
// below max(workers, 1), and no two calls at once have the same, so it can index
// scratch memory. Which worker gets a batch varies, and must not affect a result.
//
// If solve panics, Run starts no later wave, waits for the calls in progress, and
// panics with the same value. No goroutine outlives it. With one worker it
// allocates nothing, and with more, a few small objects.
func (s *Schedule) Run(workers int, solve func(worker int, b Batch)) {
	if workers = min(workers, s.widest); workers <= 1 {
		for _, wave := range s.waves {
			for _, b := range wave {
				solve(0, b)
			}
		}
		return
	}
	r := &run{jobs: s.jobs.S, batches: s.batches.S, solve: solve}
	r.wake.L = &r.mutex
	parallel.Do(workers, r.work)
	if r.failed.Load() {
		panic("chunkmap: solve ended its goroutine, and left batches unsolved")
	}
}

// run is one parallel call of Run. Workers take jobs in order and wait for jobs,
// never for each other, so one that is slow to start holds no wave back.
type run struct {
	jobs    []job
	batches []Batch
	solve   func(worker int, b Batch)

	taken, done atomic.Int32
	failed      atomic.Bool
	mutex       sync.Mutex
	wake        sync.Cond
}

func (r *run) work(worker int) {
	returned := false
	defer func() {
		if !returned {
			r.failed.Store(true)
			r.wakeAll()
		}
	}()
	for {
		next := int(r.taken.Add(1)) - 1
		if next >= len(r.jobs) || !r.await(r.jobs[next].after) {
			break
		}
		for _, b := range r.batches[r.jobs[next].start:r.jobs[next].end] {
			r.solve(worker, b)
		}
		if done := r.done.Add(1); int(done) < len(r.jobs) && r.jobs[done].after == done {
			r.wakeAll()
		}
	}
	returned = true
}

// await waits until the given number of jobs are done, or returns false if the run fails.
func (r *run) await(jobs int32) bool {
	waiting := func() bool { return r.done.Load() < jobs && !r.failed.Load() }
	for tries := 0; waiting(); tries++ {
		switch {
		case tries < polls:
		case tries < polls+yields:
			runtime.Gosched()
		default:
			r.mutex.Lock()
			if waiting() {
				r.wake.Wait()
			}
			r.mutex.Unlock()
		}
	}
	return !r.failed.Load()
}

func (r *run) wakeAll() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.wake.Broadcast()
}
