// Package parallel shares the steps of one call among goroutines.
//
// A game has other goroutines, and often no idle core. So the caller does the work
// itself, and its helpers only take the parts that they reach in time. The caller never
// waits for a helper that holds no part, and never yields, which would put it behind
// every busy goroutine for 10 ms each. A helper that first runs after the call has
// returned finds no part, and ends without touching the caller's data.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a worker polls before it gives up its core. It covers the usual gap
// between two steps. Polling for longer gains little on idle cores, and is time lost
// whenever the system has put two workers on one.
const patience = 20 * time.Microsecond

var cores = runtime.NumCPU()

// Limit returns how many of so many workers can run at once, which is at least one. A job
// that pays for each share that it is split into should make no more.
func Limit(workers int) int {
	if workers <= 1 {
		return 1
	}
	return min(workers, cores, runtime.GOMAXPROCS(0))
}

// PretendCores lets a test use n workers on any machine, until it calls restore.
func PretendCores(n int) (restore func()) {
	before, threads := cores, runtime.GOMAXPROCS(n)
	cores = n
	return func() {
		cores = before
		runtime.GOMAXPROCS(threads)
	}
}

// Team is a caller and its helpers, which stay awake between the short steps of one
// call. Waking a thread for each step would lose half of what a second core gains.
// Only the goroutine that started a Team may call its methods.
type Team struct {
	step    atomic.Pointer[step] // the latest, or nil once the team has stopped
	helping []atomic.Bool        // whether each helper has a goroutine, running or not
}

// Start returns a team of up to so many workers, the caller included. Call Stop when done.
func Start(workers int) *Team {
	// Helpers beyond GOMAXPROCS wait in the scheduler's queue, and hold no part. But threads
	// beyond the number of cores would be suspended by the system in the middle of one.
	if workers > cores && runtime.GOMAXPROCS(0) > cores {
		workers = cores
	}
	return &Team{helping: make([]atomic.Bool, max(workers-1, 0))}
}

// Stop lets the helpers go. None holds a part, so it does not wait for them.
func (t *Team) Stop() { t.step.Store(nil) }

// Do is [Team.Do] on a team that lasts for one step, and has a worker for each part.
func Do(parts int, work func(part int)) {
	t := Start(parts)
	defer t.Stop()
	t.Do(parts, work)
}

// Do calls work(0) to work(parts-1), and returns when all have. Whoever is free takes the
// next part, so no part may wait for another: the caller may have to do them all.
//
// If a part panics, Do starts no more, waits for those in progress, and then panics with
// the same value.
func (t *Team) Do(parts int, work func(part int)) {
	t.DoByWorker(parts, func(_, part int) { work(part) })
}

// DoByWorker is [Team.Do] that also tells work which worker it is on. The caller is
// worker 0, and no two calls at once have the same number.
func (t *Team) DoByWorker(parts int, work func(worker, part int)) {
	if parts == 0 {
		return
	}
	s := &step{work: work, parts: int64(parts)}
	s.unfinished.Store(s.parts)
	s.finished.Add(1)
	t.step.Store(s)
	t.recruit(min(len(t.helping), parts-1))
	func() {
		defer s.wait() // even if work ends this goroutine, as testing.T.Fatal does
		s.join(0)
	}()
	if failure := s.failure.Load(); failure != nil {
		panic(*failure)
	}
}

// recruit starts those of the first helpers that have no goroutine.
func (t *Team) recruit(helpers int) {
	started := false
	for i := range helpers {
		if !t.helping[i].Swap(true) {
			go t.help(i + 1)
			started = true
		}
	}
	// The scheduler keeps the newest goroutine for the caller's core, and an idle core waits
	// some 50 µs before taking it. So the newest is an empty one, which gains a tenth of a tick.
	if started {
		go func() {}()
	}
}

// help joins one step after another, until the team stops or the next is long in coming.
func (t *Team) help(worker int) {
	defer t.helping[worker-1].Store(false)
	for s := t.step.Load(); s != nil; s = t.step.Load() {
		s.join(worker)

		// A caller that slept is woken on this helper's core, so make way for it.
		if s.callerSlept.Load() || !poll(func() bool { return t.step.Load() != s }) {
			return
		}
	}
}

// step is one call of DoByWorker.
type step struct {
	work  func(worker, part int)
	parts int64

	taken       atomic.Int64 // may pass parts
	unfinished  atomic.Int64
	finished    sync.WaitGroup // done when unfinished reaches 0
	callerSlept atomic.Bool
	failure     atomic.Pointer[any] // what the first part to fail panicked with
}

// join does parts until all are taken.
func (s *step) join(worker int) {
	held, returned := int64(0), false
	defer func() {
		if !returned {
			s.fail(recover())
			held += max(s.parts-s.taken.Swap(s.parts), 0) // nobody will start the rest
		}
		if held > 0 && s.unfinished.Add(-held) == 0 {
			s.finished.Done()
		}
	}()
	for part := s.taken.Add(1) - 1; part < s.parts; part = s.taken.Add(1) - 1 {
		held++
		s.work(worker, int(part))
	}
	returned = true
}

// fail records the value of a panic, which is nil after runtime.Goexit.
func (s *step) fail(value any) {
	if value == nil {
		value = "spatial: a callback ended a worker's goroutine, and left its work unsolved"
	}
	s.failure.CompareAndSwap(nil, &value)
}

// wait returns once the parts that helpers hold are done. A helper that takes long may
// have lost its core, so the caller then sleeps, and leaves its own free.
func (s *step) wait() {
	if !poll(func() bool { return s.unfinished.Load() == 0 }) {
		s.callerSlept.Store(true)
		s.finished.Wait()
	}
}

// poll reports whether done became true before patience ran out.
func poll(done func() bool) bool {
	for start := time.Now(); !done(); {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}
