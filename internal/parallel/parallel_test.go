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

func TestDoRunsEachWorkerOnceAndAllAtOnce(t *testing.T) {
	for _, workers := range []int{-1, 0, 1, 2, 9} {
		calls := make([]int, max(workers, 1))
		var started sync.WaitGroup
		started.Add(len(calls))
		parallel.Do(workers, func(worker int) {
			started.Done()
			started.Wait()
			calls[worker]++
		})
		if !slices.Equal(calls, slices.Repeat([]int{1}, len(calls))) {
			t.Errorf("%d workers were called %v times", workers, calls)
		}
	}
}

func TestDoFinishesTheOthersAndThenRepeatsTheLowestPanic(t *testing.T) {
	finished := make([]bool, 5)
	defer func() {
		if got := recover(); got != 1 || !slices.Equal(finished, []bool{true, false, true, false, true}) {
			t.Errorf("panicked with %v after %v", got, finished)
		}
	}()
	parallel.Do(len(finished), func(worker int) {
		if worker%2 == 1 {
			panic(worker)
		}
		finished[worker] = true
	})
}

func TestDoFinishesTheOthersIfItsCallerExits(t *testing.T) {
	var finished atomic.Bool
	waited := make(chan bool)
	go func() {
		defer func() { waited <- finished.Load() }()
		parallel.Do(2, func(worker int) {
			if worker == 0 {
				runtime.Goexit()
			}
			time.Sleep(10 * time.Millisecond)
			finished.Store(true)
		})
	}()
	if !<-waited {
		t.Error("a worker outlived the call")
	}
}
