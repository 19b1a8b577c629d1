package parallel

import (
	"runtime"
	"sync/atomic"
)

// Team is goroutines that stay awake through the short steps of one call. Waking a
// thread takes about as long as a step of a tick does, so [Do] would lose half of
// what a second core gains. Its steps must not block or panic.
type Team struct {
	step    atomic.Pointer[step]
	stopped atomic.Bool
	helpers atomic.Int32
}

type step struct {
	work        func(part int)
	parts       int32
	taken, done atomic.Int32
}

// Start returns a team of so many workers, the caller included, but no more than can
// run at once. Call Stop when done.
func Start(workers int) *Team {
	workers = min(workers, runtime.GOMAXPROCS(0))
	t := new(Team)
	t.step.Store(new(step))
	t.helpers.Store(int32(workers - 1))
	for range workers - 1 {
		go t.help()
	}
	return t
}

// Do calls work(0) to work(parts-1), and returns when all have. Whoever is free takes
// the next part, so a worker that is slow to start holds nothing back.
func (t *Team) Do(parts int, work func(part int)) {
	s := &step{work: work, parts: int32(parts)}
	t.step.Store(s)
	s.join()
	await(func() bool { return s.done.Load() == s.parts })
}

// Stop returns once the other workers have left.
func (t *Team) Stop() {
	t.stopped.Store(true)
	await(func() bool { return t.helpers.Load() == 0 })
}

func (t *Team) help() {
	await(func() bool {
		t.step.Load().join()
		return t.stopped.Load()
	})
	t.helpers.Add(-1)
}

func (s *step) join() {
	for s.taken.Load() < s.parts {
		if part := s.taken.Add(1) - 1; part < s.parts {
			s.work(int(part))
			s.done.Add(1)
		}
	}
}

// await polls, and every microsecond or so lets other goroutines have the core.
func await(done func() bool) {
	for polls := 1; !done(); polls++ {
		if polls%512 == 0 {
			runtime.Gosched()
		}
	}
}
