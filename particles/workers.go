package particles

import "github.com/spatial/spatial/internal/parallel"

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
func share[Job any](team *parallel.Team, parts int, job *Job, step func(job *Job, worker, part int)) {
	if team != nil {
		team.DoByWorker(parts, func(worker, part int) { step(job, worker, part) })
		return
	}
	for part := range parts {
		step(job, 0, part)
	}
}
