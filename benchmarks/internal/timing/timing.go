// Package timing times Go code by the rules that peers/bench.h has for the C++
// peers: [Ticks] for a tick, and [Median] for the rest. Times are nanoseconds.
package timing

import (
	"runtime"
	"slices"
	"time"
)

// A measurement lasts for enough and has enoughSamples, unless those would take longer than slow.
const (
	enough        = float64(60 * time.Millisecond)
	slow          = float64(500 * time.Millisecond)
	enoughSamples = 5
)

// Once returns the time that one call takes.
func Once(work func()) float64 {
	start := time.Now()
	work()
	return float64(time.Since(start))
}

// Median repeats work until it has enough samples, and returns the middle one.
func Median(work func()) float64 { return MedianAfter(func() {}, work) }

// MedianAfter is [Median] with a call of prepare, which is not timed, before each sample.
func MedianAfter(prepare, work func()) float64 {
	runtime.GC() // so that none is under way
	var samples []float64
	for spent := 0.0; spent < enough || (len(samples) < enoughSamples && spent < slow); {
		spent += Once(prepare)
		samples = append(samples, Once(work))
		spent += samples[len(samples)-1]
	}
	return Quantile(samples, 0.5)
}

// Quantile sorts samples, and returns the value that the fraction q of them lie below.
func Quantile(samples []float64, q float64) float64 {
	slices.Sort(samples)
	at := q * float64(len(samples)-1)
	below, above := samples[int(at)], samples[min(int(at)+1, len(samples)-1)]
	return below + (above-below)*(at-float64(int(at)))
}

// Ticks returns the mean time of step over at least two frames. They play to the
// end, then back and forth, and the last step is always the last frame. The first
// pass is warm-up, unless it is so slow that it has to serve as the measurement.
func Ticks(frames int, step func(frame int)) float64 {
	step(0) // pays for allocation
	runtime.GC()
	spent, steps := 0.0, 0
	play := func(from, to, by int) {
		spent += Once(func() {
			for frame := from; frame != to+by; frame += by {
				step(frame)
			}
		})
		steps += frames - 1
	}
	if play(1, frames-1, 1); spent < slow {
		for spent, steps = 0, 0; spent < enough; {
			play(frames-2, 0, -1)
			play(1, frames-1, 1)
		}
	}
	return spent / float64(steps)
}
