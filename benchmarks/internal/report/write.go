package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// Rounded returns the figure with three significant digits, or more if it is over 999.
func (r Row) Rounded() string {
	if r.Figure >= 999.5 {
		return fmt.Sprintf("%.0f", r.Figure)
	}
	return fmt.Sprintf("%.3g", r.Figure)
}

// WriteTable prints each contest in columns, and counts the verdicts.
func WriteTable(w io.Writer, rows []Row) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	verdicts := map[string]int{}
	for i, r := range rows {
		if i == 0 || !r.isOfContest(rows[i-1]) {
			fmt.Fprintf(table, "\n%s (%s): %s\n", r.Job, r.Table, r.Unit)
		}
		fmt.Fprintf(table, "\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", r.Scene, r.Rounded(), r.Target, r.Verdict(), r.Ours, r.Base, r.Peer)
		verdicts[r.Verdict()]++
	}
	fmt.Fprintf(table, "\n%d targets met, %d missed\n", verdicts[met], verdicts[missed])
	return table.Flush()
}

// WriteMarkdown writes each table with a line for each scene, and for each contest three
// columns: our cost, the other cost, and the figure. It leaves the targets out.
func WriteMarkdown(w io.Writer, rows []Row) error {
	var text strings.Builder
	line := func(cells []string) { fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | ")) }
	for _, table := range groupBy(rows, func(a, b Row) bool { return a.Table == b.Table }) {
		contests := groupBy(table, Row.isOfContest)
		fmt.Fprintf(&text, "## %s\n\n", table[0].Table)
		head := []string{"Scene"}
		for _, contest := range contests {
			fmt.Fprintf(&text, "- %s: %s\n", contest[0].Job, contest[0].Unit)
			head = append(head, contest[0].Job, "Other", "Figure")
		}
		text.WriteString("\n")
		line(head)
		fmt.Fprintf(&text, "|---|%s\n", strings.Repeat("--:|", len(head)-1))

		scenes := groupBy(table, func(a, b Row) bool { return a.Scene == b.Scene })
		if i := slices.IndexFunc(scenes, func(s []Row) bool { return s[0].Scene == Mean }); i >= 0 {
			scenes = slices.Concat(scenes[:i], scenes[i+1:], scenes[i:i+1])
		}
		for _, scene := range scenes {
			cells := []string{scene[0].Scene}
			for _, contest := range contests {
				if i := slices.IndexFunc(scene, contest[0].isOfContest); i >= 0 {
					cells = append(cells, scene[i].Ours, scene[i].Base, scene[i].Rounded())
				} else {
					cells = append(cells, "", "", "")
				}
			}
			line(cells)
		}
		text.WriteString("\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

var header = []string{"table", "job", "scene", "figure", "unit", "target", "verdict", "ours", "base", "peer"}

// WriteTSV writes a header and then rows, with tabs between the fields.
func WriteTSV(w io.Writer, rows []Row) error {
	records := [][]string{header}
	for _, r := range rows {
		records = append(records, []string{r.Table, r.Job, r.Scene, r.Rounded(), r.Unit, r.Target.String(), r.Verdict(), r.Ours, r.Base, r.Peer})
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
		row := Row{Table: f[0], Job: f[1], Scene: f[2], Unit: f[4], Ours: f[7], Base: f[8], Peer: f[9]}
		_, err := fmt.Sscan(f[3], &row.Figure)
		if err == nil && f[5] != "" {
			_, err = fmt.Sscan(f[5], &row.Target.Relation, &row.Target.Bound)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+2, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}
