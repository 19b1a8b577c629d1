package keyed

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRegroupingFollowsASteadyOrderAndKeepsEveryValue(t *testing.T) {
	const n = 2 * regroupFrom
	r := rand.New(rand.NewPCG(1, 2))
	var m Map[int, int]
	for key := range n {
		m.Add(key, -key)
	}
	for _, visited := range []int{n, n / 2, n} {
		order := r.Perm(n)[:visited]
		for range 4 * regroupCost {
			for _, key := range order {
				m.Visit(key)
			}
			m.Regroup()
		}
		if !slices.Equal(m.Keys()[:visited], order) {
			t.Errorf("%d keys are not in the order of their visits", visited)
		}
		for key := range n {
			if value := m.Find(key); value == nil || *value != -key {
				t.Fatalf("key %d lost its value", key)
			}
		}
	}
}

func TestAnUnsteadyOrderIsNotRegrouped(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var d Directory[int]
	for key := range regroupFrom {
		d.Add(key)
	}
	for range 20 {
		for _, key := range r.Perm(regroupFrom) {
			d.Visit(key)
		}
		if d.Regroup(func(int, int) {}) {
			t.Fatal("regrouped")
		}
	}
}
