// Package report holds the outcome of a comparison as a list of [Row]. [WriteTable]
// prints it for a terminal and [WriteMarkdown] for the manual, and [WriteTSV] and
// [ReadTSV] keep it for programs.
package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Row is the figure of one contest on one scene.
type Row struct {
	Table, Job string // together they name the contest
	Scene      string
	Figure     float64
	Unit       string
	Target     Target
	MeanTarget Target // for the geometric mean of the contest's rows
	Ours, Base string // the two costs behind the figure
	Peer       string // the variant of a peer that was the fastest
}

func (r Row) isOfContest(other Row) bool { return r.Table == other.Table && r.Job == other.Job }

// Target bounds a figure. The zero Target asks for nothing.
type Target struct {
	Relation string // ">=" or "<="
	Bound    float64
}

// AtLeast returns the target that a figure meets by reaching bound. A bound of 0 is no target.
func AtLeast(bound float64) Target { return target(">=", bound) }

// AtMost returns the target that a figure meets by staying within bound. A bound of 0 is no target.
func AtMost(bound float64) Target { return target("<=", bound) }

func target(relation string, bound float64) Target {
	if bound == 0 {
		return Target{}
	}
	return Target{relation, bound}
}

func (t Target) String() string {
	if t == (Target{}) {
		return ""
	}
	return fmt.Sprintf("%s %.3g", t.Relation, t.Bound)
}

const met, missed = "met", "MISSED"

// Verdict says whether r meets its target. It is empty if r has none.
func (r Row) Verdict() string {
	switch t := r.Target; {
	case t == Target{}:
		return ""
	case t.Relation == ">=" && r.Figure >= t.Bound, t.Relation == "<=" && r.Figure <= t.Bound:
		return met
	}
	return missed
}

// Mean is the Scene of a row that holds a geometric mean.
const Mean = "geometric mean"

// Summarize groups rows by contest, and ends each contest of several scenes with their
// geometric mean.
func Summarize(rows []Row) (summary []Row) {
	for _, group := range groupBy(rows, Row.isOfContest) {
		summary = append(summary, group...)
		if len(group) == 1 {
			continue
		}
		var figures []float64
		for _, r := range group {
			figures = append(figures, r.Figure)
		}
		first, mean := group[0], GeometricMean(figures)
		summary = append(summary, Row{Table: first.Table, Job: first.Job, Scene: Mean, Figure: mean, Unit: first.Unit, Target: first.MeanTarget})
	}
	return summary
}

// GeometricMean is the mean that suits ratios: a gain and a loss by one factor cancel.
func GeometricMean(figures []float64) float64 {
	logs := 0.0
	for _, figure := range figures {
		logs += math.Log(figure)
	}
	return math.Exp(logs / float64(len(figures)))
}

// Medians keeps one row for each contest and scene: the one with the middle figure.
func Medians(rows []Row) (kept []Row) {
	for _, rounds := range groupBy(rows, func(a, b Row) bool { return a.isOfContest(b) && a.Scene == b.Scene }) {
		slices.SortFunc(rounds, func(a, b Row) int { return cmp.Compare(a.Figure, b.Figure) })
		kept = append(kept, rounds[len(rounds)/2])
	}
	return kept
}

// groupBy returns the groups of alike rows, in the order in which they first appear.
func groupBy(rows []Row, alike func(a, b Row) bool) (groups [][]Row) {
	for _, r := range rows {
		i := slices.IndexFunc(groups, func(group []Row) bool { return alike(group[0], r) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	return groups
}
