package keymap

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spatial/spatial/internal/reuse"
)

func TestAMapMatchesASliceOfKeys(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var m Map[int, int]
	var keys []int
	for _, size := range []int{2, 17, 400, 5} {
		for len(keys) > 0 {
			m.RemoveAt(0)
			keys = reuse.SwapRemove(keys, 0)
		}
		for range 5000 {
			key := r.IntN(size)
			number := slices.Index(keys, key)
			for _, got := range []*int{m.Find(key), m.Visit(key)} {
				if (got != nil) != (number >= 0) || got != nil && *got != -key {
					t.Fatalf("key %d, which has number %d, has value %v", key, number, got)
				}
			}
			if number < 0 {
				m.Add(key, -key)
				keys = append(keys, key)
			} else {
				m.Remove(key)
				keys = reuse.SwapRemove(keys, number)
			}
			m.Age()
			if !slices.Equal(m.Keys(), keys) {
				t.Fatalf("got keys %v, want %v", m.Keys(), keys)
			}
		}
	}
	if cap(m.values) > 64 {
		t.Errorf("%d keys still have room for %d", m.Len(), cap(m.values))
	}
}

func TestAMapLearnsAnyOrderInOneRound(t *testing.T) {
	var m Map[int, bool]
	for key := range 100 {
		m.Add(key, true)
	}
	order := rand.New(rand.NewPCG(1, 2)).Perm(100)[:60]
	for i := range 3 * len(order) {
		key := order[i%len(order)]
		if !m.expects(key) && i > len(order) {
			t.Fatalf("visit %d was not expected", i)
		}
		m.Visit(key)
		m.Visit(key) // a repeat is no part of the order
	}
}
