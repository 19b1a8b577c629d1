package chunkmap

import (
	"slices"
	"sync"

	"github.com/spatial/spatial/internal/reuse"
)

// Waves returns the batches, wave by wave. They are a copy that lasts until the next
// rebuild, and that the caller may sort or overwrite with no effect on [Schedule.Run].
// Until then, each call returns the same copy.
func (s *Schedule) Waves() [][]Batch {
	c := &s.copied
	c.once.Do(func() {
		c.waves = reuse.Resize(c.waves, len(s.waves))
		c.batches = reuse.Resize(c.batches, len(s.batches.S))
		c.indices = reuse.Resize(c.indices, c.pairs)
		batches, indices := c.batches, c.indices
		for i, w := range s.waves {
			c.waves[i] = copyToFront(&batches, s.batchesOf(w.from, w.to))
			for k, b := range c.waves[i] {
				c.waves[i][k] = Batch{copyToFront(&indices, b.Moving), copyToFront(&indices, b.Static)}
			}
		}
	})
	return slices.Clip(c.waves)
}

// waveCopy is the result of Waves. Most programs only call Run, so the copy is made by
// the first call after a rebuild.
type waveCopy struct {
	once    sync.Once
	pairs   int // in the schedule
	waves   [][]Batch
	batches []Batch
	indices []int32
	lease   reuse.Lease
}

// reset drops the copy, for a new schedule of so many pairs.
func (c *waveCopy) reset(pairs int) {
	clear(c.waves)
	clear(c.batches)
	c.once, c.pairs = sync.Once{}, pairs
	c.waves, c.batches = c.waves[:0], c.batches[:0]
	if c.lease.Expired(4*pairs, reuse.Bytes(c.indices)) {
		c.batches, c.indices = nil, nil
	}
}

// copyToFront returns a copy of s, which it cuts from the front of room. An append to the
// copy overwrites nothing.
func copyToFront[T any](room *[]T, s []T) []T {
	if len(s) == 0 {
		return nil
	}
	n := copy(*room, s)
	front := (*room)[:n:n]
	*room = (*room)[n:]
	return front
}
