package index

import "github.com/spatial/spatial/internal/parallel"

const (
	// batchSize is how many proxies go through a chain of kernels together, so that
	// they stay in the first-level cache. It is part of what defines the order of
	// entries, so workers never split one.
	batchSize = 256
	// proxiesPerWorker is the least that repay waking a goroutine.
	proxiesPerWorker = 8192
	// LeastShared is the fewest proxies that get a second worker.
	LeastShared = 2 * proxiesPerWorker
	// maxWorkers bounds their memory, since each counts every bucket for itself.
	maxWorkers = 32
)

// workersFor returns how many goroutines to give a job, which is at least one.
func workersFor(proxies, most int) int {
	return parallel.Limit(min(most, proxies/proxiesPerWorker, maxWorkers))
}

// share is one of several equal parts of a job.
type share struct{ index, parts int }

var everything = share{0, 1}

// of returns the share's part of [from, to), in whole batches.
func (s share) of(from, to int) (start, end int) {
	batches := (to - from + batchSize - 1) / batchSize
	edge := func(i int) int { return min(from+int(int64(batches)*int64(i)/int64(s.parts))*batchSize, to) }
	return edge(s.index), edge(s.index + 1)
}
