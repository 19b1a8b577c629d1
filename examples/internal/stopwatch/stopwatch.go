// Package stopwatch times the steps of an example. See [Laps].
package stopwatch

import (
	"fmt"
	"slices"
	"time"
)

// Laps is how long each run of some step took.
type Laps []time.Duration

// Repeat times n runs of step, and stops at the first error.
func Repeat(n int, step func() error) (laps Laps, err error) {
	for len(laps) < n && err == nil {
		start := time.Now()
		err = step()
		laps.Since(start)
	}
	return laps, err
}

// Since records a run that began at start and ends now.
func (l *Laps) Since(start time.Time) { *l = append(*l, time.Since(start)) }

// Percentile returns the shortest lap that p percent of the laps do not exceed,
// for p from 1 to 100. It is 0 if there are none.
func (l Laps) Percentile(p int) time.Duration {
	if len(l) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(l))[(len(l)*p+99)/100-1]
}

// String gives the median and the 99th percentile.
func (l Laps) String() string {
	return fmt.Sprintf("median %v, 99th percentile %v", threeDigits(l.Percentile(50)), threeDigits(l.Percentile(99)))
}

func threeDigits(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}
