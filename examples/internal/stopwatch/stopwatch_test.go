package stopwatch

import (
	"testing"
	"time"
)

func TestLapsReportRoundedPercentiles(t *testing.T) {
	var descending Laps
	for i := range time.Duration(200) {
		descending = append(descending, (200-i)*time.Millisecond+1234)
	}
	for want, laps := range map[string]Laps{
		"median 0s, 99th percentile 0s":         nil,
		"median 1.24µs, 99th percentile 1.24µs": {1236},
		"median 100ms, 99th percentile 198ms":   descending,
	} {
		if got := laps.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
