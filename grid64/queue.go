package grid64

// candidate is an entry in the queue of a search.
type candidate struct {
	measure  float64
	entry    entry
	axis     int32 // of the normal of a hit on a proxy
	proposed int32 // how many of its entries a region has proposed
}

// before puts the lower index first on a tie. A region may hold any index, and its entry
// is negative, so it comes before every proxy.
func (c *candidate) before(d *candidate) bool {
	return c.measure < d.measure || c.measure == d.measure && c.entry < d.entry
}

// queue is a priority queue of candidates. A float32 grid proposes them nearly in order, so
// it keeps them as they come, in ascending runs, and has a binary heap of only the runs.
type queue struct {
	candidates []candidate
	runs       []run
	queued     int // the candidates after these are a run that is not in the heap yet
}

// run is a range of a queue's candidates that is not empty.
type run struct{ from, to int }

func (q *queue) reset() { q.candidates, q.runs, q.queued = q.candidates[:0], q.runs[:0], 0 }

func (q *queue) empty() bool { return len(q.runs) == 0 && q.queued == len(q.candidates) }

func (q *queue) push(c candidate) {
	if n := len(q.candidates); n > q.queued && c.before(&q.candidates[n-1]) {
		q.endRun()
	}
	q.candidates = append(q.candidates, c)
}

// pop removes the first candidate and returns it.
func (q *queue) pop() candidate {
	if q.queued < len(q.candidates) {
		q.endRun()
	}
	first := q.candidates[q.runs[0].from]
	q.runs[0].from++
	if q.runs[0].from == q.runs[0].to {
		q.runs[0] = q.runs[len(q.runs)-1]
		q.runs = q.runs[:len(q.runs)-1]
	}
	for child := 1; child < len(q.runs); child = 2*child + 1 {
		if child+1 < len(q.runs) && q.before(child+1, child) {
			child++
		}
		if !q.raise(child) {
			break
		}
	}
	return first
}

// endRun adds the latest run to the heap.
func (q *queue) endRun() {
	q.runs = append(q.runs, run{q.queued, len(q.candidates)})
	q.queued = len(q.candidates)
	for child := len(q.runs) - 1; child > 0 && q.raise(child); {
		child = (child - 1) / 2
	}
}

// raise swaps a run with its parent in the heap if it comes first, and reports whether it did.
func (q *queue) raise(child int) bool {
	parent := (child - 1) / 2
	if !q.before(child, parent) {
		return false
	}
	q.runs[child], q.runs[parent] = q.runs[parent], q.runs[child]
	return true
}

func (q *queue) before(i, k int) bool {
	return q.candidates[q.runs[i].from].before(&q.candidates[q.runs[k].from])
}
