package sandbox

import (
	"slices"
	"sort"
)

// plainLoop answers a query without the engine, by testing every body.
type plainLoop struct {
	found   []match // in order of measure
	indices []int
}

func (l *plainLoop) ask(q query, bodies []body) {
	l.found = l.found[:0]
	for i := range bodies {
		measure, ok := q.test(bodies[i].box)
		full := q.most > 0 && len(l.found) == q.most
		if !ok || bodies[i].state == removed || full && measure >= l.found[q.most-1].measure {
			continue
		}
		if full {
			l.found = l.found[:q.most-1]
		}
		at := sort.Search(len(l.found), func(j int) bool { return l.found[j].measure > measure })
		l.found = slices.Insert(l.found, at, match{i, measure})
	}
}

// agrees reports whether the engine's answer is the loop's. The two may order
// bodies of equal measure differently, so it compares the measures in turn, and
// checks that each result is a different body that does have its measure.
func (l *plainLoop) agrees(q query, bodies []body, answer []match) bool {
	l.ask(q, bodies)
	if len(answer) != len(l.found) {
		return false
	}
	l.indices = l.indices[:0]
	for i, m := range answer {
		measure, ok := q.test(bodies[m.index].box)
		if !ok || bodies[m.index].state == removed || measure != m.measure || measure != l.found[i].measure {
			return false
		}
		l.indices = append(l.indices, m.index)
	}
	slices.Sort(l.indices)
	return len(slices.Compact(l.indices)) == len(answer)
}
