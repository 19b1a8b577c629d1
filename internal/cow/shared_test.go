package cow

import "testing"

func TestAValueIsReusedOnlyAfterItsLastRelease(t *testing.T) {
	var p Pool[int]
	reset := func(n *int) { *n = -1 }
	s := p.Take()
	s.Retain().Release(reset)
	if p.Take() == s || s.Value != 0 {
		t.Fatal("a value was recycled while it was held")
	}
	s.Release(reset)
	if p.Take() != s || s.Value != -1 {
		t.Fatal("a value was not reset and reused")
	}
}

func TestARestingPoolKeepsOneSpareUntilTheNextTake(t *testing.T) {
	var p Pool[int]
	var taken [6]*Shared[int]
	for i := range taken {
		taken[i] = p.Take()
	}
	for i, s := range taken {
		if i == 3 {
			p.Rest()
		}
		s.Release(nil)
	}
	if len(p.spare) != 1 {
		t.Errorf("%d spares at rest, want 1", len(p.spare))
	}
	first, second := p.Take(), p.Take()
	first.Release(nil)
	second.Release(nil)
	if len(p.spare) != 2 {
		t.Errorf("%d spares after the rest, want 2", len(p.spare))
	}
}

func TestAPoolKeepsOnlyTheSparesThatItUses(t *testing.T) {
	var p Pool[int]
	round := func(n int) {
		var taken []*Shared[int]
		for range n {
			taken = append(taken, p.Take())
		}
		for _, s := range taken {
			s.Release(nil)
		}
		p.Age(2)
	}
	round(100)
	for range 2 * Patience {
		round(3)
	}
	if len(p.spare) != 5 {
		t.Errorf("%d spares, want the 3 in use and a margin of 2", len(p.spare))
	}
}
