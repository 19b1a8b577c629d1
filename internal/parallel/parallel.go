// Package parallel runs work on several goroutines: any work with [Do], and the
// short steps of a tick with a [Team].
package parallel

import "sync"

// Do calls work(0) to work(workers-1) at once, the first on the calling
// goroutine, and returns when all have. If any panics, Do then panics with the
// value of the lowest worker that did.
func Do(workers int, work func(worker int)) {
	if workers <= 1 {
		work(0)
		return
	}
	var group sync.WaitGroup
	panics := make([]any, workers)
	run := func(worker int) {
		defer group.Done()
		defer func() { panics[worker] = recover() }()
		work(worker)
	}
	group.Add(workers)
	for worker := 1; worker < workers; worker++ {
		go run(worker)
	}
	func() {
		defer group.Wait() // even if work(0) ends this goroutine, as t.Fatal does
		run(0)
	}()
	for _, p := range panics {
		if p != nil {
			panic(p)
		}
	}
}
