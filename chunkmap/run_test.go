package chunkmap_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/parallel"
)

const stackBodies = 12 * 12 * 12

// stack returns a schedule of several waves, and pairs that are both its moving and its static ones.
func stack(t *testing.T, size float32) (*chunkmap.Schedule, []hashgrid.Pair) {
	t.Helper()
	proxies := lattice(12, 12, 12)
	pairs := pairsOf(t, proxies)
	return schedule(mustMap(t, proxies, size), pairs, pairs[:500]), pairs
}

func TestSolverGivesTheSameBitsOnAnyWorkers(t *testing.T) {
	for _, size := range []float32{1, 3, 100} {
		s, pairs := stack(t, size)
		solved := func(workers int) []uint64 {
			state := make([]uint64, stackBodies)
			scratch := make([]int, max(workers, 1)) // a race if two calls share a worker number
			for range 3 {
				s.Run(workers, func(worker int, b chunkmap.Batch) {
					scratch[worker]++
					for _, i := range b.Moving {
						a, b := &state[pairs[i].A], &state[pairs[i].B]
						*a, *b = *a*31+*b+uint64(i), *b*37+*a
					}
					for _, i := range b.Static {
						state[pairs[i].A] = state[pairs[i].A]*41 + uint64(i)
					}
				})
			}
			return state
		}
		want := solved(1)
		for _, workers := range []int{-1, 0, 2, 3, 16, 1000} {
			if !slices.Equal(solved(workers), want) {
				t.Errorf("size %v: %d workers differ from one", size, workers)
			}
		}
	}
}

func TestEachWaveEndsBeforeTheNextBegins(t *testing.T) {
	s, pairs := stack(t, 4)
	before, total := make([]int64, len(pairs)), int64(0) // batches in earlier waves, by a batch's first pair
	for _, wave := range s.Waves() {
		for _, b := range wave {
			before[b.Moving[0]] = total
		}
		total += int64(len(wave))
	}
	var begun, ended atomic.Int64
	s.Run(4, func(_ int, b chunkmap.Batch) {
		if got, want := ended.Load(), before[b.Moving[0]]; got < want {
			t.Errorf("a batch began after %d others, want %d", got, want)
		}
		if begun.Add(1) == 1 {
			time.Sleep(20 * time.Millisecond) // so that the others fall asleep
		}
		ended.Add(1)
	})
	if ended.Load() != total {
		t.Errorf("solved %d batches of %d", ended.Load(), total)
	}
}

func TestBatchesOfAWaveRunAtOnce(t *testing.T) {
	defer parallel.PretendCores(3)()
	pairs := []hashgrid.Pair{{A: 0, B: 1}, {A: 2, B: 3}, {A: 4, B: 5}}
	for name, size := range map[string]float32{"inside chunks": 2, "across chunks": 1} {
		var met sync.WaitGroup
		met.Add(len(pairs))
		var solved atomic.Int32
		schedule(mustMap(t, lattice(6, 1, 1), size), pairs, nil).Run(3, func(int, chunkmap.Batch) {
			met.Done()
			met.Wait()
			solved.Add(1)
		})
		if solved.Load() != 3 {
			t.Errorf("%s: solved %d batches", name, solved.Load())
		}
	}
}

func TestPanicReachesTheCallerAfterEveryCallHasEnded(t *testing.T) {
	s, _ := stack(t, 3)
	failure := errors.New("the solver failed")
	for _, workers := range []int{1, 2, 16} {
		var begun, ended atomic.Int32
		got := panicOf(func() {
			s.Run(workers, func(int, chunkmap.Batch) {
				defer ended.Add(1)
				if begun.Add(1) == 5 {
					time.Sleep(10 * time.Millisecond)
					panic(failure)
				}
				runtime.Gosched()
			})
		})
		if err, _ := got.(error); !errors.Is(err, failure) {
			t.Errorf("%d workers: panicked with %v", workers, got)
		}
		if ended.Load() != begun.Load() || int(begun.Load()) > len(s.Waves()[0]) {
			t.Errorf("%d workers: %d batches began and %d ended", workers, begun.Load(), ended.Load())
		}
	}
}

func TestWorkerThatExitsIsNotSilent(t *testing.T) {
	defer parallel.PretendCores(3)()
	s, _ := stack(t, 3)
	exiting := make(chan struct{})
	got := fmt.Sprint(panicOf(func() {
		s.Run(2, func(worker int, _ chunkmap.Batch) {
			if worker == 1 {
				close(exiting)
				runtime.Goexit()
			}
			<-exiting
		})
	}))
	if !strings.Contains(got, "unsolved") {
		t.Errorf("panicked with %q", got)
	}
}

func TestRebuildingInsideRunPanics(t *testing.T) {
	proxies := lattice(12, 12, 12)
	m, pairs := mustMap(t, proxies, 3), pairsOf(t, proxies)
	defer parallel.PretendCores(4)()
	for _, workers := range []int{1, 4} {
		for _, left := range []int{0, len(pairs) / 2, len(pairs)} {
			s, calls := schedule(m, pairs, nil), 0
			var inside sync.WaitGroup // the rebuild must not race with a worker that is reading s
			inside.Add(workers)
			rebuilt := make(chan bool)
			got := fmt.Sprint(panicOf(func() {
				s.Run(workers, func(worker int, _ chunkmap.Batch) {
					inside.Done()
					if worker > 0 {
						<-rebuilt
						return
					}
					defer close(rebuilt)
					inside.Wait()
					calls++
					s.Rebuild(m, pairs[:left], nil)
				})
			}))
			if !strings.Contains(got, "rebuild afterwards") || calls != 1 {
				t.Errorf("%d workers, %d pairs left: panicked with %q after %d calls", workers, left, got, calls)
			}
		}
	}
}

func TestOverwritingWavesOrMembersChangesNothingElse(t *testing.T) {
	proxies := lattice(12, 12, 12)
	m, pairs := mustMap(t, proxies, 3), pairsOf(t, proxies)
	s := schedule(m, pairs, pairs[:500])
	solved := func() (text string) {
		s.Run(1, func(_ int, b chunkmap.Batch) { text += fmt.Sprint(b) })
		return text
	}
	want, wantWaves := solved(), fmt.Sprint(s.Waves())

	for _, wave := range s.Waves() {
		for _, b := range wave {
			clear(b.Moving)
			clear(b.Static)
		}
		slices.Reverse(wave)
	}
	slices.Reverse(s.Waves())
	if solved() != want {
		t.Error("Run solved other batches after Waves was overwritten")
	}
	for chunk := range m.Len() {
		clear(m.Members(chunk))
	}
	s.Rebuild(m, pairs, pairs[:500])
	if solved() != want || fmt.Sprint(s.Waves()) != wantWaves {
		t.Error("the next schedule differs")
	}
}
