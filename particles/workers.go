package particles

import (
	"sync/atomic"

	"github.com/spatial/spatial/internal/parallel"
)

const (
	// partSize is how many points a worker takes at once. A pass over them lasts some
	// microseconds, so that none holds up the garbage collector or the other workers.
	partSize = 2048
	// pointsPerWorker is the fewest whose sorting repays waking a goroutine.
	pointsPerWorker = 16384
	// crowdingPerWorker is the same for a search, whose time follows Cloud.crowding.
	crowdingPerWorker = 16384
)

func partsOf(points int) int { return (points + partSize - 1) / partSize }

func rangeOf(part, points int) (from, to int) {
	return part * partSize, min((part+1)*partSize, points)
}

// startTeam returns nil if the caller is to work alone, which allocates nothing.
func startTeam(workers int) *parallel.Team {
	if workers <= 1 {
		return nil
	}
	return parallel.Start(workers)
}

func stopTeam(team *parallel.Team) {
	if team != nil {
		team.Stop()
	}
}

// share calls step for each part of a job. It tells step which worker it is on.
//
// Even workers take parts from the front, and odd ones from the back, until they meet. So each of
// two has much the same points in every step and at every tick, and finds them in its own cache.
func share[Job any](team *parallel.Team, parts int, job *Job, step func(job *Job, worker, part int)) {
	if team == nil {
		for part := range parts {
			step(job, 0, part)
		}
		return
	}
	var front, back atomic.Int32 // how many parts have been taken from each end
	team.DoByWorker(parts, func(worker, _ int) {
		if worker%2 == 0 {
			step(job, worker, int(front.Add(1))-1)
		} else {
			step(job, worker, parts-int(back.Add(1)))
		}
	})
}
