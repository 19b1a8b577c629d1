// Package report holds the outcome of a comparison as a list of [Row], which
// [WriteTable] prints for people, and [WriteTSV] and [ReadTSV] keep for programs.
package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

// Row is one figure and its target.
type Row struct {
	Job, Scene string
	Figure     float64
	Unit       string
	Target     Target
	Detail     string // the measurements behind the figure
}

// Target bounds a figure. The zero Target asks for nothing.
type Target struct {
	Relation string // ">=" or "<="
	Bound    float64
}

// AtLeast returns the target that a figure meets by reaching bound.
func AtLeast(bound float64) Target { return Target{">=", bound} }

// AtMost returns the target that a figure meets by staying within bound.
func AtMost(bound float64) Target { return Target{"<=", bound} }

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

func (r Row) fields() []string {
	return []string{r.Job, r.Scene, fmt.Sprintf("%.2f", r.Figure), r.Unit, r.Target.String(), r.Verdict(), r.Detail}
}

func (r Row) String() string { return strings.Join(r.fields(), "\t") }

var header = []string{"job", "scene", "figure", "unit", "target", "verdict", "detail"}

// Mean is the Scene of a row that holds a geometric mean.
const Mean = "geometric mean"

// Summarize groups rows by job, and ends each job of several scenes with their
// geometric mean. targets has the targets of those means, by job.
func Summarize(rows []Row, targets map[string]Target) []Row {
	var summary []Row
	for _, first := range rows {
		if len(OfJob(summary, first.Job)) > 0 {
			continue
		}
		group, logs := OfJob(rows, first.Job), 0.0
		for _, r := range group {
			logs += math.Log(r.Figure)
		}
		summary = append(summary, group...)
		if len(group) > 1 {
			summary = append(summary, Row{first.Job, Mean, math.Exp(logs / float64(len(group))), first.Unit, targets[first.Job], ""})
		}
	}
	return summary
}

// OfJob returns the rows of one job.
func OfJob(rows []Row, job string) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Job != job })
}

// WriteTable prints rows in columns, and counts the verdicts.
func WriteTable(w io.Writer, rows []Row) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	verdicts := map[string]int{}
	for i, r := range rows {
		if i == 0 || r.Job != rows[i-1].Job {
			fmt.Fprintf(table, "\n%s: %s\n", r.Job, r.Unit)
		}
		fmt.Fprintf(table, "\t%s\t%8.2f\t%s\t%s\t%s\n", r.Scene, r.Figure, r.Target, r.Verdict(), r.Detail)
		verdicts[r.Verdict()]++
	}
	fmt.Fprintf(table, "\n%d targets met, %d missed\n", verdicts[met], verdicts[missed])
	return table.Flush()
}

// WriteTSV writes a header and then rows, with tabs between the fields.
func WriteTSV(w io.Writer, rows []Row) error {
	records := [][]string{header}
	for _, r := range rows {
		records = append(records, r.fields())
	}
	out := csv.NewWriter(w)
	out.Comma = '\t'
	return out.WriteAll(records)
}

// ReadTSV reads what [WriteTSV] wrote.
func ReadTSV(r io.Reader) ([]Row, error) {
	in := csv.NewReader(r)
	in.Comma, in.FieldsPerRecord = '\t', len(header)
	records, err := in.ReadAll()
	if err != nil || len(records) == 0 {
		return nil, err
	}
	var rows []Row
	for i, f := range records[1:] {
		row := Row{Job: f[0], Scene: f[1], Unit: f[3], Detail: f[6]}
		_, err := fmt.Sscan(f[2], &row.Figure)
		if err == nil && f[4] != "" {
			_, err = fmt.Sscan(f[4], &row.Target.Relation, &row.Target.Bound)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+2, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}
