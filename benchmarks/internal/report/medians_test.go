package report

import "testing"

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
