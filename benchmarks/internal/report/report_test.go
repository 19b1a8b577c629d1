package report

import (
	"bytes"
	"math"
	"slices"
	"testing"
)

func TestVerdictsIncludeTheBound(t *testing.T) {
	for _, c := range []struct {
		figure float64
		target Target
		want   string
	}{
		{2, AtLeast(2), met}, {1.9, AtLeast(2), missed},
		{2, AtMost(2), met}, {2.1, AtMost(2), missed},
		{math.NaN(), AtMost(2), missed}, {2, Target{}, ""},
	} {
		if got := (Row{Figure: c.figure, Target: c.target}).Verdict(); got != c.want {
			t.Errorf("%v against %v: got %q, want %q", c.figure, c.target, got, c.want)
		}
	}
}

func TestSummaryGroupsJobsAndSurvivesTheFile(t *testing.T) {
	a, b := Row{"ray", "a", 1, "times", AtLeast(1), "x"}, Row{"ray", "b", 4, "times", Target{}, ""}
	other := Row{"box", "a", 3, "times", AtMost(1.5), ""}
	var file bytes.Buffer
	if err := WriteTSV(&file, Summarize([]Row{a, other, b}, map[string]Target{"ray": AtLeast(2)})); err != nil {
		t.Fatal(err)
	}
	got, err := ReadTSV(&file)
	if want := []Row{a, b, {"ray", Mean, 2, "times", AtLeast(2), ""}, other}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
