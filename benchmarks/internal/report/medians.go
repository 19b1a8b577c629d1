package report

import (
	"cmp"
	"slices"
)

// Medians keeps one row for each job and scene, in the order they first appear: the
// one with the middle figure.
func Medians(rows []Row) (kept []Row) {
	for _, row := range rows {
		other := func(r Row) bool { return r.Job != row.Job || r.Scene != row.Scene }
		if slices.ContainsFunc(kept, func(r Row) bool { return !other(r) }) {
			continue
		}
		rounds := slices.DeleteFunc(slices.Clone(rows), other)
		slices.SortFunc(rounds, func(a, b Row) int { return cmp.Compare(a.Figure, b.Figure) })
		kept = append(kept, rounds[len(rounds)/2])
	}
	return kept
}
