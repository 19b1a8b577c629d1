package stopwatch

import (
	"errors"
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

func TestRepeatStopsAtTheCountOrTheFirstError(t *testing.T) {
	if laps, err := Repeat(3, func() error { return nil }); len(laps) != 3 || err != nil {
		t.Errorf("got %d laps and %v, want 3 and no error", len(laps), err)
	}
	fault := errors.New("fault")
	if laps, err := Repeat(3, func() error { return fault }); len(laps) != 1 || !errors.Is(err, fault) {
		t.Errorf("got %d laps and %v, want 1 and %v", len(laps), err, fault)
	}
}
