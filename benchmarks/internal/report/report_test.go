package report

import (
	"bytes"
	"math"
	"slices"
	"strings"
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

var (
	rayOnA  = Row{Table: "t", Job: "ray", Scene: "a", Figure: 1, Unit: "times", Target: AtLeast(1), MeanTarget: AtLeast(2), Ours: "1 ns", Base: "1 ns", Peer: "x"}
	rayOnB  = Row{Table: "t", Job: "ray", Scene: "b", Figure: 4, Unit: "times", Ours: "1 ns", Base: "4 ns"}
	boxOnC  = Row{Table: "t", Job: "box", Scene: "c", Figure: 3, Unit: "times", Target: AtMost(1.5)}
	summary = Summarize([]Row{rayOnA, boxOnC, rayOnB})
)

func TestSummaryGroupsContestsAndSurvivesTheFile(t *testing.T) {
	var file bytes.Buffer
	if err := WriteTSV(&file, summary); err != nil {
		t.Fatal(err)
	}
	got, err := ReadTSV(&file)
	want := []Row{rayOnA, rayOnB, {Table: "t", Job: "ray", Scene: Mean, Figure: 2, Unit: "times", Target: AtLeast(2)}, boxOnC}
	want[0].MeanTarget = Target{} // it has become the target of the mean's row
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestMarkdownHasALineForEachSceneAndEndsWithTheMean(t *testing.T) {
	var text strings.Builder
	const want = `| a | 1 ns | 1 ns | 1 |  |  |  |
| b | 1 ns | 4 ns | 4 |  |  |  |
| c |  |  |  |  |  | 3 |
| geometric mean |  |  | 2 |  |  |  |
`
	if err := WriteMarkdown(&text, summary); err != nil || !strings.Contains(text.String(), want) {
		t.Errorf("got %v and\n%s", err, &text)
	}
}

func TestMediansKeepTheMiddleRoundOfEachRow(t *testing.T) {
	var rows []Row
	for _, figure := range []float64{9, 1, 4} {
		rows = append(rows, Row{Job: "tick", Scene: "b", Figure: figure}, Row{Job: "tick", Scene: "a", Figure: -figure})
	}
	got := Medians(rows)
	if len(got) != 2 || got[0].Scene != "b" || got[0].Figure != 4 || got[1].Figure != -4 {
		t.Fatalf("got %v, want b with 4 and then a with -4", got)
	}
}
