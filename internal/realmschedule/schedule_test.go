package realmschedule

import (
	"math"
	"slices"
	"testing"
)

func advance(r *Schedule[int]) (values, ticks []int) {
	r.Advance(func(value, n int) { values, ticks = append(values, value), append(ticks, n) })
	return values, ticks
}

func TestIdleMembersAreSpreadEvenlyWhoeverLeaves(t *testing.T) {
	const period = 10
	var r Schedule[int]
	members := make([]Member[int], 1000)
	for i := range members {
		r.Join(&members[i], i, period, 0)
	}
	check := func(load int) {
		t.Helper()
		for tick := range 4 * period {
			values, ticks := advance(&r)
			if len(ticks) > 0 && slices.Max(ticks) > period || !slices.IsSorted(values) {
				t.Fatalf("%v took turns after %v ticks", values, ticks)
			}
			if settled := tick >= 2*period; settled && (len(values) != load || slices.Min(ticks) != period) {
				t.Fatalf("%d took turns after %v ticks, want %d after %d", len(values), ticks, load, period)
			}
		}
	}
	check(100)
	for i := range members {
		if i%period < 7 { // all that share seven of the ticks
			r.Leave(&members[i])
		}
	}
	check(30)
}

func TestASleeperCostsNothingAndCatchesUpWhenItWakes(t *testing.T) {
	var r Schedule[int]
	var m Member[int]
	r.Join(&m, 0, 3, 7)
	var got []int
	for range 20 {
		_, ticks := advance(&r)
		got = append(got, ticks...)
	}
	if !r.Asleep(&m) || len(r.queue) > 0 {
		t.Errorf("asleep: %v, with %d in the queue", r.Asleep(&m), len(r.queue))
	}
	r.Attend(&m, 1)
	for range 2 {
		_, ticks := advance(&r)
		got = append(got, ticks...)
	}
	if want := []int{1, 3, 3, 14, 1}; !slices.Equal(got, want) {
		t.Errorf("got turns after %v ticks, want %v", got, want)
	}
}

func TestTheLongestPeriodDoesNotOverflow(t *testing.T) {
	var r Schedule[int]
	var members [2]Member[int]
	for i := range members {
		r.Join(&members[i], i, math.MaxInt, math.MaxInt)
	}
	var got []int
	for range 5 {
		values, _ := advance(&r)
		got = append(got, values...)
	}
	if !slices.Equal(got, []int{0, 1}) {
		t.Errorf("%v took turns, want each once", got)
	}
}

func TestAttentionBetweenTicksDelaysNoTurn(t *testing.T) {
	const period = 8
	for blip := range 2 * period {
		for chosen := range period {
			var r Schedule[int]
			var members [period]Member[int]
			for i := range members {
				r.Join(&members[i], i, period, 0)
			}
			for tick := range 4 * period {
				if tick == blip {
					r.Attend(&members[chosen], 1)
					r.Attend(&members[chosen], -1)
				}
				r.Advance(func(member, ticks int) {
					if ticks > period {
						t.Fatalf("attending to %d after tick %d: %d waited %d ticks, want at most %d", chosen, blip, member, ticks, period)
					}
				})
			}
		}
	}
}
