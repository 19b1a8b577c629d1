package particles

// Exceeds is the check of MaxNeighbors, with a limit that a test can afford.
func (c *Cloud) Exceeds(limit int) bool { return c.exceeds(int64(limit)) }

// Candidates returns how many points a search for lists would test if each bucket were a group.
func (c *Cloud) Candidates() (total int) {
	starts := c.starts.S
	w := worker{cloud: c}
	for bucket := range c.table.Buckets {
		if from, to := int(starts[bucket]), int(starts[bucket+1]); from < to {
			w.gather(bucket, 1, c.table.stencils[c.seamsNear(from, to)])
			total += (to - from) * w.test.Count
		}
	}
	return total
}
