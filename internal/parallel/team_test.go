package parallel_test

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spatial/spatial/internal/parallel"
)

// onOneCore makes a helper run only when the caller blocks or yields.
func onOneCore(t *testing.T) {
	before := runtime.GOMAXPROCS(1)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestATeamDoesEachPartOnceBeforeTheNextStep(t *testing.T) {
	for _, cores := range []int{1, 2, 16} {
		t.Cleanup(parallel.PretendCores(cores))
		for _, workers := range []int{-1, 1, 2, 9} {
			team := parallel.Start(workers)
			busy := make([]atomic.Bool, max(workers, 1))
			for step := range 100 {
				calls := make([]int, step%12)
				team.DoByWorker(len(calls), func(worker, part int) {
					if busy[worker].Swap(true) {
						t.Errorf("two calls at once are on worker %d", worker)
					}
					runtime.Gosched()
					if step%25 == part {
						time.Sleep(300 * time.Microsecond) // the others run out of patience
					}
					calls[part]++
					busy[worker].Store(false)
				})
				if !slices.Equal(calls, slices.Repeat([]int{1}, len(calls))) {
					t.Errorf("%d workers on %d cores did the parts %v times", workers, cores, calls)
				}
			}
			team.Stop()
		}
	}
}

func TestHelpersThatHaveLeftComeBackForTheNextStep(t *testing.T) {
	onOneCore(t)
	team := parallel.Start(3)
	defer team.Stop()
	for range 3 {
		var met sync.WaitGroup
		met.Add(3)
		var workers [3]int
		team.DoByWorker(3, func(worker, _ int) {
			met.Done()
			met.Wait()
			workers[worker]++
		})
		if workers != [3]int{1, 1, 1} {
			t.Fatalf("the workers did %v parts", workers)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestTheCallerNeitherYieldsNorWaitsForAHelperThatHasNotRun(t *testing.T) {
	onOneCore(t)
	const calls = 200
	var interrupted int
	var late atomic.Int32
	for range calls {
		var bystanderRan, returned atomic.Bool
		go bystanderRan.Store(true)
		parallel.Do(4, func(int) {
			if returned.Load() {
				late.Add(1)
			}
		})
		returned.Store(true)
		if bystanderRan.Load() {
			interrupted++
		}
		runtime.Gosched() // now the helpers run
	}
	// The runtime may preempt any goroutine now and then.
	if interrupted > calls/4 || late.Load() > 0 {
		t.Errorf("%d of %d calls gave up the core, and %d parts ran after their call", interrupted, calls, late.Load())
	}
}

func TestAPanicReachesTheCallerOnceThePartsInProgressEnd(t *testing.T) {
	onOneCore(t)
	for failing := range 2 {
		var met sync.WaitGroup
		met.Add(2)
		var begun, ended atomic.Int32
		func() {
			defer func() {
				if got := recover(); got != "failed" || begun.Load() != 2 || ended.Load() != 1 {
					t.Errorf("panicked with %v after %d parts began and %d ended", got, begun.Load(), ended.Load())
				}
			}()
			team := parallel.Start(2)
			defer team.Stop()
			team.DoByWorker(9, func(worker, _ int) {
				begun.Add(1)
				met.Done()
				met.Wait()
				if worker == failing {
					panic("failed")
				}
				time.Sleep(20 * time.Millisecond)
				ended.Add(1)
			})
		}()
	}
}

func TestNoPartOutlivesACallerThatExits(t *testing.T) {
	onOneCore(t)
	var finished atomic.Bool
	helping, waited := make(chan bool), make(chan bool)
	go func() {
		defer func() { waited <- finished.Load() }()
		parallel.Start(2).DoByWorker(2, func(worker, _ int) {
			if worker == 0 {
				<-helping
				runtime.Goexit()
			}
			close(helping)
			time.Sleep(10 * time.Millisecond)
			finished.Store(true)
		})
	}()
	if !<-waited {
		t.Error("a part outlived the call")
	}
}

func TestLimitIsTheLeastOfWorkersThreadsAndCores(t *testing.T) {
	defer parallel.PretendCores(4)()
	for _, c := range []struct{ workers, threads, want int }{{-1, 4, 1}, {3, 4, 3}, {9, 2, 2}, {9, 16, 4}} {
		runtime.GOMAXPROCS(c.threads)
		if got := parallel.Limit(c.workers); got != c.want {
			t.Errorf("%d workers on %d threads and 4 cores are limited to %d, want %d", c.workers, c.threads, got, c.want)
		}
	}
}
